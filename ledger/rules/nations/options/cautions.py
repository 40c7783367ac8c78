"""What a preview tells a nation that no event does: its odds, its secret promises, its debts."""

from collections.abc import Iterator

from ledger.core.model import Order
from ledger.errors import passes
from ledger.i18n import _, listing
from ledger.options.seat import Seat
from ledger.rules.nations.actions.doing import Do, cost_for
from ledger.rules.nations.actions.prospects import prospect_text
from ledger.rules.nations.armies import draw
from ledger.rules.nations.battle.allies import Join, RefuseCall
from ledger.rules.nations.battle.attack import Attack
from ledger.rules.nations.battle.defence import Defend
from ledger.rules.nations.battle.state import Battle, Role, Side
from ledger.rules.nations.moving import Disband
from ledger.rules.nations.options.defences import chances_by_defence
from ledger.rules.nations.options.land import is_in_vain
from ledger.rules.nations.options.money import bills
from ledger.rules.nations.options.pickers import promised_in, promised_in_secret
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.payments import Pay


def cautions(order: Order, seat: Seat[World]) -> Iterator[str]:
    state = seat.state
    if not (
        isinstance(order, Attack | Join | Defend | RefuseCall | Do | Disband | Pay) and seat.accepts(order)
    ):
        return
    match order:
        case Attack(cell=cell):
            yield from _secret_peace(seat, state.land[cell].holder)
            yield from chances_by_defence(seat, _battle_to_come(seat, order), "attacker")
        case Join(cell=cell, side=side):
            if side == "attacker":
                yield from _secret_peace(seat, state.battles[cell].sides["defender"].nation)
            joined = Seat(seat.rules, seat.trial(order, anyway=True).state, seat.actor)
            if battle := joined.state.battles.get(cell):
                yield from chances_by_defence(joined, battle, side)
        case Defend(cell=cell):
            for ally in state.battles[cell].allies_awaited:
                if promised_in(state, "defend", ally, seat.actor):
                    yield _("{ally} hasn't come yet, and can't once the battle is engaged.", ally=ally)
        case RefuseCall(cell=cell) if state.free_units(seat.actor):
            caller = state.battles[cell].sides["defender"].nation
            if names := listing(promised_in_secret(state, "defend", seat.actor, caller)):
                yield _(
                    "Your secret promise ({agreements}) is judged when it is disclosed.", agreements=names
                )
        case Do() if is_in_vain(seat, order):
            yield _("You have what this action gives already: you would pay for nothing.")
        case Do(action=name):
            yield prospect_text(state, name, cost_for(state, seat.actor, name))
        case Disband():
            left = seat.trial(order).state.free_units(seat.actor)
            sealed = [ask for attack in state.sealed_attacks for ask in attack.units]
            if not passes(draw, left, sealed, seat.actor):
                yield _("This leaves too few units for your sealed attacks: one will be dropped.")
        case Pay(name=None, payee=payee):
            if names := listing(bill.agreement.name for bill in bills(seat) if bill.payee == payee):
                yield _(
                    "This is a gift: it settles nothing of what you owe {payee} under {agreements}.",
                    payee=payee,
                    agreements=names,
                )


def _secret_peace(seat: Seat[World], enemy: str) -> Iterator[str]:
    if names := listing(promised_in_secret(seat.state, "peace", seat.actor, enemy)):
        yield _(
            "This breaks your secret peace with {nation} ({agreements}). It is judged when disclosed.",
            nation=enemy,
            agreements=names,
        )


def _battle_to_come(seat: Seat[World], attack: Attack) -> Battle:
    """As it would be declared now, even if the attack is to be sealed."""
    state, attacker, cell = seat.state, seat.actor, attack.cell
    defender, force = state.land[cell].holder, draw(state.free_units(attacker), attack.units, attacker)
    sides: dict[Role, Side] = {
        "attacker": Side(attacker, attacker, force),
        "defender": Side(defender, defender),
    }
    assault = state.assaults.get((attacker, defender), 0) + 1
    return Battle(0, cell, assault, attacker in state.lost_this_turn.get(cell, ()), sides, state.entry, False)
