"""What a general may do in an engaged battle: strike, pick losses or retreat (N6, N7, N11)."""

from collections.abc import Iterator
from itertools import product

from ledger.i18n import _, percent
from ledger.options.offers import Answer, Counters, Decision, Form, Offer
from ledger.options.seat import Seat
from ledger.rules.nations.battle.combat import SIDES, Blow
from ledger.rules.nations.battle.fight import next_to_strike
from ledger.rules.nations.battle.losses import default_losses, exposed_units
from ledger.rules.nations.battle.orders import Lose, Retreat, Strike, awaited_general
from ledger.rules.nations.battle.state import OTHER, Battle, Role
from ledger.rules.nations.battle.strike import blow_of
from ledger.rules.nations.options.chances import chance_of
from ledger.rules.nations.options.pickers import hit_points, unit_counters
from ledger.rules.nations.options.plans import battle_plan, plan_facts
from ledger.rules.nations.state import World
from ledger.rules.nations.units import DOMAIN_WORDS, Force, Front, asks_text, by_type, force_text, type_name

_MOST_CHOICES = 3  # of losses, as buttons


def commands(seat: Seat[World]) -> Iterator[Offer]:
    for battle in seat.state.battles.values():
        for role, side in battle.sides.items():
            if battle.engaged and side.general == seat.actor:
                yield from _commands(seat, battle, role)


def _commands(seat: Seat[World], battle: Battle, role: Role) -> Iterator[Offer]:
    state, cell, awaited = seat.state, battle.cell, awaited_general(seat.state, battle)
    facts = [*_facts(seat, battle, role), *plan_facts(seat, battle)]
    place = state.board.title(cell)
    if battle.owed and battle.owed[0] == role:
        tally = battle.sides[role].tally[battle.owed[1]]
        title = _("Pick your losses at {cell}: {tally} HP", cell=place, tally=tally)
        yield from _losses(seat, battle, role, battle.owed[1], Decision(title, facts, [cell]))
        return
    if awaited == seat.actor:
        decision = Decision(_("Your turn to strike at {cell}", cell=place), facts, [cell])
    else:
        title = _("The battle at {cell} waits for {nation}", cell=place, nation=awaited)
        decision = Decision(title, facts, [cell], urgent=False)
    if not battle.owed:
        if next_to_strike(state, battle) == role:
            yield from _strikes(state, battle, role, decision)
        yield Answer(
            Retreat(cell=cell), _("Retreat"), _parting(state, battle, role), about=decision, confirm=True
        )
    yield battle_plan(seat, cell, decision)


def _facts(seat: Seat[World], battle: Battle, role: Role) -> Iterator[str]:
    for each in (role, OTHER[role]):
        side = battle.sides[each]
        text = _(
            "{nation}: {units} ({hit_points} HP of {starting}).",
            nation=side.nation,
            units=force_text(side.force, side.nation),
            hit_points=hit_points(seat.state, side.force),
            starting=side.starting_hit_points,
        )
        tally = sum(side.tally.values())
        yield _("{text} Damage on its tally: {tally}.", text=text, tally=tally) if tally else text
    chance = chance_of(seat.state, battle, role, seat.actor)
    if role == "attacker":
        yield _("Chances of taking the cell: {chances}.", chances=chance)
    else:
        yield _("Chances of holding the cell: {chances}.", chances=chance)


def _strikes(state: World, battle: Battle, role: Role, decision: Decision) -> Iterator[Answer]:
    aims = list(state.targets(battle, role))
    has_choice = len(aims) > 1 and not state.house_rules.combined_arms
    for aim in aims if has_choice else [None]:
        label = _("Strike ({domain})", domain=_(DOMAIN_WORDS[aim])) if aim else _("Strike")
        effect = _blow_text(state, blow_of(state, battle, role, aim))
        yield Answer(Strike(cell=battle.cell, domain=aim), label, effect, about=decision)


def _blow_text(state: World, blow: Blow | None) -> str:
    if blow is None:
        return _("Nothing is in reach.")
    harms = [state.combat.harm(blow, *dice) for dice in product(range(1, SIDES + 1), repeat=2)]
    scores = _("Attack {attack} against defence {defence}", attack=blow.attack, defence=blow.defence)
    if not (hits := [harm for harm in harms if harm]):
        return _("{scores}: no die can hit.", scores=scores)
    damage = f"{min(hits)}–{max(hits)}" if min(hits) < max(hits) else hits[0]
    chance = percent(len(hits) / len(harms))
    return _("{scores}: {chance} to hit, for {damage} HP.", scores=scores, chance=chance, damage=damage)


def _parting(state: World, battle: Battle, role: Role) -> str:
    blow = _blow_text(state, blow_of(state, battle, OTHER[role]))
    if role == "defender":
        return _("You lose the cell, and the enemy strikes once more. {blow}", blow=blow)
    return _("The enemy strikes once more. {blow}", blow=blow)


def _losses(
    seat: Seat[World], battle: Battle, role: Role, front: Front, decision: Decision
) -> Iterator[Offer]:
    state, cell, tally = seat.state, battle.cell, battle.sides[role].tally[front]
    exposed = exposed_units(state, battle, role, front)
    army, choices = by_type(exposed), list[Force]()
    for first in ([], *([type_name(unit)] for unit in sorted(army))):
        fallen = default_losses(exposed, state.combat.losses(army, front, tally, first), cell)
        if fallen not in choices:
            choices.append(fallen)
    for fallen in choices[:_MOST_CHOICES]:
        units = [counter.make(counter.most) for counter in unit_counters(state, seat.actor, fallen)]
        if seat.accepts(order := Lose(cell=cell, units=units)):
            spent = hit_points(state, fallen)
            effect = _(
                "{spent} HP, and {left} left on the tally. Your attack drops by {attack}.",
                spent=spent,
                left=tally - spent,
                attack=state.combat.firepower(by_type(fallen)),
            )
            yield Answer(order, _("Lose {units}", units=asks_text(units, seat.actor)), effect, about=decision)
    counters = unit_counters(state, seat.actor, exposed, choices[0])
    field = Counters(
        _("Which units fall?"),
        counters,
        _("HP"),
        least=max(1, tally + 1 - max(counter.weight for counter in counters)),
        most=tally,
        hint=_("Up to {tally} HP, leaving too little to fell one more unit.", tally=tally),
    )
    label = _("Choose other losses")
    yield Form(Lose, label, {"units": field}, fixed={"cell": cell}, about=decision, check=seat.refusal)
