"""What the pages of battles share, in the games that have the tables `battles` and `battle_entries`."""

import json

from ledger.core.model import Json
from ledger.i18n import _
from projections.site.page import Missing
from projections.site.story import is_routine
from projections.site.visit import Visit, whole_number

_STEPS_A_PAGE = 200


def numbered_battle(visit: Visit) -> Json:
    number = whole_number(visit.address.name or "")
    row = visit.row("SELECT * FROM battles WHERE id = ?", number)
    if row is None:
        raise Missing(_("There is no battle {id}.", id=number))
    return row


def battle_events(visit: Visit, number: int) -> list[Json]:
    """The events of a battle's entries, but for the routine ones."""
    events = visit.rows(
        """SELECT events.entry, type, summary, data, source FROM battle_entries
        JOIN events ON events.entry = battle_entries.entry JOIN entries ON n = events.entry
        WHERE battle = ? ORDER BY battle_entries.entry, events.id""",
        number,
    )
    return [
        event | {"data": json.loads(event["data"])}
        for event in events
        if not is_routine(visit, event["type"])
    ]


def paged_steps(visit: Visit, number: int, steps: list[Json]) -> Json:
    start = visit.number("skip") or 0
    end = start + _STEPS_A_PAGE
    return {
        "steps": steps[start:end],
        "more": visit.link("battle", number, skip=end) if steps[end:] else None,
    }
