"""What a page shows once something is recorded."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import DatabaseError

from commands.service import Receipt, Service
from ledger.campaign import Ledger
from ledger.core.dice import DiceCommitted, DiceRevealed
from ledger.core.entry import Record, digest, read_entry
from ledger.core.history import Successors, sealed_order_of, voided_by
from ledger.core.private import numbers_in, read_private
from ledger.core.seals import SealOpened
from ledger.core.state import CampaignEnded
from ledger.errors import Refusal
from ledger.intake.telling import told_to
from ledger.language.writer import entry_prose
from projections.results import Result

DICE_HASHES = {DiceCommitted.TYPE, DiceRevealed.TYPE}
_FOR_THE_AUDIT = {*DICE_HASHES, SealOpened.TYPE}


@dataclass
class RecordedOrder:
    n: int
    hash: str
    text: str
    events: list[str]
    sealed: bool
    voided: bool
    late: bool
    results: list[Result]

    @property
    def other_events(self) -> list[str]:
        """Those that its results don't tell."""
        told = {line for result in self.results for line in result.told}
        return [line for line in self.events if line not in told]


@dataclass
class PageReceipt:
    orders: list[RecordedOrder]
    again: bool = False  # they had been recorded before, and this changed nothing
    warnings: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # of the orders for later turns
    ended_turn: int | None = None
    backup: Path | None = None


def recorded_orders(
    service: Service, numbers: Iterable[int], reader: str | None = None
) -> list[RecordedOrder]:
    """With a `reader`, only that player's own entries, and what they sealed. Otherwise no secret is told."""
    ledger, orders = service.ledger, []
    numbers = list(numbers)
    since = Successors(ledger.published(min(numbers)) if numbers else ())  # a correction renumbers them
    records = [ledger.store.newest(since.newest(n)) for n in numbers]
    voided, late = _voided(ledger, records), _late(service, [record.n for record in records])
    results = service.results([record.n for record in records])
    for record in records:
        entry = read_entry(record.line)
        if reader in (None, entry.actor):
            text = entry_prose(
                entry, ledger.rules, read_private(record.private).preimages if reader else None
            )
            events = told_to(
                reader, record, ledger.rules, _FOR_THE_AUDIT if reader else DICE_HASHES, voided=voided
            )
            marks = bool(sealed_order_of(entry)), entry.n in voided, entry.n in late
            own = [result for result in results if result.entry == entry.n]
            orders.append(RecordedOrder(entry.n, digest(record.line), text, events, *marks, own))
    return orders


def referees_receipt(service: Service, receipt: Receipt) -> PageReceipt:
    """Whatever order ends a turn, a backup follows it."""
    outcome, state = receipt.outcome, service.public_game().state
    numbers = [record.n for record in outcome.all_records]
    shown = PageReceipt(recorded_orders(service, numbers or numbers_in(outcome.already)), again=not numbers)
    shown.left = outcome.left
    shown.warnings = [warning.text for warning in outcome.warnings]
    if state.turn_began_in > 1 and state.turn_began_in in numbers:
        shown.ended_turn, shown.backup = state.turn - (not state.ended), service.back_up()
    return shown


def _voided(ledger: Ledger, records: list[Record]) -> set[int]:
    """Only later entries can void these. But the campaign's end opens the seals of older voided ones."""
    if any(CampaignEnded.TYPE.encode() in record.line for record in records):
        return ledger.voided(ledger.head()[0])
    return voided_by(ledger.published(min(record.n for record in records))) if records else set()


def _late(service: Service, numbers: list[int]) -> set[int]:
    if service.ledger.folder is None:
        return set()
    sql = "SELECT entry FROM late_orders WHERE entry BETWEEN ? AND ?"
    with suppress(Refusal, DatabaseError), closing(service.tables()) as db:  # the receipt is due all the same
        return {n for (n,) in db.execute(sql, [min(numbers, default=0), max(numbers, default=0)])}
    return set()
