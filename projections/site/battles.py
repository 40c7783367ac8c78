"""What the pages of battles share, in the games that have the tables `battles` and `battle_entries`."""

import json
from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter

from ledger.audit.warnings import TurnWarnings, grouped, heading
from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.results import Dice, battle_title
from projections.site.page import Missing, Page
from projections.site.paging import page_of_rows
from projections.site.story import is_routine, secret_breaches
from projections.site.visit import Visit, whole_number

_STEPS_A_PAGE = 200


def described(visit: Visit, battle: Json, outcomes: Mapping[str, str]) -> Json:
    """A battle's row with its title and its outcome in words, given the game's own."""
    is_left = battle["outcome"] == "open" and visit.campaign["ended"]
    return battle | {
        "title": battle_title(visit, battle["cell"]),
        "result": _("left unfinished") if is_left else _(outcomes[battle["outcome"]]),
    }


def list_page(outcomes: Mapping[str, str]) -> Page:
    """The list of battles, given the game's words for their outcomes."""

    def battles(visit: Visit) -> str:
        found = page_of_rows(visit, "battles", {}, 40)
        rows = [described(visit, row, outcomes) for row in found.rows]
        return visit.render("battles.html", paging=found, battles=rows)

    return Page("battles", battles, N_("Battles"), rank=25)


def numbered_battle(visit: Visit) -> Json:
    number = whole_number(visit.address.name or "")
    row = visit.row("SELECT * FROM battles WHERE id = ?", number)
    if row is None:
        raise Missing(_("There is no battle {id}.", id=number))
    return row


def battle_events(visit: Visit, number: int) -> list[Json]:
    """The events of a battle's entries, and the secret promises they broke. `source` is the forum post."""
    events = visit.rows(
        """SELECT events.entry, type, summary, data, source FROM battle_entries
        JOIN events ON events.entry = battle_entries.entry JOIN entries ON n = events.entry
        WHERE battle = ? ORDER BY battle_entries.entry, events.id""",
        number,
    )
    steps = []
    for entry, group in groupby(events, itemgetter("entry")):
        steps += [event | {"data": json.loads(event["data"])} for event in group]
        steps += [breach | {"data": {}, "source": None} for breach in secret_breaches(visit, entry)]
    return steps


def _watched(visit: Visit, turn: int) -> TurnWarnings:
    lines = visit.column("SELECT line FROM entries JOIN lines USING (n) WHERE turn = ? ORDER BY n", turn)
    return TurnWarnings(line.encode() for line in lines)


def paged_steps(visit: Visit, number: int, steps: list[Json]) -> Json:
    """The result, a page of the steps that aren't routine, and what rests on the referee's word."""
    entries = visit.column("SELECT entry FROM battle_entries WHERE battle = ?", number)
    turn = visit.value("SELECT turn FROM battles WHERE id = ?", number)
    dice = Dice(visit, entries)
    steps = [step for step in steps if not is_routine(visit, step["type"])]
    start = visit.number("skip") or 0
    end = start + _STEPS_A_PAGE
    return {
        "caveats": (
            heading(),
            grouped(visit.shared(_watched, turn).about(set(entries))),
            bool(dice.by_hand),
        ),
        "result": visit.view.part("results").battle_result(visit, number, max(entries)),
        "source_of": lambda *die: "table" if dice(*die).by_hand else "seed",
        "steps": steps[start:end],
        "more": visit.link("battle", number, skip=end) if steps[end:] else None,
    }
