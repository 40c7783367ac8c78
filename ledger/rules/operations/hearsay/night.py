"""The night and the dawn, as far as they can be checked without knowing where the troops are (O7, O13)."""

from ledger.core.act import Ahead
from ledger.rules.operations.day import InitiativeGiven
from ledger.rules.operations.forces import Troop
from ledger.rules.operations.hearsay.sightings import Sightings
from ledger.rules.operations.scores import PENALTY
from ledger.rules.operations.state import TROOPS, Theatre
from ledger.rules.operations.supply import TroopFed, TroopWentHungry, WoundedReturned
from ledger.rules.operations.unseen import require


def pass_the_night(sightings: Sightings) -> None:
    state, act = sightings.state, sightings.act
    for side in state.players():
        exact = {troop.name: troop for troop in sightings.exact_troops() if troop.side == side}
        sightings.lose_track_of(side)
        steps = []
        while event := _next_of_the_night(sightings.ahead()):
            require(event.side == side)
            steps.append((event.troop, isinstance(event, WoundedReturned)))
            if isinstance(event, WoundedReturned):
                require(event.day == state.turn + 1 and event.soldiers > 0)
            else:
                _check_meal(state, event, exact.get(event.troop))
            act.emit(event)
        require(steps == sorted(set(steps)))
        for name, troop in exact.items():
            require((name, False) in steps or not (troop.soldiers and state.grid.is_open(troop.cell)))
        act.seal(TROOPS, owner=side)
    sightings.is_dawn = True


def dawn(sightings: Sightings) -> None:
    state, act = sightings.state, sightings.act
    shared = state.truth.shared_cells()
    require(
        all(
            seen.hidden or state.grid.is_open(seen.view.cell) or seen.view.cell in shared
            for seen in state.seen.values()
        )
    )
    given = sightings.ahead().read(InitiativeGiven)
    assert given is not None
    standing = {*given.sides, *(troop.side for troop in sightings.exact_troops() if troop.soldiers)}
    require(given.sides == [side for side in state.players() if side in standing])
    rank = given.sides.index(given.side)
    if given.by_lot:
        tied = sightings.ahead().rolls[0]["sides"]
        lot = act.roll(f"initiative/{state.turn}", tied)
        require(tied > 1 and lot - 1 <= rank and tied - lot < len(given.sides) - rank)
    act.emit(given)


def _next_of_the_night(ahead: Ahead) -> TroopFed | TroopWentHungry | WoundedReturned | None:
    return ahead.read(TroopFed) or ahead.read(TroopWentHungry) or ahead.read(WoundedReturned)


def _check_meal(state: Theatre, meal: TroopFed | TroopWentHungry, exact: Troop | None) -> None:
    require(meal.day == state.turn and meal.units > 0)
    require(exact is None or meal.units == state.units(exact))
    if isinstance(meal, TroopWentHungry):
        require(0 <= meal.rations < meal.units and meal.days > 0 and meal.penalty == PENALTY)
        require(exact is None or state.commander(exact).blocks_penalty or meal.days == exact.hunger + 1)
    elif meal.place:
        require(state.setup.places[meal.place].feeds and not meal.eaten and not meal.leftover)
    else:
        require(all(0 < (asset.left or 0) <= state.setup.assets[asset.kind].feeds for asset in meal.eaten))
        rest = sum(asset.left or 0 for asset in meal.eaten) - meal.units
        require(0 <= rest < (meal.eaten[-1].left or 0))
        require(meal.leftover == (meal.eaten[-1].but(left=rest) if rest else None))
