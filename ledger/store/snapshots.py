"""Loading a state from the newest snapshot that still fits, and leaving a newer one behind."""

from ledger.core.engine import Game
from ledger.core.entry import digest
from ledger.core.history import VOID_MARK, fold, voided_by
from ledger.core.packing import code_stamp, pack, unpack
from ledger.i18n.naming import set_names
from ledger.store import Store
from ledger.store.integrity import with_their_secrets

SNAPSHOT_EVERY = 50


def load_game(store: Store, upto: int, *, private: bool) -> Game:
    """The game just after an entry, with its secrets or as the public knows it."""
    start, voided = _starting_point(store, upto, private)
    after = start.n if start else 0
    records = store.records(after, upto)
    game = fold(start, with_their_secrets(records) if private else records, voided, private=private)
    if game.n - after >= SNAPSHOT_EVERY:
        save_game(store, game, private=private)
    set_names(game.state)  # sentences name players as the game last loaded does
    return game


def save_game(store: Store, game: Game, *, private: bool) -> None:
    packed = pack((game.rules_name, game.state))
    store.save_snapshot(_name(private), game.n, _stamp(game.head), packed)


def _starting_point(store: Store, upto: int, private: bool) -> tuple[Game | None, set[int]]:
    newest = upto
    while snapshot := store.snapshot(_name(private), newest):
        n, stamp, packed = snapshot
        head = digest(store.newest(n).line)
        newest = n - 1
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
    return None, voided_by(store.lines_with(VOID_MARK, upto))


def _name(private: bool) -> str:
    return "private" if private else "public"


def _stamp(head: str) -> str:
    return f"{head} {code_stamp()}"
