"""What an order's `options` yield."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ledger.core.model import Order, Phrase
from ledger.options.fields import Field, Pick

Chosen = dict[str, Any]
Step = Callable[[Chosen], Field | None]  # a field that follows from those before it; None leaves it out


@dataclass(frozen=True)
class Matter:
    """Something to decide. The offers about matters of one title share a card, at the top of the page."""

    title: str
    facts: Sequence[str] = ()
    spots: Sequence[str] = ()  # ringed on his map
    urgent: bool = True  # others wait for it


@dataclass(frozen=True)
class Answer:
    """A whole order, as a button."""

    order: Order
    label: str
    consequence: str = ""
    _: KW_ONLY
    about: Matter | None = None
    group: str = ""  # its heading in the menu, if it is about no matter
    confirm: bool = False  # its preview comes first: for what is grave, and isn't asked of him
    leads_to_dice: bool = False  # in a later entry: dice that it rolls itself are noticed


@dataclass(frozen=True)
class Blank:
    """A form, for an order or for a part of one."""

    phrase: type[Phrase]
    label: str
    fields: Mapping[str, Field | Step] = field(default_factory=dict)  # in the order in which they are asked
    _: KW_ONLY
    fixed: Mapping[str, Any] = field(default_factory=dict)
    hint: str = ""
    about: Matter | None = None
    group: str = ""
    make: Callable[[Chosen], Phrase] | None = None  # where the form's fields aren't the phrase's own
    check: Callable[[Any], str | None] | None = None  # what is wrong with a phrase that each field allows
    leads_to_dice: bool = False
    spot: str | None = None  # a tap there on his map offers it, as on a spot of its first pick

    @property
    def has_choices(self) -> bool:
        """False if it asks for a pick among nothing."""
        return all(each.options or each.optional for each in self.fields.values() if isinstance(each, Pick))

    def made(self, chosen: Chosen) -> Phrase:
        return self.make(chosen) if self.make else self.phrase(**chosen)


Offer = Answer | Blank
