"""Proposing a legal random deployment (C1). Nothing here is recorded."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import product
from math import isqrt
from random import Random

from ledger.core.act import Command
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.civil_war.deploying import MARGIN, SPACING, Place, unplaced
from ledger.rules.civil_war.geometry import Point, Rectangle, within
from ledger.rules.civil_war.notation import DECOY, MOST_TOKENS, inches
from ledger.rules.civil_war.state import Tabletop
from ledger.rules.civil_war.stratagems import Decoys, check_decoys

_THROWS_PER_TOKEN = 200
_NUDGES_PER_TOKEN = 40
_STEP = SPACING + 1


def propose(state: Tabletop, chance: Random, decoys: int = 0) -> list[Command]:
    """The defender's orders for every token that is still to place."""
    if state.ended or len(state.tokens) >= state.tokens_due:
        raise Refusal(_("There is no token left to place."), "C1")
    orders: list[Order] = []
    if decoys:
        check_decoys(state, decoys)
        orders.append(Decoys(count=decoys))
    contents = [*unplaced(state).elements(), *[DECOY] * decoys]
    chance.shuffle(contents)
    spots = _spots(state, len(contents), chance) if state.house_rules.measured else [None] * len(contents)
    numbers = (number for number in range(1, MOST_TOKENS + 1) if number not in state.tokens)
    for content, at in zip(contents, spots, strict=True):
        orders.append(Place(token=next(numbers), at=at, content=content))
    return [Command(state.defender, order) for order in orders]


def placing_zone(state: Tabletop) -> Rectangle:
    size, inset = state.table.high, MARGIN + 1
    return Rectangle(Point(inset, inset), Point(size.x - inset, size.y - inset))


def free_spots(state: Tabletop, enough: int, *more: Point) -> list[Point]:
    """Places that can all take a token, beside those placed and these: enough, or else as many as may be."""
    fullest: list[Point] = []
    for layout in _free_layouts(state, *more):
        if len(fullest := max(fullest, layout, key=len)) >= enough:
            break
    return fullest


def has_room(state: Tabletop, count: int, *more: Point) -> bool:
    """For so many tokens, beside those that are placed and these."""
    return count <= 0 or len(free_spots(state, count, *more)) >= count


def _free_layouts(state: Tabletop, *more: Point) -> Iterable[list[Point]]:
    low, high = placing_zone(state)
    if low.x > high.x or low.y > high.y:
        return []
    enough = 2 * _STEP * (isqrt(state.tokens_due) + 1)  # a vast table is not laid out whole
    width = min(high.x - low.x, max(enough, enough**2 // max(high.y - low.y, _STEP)))
    depth = min(high.y - low.y, max(enough, enough**2 // max(width, _STEP)))
    placed = [token.at for token in state.tokens.values() if token.at]
    return _clear_layouts(Rectangle(low, Point(low.x + width, low.y + depth)), [*placed, *more])


def _spots(state: Tabletop, count: int, chance: Random) -> list[Point]:
    size, zone = state.table.high, placing_zone(state)
    placed = [token.at for token in state.tokens.values() if token.at]
    spots: list[Point] = []
    if zone.low.x <= zone.high.x and zone.low.y <= zone.high.y:
        spots = _scattered(zone, placed, count, chance)
        if len(spots) < count:
            spots = max(spots, _packed(zone, placed, count, chance), key=len)
    if len(spots) < count:
        message = _(
            'A table of {width} by {depth} can\'t hold {count} tokens, over 12" apart and over 6" from the '
            "edges: the best layout found takes {most}. Use a larger table, or fewer units or decoys.",
            width=inches(size.x),
            depth=inches(size.y),
            count=count + len(placed),
            most=len(spots) + len(placed),
        )
        if placed:
            message = _("{message} Voiding the tokens already placed may make room.", message=message)
        raise Refusal(message, "C1")
    return sorted(spots, key=lambda spot: (spot.y // SPACING, spot.x))


def is_clear(spot: Point, others: list[Point]) -> bool:
    return not any(within(spot, other, SPACING) for other in others)


def _scattered(zone: Rectangle, placed: list[Point], count: int, chance: Random) -> list[Point]:
    spots: list[Point] = []
    while len(spots) < count:
        taken = placed + spots
        throws = (Point(*map(chance.randint, zone.low, zone.high)) for _throw in range(_THROWS_PER_TOKEN))
        if (spot := next((spot for spot in throws if is_clear(spot, taken)), None)) is None:
            break
        spots.append(spot)
    return spots


def _clear_layouts(zone: Rectangle, placed: list[Point]) -> Iterator[list[Point]]:
    """The regular ones, less what is too near a token. Each is measured only against its own neighbours."""
    (left, bottom), (right, top) = zone
    for layout in _layouts(right - left, top - bottom):
        columns, rows = (sorted(set(axis)) for axis in zip(*layout, strict=True))
        tokens = ((x - left, y - bottom) for x, y in placed)
        taken = {
            spot
            for x, y in tokens
            for spot in product(_near(columns, x), _near(rows, y))
            if within(spot, (x, y), SPACING)
        }
        yield [Point(left + x, bottom + y) for x, y in layout if (x, y) not in taken]


def _near(lines: list[int], at: int) -> list[int]:
    return lines[bisect_left(lines, at - SPACING) : bisect_left(lines, at + _STEP)]


def _packed(zone: Rectangle, placed: list[Point], count: int, chance: Random) -> list[Point]:
    """For a crowded table: part of the fullest regular layout, shaken as far as the spacing allows."""
    fullest = max(_clear_layouts(zone, placed), key=len)
    spots = chance.sample(fullest, min(count, len(fullest)))
    for _round, index in product(range(_NUDGES_PER_TOKEN), range(len(spots))):
        reach = chance.choice((2, 10, 40))
        nudged = zone.nearest_to(Point(*(axis + chance.randint(-reach, reach) for axis in spots[index])))
        if is_clear(nudged, [*placed, *spots[:index], *spots[index + 1 :]]):
            spots[index] = nudged
    return spots


def _layouts(width: int, depth: int) -> Iterator[list[tuple[int, int]]]:
    yield list(product(range(0, width + 1, _STEP), range(0, depth + 1, _STEP)))
    yield from _staggered(width, depth)
    for layout in _staggered(depth, width):
        yield [(x, y) for y, x in layout]


def _staggered(width: int, depth: int) -> Iterator[list[tuple[int, int]]]:
    """Chequerboards, with each number of rows that the depth allows and the columns as close as may be."""
    half = SPACING // 2 + 1
    for rows in range(max(2, depth // _STEP + 1), max(2, depth // half + 1) + 1):
        rise = depth // (rows - 1)
        run = max(half, isqrt(max(SPACING**2 - rise**2, 0)) + 1)
        cells = product(range(width // run + 1), range(rows))
        yield [(column * run, row * rise) for column, row in cells if (column + row) % 2 == 0]
