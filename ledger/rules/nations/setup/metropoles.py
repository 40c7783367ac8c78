"""Finding room on a map for the métropoles of a new campaign (N2)."""

import random
from collections.abc import Callable, Mapping, Sequence

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.board import Board
from ledger.rules.nations.founding import METROPOLE_CELLS

_PACKING_EFFORT = 30_000  # cells, over all attempts


def place_metropoles(board: Board, count: int) -> list[list[str]]:
    """On land, and as far apart as the map allows. Each one's capital comes first."""
    land = [name for name, cell in board.cells.items() if not cell.sea]
    best = _spread(board, land, count)
    luck = random.Random(0)
    for _attempt in range(max(1, _PACKING_EFFORT // max(len(land), 100))):
        if len(best) >= min(count, len(land) // METROPOLE_CELLS):
            break
        best = max(best, _packed(board, luck.sample(land, len(land)))[:count], key=len)
    if len(best) < count:
        message = _(
            "This map is too small: a métropole takes 7 connected land cells, "
            "and room was found for {found} of the {count} needed.",
            found=len(best),
            count=count,
        )
        raise Refusal(message, "N2")
    return [_capital_first(board, cells) for cells in best]


def evident_metropole(board: Board, cells: Sequence[str], capital: str) -> list[str]:
    """For a sheet that marks none: a nation's only 7 cells, or its capital and the 6 that touch it."""
    around = [capital, *(cell for cell in board.cells[capital].neighbours if cell in cells)]
    for choice in (list(cells), around):
        if len(choice) == METROPOLE_CELLS and capital in cells:
            return choice
    raise Refusal(
        _("Add a column “metropole” to the territory, with yes on the 7 cells of each métropole."), "N2"
    )


def metropoles_of_states(
    board: Board, lands: Mapping[str, Sequence[str]], taken: set[str], capitals: Mapping[str, str]
) -> dict[str, list[str]]:
    """Round each state's capital, or else its most peopled cell, which comes first.

    A state that is too small is completed with cells outside `taken`, land before sea, or else left out.
    """
    free = set(board.cells) - taken
    found = {}
    for name, cells in lands.items():
        own = set(cells)

        def cost(cell: str, chosen: set[str], own: set[str] = own) -> int:
            return 100 * bool(board.cells[cell].sea) + 20 * (cell not in own) - _touching(board, cell, chosen)

        by_people = sorted(cells, key=lambda cell: -(board.cells[cell].population or 0))
        seeds = [capitals[name]] if capitals.get(name) in own else by_people
        grown = (_grown(board, seed, room, cost) for room in (own, own | free) for seed in seeds)
        if metropole := next(filter(None, grown), None):
            found[name] = metropole
            free.difference_update(metropole)
    return found


def _spread(board: Board, land: list[str], count: int) -> list[list[str]]:
    """Each new one grows from the free cell that is furthest from the others."""
    seeds = _mainland_first(board, land, count)
    free = set(land)
    distance = dict.fromkeys(board.cells, len(board.cells))
    placed: list[list[str]] = []
    while len(placed) < count:
        for seed in sorted((cell for cell in seeds if cell in free), key=lambda cell: -distance[cell]):
            if cells := _grown(board, seed, free, lambda cell, taken: -_touching(board, cell, taken)):
                break
        else:
            break
        placed.append(cells)
        free.difference_update(cells)
        ring, steps = set(cells), 0
        while ring:
            distance.update(dict.fromkeys(ring, steps))
            steps += 1
            ring = {near for cell in ring for near in board.cells[cell].neighbours if distance[near] > steps}
    return placed


def _mainland_first(board: Board, land: list[str], count: int) -> list[str]:
    """The cells of the largest land masses: islands are used only when those would be crowded."""
    left, masses = set(land), []
    for cell in land:
        if cell in left:
            left.remove(cell)
            mass = [cell]
            for reached in mass:
                beyond = [near for near in board.cells[reached].neighbours if near in left]
                left.difference_update(beyond)
                mass += beyond
            masses.append(mass[::-1])  # so that it starts at an edge
    seeds: list[str] = []
    for mass in sorted(masses, key=len, reverse=True):
        if len(mass) >= METROPOLE_CELLS and len(seeds) < 4 * METROPOLE_CELLS * count:
            seeds += mass
    return seeds


def _packed(board: Board, land: list[str]) -> list[list[str]]:
    """For a crowded map: use up the most enclosed cells first, so that few are cut off."""
    free = set(land)
    placed = []
    while land := [cell for cell in land if cell in free]:
        land.sort(key=lambda cell: _touching(board, cell, free))
        for seed in land[: 1 + len(land) // 50]:
            if seed in free:
                cells = _grown(
                    board,
                    seed,
                    free,
                    lambda cell, taken: _touching(board, cell, free) - 2 * _touching(board, cell, taken),
                )
                placed += [cells] if cells else []
                free.difference_update(cells or [seed])
    return placed


def _grown(board: Board, seed: str, free: set[str], cost: Callable[[str, set[str]], int]) -> list[str]:
    cells = [seed]
    while len(cells) < METROPOLE_CELLS:
        taken = set(cells)
        edge = [
            near
            for cell in cells
            for near in board.cells[cell].neighbours
            if near in free and near not in taken
        ]
        if not edge:
            return []
        cells.append(min((cost(cell, taken), index, cell) for index, cell in enumerate(edge))[2])
    return cells


def _touching(board: Board, cell: str, others: set[str]) -> int:
    return len(others.intersection(board.cells[cell].neighbours))


def _capital_first(board: Board, cells: list[str]) -> list[str]:
    return sorted(cells, key=lambda cell: -_touching(board, cell, set(cells)))
