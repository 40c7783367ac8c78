"""What a player's own page holds. All that is private on it is picked here, for them alone."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import groupby

from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.ruleset import RuleSet
from ledger.core.state import Awaited
from ledger.core.timetable import Timetable
from ledger.i18n import language
from ledger.intake.message import Seen
from projections.order_guide import OrderPage, guide


@dataclass
class Situation:
    seen: Seen
    write_brief: Callable[[], list[str]]
    awaited: list[Awaited]
    timetable: Timetable
    ended: bool
    orders: list[OrderPage]
    others: list[Awaited] = field(default_factory=list)  # what is awaited from the other players

    @cached_property
    def brief(self) -> list[tuple[bool, list[str]]]:
        """Runs of lines, and whether they are a drawing: a terminal's map is made of rows of spaces."""
        runs = groupby(filter(None, self.write_brief()), lambda line: bool(re.search(r"\S {3}", line)))
        return [(is_drawing, list(run)) for is_drawing, run in runs]


def situation_of(ledger: Ledger, actor: str, known: Game) -> Situation:
    game = known if known.rules.RECALLS_ALL else ledger.game(known.n)
    state, rules = game.state, game.rules
    awaited = rules.awaited_on_page(state)
    return Situation(
        Seen.of(game),
        lambda: rules.brief(state, actor) if actor in state.players() else [],
        [owed for owed in awaited if owed.actor == actor],
        ledger.timetable(known),
        state.ended,
        _players_orders(rules, language()),
        [owed for owed in awaited if owed.actor != actor],
    )


@cache
def _players_orders(rules: RuleSet, _language: str) -> list[OrderPage]:
    """With their examples as a player would type them here: without a name in front."""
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
