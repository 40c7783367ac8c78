"""The orders that players have left for later turns (K13). Private, and no part of the history.

One waits exactly while its turn is still to come. It is given in the transaction that begins that turn,
and what became of it is saved just before. So if that transaction is lost, or the turn is reopened, it waits.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from ledger import limits
from ledger.core.act import Command
from ledger.core.copying import copied
from ledger.core.engine import Game
from ledger.core.later import CancelLater, ForLater, Later
from ledger.core.model import Json
from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.errors import NeedsAnyway, Refusal
from ledger.i18n import N_, _, ngettext, speaking
from ledger.intake.message import Message
from ledger.language.patterns import write_phrase
from ledger.language.writer import order_text
from ledger.store import Store
from ledger.store.tables import LEFT_ORDERS

_TURNS_KEPT = 5  # after its own, so that a player who was away still learns of a refusal


class LeftOrder(BaseModel):
    actor: str
    number: int  # among its player's, so that it tells nothing of the others'
    turn: int
    order: Json  # as it is stored, with its "anyway"
    from_player: bool
    # Once its turn has begun:
    entry: int | None = None  # the one that it became or, if it was refused, the newest at that time
    refusal: str | None = None

    def command(self, rules: RuleSet) -> Command:
        return Command(self.actor, rules.order(self.order), "anyway" in self.order)


class ToldOrder(NamedTuple):
    """A left order, for its player's eyes alone."""

    number: int
    turn: int
    text: str
    line: str  # the same, with its turn
    refusal: str | None  # None while it waits

    @property
    def withdrawal(self) -> str:
        return write_phrase(CancelLater(turn=self.turn, number=self.number))

    def __str__(self) -> str:
        if self.refusal:
            message = N_("Dropped as turn {turn} began: “{order}”. {reason}")
            return _(message, turn=self.turn, order=self.text, reason=self.refusal)
        return _("Order {n}, left for turn {turn}: {order}", n=self.number, turn=self.turn, order=self.text)


class _Stored(BaseModel):
    orders: list[LeftOrder] = []
    last_numbers: dict[str, int] = {}


class LeftOrders:
    """Read at first use. Change and `save` them only under the writers' lock."""

    def __init__(self, store: Store) -> None:
        self._tables = store.private.for_play
        self._is_changed = False
        self._settled: str | None = None
        self._seen: set[tuple[str, int]] = set()  # those that this message left, or brought again

    def waiting(self, actor: str, state: GameState) -> list[LeftOrder]:
        own = (each for each in self._stored.orders if each.actor == actor and each.turn > state.turn)
        return [] if state.ended else sorted(own, key=lambda each: each.turn)

    def dropped(self, actor: str, state: GameState) -> list[LeftOrder]:
        own = (each for each in self._stored.orders if each.actor == actor)
        return [each for each in own if each.refusal and each.turn <= state.turn]

    def told_to(self, actor: str, game: Game) -> list[ToldOrder]:
        """Those that were dropped of late, and those that wait."""

        def told(left: LeftOrder, refusal: str | None) -> ToldOrder:
            command = left.command(game.rules)
            later = command._replace(order=Later(turn=left.turn, order=command.order))
            return ToldOrder(left.number, left.turn, order_text(command), order_text(later), refusal)

        dropped = [told(each, each.refusal) for each in self.dropped(actor, game.state)]
        return dropped + [told(each, None) for each in self.waiting(actor, game.state)]

    def entries_in(self, turn: int) -> list[int]:
        """The entries that left orders became, as a turn that has begun began."""
        given = (each for each in self._stored.orders if each.turn == turn and not each.refusal)
        return [each.entry for each in given if each.entry]

    def take(self, command: Command, state: GameState, message: Message) -> str:
        """Leave or withdraw. The receipt doesn't quote the order, since the referee may read it."""
        order, actor = command.order, command.actor
        assert isinstance(order, ForLater)
        turn, waiting = order.turn_in(state), self.waiting(actor, state)
        if isinstance(order, CancelLater):
            return self._withdraw([each for each in waiting if each.turn == turn], order.number, turn)
        assert isinstance(order, Later)
        stored = command._replace(order=order.order).stored_order()
        for each in () if message.terms.again or message.is_deliberate else waiting:
            if (each.turn, each.order) == (turn, stored) and (actor, each.number) not in self._seen:
                self._seen.add((actor, each.number))
                return _("This was already left for turn {turn}, as order {n}.", turn=turn, n=each.number)
        if len(waiting) >= limits.LEFT_ORDERS:
            raise Refusal(_("A player has at most {limit} orders waiting.", limit=limits.LEFT_ORDERS), "K13")
        number = self._stored.last_numbers[actor] = self._stored.last_numbers.get(actor, 0) + 1
        left = LeftOrder(actor=actor, number=number, turn=turn, order=stored, from_player=message.from_player)
        self._seen.add((actor, number))
        self._keep([*self._stored.orders, left])
        return _("Order {n} of {actor} waits until turn {turn} begins.", n=number, actor=actor, turn=turn)

    def give(self, game: Game, take: Callable[[Command], object]) -> bool:
        """Give those of the turn that has just begun, oldest first. Returns whether there were any."""
        turn = game.state.turn
        due = [each for each in self._stored.orders if each.turn == turn]
        for each in due:
            before, each.refusal = copied(game.state), None
            try:
                with speaking(before.language):
                    take(_checked(each, game))
            except Refusal as refusal:
                game.state = before
                each.refusal = refusal.warning if isinstance(refusal, NeedsAnyway) else str(refusal)
            each.entry = game.n
        if due:
            self._keep([each for each in self._stored.orders if each.turn >= turn - _TURNS_KEPT])
            self.settle()
        return bool(due)

    def forget(self, actor: str) -> None:
        self._keep([each for each in self._stored.orders if each.actor != actor])

    def settle(self) -> None:
        """The changes so far stay, even if a later order of the message is refused."""
        if self._is_changed:
            self._settled, self._is_changed = self._stored.model_dump_json(), False

    def save(self) -> None:
        """Write what is settled."""
        if self._settled:
            self._tables.set(LEFT_ORDERS, self._settled)

    @cached_property
    def _stored(self) -> _Stored:
        try:
            return _Stored.model_validate_json(self._tables.setting(LEFT_ORDERS) or "{}")
        except ValidationError:  # from a backup that was edited by hand: play must go on
            return _Stored()

    def _keep(self, orders: list[LeftOrder]) -> None:
        self._stored.orders, self._is_changed = orders, True

    def _withdraw(self, of_turn: list[LeftOrder], number: int | None, turn: int) -> str:
        if not (gone := [each for each in of_turn if number in (None, each.number)]):
            raise Refusal(_("No such order waits for turn {turn}.", turn=turn), "K13")
        self._keep([each for each in self._stored.orders if each not in gone])
        return ngettext(
            "{count} order for turn {turn} is withdrawn.",
            "{count} orders for turn {turn} are withdrawn.",
            len(gone),
            turn=turn,
        )


def _checked(left: LeftOrder, game: Game) -> Command:
    if left.turn != game.state.turn:  # an order before it ended the turn
        raise Refusal(_("Turn {turn} is over.", turn=left.turn))
    command = left.command(game.rules)
    if left.from_player:
        command.order.check_from_page(game.state, left.actor)
    return command
