"""Full disks and read-only folders."""

import json

import pytest

from tests.ledger.store.processes import (
    KILLED,
    bound_by_permissions,
    disk_full_at,
    killed_before_public_tables,
    run,
)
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

AS_A_USER = (bound_by_permissions,)


@pytest.fixture
def lock_down(war):
    def make_read_only():
        for path in war.folder.iterdir():
            path.chmod(0o400)
        war.folder.chmod(0o500)

    yield make_read_only
    war.folder.chmod(0o700)


def contents(cli):
    return {path.name: path.read_bytes() for path in cli.folder.iterdir()}


@pytest.mark.parametrize("room", [0, 20_000, 40_000, 70_000])
@pytest.mark.slow
def test_a_full_disk_refuses_a_file_which_is_taken_once_there_is_room(war, room):
    file = file_of(war, declarations(400))
    result = run(war.folder, "submit", file, status=1, before=(disk_full_at, room))
    assert "the disk is full" in result.stderr and result.stdout == ""
    assert len(entries(war)) == 1
    war("submit", file)
    assert len(entries(war)) == 401
    check_sound(war)


def test_an_order_that_the_ledger_took_gets_its_receipt_though_public_db_is_full(war):
    result = run(war.folder, "order", PAY, before=(disk_full_at, 60_000))
    assert "public.db can't be written" in result.stderr
    assert war.json("status")["head"] in result.stdout
    assert treasury(war) == 99
    check_sound(war)


def test_a_campaign_is_still_read_on_a_full_disk(war):
    war("order", PAY)
    assert json.loads(run(war.folder, "status", "--json", before=(disk_full_at, 0)).stdout)["entries"] == 2


@pytest.mark.parametrize("room", [0, 10_000, 34_000])
def test_a_full_disk_leaves_no_half_campaign(war, tmp_path, room):
    war("submit", file_of(war, declarations(200)))
    war("backup", tmp_path / "saved")
    restoring = ("restore", tmp_path / "saved", tmp_path / "new" / "copy")
    assert "disk is full" in run(tmp_path, *restoring, status=1, before=(disk_full_at, room)).stderr
    assert not (tmp_path / "new").exists()


def test_a_full_disk_spares_the_earlier_backup(war, tmp_path):
    war("backup", tmp_path / "saved")
    earlier = (tmp_path / "saved").read_bytes()
    war("submit", file_of(war, declarations(200)))
    result = run(war.folder, "backup", tmp_path / "saved", status=1, before=(disk_full_at, 40_000))
    assert "disk is full" in result.stderr
    assert (tmp_path / "saved").read_bytes() == earlier
    assert names_in(tmp_path) == ["campaign", "orders.txt", "saved"]


def test_a_read_only_folder_refuses_writes_and_is_left_as_it_was(war, lock_down):
    war("order", PAY)
    lock_down()
    before = contents(war)
    for arguments in (
        ["order", PAY],
        ["void", "--because", "a slip"],
        ["rebuild"],
        ["backup", war.folder / "saved"],
        ["new", war.folder / "inner", "--example", "first-war"],
    ):
        result = run(war.folder, *arguments, status=1, before=AS_A_USER)
        assert "can't be written" in result.stderr and "only" in result.stderr and result.stdout == ""
    assert contents(war) == before


@pytest.mark.parametrize("public", ["current", "stale", "missing", "garbage", "stale after a crash"])
@pytest.mark.slow
def test_a_read_only_folder_is_read_as_the_ledger_has_it(war, lock_down, tmp_path, public):
    path = war.folder / "public.db"
    old = path.read_bytes()
    if public == "stale after a crash":
        run(war.folder, "order", PAY, status=KILLED, before=(killed_before_public_tables,))
    else:
        war("order", PAY)
    if public == "missing":
        path.unlink()
    elif public != "current":
        path.write_bytes(b"garbage" * 100 if public == "garbage" else old)
    lock_down()

    def read(*arguments):
        return run(war.folder, *arguments, before=AS_A_USER).stdout

    assert json.loads(read("status", "--json"))["entries"] == 2
    assert json.loads(read("show", "nations", "--json"))[0]["treasury"] == 99
    assert len(read("export").splitlines()) == 2
    assert json.loads(read("verify", "--json"))["verified"] == 2
    assert PAY in read("log")
    assert "Dry run" in read("order", PAY, "--dry-run")
    assert json.loads(read("backup", tmp_path / "saved", "--json"))["entries"] == 2


def test_a_stale_public_db_that_cannot_be_written_is_not_served(war, lock_down):
    run(war.folder, "order", PAY, status=KILLED, before=(killed_before_public_tables,))
    lock_down()
    assert "can't be written" in run(war.folder, "serve", "--port", 0, status=1, before=AS_A_USER).stderr


def test_a_read_only_ledger_plays_on_once_it_is_writable_again(war):
    (war.folder / "ledger.db").chmod(0o400)
    assert "read-only" in run(war.folder, "order", PAY, status=1, before=AS_A_USER).stderr
    (war.folder / "ledger.db").chmod(0o600)
    run(war.folder, "order", PAY, before=AS_A_USER)
    assert treasury(war) == 99


def test_a_read_only_public_db_is_replaced(war):
    (war.folder / "public.db").chmod(0o400)
    assert run(war.folder, "order", PAY, before=AS_A_USER).stderr == ""
    assert len(public_rows(war)["entries"]) == 2


def test_someone_elses_ledger_says_whose_it_is(war):
    (war.folder / "ledger.db").chmod(0)
    assert "only its owner" in run(war.folder, "status", status=1, before=AS_A_USER).stderr
