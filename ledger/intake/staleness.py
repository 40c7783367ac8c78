"""Orders from a page are taken only while they mean what they meant on it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.core.entry import digest, read_entry
from ledger.core.history import Successors, voided_by
from ledger.core.model import Json
from ledger.core.state import GameState
from ledger.core.trial import try_orders
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.message import Message, Seen
from ledger.intake.repeats import Line
from ledger.intake.telling import events_told
from ledger.store import Store
from ledger.store.snapshots import load_game


class Stale(Refusal):
    """The order would now mean something else than on its page."""


def check_fresh(store: Store, game: Game, message: Message, lines: Sequence[Line]) -> None:
    seen = message.renewed or message.seen
    if seen is None or seen == Seen.of(game) or message.needs_same is None:
        return
    if message.needs_same == "meaning":
        _check_same_meaning(store, game, seen, message.author or "", lines)
    elif message.needs_same == "head":
        raise moved_on()
    elif seen.turn != game.state.turn:
        raise _from_another_turn(seen, game)


def moved_on() -> Stale:
    return Stale(_("The campaign has moved on since this was shown. Nothing was recorded: look again."))


def _from_another_turn(seen: Seen, game: Game) -> Stale:
    message = _(
        "Your page was from turn {turn}, which is over. This would count in turn {now}.",
        turn=seen.turn,
        now=game.state.turn,
    )
    return Stale(message)


def _check_same_meaning(store: Store, game: Game, seen: Seen, author: str, lines: Sequence[Line]) -> None:
    if (now := _meaning(game, author, lines)) is None:
        return  # it gets its own refusal
    in_this_history = seen.n <= game.n and digest(store.newest(seen.n).line) == seen.head
    shown = load_game(store, seen.n, private=True) if in_this_history else None
    then = _meaning(shown, author, lines) if shown else None
    since = _orders_since(store, seen, author, game)
    verb = now.orders[0]["verb"]
    sealed = {"verb": game.rules.order_given(now.orders[0]).SEALED_AS}
    if shown and now.has_come_due(then):
        # Unless its page awaited something, and an order of this kind has been given since.
        was_awaited = any(owed.actor == author for owed in game.rules.awaited(shown.state))
        if not (was_awaited and any(order["verb"] in (verb, sealed["verb"]) for order in since)):
            return
    if seen.turn != game.state.turn:
        raise _from_another_turn(seen, game)
    # If this answer has been given since, what is awaited now only looks the same.
    was_answered = now.is_answer and any(order in (now.orders[0], sealed) for order in since)
    if was_answered or not (then and now.matches(then)):
        raise Stale(_("The campaign has moved on since your page was shown, and this order is affected."))


def _orders_since(store: Store, seen: Seen, author: str, game: Game) -> list[Json]:
    lines = [record.line for record in store.records(seen.n, game.n)]
    voided = voided_by(lines)
    shown = set(map(Successors(lines).newest, (n for n in voided if n <= seen.n)))  # and only repeated since
    entries = (entry for entry in map(read_entry, lines) if entry.n not in voided and entry.n not in shown)
    return [entry.order for entry in entries if (entry.absent or entry.actor) == author]


class _Meaning(NamedTuple):
    """What orders do, as far as their author can know before giving them."""

    orders: list[Json]
    refers_to: list[object]  # what their names stand for, where no event tells it
    events: list[str]
    dice: list[tuple[str, int]]  # which dice of which stream: the next strike is not this one
    awaited: list[str]
    answered: list[str]  # what is no longer awaited after it
    whole: bool  # they meet no secret

    @property
    def is_answer(self) -> bool:
        return bool(self.answered if self.whole else self.awaited)

    def has_come_due(self, then: "_Meaning | None") -> bool:
        """It answers what is awaited now, and answered nothing on its page. Terms must have been seen."""
        if self.orders[1:] or (any(self.refers_to) and not (then and then.refers_to == self.refers_to)):
            return False
        if then is None:
            return self.is_answer or bool(self.awaited and self.dice)
        return bool(self.answered and not then.is_answer and not then.dice)

    def matches(self, other: "_Meaning") -> bool:
        if (self.orders, self.refers_to) != (other.orders, other.refers_to):
            return False
        if self.whole and other.whole:
            return (self.events, self.dice, self.answered) == (other.events, other.dice, other.answered)
        steps = [
            *zip(self.events, other.events, strict=False),
            *zip(self.dice, other.dice, strict=False),
        ]
        return self.awaited == other.awaited and all(mine == its for mine, its in steps)


def _meaning(game: Game, author: str, lines: Sequence[Line]) -> _Meaning | None:
    """None if they are refused before any die. A promise that they would break is among the events."""
    orders, refers_to, rules = list[Json](), list[object](), game.rules

    def command_of(line: Line, state: GameState) -> Command:
        command = line.bind(state)
        orders.append(command.order.stored())
        refers_to.append(command.order.refers_to(state, author))
        return command._replace(anyway=True)

    def owed_in(state: GameState) -> list[str]:
        return [owed.what for owed in rules.awaited(state) if owed.actor == author]

    trial = try_orders(rules, game.state, [partial(command_of, line) for line in lines])
    if trial.refusal and not any(act.rolls for act in trial.acts):
        return None
    whole, awaited = not (trial.waits_for or trial.refusal), owed_in(game.state)
    answered = [what for what in awaited if what not in owed_in(trial.state)] if whole else []
    preimages = {digest(preimage): preimage for act in trial.acts for preimage in act.preimages}
    events = list(
        events_told(author, [event for act in trial.acts for event in act.events], preimages, rules)
    )
    dice = [(roll["stream"], roll["n"]) for act in trial.acts for roll in act.rolls]
    return _Meaning(orders, refers_to, events, dice, awaited, answered, whole)
