"""The rows that tell an entry as it was published. They need no state."""

from collections.abc import Iterable

from pydantic_core import to_json

from ledger.core.entry import Entry
from ledger.core.ruleset import RuleSet
from ledger.core.state import PlayerAbsent
from ledger.language.writer import entry_text
from projections.database.tables import Rows
from projections.story import summary

ENTRY_COLUMNS = {"entries": "n", "events": "entry", "rolls": "entry", "lines": "n"}  # by table
TABLE_NAMES = tuple(ENTRY_COLUMNS)


def put_entry(
    rows: Rows,
    rules: RuleSet,
    entry: Entry,
    line: bytes,
    head: str,
    voided: bool,
    told: Iterable[str] | None = None,
    late: bool = False,
) -> None:
    """`told` is its events' summaries, if they are known already."""
    n, turn, absent = entry.n, entry.turn, None
    told = told or [summary(rules.event(stored), rules) for stored in entry.events]
    events = rows.waiting["events"]
    for stored, sentence in zip(entry.events, told, strict=True):
        events.append((n, turn, stored["type"], sentence, to_json(stored).decode()))
        if stored["type"] == PlayerAbsent.TYPE:
            absent = stored["player"]
    order = entry.actor, entry.order["verb"], entry_text(entry, rules)
    rows.put("entries", n, turn, *order, head, entry.source, voided, absent, entry.at, late)
    rows.put("lines", n, line.decode())
    for roll in entry.rolls:
        rows.put(
            "rolls", n, roll["stream"], roll["n"], roll["sides"], roll["value"], roll["source"], roll["luck"]
        )
