"""Long campaigns are audited and rebuilt on two cores, with the same results as on one."""

import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial

import pytest

from ledger import second_core
from ledger.audit import verify
from ledger.audit.exports import lines_of_export
from ledger.campaign import Ledger
from ledger.inputs.setup import parse_setup
from projections.database import building, waypoints
from projections.database.catching_up import catch_up, connect, tables_at
from projections.database.lookup import rows_of
from projections.database.past import past_tables
from projections.database.public import public_path, refresh
from projections.database.record import tables_of
from tests.ledger.rules.nations.realm import setup
from tests.support import audit_of, rechained

TURN = """A: plan losing basic
A: propose treaty T{n} with B for 1 turn: A pays B 1
B: sign T{n}
referee: adjust C units +1 militia because "more"
C: attack D8 with 1 militia
D: defend D8
referee: resolve D8
referee: end turn"""


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    with closing(
        Ledger.create(folder, parse_setup(setup(D="garrisons.D8 = { elite = 9 }"), folder))
    ) as ledger:
        for n in range(6):
            ledger.submit("B: plan B8 losing elite\nB: pay C 1")
            ledger.void("a slip", ledger.head()[0] - 1)
            ledger.submit(TURN.format(n=n))
        yield ledger


@pytest.fixture
def helped(monkeypatch):
    """The results that the second core gave."""
    results, started = [], second_core.started

    @contextmanager
    def spied(job):
        with started(job) as result:
            yield lambda: results.append(result()) or results[-1]

    monkeypatch.setattr(second_core, "is_worth_it", lambda entries: True)
    monkeypatch.setattr(second_core, "started", spied)
    return results


def audit_on_two_cores(lines, folder, head=None):
    (folder / "export").write_bytes(b"\n".join(lines))
    return verify(partial(lines_of_export, folder / "export"), head, two_cores=True)


def test_an_audit_counts_the_same(ledger, helped, tmp_path):
    lines, head = list(ledger.published()), ledger.head()[1]
    assert audit_on_two_cores(lines, tmp_path, head) == audit_of(lines, head)
    assert helped[0][1].verified > 0


@pytest.mark.parametrize("turn", [2, 6])
def test_a_forgery_is_named_in_either_part(ledger, helped, tmp_path, turn):
    entries = [json.loads(line) for line in ledger.published()]
    forged = next(entry for entry in entries if (entry["turn"], entry["order"]["verb"]) == (turn, "attack"))
    forged["events"][0]["war_declared"] = True
    assert audit_on_two_cores(rechained(entries), tmp_path).first_bad == forged["n"]


def tables(ledger):
    refresh(ledger, rebuild=True)
    with closing(connect(public_path(ledger))) as db:
        return db.schema.count("INDEX"), [list(rows_of(db, table)) for table in tables_of("nations")]


@pytest.mark.parametrize("second_core_works", [True, False])
def test_a_rebuild_gives_the_same_tables(ledger, request, monkeypatch, second_core_works):
    alone = tables(ledger)
    helped = request.getfixturevalue("helped")
    if not second_core_works:
        monkeypatch.setattr("sys.executable", "/nowhere/python")
    assert tables(ledger) == alone
    assert helped == [second_core_works or None]


@pytest.mark.long_sample
@pytest.mark.parametrize("name", ["l'été", 'a "b" #2 %41?', "file:x"])
def test_any_temporary_folder_will_do_and_is_left_empty(ledger, request, monkeypatch, tmp_path, name):
    alone = tables(ledger)
    helped = request.getfixturevalue("helped")
    (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / name))
    assert tables(ledger) == alone
    assert helped == [True]
    assert list((tmp_path / name).iterdir()) == []


@pytest.fixture
def in_turn(monkeypatch):
    """The second core's job is done here, first or last, in small batches and with many waypoints."""

    def arrange(*, is_ahead):
        @contextmanager
        def started(job):
            def result():
                with suppress(Exception):
                    return job()

            yield partial(lambda done: done, result()) if is_ahead else result

        monkeypatch.setattr(second_core, "is_worth_it", lambda entries: True)
        monkeypatch.setattr(second_core, "started", started)
        monkeypatch.setattr(building, "_RELAYED_AT_ONCE", 7)
        monkeypatch.setattr(waypoints, "EVERY", 5)

    return arrange


@pytest.mark.parametrize("is_ahead", [True, False])
def test_either_core_may_be_ahead_and_the_waypoints_serve(ledger, in_turn, is_ahead):
    def rows(db):
        return [list(rows_of(db, table)) for table in tables_of("nations")]

    moments = {n: rows(tables_at(ledger, n)) for n in (23, 44, ledger.head()[0])}
    in_turn(is_ahead=is_ahead)
    with closing(connect(None)) as db:
        catch_up(db, ledger)
        catch_up(db, ledger, rebuild=True)
        assert len(db.execute("PRAGMA database_list").fetchall()) <= 2
        assert waypoints.nearest(db, 23)
        assert rows(db) == moments[ledger.head()[0]]
        assert {n: rows(past_tables(db, ledger, n)) for n in moments} == moments


def test_a_name_that_was_borne_for_a_while_is_in_its_entries(in_turn, tmp_path):
    with closing(Ledger.create(tmp_path, parse_setup(setup(), tmp_path))) as ledger:
        for order in "referee: rename A as Zed", "A: pay B 1", "referee: rename A as A", "A: pay B 1":
            ledger.order(order)
        alone = tables(ledger)
        in_turn(is_ahead=False)
        assert tables(ledger) == alone


def test_a_site_s_long_backup_is_made_by_another_process(war, helped, tmp_path):
    war("submit", "-", stdin="referee: end turn")
    shutil.rmtree(war.folder / "backups", ignore_errors=True)
    with ThreadPoolExecutor() as threads:
        backup = threads.submit(war.json, "tick").result()["backup"]
    assert helped[-1].entries == 2
    war("restore", backup, tmp_path / "restored")
