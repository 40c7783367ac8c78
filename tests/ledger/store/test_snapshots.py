"""Snapshots save time, and change nothing else."""

from contextlib import closing

import pytest

from campaigns import shipped
from ledger.campaign import Ledger
from ledger.core.history import fold, voided_by
from ledger.core.packing import pack, unpack
from ledger.inputs.setup import read_setup
from ledger.store import Store
from ledger.store.snapshots import save_game
from tests.ledger.store.support import PAY, declarations, sql, treasury


@pytest.fixture(autouse=True)
def often(monkeypatch):
    monkeypatch.setattr("ledger.store.snapshots.SNAPSHOT_EVERY", 2)


def plain(value):
    """A state as builtins, so that objects without their own equality compare by what they hold."""
    if isinstance(value, bytes) and value.startswith(pack(None)[:2]) and value.endswith(b"."):
        return plain(unpack(value))  # equal records may be packed differently
    if isinstance(value, dict):
        return [(plain(key), plain(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "__dict__") and type(value).__eq__ is object.__eq__ and not isinstance(value, type):
        return type(value), plain(vars(value))
    if hasattr(value, "__dataclass_fields__"):
        return type(value), [plain(getattr(value, name)) for name in value.__dataclass_fields__]
    return value


def check_equal_without_snapshots(ledger):
    voided = voided_by(ledger.published())
    for private, game in ((True, ledger.game()), (False, ledger.public_game())):
        replayed = fold(None, ledger.store.records(), voided, private=private)
        assert (game.n, game.head, plain(game.state)) == (replayed.n, replayed.head, plain(replayed.state))


@pytest.mark.parametrize("name", shipped())
def test_state_is_equal_with_and_without_snapshots(name):
    folder = shipped()[name]
    ledger = Ledger.in_memory(read_setup(folder / "campaign.toml"))
    lines = (folder / "orders.txt").read_text(encoding="utf-8").splitlines()
    orders = [line for line in lines if line.strip() and not line.startswith("#")][:40]
    for n, order in enumerate(orders):
        ledger.order(order)
        if n % 5 == 0:
            check_equal_without_snapshots(ledger)
    assert ledger.store.snapshot("private", ledger.head()[0]) is not None


@pytest.mark.parametrize("first", [2, 4, 6, 8])
def test_state_is_equal_across_a_void(war, first):
    orders = [PAY, "Bahamut: plan retreat below 40%", "Bahamut: declare war on Souricette", PAY]
    orders += ["Bahamut: attack 8 with 6 elite", "Souricette: defend 8", PAY]
    with closing(Ledger.open(war.folder)) as ledger:
        for order in orders:
            ledger.order(order)
            check_equal_without_snapshots(ledger)
        ledger.void("a slip", first)
        for _ in range(3):
            check_equal_without_snapshots(ledger)
            ledger.order(PAY)
        ledger.void("another, across the first", 2)
        check_equal_without_snapshots(ledger)


@pytest.fixture
def planted(war):
    """A campaign whose snapshots lie about its name, which shows whether they are read."""
    war("order", PAY)
    with closing(Ledger.open(war.folder)) as ledger:
        for private, game in ((True, ledger.game()), (False, ledger.public_game())):
            game.state.name = "Planted"
            save_game(ledger.store, game, private=private)
    return war


def name_shown(cli):
    return cli.json("status")["name"]


def test_a_snapshot_that_fits_is_used(planted):
    assert name_shown(planted) == "Planted"


def test_a_snapshot_from_other_code_is_ignored(planted, monkeypatch):
    monkeypatch.setattr("ledger.store.snapshots.code_stamp", lambda: "another version")
    assert name_shown(planted) == "First war"


def test_a_snapshot_from_another_head_is_ignored(planted):
    with closing(Ledger.open(planted.folder)) as ledger:
        game = ledger.public_game()
        game.head = "0" * 64
        save_game(ledger.store, game, private=False)
    assert name_shown(planted) == "First war"


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE stored_snapshots SET state = substr(state, 1, 100)",
        "UPDATE stored_snapshots SET state = CAST(state || x'00' AS BLOB)",
        "UPDATE stored_snapshots SET state = NULL, topic = NULL",
        "UPDATE stored_snapshots SET originator_version = -originator_version",
        "DELETE FROM stored_snapshots",
        "DROP TABLE stored_snapshots",
    ],
)
def test_damaged_snapshots_are_done_without(planted, statement):
    sql(planted.folder / "ledger.db", statement)
    assert name_shown(planted) == "First war"
    planted("order", PAY)
    assert treasury(planted) == 98


def test_verify_and_rebuild_never_read_a_snapshot(planted, monkeypatch):
    monkeypatch.setattr(Store, "snapshot", lambda *arguments: pytest.fail("a snapshot was read"))
    assert planted.json("verify")["verified"] == 2
    planted("rebuild")
    assert planted.json("show", "campaign")[0]["name"] == "First war"


def test_only_a_few_snapshots_are_kept(war):
    for n in range(8):
        war("submit", "-", stdin=declarations(3, f"post {n}"))
    kept = sql(war.folder / "ledger.db", "SELECT count(*) FROM stored_snapshots GROUP BY originator_id")
    assert kept == [(3,), (3,)]


def test_a_snapshot_builds_nothing_but_a_state():
    with pytest.raises(Exception, match="no place in a state"):
        unpack(pack(print))


@pytest.mark.parametrize("in_one_file", [True, False])
def test_voids_behind_every_snapshot_start_from_an_anchor(war, monkeypatch, in_one_file):
    monkeypatch.setattr("ledger.store.snapshots.ANCHOR_EVERY", 10)
    monkeypatch.setattr("ledger.campaign.SNAPSHOT_EVERY", 2)
    with closing(Ledger.open(war.folder)) as ledger:
        if in_one_file:
            ledger.submit("\n".join([PAY] * 33))
        else:
            for _ in range(33):
                ledger.order(PAY)
        starts, records = [], ledger.store.records
        with monkeypatch.context() as spying:
            spying.setattr(
                ledger.store, "records", lambda after, upto: starts.append(after) or records(after, upto)
            )
            for _ in range(12):
                ledger.void("a slip")
        assert min(starts) == 20
        state = ledger.game().state
        state.forget_names()
        replayed = fold(None, ledger.store.records(), voided_by(ledger.published()), private=True)
        assert plain(state) == plain(replayed.state)


def test_tables_that_follow_order_by_order_unpack_no_snapshot(war, monkeypatch):
    """They start from the entry before the newest, which an open store must keep as it goes."""
    unpacked = []
    monkeypatch.setattr("ledger.store.snapshots.unpack", lambda packed: unpacked.append(1) or unpack(packed))
    with closing(Ledger.open(war.folder)) as ledger:
        ledger.game(), ledger.public_game()
        unpacked.clear()
        for _order in range(8):
            ledger.order(PAY)
            ledger.public_game(ledger.head()[0] - 1)
    assert not unpacked
