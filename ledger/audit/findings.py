"""What an audit finds."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ledger.audit.warnings import Caveat, about_entries
from ledger.core.entry import NO_HASH
from ledger.core.model import Json
from ledger.i18n import _, listing


class Waiting(NamedTuple):
    """What a pending entry waits for."""

    entry: int
    seed: int | None  # the turn whose seed gives its dice
    seals: tuple[tuple[str, int], ...]  # each one's owner, and the entry that made it

    def fields(self) -> Json:
        seals = [{"owner": owner, "entry": entry} for owner, entry in self.seals]
        return {"entry": self.entry, "seed": self.seed, "seals": seals}


@dataclass
class Audit:
    """Counts of entries. The audit stops at the first that fails: nothing after it can be trusted."""

    verified: int = 0
    pending: int = 0
    other_revision: int = 0  # chain, seals and dice checked, but not decided again
    failed: int = 0
    head: str = NO_HASH
    table_rolls: int = 0
    first_bad: int | None = None
    problem: str | None = None
    waiting: list[Waiting] = field(default_factory=list)
    warnings: list[Caveat] = field(default_factory=list)

    def followed_by(self, later: "Audit") -> "Audit":
        summed = ("verified", "pending", "other_revision", "table_rolls", "waiting", "warnings")
        return replace(later, **{name: getattr(self, name) + getattr(later, name) for name in summed})

    def fields(self) -> Json:
        return vars(self) | {
            "waiting": [waiting.fields() for waiting in self.waiting],
            "warnings": [warning.fields() for warning in self.warnings],
        }

    def waits(self) -> list[str]:
        """One line for each seed, and for each player's seals, with the entries that wait for it."""
        seeds: dict[int, list[int]] = {}
        seals: dict[tuple[str, ...], list[int]] = {}
        for waiting in self.waiting:
            if waiting.seed is not None:
                seeds.setdefault(waiting.seed, []).append(waiting.entry)
            if owners := tuple(sorted({owner for owner, _entry in waiting.seals})):
                seals.setdefault(owners, []).append(waiting.entry)
        return [
            *(
                about_entries(entries, _("the seed of turn {turn}, revealed when it ends.", turn=turn))
                for turn, entries in seeds.items()
            ),
            *(
                about_entries(entries, _("the opening of the seals of {owners}.", owners=listing(owners)))
                for owners, entries in seals.items()
            ),
        ]
