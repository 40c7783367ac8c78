"""Starting a war or an attack, and taking back one that hasn't begun (N13, N33, N50)."""

from collections.abc import Collection, Iterator
from functools import cache

from ledger.agreements.terms import players
from ledger.i18n import _, listing
from ledger.i18n.naming import shown
from ledger.options.offers import Answer, Chosen, Counters, Decision, Form, Offer, Pick
from ledger.options.seat import Seat
from ledger.rules.nations.armies import standing_on, take, takers_of
from ledger.rules.nations.battle.attack import Attack, attacks_are_sealed, sealed_attack_text
from ledger.rules.nations.battle.cancelling import CancelAttack
from ledger.rules.nations.battle.coasts import can_hold, reached_by_sea, ships_in
from ledger.rules.nations.battle.obstacles import obstacle_to_target
from ledger.rules.nations.options.pickers import able_on, cell_pick, features, promised_in, units_field
from ledger.rules.nations.options.plans import battle_plan
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.diplomacy import DeclareWar
from ledger.rules.nations.units import Force, force_text, type_name


def attacks(seat: Seat[World]) -> Iterator[Form]:
    state, actor = seat.state, seat.actor
    pool, features_of = unsent(state, actor), features(state)

    @cache
    def peace_with(name: str) -> str:
        return listing(promised_in(state, "peace", actor, name))

    def may_be_attacked(cell: str) -> bool:
        is_free = cell not in state.battles and not obstacle_to_target(state, actor, cell)
        return is_free and can_hold(state, cell, able_on(state, cell, pool))

    def note(cell: str) -> str:
        holder = state.land[cell].holder
        breaks = [_("breaks {agreements}", agreements=peace_with(holder))] if peace_with(holder) else []
        return " · ".join([shown(holder), *features_of(cell), *breaks])

    def units(chosen: Chosen) -> Counters:
        cell = chosen["cell"]
        holder, is_counter = state.land[cell].holder, actor in state.lost_this_turn.get(cell, ())
        there = takers_of(state, cell) if is_counter else standing_on(state, holder, [cell])[cell]
        hint = _("Standing on {cell}: {units}.", cell=cell, units=force_text(there, holder))
        return units_field(state, actor, able_on(state, cell, pool), hint)

    target = cell_pick(state, _("Which cell?"), _in_range(state, actor, pool), note, fits=may_be_attacked)
    is_sealed = attacks_are_sealed(state)
    yield Form(
        Attack,
        _("Seal an attack") if is_sealed else _("Attack a cell"),
        {"cell": target, "units": units},
        hint=_("Nobody sees it until the turn's attacks are opened together.")
        if is_sealed
        else _("The units are away until the turn ends."),
        group=_("War"),
        check=seat.refusal,
        leads_to_dice=True,
    )


def unsent(state: World, nation: str) -> Force:
    """A nation's free units, less those of the attacks that it has sealed."""
    pool = state.free_units(nation)
    for attack in state.sealed_attacks:
        for ask in attack.units if attack.nation == nation else ():
            kind = ask.owner or nation, ask.unit
            take(
                pool, [group for group in pool if (group.owner, type_name(group.unit)) == kind], ask.count, {}
            )
    return pool


def _in_range(state: World, nation: str, pool: Force) -> Collection[str]:
    if not pool:
        return ()
    if not state.house_rules.adjacent_attacks_only:
        return state.land
    held = state.nations[nation].held
    overseas = reached_by_sea(state.board, held) if ships_in(state, pool) else set()
    return overseas.union(*(state.board.cells[cell].neighbours for cell in held))


def attacks_to_come(seat: Seat[World]) -> Iterator[Offer]:
    state, actor = seat.state, seat.actor
    sealed = [attack for attack in state.sealed_attacks if attack.nation == actor]
    for cell in dict.fromkeys(attack.cell for attack in sealed):
        facts = [sealed_attack_text(attack) for attack in sealed if attack.cell == cell]
        decision = Decision(_("Your sealed attack on {cell}", cell=cell), facts, [cell], urgent=False)
        unseen = _("The others only see one more sealed order.")
        # In public it must look like one more attack, and so come with a luck phrase too.
        yield Answer(CancelAttack(cell=cell), _("Take it back"), unseen, about=decision, leads_to_dice=True)
        if cell in state.land:
            yield battle_plan(seat, cell, decision)
    for cell in dict.fromkeys(attack.cell for attack in state.waiting_attacks if attack.nation == actor):
        title = _("Your attack on {cell} waits for the battle there to end", cell=cell)
        decision = Decision(title, (), [cell], urgent=False)
        kept = _("Its units stay committed until the turn ends.")
        yield Answer(CancelAttack(cell=cell), _("Cancel the attack"), kept, about=decision, confirm=True)


def declarations_of_war(seat: Seat[World]) -> Iterator[Form]:
    state, actor = seat.state, seat.actor
    others = [
        name for name in state.players() if name != actor and frozenset((actor, name)) not in state.wars
    ]
    hint = _("An attack needs no declaration, but the record says whether there was one.")
    fields = {"enemy": Pick(_("On whom?"), players(others))}
    yield Form(DeclareWar, _("Declare war"), fields, hint=hint, group=_("War"))
