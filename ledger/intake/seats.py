"""A campaign as one player knows it: the published entries, and only the seals that they may read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ledger.campaign import Ledger
from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.core.trial import try_orders
from ledger.errors import Refusal
from ledger.language.parser import command_in
from ledger.options.seat import Seat
from ledger.store.snapshots import load_game, shared_game


def known_game(ledger: Ledger, actor: str, upto: int | None = None) -> Game:
    """The game as one player knows it, now or just after an entry."""
    whole = shared_game(ledger.store, upto or ledger.head()[0], private=True)
    if whole.rules.RECALLS_ALL:
        known = ledger.public_game(whole.n)
    else:
        known = load_game(ledger.store, whole.n, private=True, player=actor)
    known.rules.recall(known.state, whole.state, actor)
    return known


def seat_of(ledger: Ledger, actor: str, upto: int | None = None) -> Seat[Any]:
    known = known_game(ledger, actor, upto)
    return Seat(known.rules, known.state, actor)


def seat_after(seat: Seat[Any], lines: Sequence[str]) -> tuple[Seat[Any], bool]:
    """As these orders leave it, without those that are refused, and whether that is sure."""
    if len(lines) > 1:  # at once if none is refused, since each trial copies the state
        trial = try_orders(seat.rules, seat.state, [partial(_forced, seat, line) for line in lines])
        if not (trial.refusal or trial.waits_for):
            return replace(seat, state=trial.state), not trial.by_chance
    is_sure = True
    for line in lines:
        if command := command_in(line, seat.rules, seat.state, seat.actor):
            trial = try_orders(seat.rules, seat.state, [command._replace(anyway=True)])
            is_sure &= not trial.by_chance
            seat = seat if trial.refusal or trial.waits_for else replace(seat, state=trial.state)
    return seat, is_sure


def _forced(seat: Seat[Any], line: str, state: Any) -> Command:
    if not (command := command_in(line, seat.rules, state, seat.actor)):
        raise Refusal(line)
    return command._replace(anyway=True)
