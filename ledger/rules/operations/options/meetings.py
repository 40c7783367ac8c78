"""The offers at an encounter, and in its battle."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ledger.i18n import _
from ledger.options.offers import Answer, Decision, Form, Offer, Option, Pick
from ledger.options.seat import Seat
from ledger.rules.operations.battle.encounters import Choose, Peek, intent_text
from ledger.rules.operations.battle.orders import Favour, Fight, Shoot, Stay, has_archers
from ledger.rules.operations.battle.withdrawal import Withdraw, costs_of_leaving, may_leave
from ledger.rules.operations.options.odds import Army, armies, chance
from ledger.rules.operations.options.picks import pick_cell, pick_troop
from ledger.rules.operations.sight import view_text
from ledger.rules.operations.state import Battle, Encounter, Theatre
from ledger.rules.operations.truces import at_peace, secretly_at_peace
from ledger.rules.operations.waiting import awaited_at, must_leave


def at_encounters(seat: Seat[Theatre]) -> Iterator[Offer]:
    state, side = seat.state, seat.actor
    for encounter in state.encounters.values():
        battle = encounter.battle
        if not encounter.is_open and side in encounter.choosing:
            yield from _choices(seat, encounter)
        elif battle and side in battle.sides:
            yield from _in_battle(state, side, encounter, battle)
        elif encounter.is_open and side in must_leave(state, encounter):
            facts = [_("You chose to flee: say where to."), *_troops(state, encounter.cell)]
            decision = Decision(_("Flight from {cell}", cell=encounter.cell), facts, [encounter.cell])
            yield _withdrawal(state, side, encounter, decision)


def favouring() -> Pick:
    options = [Option("combat", _("Combat")), Option("morale", _("Morale"))]
    return Pick(_("If your strategist prevails, what does he raise by 5?"), options, "combat")


def _choices(seat: Seat[Theatre], encounter: Encounter) -> Iterator[Offer]:
    state, side, cell = seat.state, seat.actor, encounter.cell
    enemies = [other for other in encounter.sides if other != side]
    known = [intent_text(other, cell, intent) for other, intent in encounter.intents.items()]
    facts = [*_troops(state, cell), *(known or [_("The choices are secret until all are made.")])]
    decision = Decision(_("Encounter at {cell}", cell=cell), facts, [cell])
    choices = [_attack(state, side, encounter, enemy, decision) for enemy in enemies]
    threat = min(enemies, key=lambda enemy: chance(*_facing(armies(state, cell, enemy, side), side)))
    held = _odds(armies(state, cell, threat, side), side)
    waiting = _("No battle, unless you are attacked. Then: {odds}", odds=held)
    choices.append(Answer(Choose(stance="wait", cell=cell), _("Wait"), waiting, about=decision))
    leaving = " ".join(costs_of_leaving(state, encounter, state.truth.at(cell, side)))
    choices.append(Answer(Choose(stance="flee", cell=cell), _("Flee"), leaving, about=decision))
    yield from choices
    if any(side in holders for holders in state.towers.values()) and seat.accepts(Peek(cell=cell)):
        hint = _("You see the enemy's choice before you make yours. Once a day.")
        yield Answer(Peek(cell=cell), _("Peek from your tower"), hint, about=decision)
    if state.has_strategist(side, cell):
        options = [Option(dict(each.order), each.label, each.consequence) for each in choices[:-1]]
        yield Form(
            Choose,
            _("Choose, and instruct your strategist"),
            {"choice": Pick(_("Your choice"), options), "favour": favouring()},
            hint=_("Left to himself, he raises combat."),
            about=decision,
            make=lambda chosen: Choose(**chosen["choice"] | {"favour": chosen["favour"]}),
        )


def _attack(state: Theatre, side: str, encounter: Encounter, enemy: str, decision: Decision) -> Answer:
    cell, theirs = encounter.cell, encounter.intents.get(enemy)
    tiring = [
        troop.name
        for troop in state.truth.at(cell, side)
        if troop.has_attacked and troop.blocked != "fatigue"
    ]
    comes_second = (
        theirs and theirs.target == side and encounter.sides.index(enemy) < encounter.sides.index(side)
    )
    pair = armies(state, cell, enemy, side) if comes_second else armies(state, cell, side, enemy, tiring)
    notes = [_("No battle: the enemy leaves.") if theirs and theirs.stance == "flee" else _odds(pair, side)]
    if breaks := at_peace(state, side, enemy) or secretly_at_peace(state, side, enemy):
        notes.insert(0, _("It breaks your truce."))
    order, label = Choose(stance="attack", cell=cell, target=enemy), _("Attack {side}", side=enemy)
    return Answer(order, label, " ".join(notes), about=decision, confirm=breaks)


def _in_battle(state: Theatre, side: str, encounter: Encounter, battle: Battle) -> Iterator[Offer]:
    cell, pair = battle.cell, armies(state, battle.cell, *battle.sides)
    facts = [
        _(
            "{side}: {points} HP ({soldiers} of {engaged} soldiers), combat {combat}.",
            side=name,
            points=army.hit_points,
            soldiers=army.soldiers,
            engaged=battle.engaged[name],
            combat=army.combat,
        )
        for name, army in pair.items()
    ]
    if battle.routed == side:
        facts.append(_("You are routed, and must withdraw."))
    elif battle.loser == side:
        facts.append(_("You lost the last round. Lose the next, and you test morale or are routed."))
    is_awaited = any(owed.actor == side for owed in awaited_at(state, encounter))
    decision = Decision(_("Battle at {cell}", cell=cell), facts, [cell], urgent=is_awaited)
    if not battle.routed:
        yield from _fighting_on(state, side, battle, decision, _chance_text(pair, side))
    if may_leave(state, encounter, side):
        yield _withdrawal(state, side, encounter, decision)


def _fighting_on(state: Theatre, side: str, battle: Battle, decision: Decision, odds: str) -> Iterator[Offer]:
    cell = battle.cell
    may_shoot = battle.rounds and side not in battle.shooting and has_archers(state, battle, side)
    risk = _("If your archers fail, they hit your own side.")
    if battle.deciding in ([], [side]):
        yield Answer(
            Fight(cell=cell), _("Fight round {round}", round=battle.rounds + 1), odds, about=decision
        )
        if may_shoot:
            yield Answer(
                Fight(cell=cell, shoot=True), _("Fight, and shoot into the melee"), risk, about=decision
            )
    elif battle.deciding[0] == side:
        yield Answer(Stay(cell=cell), _("Stay"), odds, about=decision, leads_to_dice=True)
        if may_shoot:
            yield Answer(
                Stay(cell=cell, shoot=True), _("Stay, and shoot into the melee"), risk, about=decision
            )
    elif may_shoot:
        yield Answer(Shoot(cell=cell), _("Shoot in the next round"), risk, about=decision)
    if not battle.fought and state.has_strategist(side, cell):
        for_morale = battle.favour.get(side) != "morale"
        yield Answer(
            Favour(cell=cell, favour="morale" if for_morale else "combat"),
            _("Have your strategist favour morale")
            if for_morale
            else _("Have your strategist favour combat"),
            _("If he prevails, it gains 5 for the battle."),
            about=decision,
        )


def _withdrawal(state: Theatre, side: str, encounter: Encounter, decision: Decision) -> Form:
    cell = encounter.cell
    troops = state.truth.at(cell, side)
    fields: dict[str, Any] = {"cell": pick_cell(state, side, _("Where to?"), state.grid.neighbours(cell))}
    if len(troops) > 1:
        who = pick_troop(_("Who leaves?"), troops, many=True)
        unspotted = [option._replace(spot=None) for option in who.options]  # one map to a screen
        fields["troops"] = replace(who, options=unspotted, default=[troop.name for troop in troops])
    hint = " ".join(costs_of_leaving(state, encounter, troops))
    return Form(
        Withdraw, _("Withdraw"), fields, fixed={"origin": cell}, hint=hint, about=decision, leads_to_dice=True
    )


def _troops(state: Theatre, cell: str) -> list[str]:
    return [view_text(view) for view in state.in_view(cell)]


def _facing(pair: dict[str, Army], side: str) -> tuple[Army, Army]:
    return pair[side], next(army for name, army in pair.items() if name != side)


def _chance_text(pair: dict[str, Army], side: str) -> str:
    return _("{percent}% to win a round.", percent=chance(*_facing(pair, side)))


def _odds(pair: dict[str, Army], side: str) -> str:
    own, enemy = _facing(pair, side)
    return _(
        "{points} HP against {enemy_points}, combat {combat} against {enemy_combat}. {chance}",
        points=own.hit_points,
        enemy_points=enemy.hit_points,
        combat=own.combat,
        enemy_combat=enemy.combat,
        chance=_chance_text(pair, side),
    )
