"""Folding a campaign as one player knows it: the published entries, and only the seals that they may read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ledger.campaign import Ledger
from ledger.core.copying import copied
from ledger.core.engine import Game, blank_game
from ledger.core.entry import Entry, read_entry
from ledger.core.history import advance
from ledger.core.private import read_private
from ledger.core.seals import SecretSealed, content_of
from ledger.core.trial import try_orders
from ledger.i18n.naming import set_names
from ledger.language.parser import command_in
from ledger.options.seat import Seat
from ledger.store.snapshots import SNAPSHOT_EVERY, load_known, save_known


def seat_of(ledger: Ledger, actor: str, known: Game | None = None) -> Seat[Any]:
    """`known` is their `known_game`, which is left as it is."""
    game = known or known_game(ledger, actor)
    state = copied(game.state)
    game.rules.recall(state, ledger.game(game.n).state, actor)
    set_names(state)
    return Seat(game.rules, state, actor)


def seat_after(seat: Seat[Any], lines: Iterable[str]) -> tuple[Seat[Any], bool]:
    """As these orders leave it, without those that are refused, and whether that is sure."""
    is_sure = True
    for line in lines:
        if command := command_in(line, seat.rules, seat.state, seat.actor):
            trial = try_orders(seat.rules, seat.state, [command._replace(anyway=True)])
            is_sure &= not trial.by_chance
            seat = seat if trial.refusal or trial.waits_for else replace(seat, state=trial.state)
    return seat, is_sure


def known_game(ledger: Ledger, actor: str, earlier: Game | None = None, upto: int | None = None) -> Game:
    """`earlier` is an older result for the same player, which is carried on if it still fits."""
    newest = upto or ledger.head()[0]
    voided = ledger.voided(newest)
    if earlier is None or not _still_fits(ledger, earlier, voided):
        earlier = load_known(ledger.store, actor, newest) or blank_game(ledger.opened)[0]
    game, start = earlier, earlier.n
    for record in ledger.store.records(game.n, newest):
        entry = read_entry(record.line)
        known = readable(game, entry, read_private(record.private).preimages, actor)
        advance(game, entry, record.line, known, voided=entry.n in voided)
    if upto is None and game.n // SNAPSHOT_EVERY > start // SNAPSHOT_EVERY:
        save_known(ledger.store, actor, game)  # a host forgets it whenever the campaign is idle
    return game


def readable(game: Game, entry: Entry, preimages: dict[str, bytes], actor: str) -> dict[str, bytes]:
    """Of an entry's seals, their own and those that are shared with them."""
    known = {}
    for event in entry.events:
        if event["type"] == SecretSealed.TYPE and (preimage := preimages.get(event["seal"])):
            held = map(game.rules.event, content_of(preimage)["events"])
            if event["owner"] == actor or any(actor in each.shared_with(game.state) for each in held):
                known[event["seal"]] = preimage
    return known


def _still_fits(ledger: Ledger, game: Game, voided: set[int]) -> bool:
    same_past = ledger.head(game.n) == (game.n, game.head)
    return same_past and {n for n in voided if n <= game.n} == ledger.voided(game.n)
