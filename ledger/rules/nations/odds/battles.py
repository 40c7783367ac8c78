"""The position of an open battle, as one actor may know it."""

from ledger.rules.nations.battle.defence import Defend, answering_force, general_of
from ledger.rules.nations.battle.plans import plan_for
from ledger.rules.nations.battle.standing_answers import answer_to, defence_by
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.odds.position import Contender, Position
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force, by_type, together


def position_of(
    state: World, battle: Battle, *, asker: str | None = None, answer: Defend | None = None
) -> Position:
    """No plan or sealed answer is read but the asker's own. With no asker, the public state will do.

    A defender who hasn't answered is taken to give `answer`, or else the one that `resolve` would.
    """
    forces = {role: dict(side.force) for role, side in battle.sides.items()}
    standing = answer_to(state, battle, with_sealed=asker == battle.sides["defender"].nation)
    answer = answer or defence_by(standing, battle)
    if answer and not battle.engaged:
        forces["defender"] = together(forces["defender"], answering_force(state, battle, answer))
    attacker, defender = (_contender(state, battle, role, force, asker) for role, force in forces.items())
    return Position(
        attacker,
        defender,
        to_strike=battle.to_strike if battle.engaged else None,
        strikes_since_initiative=battle.strikes_since_initiative,
        owing=battle.owed[0] if battle.owed else None,
        retreating=battle.retreating,
        fortification=battle.sides["defender"].fortification
        if battle.engaged
        else state.cell_defence(battle.cell),
        at_sea=bool(state.board.cells[battle.cell].sea),
        abandoned=not (answer or battle.engaged),
    )


def _contender(state: World, battle: Battle, role: Role, force: Force, asker: str | None) -> Contender:
    side = battle.sides[role]
    general = side.general if battle.engaged else general_of(state, side, force)
    plan = plan_for(state, battle, general) if general == asker else None
    return Contender(
        by_type(force),
        losing=plan.losing if plan else (),
        retreat_below=plan.retreat_below if plan else None,
        tally=dict(side.tally),
        starting_hit_points=side.starting_hit_points or None,
    )
