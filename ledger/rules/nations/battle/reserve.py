"""Where the undivided reserve counts as standing (N3, N35, N37)."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ledger.names import fold
from ledger.rules.nations.battle.coasts import Setting, is_ship, touches_sea


def spread(
    setting: Setting, reserve: Mapping[str, int], held: Collection[str], capital: str, cells: Collection[str]
) -> dict[str, dict[str, int]]:
    """How many units of each type some of a nation's cells have of its reserve."""
    shares: dict[str, dict[str, int]] = {cell: {} for cell in cells}
    land = sorted(held, key=_name_order)
    for (afloat, _kind), pile in _piles(setting, reserve).items():
        places = [place for place in land if touches_sea(setting.board, place)] if afloat else land
        for seat, cell in enumerate(places):
            if cell in shares:
                has_rest = cell == (places[0] if afloat else capital)
                shares[cell].update(_dealt(pile, places, seat, has_rest=has_rest))
    return shares


def _name_order(name: str) -> tuple[str, str]:
    return fold(name), name


def _piles(setting: Setting, reserve: Mapping[str, int]) -> dict[tuple[bool, str], dict[str, int]]:
    """The types that are divided together, in name order. Ships go apart, as they have fewer places."""
    piles: dict[tuple[bool, str], dict[str, int]] = {}
    for unit in sorted(reserve, key=_name_order):
        kind = setting.types[unit].tier if setting.house_rules.spread_by_tier else unit
        piles.setdefault((is_ship(setting, unit), kind), {})[unit] = reserve[unit]
    return piles


def _dealt(
    pile: Mapping[str, int], places: Sequence[str], seat: int, *, has_rest: bool
) -> Iterator[tuple[str, int]]:
    """As cards are dealt, for as many whole rounds as there are."""
    dealt, before = sum(pile.values()) // len(places) * len(places), 0
    for unit, count in pile.items():
        start, end = min(before, dealt), min(before + count, dealt)
        received = len(range(seat, end, len(places))) - len(range(seat, start, len(places)))
        yield unit, received + (count - (end - start) if has_rest else 0)
        before += count
