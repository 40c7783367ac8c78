"""A void and a look at the past start from a waypoint, and give the tables that a rebuild gives."""

import random
from contextlib import closing, suppress
from itertools import cycle

import pytest

from campaigns import shipped
from ledger.errors import Refusal
from projections.database import waypoints
from projections.database.catching_up import catch_up, connect, tables_at
from projections.database.past import past_tables
from projections.database.record import tables_of
from tests.ledger.rules.nations.test_random_games import play as random_game
from tests.support import Play

PAY = "Bahamut: pay Souricette 1"


@pytest.fixture(autouse=True)
def often(monkeypatch):
    monkeypatch.setattr(waypoints, "EVERY", 4)
    monkeypatch.setattr(waypoints, "_BYTES_PER_ENTRY", 2**30)


@pytest.fixture
def builds(monkeypatch):
    """The entries up to which tables were built from the start."""
    from projections.database import catching_up

    seen, build = [], catching_up.build
    monkeypatch.setattr(catching_up, "build", lambda *given: seen.append(given[2]) or build(*given))
    return seen


def contents(db, tables):
    return {
        table.name: db.execute(f'SELECT * FROM "{table.name}" ORDER BY {table.ordered_by}').fetchall()
        for table in tables
    }


def rebuilt(ledger, n):
    with closing(tables_at(ledger, n)) as db:
        return contents(db, tables_of(ledger.opened.rules))


def check_past(present, ledger, n, expected, only=None):
    tables = [only] if only else tables_of(ledger.opened.rules)
    with closing(past_tables(present, ledger, n, only and only.name)) as db:
        assert contents(db, tables) == {table.name: expected[table.name] for table in tables}, n


def with_slips(name):
    """A shipped campaign whose last few orders are now and then voided and given again."""
    play, chance, given = Play.example(name), random.Random(name), []
    lines = (shipped()[name] / "orders.txt").read_text(encoding="utf-8").splitlines()
    for order in (line for line in lines if line.strip() and not line.startswith("#")):
        play(order)
        given.append((play.ledger.head()[0], order))
        yield play, False
        if chance.random() < 0.12:
            slips = given[-chance.choice([1, 1, 3, 6]) :]
            with suppress(Refusal):  # a seed or a seal stands in the way
                play.ledger.void("a slip", slips[0][0])
                yield play, True
                del given[-len(slips) :]
                for _n, again in slips:
                    play(again)
                    given.append((play.ledger.head()[0], again))
                    yield play, False


@pytest.mark.long_sample
@pytest.mark.parametrize("name", ["market-town", "the-salt-road", "mer-d-ambre"])
def test_voids_and_the_past_give_the_rebuilt_tables(name, builds):
    shown, voids = {}, []
    for play, is_void in with_slips(name):
        ledger, tables = play.ledger, tables_of(play.ledger.opened.rules)
        builds.clear()
        catch_up(play.db, ledger)
        n = ledger.head()[0]
        shown[n] = contents(play.db, tables)
        if is_void and not builds:
            voids.append(n)
        if is_void or n % 50 == 0:
            assert shown[n] == rebuilt(ledger, n)
    assert voids
    with closing(tables_at(ledger, n)) as at_one_go:
        builds.clear()
        moments = {*random.Random(name).sample([*shown], 10), *voids[:4], *(void - 1 for void in voids[:4])}
        for n, present in zip(sorted(moments), cycle([play.db, at_one_go])):
            check_past(present, ledger, n, shown[n])
        for table in tables:
            changed = [
                n for n in shown if n - 1 in shown and shown[n][table.name] != shown[n - 1][table.name]
            ]
            for n in changed[-1:]:
                check_past(play.db, ledger, n, shown[n], only=table)
    assert all(n < 15 for n in builds)


@pytest.mark.slow
def test_the_past_of_a_random_game_is_as_rebuilt():
    realm = random_game(1, 150)
    newest = realm.ledger.head()[0]
    assert realm.tables() == realm.tables(rebuilt=True)
    for n in range(10, newest, 17):
        check_past(realm.db, realm.ledger, n, rebuilt(realm.ledger, n))


@pytest.fixture
def paid(war):
    war("submit", "-", stdin="\n".join([PAY] * 13))
    return war


def treasury(cli, *when):
    return next(row["treasury"] for row in cli.json("show", "nations", *when) if row["name"] == "Bahamut")


def test_the_commands_build_nothing_from_the_start(paid, builds):
    paid("order", "referee: end turn")
    paid("order", PAY)
    paid("void", "--because", "a slip")
    assert treasury(paid, "--at", 10) == 91
    assert treasury(paid, "--turn", paid.json("show", "turns")[0]["turn"]) == treasury(paid)
    assert treasury(paid, "--at", 16) == treasury(paid) - 1
    assert builds == []


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE _waypoints SET state = substr(state, 1, 100)",
        "UPDATE _waypoints SET state = NULL, mark = NULL",
        "UPDATE _waypoints SET shelved = 'none' WHERE entry < 6",
        "DELETE FROM _waypoints",
        "DROP TABLE _waypoints",
        "DROP TABLE _marks",
    ],
)
def test_damaged_waypoints_are_done_without(paid, damage):
    with closing(connect(paid.folder / "public.db")) as db:
        db.execute(damage)
    assert treasury(paid, "--at", 10) == 91
    paid("submit", "-", "--again", stdin="\n".join([PAY] * 6))
    paid("void", "--because", "a slip")
    assert (treasury(paid), treasury(paid, "--at", 18)) == (82, 83)


def test_a_published_copy_has_none(paid, tmp_path):
    paid("publish", tmp_path / "site")
    with closing(connect(tmp_path / "site" / "public.db")) as db:
        assert set(db.table_names()) == {table.name for table in tables_of("nations")}
        assert db.triggers == []
