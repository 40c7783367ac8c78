"""Loading a state from the newest snapshot that still fits, and leaving a newer one behind.

An open store also keeps its last snapshot unpacked, and the newest state. Those never change: callers get
copies, which share with them all that is frozen.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Self

from ledger.core.copying import copied
from ledger.core.engine import Game
from ledger.core.entry import digest
from ledger.core.history import VOID_MARK, fold, void_in, voided_by
from ledger.core.packing import code_stamp, pack, unpack
from ledger.i18n.naming import set_names
from ledger.store import Store
from ledger.store.integrity import with_their_secrets

SNAPSHOT_EVERY = 50
ANCHOR_EVERY = 500  # anchors are older snapshots, for when a void reaches behind the newer ones


class Snapshot(NamedTuple):
    n: int
    stamp: str
    packed: bytes

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.n, _stamp(game.head), pack((game.rules_name, game.state)))


def load_game(store: Store, upto: int, *, private: bool, player: str | None = None) -> Game:
    """The game just after an entry: as the public knows it, with its secrets, or with one player's."""
    game = _copy(shared_game(store, upto, private=private, player=player))
    set_names(game.state)  # sentences name players as the game last loaded does
    return game


def shared_game(store: Store, upto: int, *, private: bool, player: str | None = None) -> Game:
    """The same, without the cost of a copy. Other threads have it too, so it must not be changed."""
    with store.folding:
        return _Loading(store, private, player).game(upto)


def save_game(store: Store, game: Game, *, private: bool) -> None:
    store.save_snapshot(_name(private), *Snapshot.of(game))


def anchors_between(after: int, upto: int) -> range:
    """The last two, so that one is well behind the newest entry."""
    return range(after - after % ANCHOR_EVERY + ANCHOR_EVERY, upto + 1, ANCHOR_EVERY)[-2:]


def save_anchor(store: Store, snapshot: Snapshot, *, private: bool) -> None:
    store.save_snapshot(f"{_name(private)} anchor", *snapshot)


class _Loading:
    def __init__(self, store: Store, private: bool, player: str | None) -> None:
        self._store, self._private, self._player = store, private, player
        self._name = f"{player} knows" if player else _name(private)
        self._anchor = f"{self._name} anchor"

    def game(self, upto: int) -> Game:
        store = self._store
        saved, last = store.kept_games.get(self._name, (None, None))
        if last and last.n == upto and last.head == digest(store.newest(upto).line):
            return last
        saved, start, voided = self._starting_point(upto, saved, last)
        game, after, newest = start and _copy(start), saved.n if saved else 0, store.newest().n
        # Saving one drops those after it, which a look at the distant past must not do.
        is_worth_saving = upto - after >= SNAPSHOT_EVERY and newest - upto < ANCHOR_EVERY
        for n in anchors_between(after, upto) if is_worth_saving else ():
            if n not in voided and not void_in(store.newest(n).line):
                game = self._folded(game, n, voided)
                store.save_snapshot(self._anchor, *Snapshot.of(game))
        game = self._folded(game, upto, voided)
        if is_worth_saving:
            store.save_snapshot(self._name, *Snapshot.of(game))
        if upto == newest or last is None or last.n < upto:
            store.kept_games[self._name] = game if is_worth_saving else saved, game
        return game

    def _starting_point(
        self, upto: int, saved: Game | None, last: Game | None
    ) -> tuple[Game | None, Game | None, set[int]]:
        """The snapshot's game, the game to fold on from, and the later entries that are void."""
        store, after = self._store, saved.n if saved else 0
        if upto - after < SNAPSHOT_EVERY:
            for game in filter(None, (last, saved)):
                if (voided := self._voided_since(game.n, _stamp(game.head), upto)) is not None:
                    return saved, game, voided
        for n, stamp, packed in self._snapshots(upto):
            if (voided := self._voided_since(n, stamp, upto)) is None:
                continue
            head = digest(store.newest(n).line)
            if saved and saved.head == head:
                return saved, saved, voided
            with suppress(Exception):  # whatever is wrong with a snapshot, the entries are still there
                rules_name, state = unpack(packed)
                game = Game(rules_name, state, n, head)
                return game, game, voided
        return None, None, voided_by(store.lines_with(VOID_MARK, upto))

    def _voided_since(self, n: int, stamp: str, upto: int) -> set[int] | None:
        """None if the state at that entry is of another history, or holds what is now void."""
        if n > upto or stamp != _stamp(digest(self._store.newest(n).line)):
            return None
        voided = voided_by(record.line for record in self._store.records(n, upto))
        return None if voided and min(voided) <= n else voided

    def _snapshots(self, upto: int) -> Iterator[tuple[int, str, bytes]]:
        for name in self._name, self._anchor:
            newest = upto
            while snapshot := self._store.snapshot(name, newest):
                yield snapshot
                newest = snapshot[0] - 1

    def _folded(self, game: Game | None, upto: int, voided: set[int]) -> Game:
        records = self._store.records(game.n if game else 0, upto)
        records = with_their_secrets(records) if self._private else records
        return fold(game, records, voided, private=self._private, player=self._player)


def _copy(game: Game) -> Game:
    return replace(game, state=copied(game.state))


def _name(private: bool) -> str:
    return "private" if private else "public"


def _stamp(head: str) -> str:
    return f"{head} {code_stamp()}"
