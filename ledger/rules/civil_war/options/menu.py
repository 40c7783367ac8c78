"""Which orders are offered at which stage of the game."""

from collections.abc import Callable, Iterable

from ledger.core.model import Order
from ledger.options.offers import Offer
from ledger.options.seat import Seat
from ledger.rules.civil_war.consent import AllowLosses
from ledger.rules.civil_war.deploying import Deploy, Place
from ledger.rules.civil_war.losses import Hits, Losses
from ledger.rules.civil_war.moving import Move, Shift
from ledger.rules.civil_war.options import answers, deployment, fire, results, turn
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.rescuing import Rescue
from ledger.rules.civil_war.revealing import Reveal, Spawn, Spot
from ledger.rules.civil_war.shooting import Shoot, Snipe
from ledger.rules.civil_war.state import Tabletop
from ledger.rules.civil_war.stratagems import Decoys, Pass, Satellite, Trap, may_answer
from ledger.rules.civil_war.turns import EndTurn

_Table = dict[type[Order], Callable[[Seat[Tabletop]], Iterable[Offer]]]

_ANSWERS: _Table = {
    Spawn: answers.spawn,
    Trap: answers.trap,
    Satellite: answers.satellite,
    Pass: answers.let_pass,
}
_BEFORE_PLAY: _Table = {Decoys: deployment.decoys, Place: deployment.place, Deploy: deployment.deploy}
_IN_EITHER_TURN: _Table = {
    Shoot: fire.shoot,
    Losses: results.losses,
    Hits: results.hits,
    AllowLosses: results.allow_losses,
}
_IN_OWN_TURN: _Table = {
    Move: turn.move,
    Shift: turn.shift,
    Spot: turn.spot,
    Rescue: turn.rescue,
    Reveal: turn.reveal,
    Snipe: fire.snipe,
    EndTurn: turn.end_turn,
}


def options_of(order: type[Order], seat: Seat[Tabletop]) -> Iterable[Offer] | None:
    if order not in _ANSWERS | _BEFORE_PLAY | _IN_EITHER_TURN | _IN_OWN_TURN:
        return order.options(seat)
    state, role = seat.state, seat.state.role_of(seat.actor)
    if issubclass(order, PlayOrder) and order.ROLE not in (None, role):
        return ()
    if may_answer(state) or (state.active and state.unspawned()):
        open_now = _ANSWERS
    elif state.active is None:
        open_now = _ANSWERS | _BEFORE_PLAY
    else:
        open_now = _IN_EITHER_TURN | (_IN_OWN_TURN if state.active == role else {})
    return open_now[order](seat) if order in open_now else ()
