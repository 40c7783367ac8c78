"""A rule set's orders, described from their own declarations."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from ledger.core.later import CancelLater, Later
from ledger.core.model import Json, Order
from ledger.core.ruleset import RuleSet
from ledger.i18n import _
from ledger.language.patterns import usages
from ledger.language.slots import Listed, OneOf
from ledger.language.verbs import first_words
from ledger.language.writer import example
from ledger.names import fold

_QUOTED = re.compile(r'"([^"]*)"')


@dataclass
class OrderPage:
    verb: str
    given_by: str
    usages: list[str]
    parts: list[str]  # the forms of its clauses or moves, if it has any
    help: str
    rule: str | None
    example: str
    spellings: list[str]

    def as_json(self) -> Json:
        return asdict(self)


def guide(rules: RuleSet) -> list[OrderPage]:
    """Players' orders first, and the referee's last."""
    orders: list[type[Order]] = [*rules.orders.values(), Later, CancelLater]
    orders.sort(key=lambda order: ("player", "anyone", "referee").index(order.GIVEN_BY))
    return [
        OrderPage(
            order.VERB,
            order.GIVEN_BY,
            usages(order),
            _parts(order),
            _(order.HELP),
            order.RULE,
            _QUOTED.sub(lambda found: f'"{_(found[1])}"', example(order, rules)),
            list(dict.fromkeys([order.VERB, *first_words(order)])),
        )
        for order in orders
    ]


def with_parts_once(pages: list[OrderPage]) -> Iterator[OrderPage]:
    """Orders that are made of the same parts list them only the first time."""
    for index, page in enumerate(pages):
        yield (
            replace(page, parts=[]) if any(page.parts == earlier.parts for earlier in pages[:index]) else page
        )


def example_texts(rules: RuleSet) -> list[str]:
    """The free texts in a game's examples, which are translated like messages."""
    return [text for order in rules.orders.values() for text in _QUOTED.findall(order.EXAMPLE)]


def matching(pages: list[OrderPage], verb: str) -> list[OrderPage]:
    return [page for page in pages if fold(verb) in map(fold, page.spellings)]


def _parts(order: type[Order]) -> list[str]:
    return [
        usages(phrase)[0]
        for field in order.model_fields.values()
        for slot in field.metadata
        if isinstance(slot, Listed) and slot.semicolons and isinstance(slot.item, OneOf)
        for phrase in slot.item.phrases
    ]
