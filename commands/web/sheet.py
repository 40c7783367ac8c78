"""What a player's own page holds. All that is private on it is picked here, for him alone."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from secrets import token_hex

from ledger.campaign import Ledger
from ledger.core.dice import DiceCommitted, DiceRevealed
from ledger.core.entry import digest, read_entry
from ledger.core.history import voided_by
from ledger.core.private import read_private
from ledger.core.ruleset import RuleSet
from ledger.core.seals import SealOpened
from ledger.core.state import Awaited
from ledger.core.timetable import Timetable
from ledger.i18n import language
from ledger.intake.forms import Form, told_to
from ledger.language.writer import entry_text
from projections.order_guide import OrderPage, guide

_FOR_THE_AUDIT = {DiceCommitted.TYPE, DiceRevealed.TYPE, SealOpened.TYPE}


@dataclass
class Sheet:
    form: Form
    brief: list[tuple[bool, list[str]]]  # runs of lines, and whether they are a drawing
    awaited: list[Awaited]
    timetable: Timetable
    ended: bool
    orders: list[OrderPage]
    others: list[Awaited] = field(default_factory=list)  # what is awaited from the other players


@dataclass
class Receipt:
    n: int
    hash: str
    order: str
    events: list[str]
    sealed: bool
    voided: bool


def sheet_of(ledger: Ledger, actor: str, upto: int | None = None) -> Sheet:
    game = ledger.game(upto)
    state, rules = game.state, game.rules
    awaited = rules.awaited_on_page(state)
    return Sheet(
        Form(actor, game.n, game.head, state.turn, token_hex(16)),
        _in_runs(rules.brief(state, actor)) if actor in state.players() else [],
        [owed for owed in awaited if owed.actor == actor],
        ledger.timetable(ledger.public_game(game.n)),
        state.ended,
        _players_orders(rules, language()),
        [owed for owed in awaited if owed.actor != actor],
    )


def receipt_of(ledger: Ledger, actor: str, n: int) -> Receipt | None:
    """None unless the entry is his own."""
    record = ledger.store.newest(n)
    entry = read_entry(record.line)
    if (record.n, entry.actor) != (n, actor):
        return None
    return Receipt(
        n,
        digest(record.line),
        entry_text(entry, ledger.rules, read_private(record.private).preimages),
        told_to(actor, record, ledger.rules, _FOR_THE_AUDIT),
        any(event.get("holds_order") for event in entry.events),
        n in voided_by(ledger.published(n)),
    )


def _in_runs(lines: list[str]) -> list[tuple[bool, list[str]]]:
    """A brief is written for a terminal, where a map is drawn with rows of spaces."""
    runs = groupby(filter(None, lines), lambda line: bool(re.search(r"\S {3}", line)))
    return [(is_drawing, list(run)) for is_drawing, run in runs]


@cache
def _players_orders(rules: RuleSet, _language: str) -> list[OrderPage]:
    """With their examples as he would type them here: without a name in front."""
    return [
        replace(
            page,
            example=page.example.partition(":")[2].strip(),
            # A form with a choice in it comes first: "move TROOP to CELL" before "move nothing".
            usages=sorted(page.usages, key=lambda usage: usage.islower() and "|" not in usage),
        )
        for page in guide(rules)
        if page.given_by != "referee"
    ]
