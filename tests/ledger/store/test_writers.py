"""Several processes on one campaign."""

import json
from contextlib import closing

import pytest

from ledger.campaign import Ledger
from ledger.store import Conflict
from tests.ledger.store.processes import Process, together, without_locks
from tests.ledger.store.support import (
    PAY,
    check_sound,
    declarations,
    entries,
    file_of,
    names_in,
    public_rows,
    treasury,
)


def eight(cli, *arguments, times=1, locks=True):
    start = together(8)
    before = start if locks else (without_locks, start[1])
    writers = [Process(cli.folder, *arguments, before=before, times=times) for _ in range(8)]
    return [result for writer in writers for result in writer.results()]


@pytest.mark.parametrize("locks", [True, False])
@pytest.mark.slow
def test_eight_writers_each_get_their_own_entry(either, locks):
    results = eight(either, "order", PAY, "--json", times=2, locks=locks)
    assert [(result.status, result.stderr) for result in results] == [(0, "")] * 16
    receipts = [json.loads(result.stdout) for result in results]
    assert sorted(receipt["entries"][0]["n"] for receipt in receipts) == list(range(2, 18))
    assert len(public_rows(either)["entries"]) == 17
    assert {row["hash"] for row in either.json("show", "entries")[1:]} == {each["head"] for each in receipts}
    assert treasury(either) == 100 - 16
    check_sound(either)


@pytest.mark.parametrize("locks", [True, False])
def test_writers_who_come_too_late_are_refused_on_the_new_state(either, locks):
    results = eight(either, "order", "Bahamut: pay Souricette 30", locks=locks)
    assert sorted(result.status for result in results) == [0] * 3 + [1] * 5
    assert all("10" in result.stderr for result in results if result.status)
    assert treasury(either) == 10


def test_one_file_from_eight_writers_is_applied_once(either):
    results = eight(either, "submit", file_of(either, declarations(5)))
    assert [result.status for result in results] == [0] * 8
    assert sum("already taken" in result.stdout for result in results) == 7
    assert len(entries(either)) == 6


def test_of_eight_who_open_one_folder_one_does(cli, store):
    results = eight(cli, "new", cli.folder, "--example", "first-war", *store)
    assert sorted(result.status for result in results) == [0] + [1] * 7
    (opener,) = (result for result in results if result.status == 0)
    assert cli.json("status")["head"] in opener.stdout
    assert names_in(cli.folder) == ["PRIVATE.txt", "ledger.db", "public.db"]


def test_short_writers_wait_for_a_long_file_instead_of_starving_it(either):
    short, attempts = [], []

    def slowly(drafts):
        attempts.append(drafts)
        short.append(Process(either.folder, "order", PAY))
        for draft in drafts:
            assert short[0].is_running()
            yield draft

    with closing(Ledger.open(either.folder)) as ledger:
        ledger.submit(declarations(60), progress=slowly)
    assert short[0].result().status == 0
    assert len(attempts) == 1
    assert [entry["order"]["verb"] for entry in entries(either)[1:]] == ["declare"] * 60 + ["pay"]


def test_the_same_line_from_another_writer_is_a_conflict(either):
    with closing(Ledger.open(either.folder)) as ledger:
        taken = ledger.order(PAY).records
        with pytest.raises(Conflict):
            ledger.store.append(taken)


@pytest.mark.parametrize("harm", ["deleted", "overwritten"])
@pytest.mark.slow
def test_writers_outlast_a_public_db_that_is_harmed_under_them(war, harm):
    public, start = war.folder / "public.db", together(8)
    writers = [Process(war.folder, "order", PAY, before=start, times=3) for _ in range(8)]
    while any(writer.is_running() for writer in writers):
        public.unlink(missing_ok=True) if harm == "deleted" else public.write_bytes(b"garbage" * 1000)
        all(writers[0].is_running() for _ in range(10))
    results = [result for writer in writers for result in writer.results()]
    assert all(result.status == 0 and "Hash of entry" in result.stdout for result in results), results
    assert treasury(war) == 100 - 24
    check_sound(war)


def test_backups_are_consistent_while_others_write(either, tmp_path):
    start = together(8)
    batch = file_of(either, declarations(10))
    writers = [Process(either.folder, "submit", batch, "--again", before=start, times=3) for _ in range(4)]
    savers = [
        Process(either.folder, "backup", tmp_path / f"{n}.backup", before=start, times=2 * n + 1)
        for n in range(4)
    ]
    assert {result.status for process in writers + savers for result in process.results()} == {0}
    for n in range(4):
        restored = either.json("restore", tmp_path / f"{n}.backup", tmp_path / f"copy-{n}")
        assert restored["entries"] % 10 == 1, "a file is in a backup whole or not at all"
        assert either.json("verify", "--head", restored["head"])["failed"] == 0
