"""Operations between two armies. At scale 1: 100 troops a side, 6,000 cells and 40 days."""

from pathlib import Path
from random import Random

from benchmarks.generators import give, opened
from ledger import Ledger
from ledger.inputs.maps.grids import grid_name
from ledger.rules.operations.state import Theatre

_SIDES = ("North", "South")
_ROWS = 60  # the armies face each other across the middle ones
_TROOPS_A_MOVE = 5


def write(folder: Path, scale: float = 1, days: int = 40) -> None:
    """The scale is that of the troops and the map, and so of each day's orders."""
    rng, troops = Random(1), max(_TROOPS_A_MOVE, round(100 * scale))
    rows = ["".join(rng.choices(".u", (2, 1), k=troops)) for _row in range(_ROWS)]
    sides = {
        side: {
            "troops": {
                f"{side}Band{n}": {"soldiers": 100, "cell": grid_name(n, _ROWS // 2 - 3 + 5 * rank)}
                | {"assets": ["grain", "cattle"]}
                for n in range(troops)
            }
        }
        for rank, side in enumerate(_SIDES)
    }
    places = {
        grid_name(n, row): "granary" for n in range(troops) for row in range(_ROWS // 2 - 3, _ROWS // 2 + 3)
    }
    setup = {"name": "The Long Front", "rules": "operations", "map": {"rows": rows}}
    with opened(folder, setup | {"sides": sides, "places": places}) as ledger:
        give(ledger, *(f"{side}: plan attack withdraw below 70%" for side in _SIDES))
        for day in range(1, days + 1):
            give(
                ledger,
                f'North: propose treaty Word{day} with South for 2 days: North swears to South "No fires."',
            )
            give(ledger, f"South: sign Word{day}")
            _play_a_day(ledger, rng, troops // _TROOPS_A_MOVE)


def _play_a_day(ledger: Ledger, rng: Random, moves: int) -> None:
    day = (state := _state(ledger)).turn
    while state.turn == day:
        if state.encounters:
            give(ledger, f"referee: resolve {next(iter(state.encounters))}")
        elif state.chooser:
            give(ledger, f"{state.chooser}: go first")
        else:
            steps = _steps(state, rng) if moves > 0 else []
            give(ledger, f"{state.active}: " + (f"move {'; '.join(steps)}" if steps else "pass"))
            moves -= 1
        state = _state(ledger)


def _steps(state: Theatre, rng: Random) -> list[str]:
    fit = [troop for troop in state.truth.of(state.active) if troop.soldiers]
    return [
        f"{troop.name} to {rng.choice(state.grid.neighbours(troop.cell))}"
        for troop in rng.sample(fit, min(_TROOPS_A_MOVE, len(fit)))
    ]


def _state(ledger: Ledger) -> Theatre:
    state = ledger.shared_game(private=True).state
    assert isinstance(state, Theatre)
    return state
