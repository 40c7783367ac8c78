"""What each nation may do about an attack that awaits its answer (N14–N17, N23, N45)."""

from collections.abc import Iterator

from ledger.i18n import _, listing
from ledger.i18n.naming import shown
from ledger.options.offers import Answer, Counters, Decision, Form, Offer, Option, Pick
from ledger.options.seat import Seat
from ledger.rules.nations.battle.allies import Call, Join, RefuseCall
from ledger.rules.nations.battle.cancelling import CancelAttack
from ledger.rules.nations.battle.defence import (
    Abandon,
    Defend,
    answering_force,
    defending_force,
)
from ledger.rules.nations.battle.standing_answers import answer_to
from ledger.rules.nations.battle.state import OTHER, Battle, Role
from ledger.rules.nations.options.chances import chance_of
from ledger.rules.nations.options.defences import (
    chances_by_defence,
    half_of_army,
    neighbours_to_call,
    ways_to_defend,
)
from ledger.rules.nations.options.pickers import (
    able_on,
    cell_pick,
    hit_points,
    promised_in,
    unit_counters,
    units_field,
)
from ledger.rules.nations.options.plans import battle_plan, plan_facts
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force, force_text, together


def answers(seat: Seat[World]) -> Iterator[Offer]:
    for battle in seat.state.battles.values():
        if not battle.engaged:
            is_attacked = battle.sides["defender"].nation == seat.actor
            yield from (_as_defender if is_attacked else _as_another)(seat, battle)


def _as_defender(seat: Seat[World], battle: Battle) -> Iterator[Offer]:
    state, cell = seat.state, battle.cell
    facts = [*_forces(seat, battle), *_calls(battle), *plan_facts(seat, battle)]
    if standing := answer_to(state, battle, with_sealed=True):
        facts.append(standing.tell())
    place = state.board.title(cell)
    title = _("{attacker} attacks you at {cell}", attacker=battle.sides["attacker"].nation, cell=place)
    decision = Decision(title, facts, [cell])
    for way in ways_to_defend(state, battle):
        yield Answer(way.order, way.label, _prospect(seat, battle, way.order), about=decision)
    lost = _("No fight and no loss: {attacker} takes the cell.", attacker=battle.sides["attacker"].nation)
    yield Answer(Abandon(cell=cell), _("Abandon the cell"), lost, about=decision, confirm=True)
    if len(around := neighbours_to_call(state, battle)) > 1:
        yield _some_neighbours(seat, battle, around, decision)
    if half := half_of_army(state, battle):
        yield _some_units(seat, battle, half, decision)
    if not battle.is_counter_attack:
        yield _call(seat, battle, decision)
    yield battle_plan(seat, cell, decision)


def _prospect(seat: Seat[World], battle: Battle, defence: Defend) -> str:
    state = seat.state
    units = together(battle.sides["defender"].force, answering_force(state, battle, defence))
    return _(
        "{hit_points} HP, {chance} to hold the cell: {units}.",
        hit_points=hit_points(state, units),
        chance=chance_of(state, battle, "defender", seat.actor, defence),
        units=force_text(units, seat.actor),
    )


def _some_neighbours(seat: Seat[World], battle: Battle, around: list[str], decision: Decision) -> Form:
    state = seat.state
    everyone = defending_force(state, battle, Defend(cell=battle.cell, all_around=True))

    def note(cell: str) -> str:
        there = {group: count for group, count in everyone.items() if group.stood == cell}
        return f"{force_text(there, seat.actor)} · {hit_points(state, there)} {_('HP')}"

    cells = cell_pick(state, _("Which cells do you call?"), around, note)
    fields = {"called": Pick(cells.label, cells.options, many=True)}
    return Form(Defend, _("Choose the cells to call"), fields, fixed={"cell": battle.cell}, about=decision)


def _some_units(seat: Seat[World], battle: Battle, half: Force, decision: Decision) -> Form:
    hint = _("From a second assault, up to half of each type may come from anywhere.")
    counters = unit_counters(seat.state, seat.actor, half)
    return Form(
        Defend,
        _("Choose the units to bring"),
        {"units": Counters(_("Which units?"), counters, _("HP"), hint=hint)},
        fixed={"cell": battle.cell},
        about=decision,
        check=seat.refusal,
    )


def _call(seat: Seat[World], battle: Battle, decision: Decision) -> Form:
    state, taken = seat.state, {*battle.called, *(n for side in battle.sides.values() for n in side.nations)}
    options = [
        Option(name, shown(name), _("Has promised to defend you: {names}.", names=names) if names else "")
        for name in state.players()
        if name not in taken
        for names in [listing(promised_in(state, "defend", name, seat.actor))]
    ]
    fields = {"ally": Pick(_("Whom do you call?"), sorted(options, key=lambda option: not option.note))}
    hint = _("Give it time to come: its promise is judged when you defend.")
    return Form(Call, _("Call for help"), fields, fixed={"cell": battle.cell}, hint=hint, about=decision)


def _as_another(seat: Seat[World], battle: Battle) -> Iterator[Offer]:
    state, cell, actor = seat.state, battle.cell, seat.actor
    attacker, defender = (side.nation for side in battle.sides.values())
    own = next((role for role, side in battle.sides.items() if actor in side.nations), None)
    facts, decision, place = _forces(seat, battle), None, state.board.title(cell)
    if own:
        waiting = _("{defender} has yet to answer.", defender=defender)
        title = _("{attacker} attacks {defender} at {cell}", attacker=attacker, defender=defender, cell=place)
        facts += [*chances_by_defence(seat, battle, own), waiting, *plan_facts(seat, battle)]
        decision = Decision(title, facts, [cell], urgent=False)
    elif actor in battle.allies_awaited:
        facts += chances_by_defence(seat, battle, "defender")
        if state.free_units(actor) and (names := listing(promised_in(state, "defend", actor, defender))):
            facts.append(_("If you send nobody before the battle, you break {agreements}.", agreements=names))
        title = _("{defender} calls you to defend {cell}", defender=defender, cell=place)
        decision = Decision(title, facts, [cell])
    if pool := able_on(state, cell, state.free_units(actor)):
        for role in ("defender", "attacker"):
            if own != OTHER[role] and not (role == "defender" and battle.is_counter_attack):
                yield _join(seat, battle, role, pool, decision if role == (own or "defender") else None)
    if actor in battle.allies_awaited:
        cost, is_grave = cost_of_refusing(seat, defender)
        yield Answer(RefuseCall(cell=cell), _("Refuse the call"), cost, about=decision, confirm=is_grave)
    if own:
        yield battle_plan(seat, cell, decision)
    if actor == attacker and seat.accepts(cancel := CancelAttack(cell=cell)):
        kept = _("Its units stay committed until the turn ends.")
        yield Answer(cancel, _("Cancel the attack"), kept, about=decision, confirm=True)


def cost_of_refusing(seat: Seat[World], caller: str) -> tuple[str, bool]:
    """In words, and whether it is a broken promise."""
    names = listing(promised_in(seat.state, "defend", seat.actor, caller))
    if not names:
        return _("It costs you nothing: you have made no promise to defend {nation}.", nation=caller), False
    if not seat.state.free_units(seat.actor):
        return _("It breaks no promise, so long as you have no free unit when the battle is engaged."), False
    return _(
        "It breaks your promise ({agreements}) once the battle is engaged, and lowers your standing. "
        "Until then, you can still send units.",
        agreements=names,
    ), True


def _join(seat: Seat[World], battle: Battle, role: Role, pool: Force, decision: Decision | None) -> Form:
    cell, nation = battle.cell, battle.sides[role].nation
    if seat.actor in battle.sides[role].nations:
        label = _("Send more units to {cell}", cell=cell)
    elif role == "attacker":
        label = _("Join the attack of {nation} on {cell}", nation=nation, cell=cell)
    else:
        label = _("Help {nation} to defend {cell}", nation=nation, cell=cell)
    fields = {"units": units_field(seat.state, seat.actor, pool, " ".join(_forces(seat, battle)))}
    return Form(
        Join,
        label,
        fields,
        fixed={"side": role, "cell": cell},
        about=decision,
        group=_("War"),
        leads_to_dice=True,
    )


def _forces(seat: Seat[World], battle: Battle) -> list[str]:
    state, (attackers, defenders) = seat.state, battle.sides.values()
    facts = [
        _(
            "In the attack: {units} ({hit_points} HP).",
            units=force_text(attackers.force, attackers.nation),
            hit_points=hit_points(state, attackers.force),
        )
    ]
    if defenders.force:
        facts.append(
            _(
                "Come to the defence: {units} ({hit_points} HP).",
                units=force_text(defenders.force, defenders.nation),
                hit_points=hit_points(state, defenders.force),
            )
        )
    if bonus := state.cell_defence(battle.cell):
        facts.append(_("What is built there adds {bonus} to the defence.", bonus=bonus))
    if battle.is_counter_attack:
        facts.append(
            _("This is a counter-attack: only the survivors who took {cell} defend it.", cell=battle.cell)
        )
    return facts


def _calls(battle: Battle) -> Iterator[str]:
    if silent := battle.allies_awaited:
        yield _("Called, and not come yet: {nations}.", nations=listing(silent))
    if refused := [ally for ally in battle.called if ally not in (*silent, *battle.allies_come)]:
        yield _("Your call was refused by {nations}.", nations=listing(refused))
