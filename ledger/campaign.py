"""A campaign's ledger: the door through which orders go in and published entries come out."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from ledger import limits
from ledger.core.act import Command
from ledger.core.engine import Game, open_game
from ledger.core.entry import Record
from ledger.core.history import MALFORMED, damaged
from ledger.core.picture import OpeningWithPicture
from ledger.core.private import write_private
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.naming import set_names
from ledger.intake.left_orders import LeftOrders
from ledger.intake.message import Correction, Message, Outcome, Progress, Seen, Terms
from ledger.intake.staleness import moved_on
from ledger.intake.submission import decide_message, give_left_orders, take, vacated_in
from ledger.public import PublicLedger
from ledger.store import Conflict, Store
from ledger.store.departure import shut_out
from ledger.store.disk import WAIT_SECONDS, still_busy
from ledger.store.picture import keep_picture
from ledger.store.snapshots import (
    SNAPSHOT_EVERY,
    Snapshot,
    anchors_between,
    load_game,
    save_anchor,
    save_game,
    shared_game,
)


class Ledger(PublicLedger):
    def __init__(self, store: Store, folder: Path | None = None) -> None:
        super().__init__(store, folder)
        self.store = store

    @classmethod
    def create(cls, folder: Path, opened: CampaignOpened, address: str | None = None) -> Self:
        """With an address, the entries go to that PostgreSQL database."""
        from ledger.store.founding import found

        found(folder, opened.name, [_first_record(opened)], address, partial(_keep_picture, opened))
        return cls.open(folder)

    @classmethod
    def in_memory(cls, opened: CampaignOpened) -> Self:
        store = Store.in_memory()
        _keep_picture(opened, store)
        store.append([_first_record(opened)])
        return cls(store)

    def game(self, upto: int | None = None) -> Game:
        """The full state, secrets included."""
        return load_game(self.store, upto or self.store.newest().n, private=True)

    def shared_game(self, upto: int | None = None, *, private: bool) -> Game:
        """The full or the public game, without the cost of a copy. No order may be read or tried on it."""
        game = shared_game(self.store, upto or self.store.newest().n, private=private)
        set_names(game.state)
        return game

    def take(self, message: Message, progress: Progress = iter) -> Outcome:
        """The one way in, for every door. No entry can come between the checks and the write."""
        return self._write(partial(self._take, message, progress), dry_run=message.terms.dry_run)

    def order(
        self, text: str, *, actor: str | None = None, source: str | None = None, dry_run: bool = False
    ) -> Outcome:
        """Take exactly one order."""
        return self.take(Message(text, actor, Terms(source=source, dry_run=dry_run), is_deliberate=True))

    def submit(
        self, text: str, terms: Terms | None = None, *, actor: str | None = None, progress: Progress = iter
    ) -> Outcome:
        """Take a file of orders, or a pasted post."""
        return self.take(Message(text, actor, terms or Terms()), progress)

    def give(self, make: Callable[[Game], Command | None], *, dry_run: bool = False) -> Outcome:
        """Take an order that a program builds from the newest state. With None, nothing is recorded."""

        def decide(game: Game) -> Outcome:
            if (command := make(game)) is None:
                return Outcome()
            outcome, turn = Outcome(), game.state.turn
            take(game, command, Terms(dry_run=dry_run), outcome)
            if not dry_run:
                if game.state.turn != turn:
                    give_left_orders(game, left := LeftOrders(self.store), outcome)
                    left.save()
                self.store.append(outcome.all_records)
            return outcome

        return self._write(decide, dry_run=dry_run)

    def void(self, because: str, first: int | None = None) -> Outcome:
        """Cancel the newest entry that counts, or `first` and all after it."""
        from ledger.intake.voiding import void

        reason = _reason(because)
        return self._write(lambda game: self._stored(void(self.store, game, reason, first)))

    def correct(
        self, n: int, *orders: str, because: str, drop: bool = False, dry_run: bool = False
    ) -> Outcome:
        """Replace an entry by other orders of its author or, with none, strike it."""
        return self.put_right(Correction(because, {n: orders}, drop, dry_run))

    def reopen(self, because: str, *, drop: bool = False, dry_run: bool = False) -> Outcome:
        """Undo the end of the last turn."""
        return self.put_right(Correction(because, {}, drop, dry_run))

    def put_right(self, correction: Correction) -> Outcome:
        """Whole or not at all. If new dice or a secret lead to a refusal, an entry says that it was tried."""
        from ledger.intake.correcting import correct
        from ledger.intake.voiding import reopen_turn

        correction = replace(correction, because=_reason(correction.because))
        if not correction.because:
            raise Refusal(_("A correction needs a reason, which everyone will see."))

        def decide(game: Game) -> Outcome:
            if correction.seen not in (None, Seen.of(game)):
                raise moved_on()
            turn = game.state.turn
            outcome = (correct if correction.changes else reopen_turn)(self.store, game, correction)
            if correction.dry_run:
                return outcome
            self._stored(outcome)
            if correction.changes and (corrected := self.game()).state.turn > turn:  # by a player's order
                give_left_orders(corrected, left := LeftOrders(self.store), outcome)
                left.save()
                if outcome.given:
                    self.store.append(outcome.given)
            return outcome

        return self._write(decide, dry_run=correction.dry_run)

    def _stored(self, outcome: Outcome) -> Outcome:
        left = LeftOrders(self.store)
        for player in vacated_in(outcome):
            shut_out(self.store, player)
            left.forget(player)
        left.settle()
        left.save()
        self.store.append(outcome.records)
        return outcome

    def _write(self, decide: Callable[[Game], Outcome], *, dry_run: bool = False) -> Outcome:
        """Decide on the newest state, and again on a newer one if another writer got in first."""
        give_up = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                with nullcontext() if dry_run else self.store.exclusive():
                    return decide(self.game())
            except Conflict:
                if time.monotonic() > give_up:
                    raise still_busy() from None
                time.sleep(random.uniform(0, 0.05))
            except MALFORMED:
                self._check_history()
                raise

    def _check_history(self) -> None:
        """The rules trust their state, which a backup that was edited by hand can make impossible."""
        from ledger.audit import verify

        audit = verify(self.published)
        if audit.first_bad:
            raise damaged(audit.first_bad, Refusal(audit.problem or "")) from None

    def _take(self, message: Message, progress: Progress, game: Game) -> Outcome:
        anchors: list[Snapshot] = []
        outcome = decide_message(self.store, game, message, partial(_anchoring, game, anchors, progress))
        if outcome.records and not message.terms.dry_run:
            self.store.append(outcome.all_records)
            for anchor in anchors:
                if anchor.n < outcome.records[-1].n:
                    save_anchor(self.store, anchor, private=True)
            if len(outcome.records) >= SNAPSHOT_EVERY and outcome.refusal is None:
                save_game(self.store, game, private=True)
        return outcome


def _reason(because: str) -> str:
    if len(because) > limits.LINE_CHARACTERS:
        raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
    return because.encode(errors="replace").decode().strip()  # an argument may hold stray bytes


def _anchoring(game: Game, anchors: list[Snapshot], progress: Progress, positions: range) -> Iterator[int]:
    """Takes anchors while a long file is played, or a void of its last order would fold it all again."""
    wanted = anchors_between(game.n, game.n + len(positions) - 1)
    for position in progress(positions):
        if game.n in wanted:
            anchors.append(Snapshot.of(game))
        yield position


def _keep_picture(opened: CampaignOpened, store: Store) -> None:
    if isinstance(opened, OpeningWithPicture):
        keep_picture(store.private.for_play, opened.picture, by_setup=True)


def _first_record(opened: CampaignOpened) -> Record:
    line, act = open_game(opened)
    return Record(1, line, write_private(act.preimages))
