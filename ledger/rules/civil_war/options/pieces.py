"""Tokens, units and places, as the choices of a form."""

from collections.abc import Iterable, Sequence
from math import hypot
from typing import Any

from ledger.i18n import _, ngettext
from ledger.options.offers import Option, Pick, Place
from ledger.rules.civil_war.geometry import Point, Rectangle, distance_up
from ledger.rules.civil_war.notation import content_text, inches
from ledger.rules.civil_war.scenario import Role
from ledger.rules.civil_war.state import Tabletop, Token, Unit


def spot_of(piece: int | str) -> str:
    """A token's or a unit's name among the spots of a player's own map."""
    return f"token {piece}" if isinstance(piece, int) else f"unit {piece}"


def in_play(state: Tabletop, role: Role) -> list[Unit]:
    return [unit for unit in state.army(role) if unit.in_play]


def models_text(count: int) -> str:
    return ngettext("{count} model", "{count} models", count)


def range_text(unit: Unit) -> str:
    return "" if unit.range is None else _("range {range}", range=inches(unit.range))


def distance_text(a: Point | None, b: Point | None) -> str:
    return _("{distance} away", distance=inches(distance_up(a, b))) if a and b else ""


def unit_option(unit: Unit, *notes: str) -> Option:
    return Option(unit.name, unit.name, _noted([models_text(unit.models), *notes]), spot_of(unit.name))


def token_option(state: Tabletop, token: Token, *notes: str) -> Option:
    """It tells the content only if the state knows it: a seat holds no secret of the other side."""
    if token.civilians:
        holds = ngettext("{count} civilian", "{count} civilians", token.civilians)
    else:
        holds = content_text(token.secret) if token.secret else ""
    facts = [holds, *(piece.name for piece in token.scenery), *notes]
    return Option(token.number, _("Token {token}", token=token.number), _noted(facts), spot_of(token.number))


def one_of(label: str, options: Sequence[Option]) -> Pick:
    """A lone choice comes ticked."""
    default: Any = options[0].value if len(options) == 1 else None
    return Pick(label, options, default)


def point_in(
    area: Rectangle,
    suggested: Sequence[Option],
    hint: str = "",
    *,
    around: tuple[Point, int] | None = None,
) -> Place:
    (left, bottom), (right, top) = area
    circle = None
    if around:
        (x, y), reach = around
        circle = (x, y, reach)
        left, bottom = max(left, x - reach), max(bottom, y - reach)
        right, top = min(right, x + reach), min(top, y + reach)
    bounds = (left, bottom, right, top)
    return Place(_("Where?"), Point, bounds, within=circle, suggested=suggested, unit=_("inches"), hint=hint)


def towards(start: Point, goal: Point, length: int) -> Point:
    """No further than this length, nor past the goal."""
    dx, dy = goal.x - start.x, goal.y - start.y
    share = min(1, length / (hypot(dx, dy) or 1))
    return Point(start.x + int(dx * share), start.y + int(dy * share))


def steps_from(start: Point, length: int) -> list[Option]:
    """The four ways, as the map shows them."""
    x, y, distance = *start, inches(length)
    return [
        Option(Point(x, y + length), _("{distance} up", distance=distance)),
        Option(Point(x, y - length), _("{distance} down", distance=distance)),
        Option(Point(x - length, y), _("{distance} to the left", distance=distance)),
        Option(Point(x + length, y), _("{distance} to the right", distance=distance)),
    ]


def _noted(facts: Iterable[str]) -> str:
    return ", ".join(filter(None, facts))
