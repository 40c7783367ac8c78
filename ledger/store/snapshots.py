"""Loading a state from the newest snapshot that still fits, and leaving a newer one behind."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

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


def load_game(store: Store, upto: int, *, private: bool) -> Game:
    """The game just after an entry, with its secrets or as the public knows it."""
    start, voided = _starting_point(store, upto, _name(private), f"{_name(private)} anchor")
    voided = voided if start else voided_by(store.lines_with(VOID_MARK, upto))
    after = start.n if start else 0

    def folded(game: Game | None, last: int) -> Game:
        records = store.records(game.n if game else 0, last)
        return fold(game, with_their_secrets(records) if private else records, voided, private=private)

    # Saving one drops those after it, which a look at the distant past must not do.
    is_worth_saving = upto - after >= SNAPSHOT_EVERY and store.newest().n - upto < ANCHOR_EVERY
    for n in anchors_between(after, upto) if is_worth_saving else ():
        if n not in voided and not void_in(store.newest(n).line):
            start = folded(start, n)
            save_anchor(store, Snapshot.of(start), private=private)
    game = folded(start, upto)
    if is_worth_saving:
        save_game(store, game, private=private)
    set_names(game.state)  # sentences name players as the game last loaded does
    return game


def save_game(store: Store, game: Game, *, private: bool) -> None:
    store.save_snapshot(_name(private), *Snapshot.of(game))


def load_known(store: Store, actor: str, upto: int) -> Game | None:
    """The game as one player knew it at some entry up to this one, if that still holds."""
    return _starting_point(store, upto, f"known to {actor}")[0]


def save_known(store: Store, actor: str, game: Game) -> None:
    store.save_snapshot(f"known to {actor}", *Snapshot.of(game), kept=1)


def anchors_between(after: int, upto: int) -> range:
    """The last two, so that one is well behind the newest entry."""
    return range(after - after % ANCHOR_EVERY + ANCHOR_EVERY, upto + 1, ANCHOR_EVERY)[-2:]


def save_anchor(store: Store, snapshot: Snapshot, *, private: bool) -> None:
    store.save_snapshot(f"{_name(private)} anchor", *snapshot)


def _starting_point(store: Store, upto: int, *names: str) -> tuple[Game | None, set[int]]:
    """With the later entries that are void."""
    for n, stamp, packed in _candidates(store, upto, names):
        head = digest(store.newest(n).line)
        if stamp != _stamp(head):
            continue
        voided = voided_by(record.line for record in store.records(n, upto))
        if voided and min(voided) <= n:
            continue
        try:
            rules_name, state = unpack(packed)
            return Game(rules_name, state, n, head), voided
        except Exception:  # whatever is wrong with a snapshot, the entries are still there
            continue
    return None, set()


def _candidates(store: Store, upto: int, names: Iterable[str]) -> Iterator[tuple[int, str, bytes]]:
    for name in names:
        newest = upto
        while snapshot := store.snapshot(name, newest):
            yield snapshot
            newest = snapshot[0] - 1


def _name(private: bool) -> str:
    return "private" if private else "public"


def _stamp(head: str) -> str:
    return f"{head} {code_stamp()}"
