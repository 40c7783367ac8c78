"""Forms that were sent and not recorded. A browser is sent on to one by name: no address holds an order."""

from collections import defaultdict
from dataclasses import dataclass
from secrets import token_urlsafe

from ledger.inputs.text import tidied
from ledger.intake.forms import Form

_MOST_FOR_A_PLAYER = 100


@dataclass
class Draft:
    """Its fields are `order`, as he typed it; `exact`, the orders that a preview showed; or a blank's own."""

    form: Form | None  # None for a fresh one
    fields: dict[str, str]
    refusal: str | None = None
    stale: str | None = None
    status: int = 200
    given: int = 0  # the entry that the order before this one became
    is_direct: bool = False  # posted to /play itself, which takes one order at a time

    @property
    def typed(self) -> str | None:
        return tidied(self.fields["order"].replace("\0", "")).strip() if "order" in self.fields else None

    @property
    def exact(self) -> list[str]:
        """Nothing, if he has changed the words that they were read from."""
        fields = self.fields
        if fields.get("order", "").split() != fields.get("read_from", "").split():
            return []
        return (fields.get("tap") or fields.get("ask") or fields.get("exact", "")).strip().splitlines()


class Drafts:
    """In memory only: a form that is still on a screen carries all that it needs."""

    def __init__(self) -> None:
        self._kept: defaultdict[str, dict[str, Draft]] = defaultdict(dict)

    def keep(self, actor: str, draft: Draft) -> str:
        kept, name = self._kept[actor], token_urlsafe(9)
        kept[name] = draft
        if len(kept) > _MOST_FOR_A_PLAYER:
            del kept[next(iter(kept))]
        return name

    def get(self, actor: str, name: str) -> Draft | None:
        return self._kept[actor].get(name)
