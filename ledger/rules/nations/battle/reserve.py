"""Where the undivided reserve counts as standing (N3, N35, N37)."""

from collections.abc import Iterator, Mapping, Sequence

from ledger.names import fold
from ledger.rules.nations.battle.coasts import is_ship, touches_sea
from ledger.rules.nations.state import World


def shares_on(state: World, nation: str, reserve: Mapping[str, int], cell: str) -> dict[str, int]:
    """How many units of each type a held cell has of its nation's reserve."""
    home, shares = state.nations[nation], dict[str, int]()
    held = sorted(home.held, key=_name_order)
    for (afloat, _kind), pile in _piles(state, reserve).items():
        places = [place for place in held if touches_sea(state.board, place)] if afloat else held
        if cell in places:
            shares.update(_dealt(pile, places, cell, rest_to=places[0] if afloat else home.capital))
    return shares


def _name_order(name: str) -> tuple[str, str]:
    return fold(name), name


def _piles(state: World, reserve: Mapping[str, int]) -> dict[tuple[bool, str], dict[str, int]]:
    """The types that are divided together, in name order. Ships go apart, as they have fewer places."""
    piles: dict[tuple[bool, str], dict[str, int]] = {}
    for unit in sorted(reserve, key=_name_order):
        kind = state.types[unit].tier if state.house_rules.spread_by_tier else unit
        piles.setdefault((is_ship(state, unit), kind), {})[unit] = reserve[unit]
    return piles


def _dealt(
    pile: Mapping[str, int], places: Sequence[str], cell: str, rest_to: str
) -> Iterator[tuple[str, int]]:
    """As cards are dealt, for as many whole rounds as there are."""
    dealt = sum(pile.values()) // len(places) * len(places)
    seat, before = places.index(cell), 0
    for unit, count in pile.items():
        start, end = min(before, dealt), min(before + count, dealt)
        received = len(range(seat, end, len(places))) - len(range(seat, start, len(places)))
        yield unit, received + (count - (end - start) if cell == rest_to else 0)
        before += count
