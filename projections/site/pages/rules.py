"""What this campaign plays by: the referee's rulings, the house rules, and the rule set's own rulings."""

import json

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.registry import rule_set
from projections.site.page import Page
from projections.site.story import is_ruling
from projections.site.visit import Visit

_PAGE = 50


def rules(visit: Visit, in_force: Json | None = None, **more: object) -> str:
    """`in_force` are the house rules, if the table lists only some. `more` is for a game's own template."""
    book = visit.view.rulebook
    rulings, older = _rulings(visit)
    recorded = visit.connection.execute("SELECT name, value FROM house_rules ORDER BY rowid")
    house_rules = [
        (name, value, _(book.HOUSE_RULES[name]) if name in book.HOUSE_RULES else "")
        for name, value in (in_force or {name: json.loads(value) for name, value in recorded}).items()
    ]
    return visit.render(
        "rules.html",
        rulings=rulings,
        newer=visit.link("rules") if visit.number("upto") else None,
        older=visit.link("rules", upto=older) if older else None,
        house_rules=house_rules,
        table_dice=visit.once(
            lambda reader: reader.value(
                "SELECT json_extract(line, '$.events[0].table_dice') FROM lines WHERE n = 1"
            )
        ),
        standing_rulings=[(rule, _(text)) for rule, text in book.RULINGS],
        **more,
    )


def _rulings(visit: Visit) -> tuple[list[Json], int | None]:
    """A page of them, newest first, and the event at which the next page starts."""
    found = [
        event
        for kind in filter(is_ruling, rule_set(visit.campaign["rules"]).events)
        for event in visit.rows(
            """SELECT id, entry, events.turn, type, summary, source FROM events
            CROSS JOIN entries ON n = entry WHERE type = ? AND id <= ? AND NOT events.voided
            ORDER BY id DESC LIMIT ?""",
            kind,
            visit.number("upto") or 2**62,
            _PAGE + 1,
        )
    ]
    found.sort(key=lambda event: -event["id"])
    return found[:_PAGE], found[_PAGE]["id"] if len(found) > _PAGE else None


PAGES = [Page("rules", rules, N_("Rules"), rank=40)]
