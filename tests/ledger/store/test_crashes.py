"""Processes killed with SIGKILL, before each write to a database in turn."""

import sqlite3
import stat
from itertools import count

import pytest

from tests.ledger.store.processes import (
    KILLED,
    Process,
    killed_at_statement,
    killed_before_public_tables,
    run,
)
from tests.ledger.store.support import (
    PAY,
    beside,
    check_sound,
    declarations,
    entries,
    file_of,
    names_in,
    public_rows,
    sql,
)


@pytest.mark.slow
def test_a_killed_file_is_taken_whole_or_not_at_all_and_once_when_run_again(either):
    survived = set()
    for point in count(1):
        either("order", "referee: end turn")  # or the same payment would be asked about
        before = either.json("status")["entries"]
        file = file_of(either, declarations(3, f"attempt {point}") + PAY)
        status = Process(either.folder, "submit", file, before=(killed_at_statement, point)).result().status
        if status == 0:
            break
        assert status == KILLED
        kept = either.json("status")["entries"] - before
        survived.add(kept)
        assert ("already taken" in either("submit", file).stdout) == (kept == 4)
        assert len(entries(either)) == before + 4
    assert survived == {0, 4}
    check_sound(either)


@pytest.mark.slow
@pytest.mark.parametrize("is_reopening", [False, True])
def test_a_killed_correction_is_whole_or_absent(either, is_reopening):
    survived = set()
    for point in count(1):
        either("submit", file_of(either, declarations(3, f"attempt {point}")))
        either("order", "referee: end turn" if is_reopening else PAY)
        before = either.json("status")["entries"]
        command = ["reopen"] if is_reopening else ["correct", before - 3, "--to", 'declare "Right"']
        kill = (killed_at_statement, point)
        status = Process(either.folder, *command, "--because", "a slip", before=kill).result().status
        if status == 0:
            break
        assert status == KILLED
        survived.add(either.json("status")["entries"] - before)
    assert survived == {0, 1 if is_reopening else 5}
    check_sound(either)


def test_a_file_of_several_pages_is_one_transaction(either):
    run(
        either.folder,
        "submit",
        file_of(either, declarations(2_001)),
        status=KILLED,
        before=(killed_at_statement, 2),
    )
    assert len(entries(either)) == 1


def test_a_crash_between_the_ledger_and_public_db_heals_by_itself(either):
    run(either.folder, "order", PAY, status=KILLED, before=(killed_before_public_tables,))
    assert len(public_rows(either)["entries"]) == 1
    assert either.json("status")["entries"] == 2
    assert len(public_rows(either)["entries"]) == 2
    check_sound(either)


def test_what_a_crash_leaves_beside_the_ledger_is_private(war):
    run(war.folder, "order", PAY, status=KILLED, before=(killed_before_public_tables,))
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in war.folder.glob("ledger.db*")}
    assert modes == {"ledger.db": 0o600, "ledger.db-wal": 0o600, "ledger.db-shm": 0o600}


def test_another_ledgers_leftover_log_is_never_adopted(war):
    run(war.folder, "order", PAY, status=KILLED, before=(killed_before_public_tables,))
    (war.folder / "ledger.db").unlink()
    assert "already holds" in war("new", war.folder, "--example", "first-war", status=1).stderr


@pytest.mark.slow
def test_a_killed_restore_leaves_no_half_campaign(war, store, tmp_path):
    war("order", PAY)
    war("backup", tmp_path / "saved")
    for point in count(1):
        copy = beside(war, f"copy-{point}")
        restoring = ("restore", tmp_path / "saved", copy.folder, *store)
        assert Process(copy.folder, *restoring, before=(killed_at_statement, point)).result().status == KILLED
        finished = (copy.folder / "ledger.db").exists()
        if not finished:
            copy(*restoring)
        assert entries(copy) == entries(war)
        assert names_in(copy.folder) == ["PRIVATE.txt", "ledger.db", "public.db"]
        if finished:
            break
    assert point > 2


def test_commits_are_flushed_to_the_disk(war, monkeypatch):
    connect, levels = sqlite3.connect, []

    class Watched(sqlite3.Connection):
        def commit(self):
            levels.append(self.execute("PRAGMA synchronous").fetchone()[0])
            super().commit()

    def careless(*arguments, **options):
        connection = connect(*arguments, **options, factory=Watched)
        connection.execute("PRAGMA synchronous = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", careless)
    war("order", PAY)
    assert levels[0] == 2  # FULL
    assert sql(war.folder / "ledger.db", "PRAGMA journal_mode") == [("wal",)]
