"""Files that the last version with side files wrote, on two hosts of one campaign. Never regenerate them."""

import json
import shutil
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from itsdangerous import URLSafeSerializer

from commands.news.outbox import Outbox
from ledger.campaign import Ledger
from ledger.intake.invitations import Invitations
from ledger.store.drafts import Drafts
from tests.commands.news.conftest import hook  # noqa: F401
from tests.ledger.store.processes import (
    KILLED,
    Process,
    bound_by_permissions,
    killed_at_statement,
    run,
    together,
)
from tests.ledger.store.support import PAY, beside, names_in, sql

RELEASED = Path(__file__).parent / "released"
LINKS = json.loads((RELEASED / "links.json").read_text())
OLD_FILES = {"invitations.db", "notify.db"}
WAITING = [(2, None, 1), (3, "Bahamut", 1)]


@pytest.fixture
def leave_files(hook):  # noqa: F811
    """Puts a host's files in a folder, with addresses that lead to the test's own webhook."""

    def leave(cli, host="first"):
        for name in OLD_FILES:
            shutil.copy(RELEASED / host / name, cli.folder)
        sql(cli.folder / "notify.db", f"UPDATE addresses SET url = replace(url, '21609', {hook.server_port})")
        return cli

    return leave


@pytest.fixture
def old_folder(cli, leave_files):
    cli.folder.mkdir()
    shutil.copy(RELEASED / "first" / "ledger.db", cli.folder)
    return leave_files(cli)


@pytest.fixture
def old(request, cli, store, leave_files):
    if not store:
        return request.getfixturevalue("old_folder")
    cli("restore", RELEASED / "backup", cli.folder, *store)
    cli("tick")
    on_server(store[1], "DROP TABLE " + ", ".join(private_tables(cli)))
    sql(cli.folder / "ledger.db", *(f"DROP TABLE {name}" for name in private_tables(cli)))
    return leave_files(cli)


def private_tables(cli):
    names = sql(cli.folder / "ledger.db", "SELECT name FROM sqlite_master WHERE name LIKE 'campaign%'")
    return [name for (name,) in names]


def on_server(address, statement):
    import psycopg

    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(statement)


def waiting(cli):
    with closing(Ledger.open(cli.folder)) as ledger:
        return [(each.number, each.actor, each.waiting) for each in Outbox(ledger).addresses()]


def check_signs_in(cli, host="first", actor="Bahamut"):
    with closing(Ledger.open(cli.folder)) as ledger:
        invitations = Invitations(ledger)
        session = URLSafeSerializer(invitations.cookie_key(), "actor").loads(LINKS[host]["cookie"])
        assert invitations.live(session["a"]["id"]).actor == actor
        assert invitations.of_token(LINKS[host]["link"]).actor == actor
        assert invitations.of_token(LINKS[host]["revoked"]) is None


def check_moved_once(cli):
    assert waiting(cli) == WAITING
    assert [row["actor"] for row in cli.json("invite", "--list")] == ["Souricette", "Bahamut"]
    check_signs_in(cli)
    assert not OLD_FILES & set(names_in(cli.folder))


def test_links_sessions_and_waiting_news_go_on(old, hook):  # noqa: F811
    check_moved_once(old)
    assert old.json("invite", "Condottieri")["link"].startswith("http://127.0.0.1:21601/")
    old("tick")
    assert sorted(path for path, _body in hook.got) == ["bahamut", "common"]
    assert "Turn 2 begins" in hook.texts("bahamut")[0]
    assert old.json("verify")["failed"] == 0


def test_processes_that_start_together_move_it_once(old):
    start = together(4)
    readers = [Process(old.folder, "invite", "--list", "--json", before=start) for _ in range(4)]
    assert [len(json.loads(reader.result().stdout)) for reader in readers] == [2] * 4
    check_moved_once(old)


@pytest.mark.slow
def test_a_kill_at_any_statement_loses_and_doubles_nothing(old_folder):
    for statement in count(1):
        copy = beside(old_folder, f"killed-{statement}")
        shutil.copytree(old_folder.folder, copy.folder)
        result = Process(copy.folder, "invite", "--list", before=(killed_at_statement, statement)).result()
        check_moved_once(copy)
        if result.status != KILLED:
            break
    assert statement > 10


def test_a_file_that_comes_back_undoes_nothing(old, leave_files):
    old("notify", "remove", "2")
    old("invite", "Bahamut", "--revoke")
    assert waiting(leave_files(old)) == WAITING[1:]
    assert all(row["revoked"] for row in old.json("invite", "--list"))


def test_a_removed_address_leaves_no_trace_in_the_folder(old_folder):
    with closing(Ledger.open(old_folder.folder)):  # as under a running site, which keeps the log in place
        old_folder("notify", "remove", "3")
        assert [b"/common" in each.read_bytes() for each in old_folder.folder.iterdir()].count(True) == 1
        assert not any(b"/bahamut" in each.read_bytes() for each in old_folder.folder.iterdir())


def test_another_campaigns_rows_are_not_adopted(cli, leave_files):
    cli("new", cli.folder, "--example", "salt-war")
    assert (waiting(leave_files(cli)), cli.json("invite", "--list")) == ([], [])


def test_a_read_only_folder_is_read_and_left_as_it_was(old_folder):
    folder, as_a_user = old_folder.folder, (bound_by_permissions,)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    folder.chmod(0o500)
    try:
        assert len(json.loads(run(folder, "invite", "--list", "--json", before=as_a_user).stdout)) == 2
        assert "Bahamut" in run(folder, "notify", "list", before=as_a_user).stdout
        assert "read-only" in run(folder, "invite", "Bahamut", "--revoke", status=1, before=as_a_user).stderr
    finally:
        folder.chmod(0o700)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    check_moved_once(old_folder)


def test_a_damaged_file_stays_and_stops_no_order(old_folder):
    path = old_folder.folder / "notify.db"
    path.write_bytes(damaged := path.read_bytes()[:5000])
    assert "give the addresses again" in old_folder("order", PAY).stderr
    assert "notify.db can't be used" in old_folder("notify", "list", status=1).stderr
    assert path.read_bytes() == damaged
    check_signs_in(old_folder)


def test_a_backup_holds_no_credential_but_a_former_folder_gives_them(old_folder, store, tmp_path):
    old_folder("backup", tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() == (RELEASED / "backup").read_bytes()
    handed, moved, other = (beside(old_folder, name) for name in ("handed", "moved", "other"))
    handed("restore", RELEASED / "backup", handed.folder, *store)
    assert (waiting(handed), handed.json("invite", "--list")) == ([], [])
    restoring = ("restore", RELEASED / "backup", moved.folder, *store, "--links-from")
    other("new", other.folder, "--example", "salt-war")
    assert "another campaign" in moved(*restoring, other.folder, status=1).stderr
    moved(*restoring, old_folder.folder)
    check_moved_once(moved)
    assert moved.json("status")["clock_waits"] == "restored"


on_postgres = pytest.mark.parametrize("store", ["postgresql"], indirect=True)


@on_postgres
def test_each_host_brings_its_files_and_no_message_goes_twice(old, store, leave_files, hook):  # noqa: F811
    second, third = beside(old, "second"), beside(old, "third")
    shutil.copytree(old.folder, second.folder)
    check_moved_once(old)
    assert waiting(leave_files(second, "second")) == [*WAITING, (4, "Souricette", 1)]
    check_signs_in(second, "second", "Souricette")
    third("join", third.folder, "--store", store[1])
    check_signs_in(third)
    assert len(third.json("invite", "--list")) == 4
    links = [host.json("invite", "Bahamut")["link"] for host in (old, second, third)]
    assert [link.split("/")[2][-5:] for link in links] == ["21601", "21602", "21601"]
    hook.moods["common"], start = "slow", together(3)
    ticks = [Process(host.folder, "tick", before=start) for host in (old, second, third)]
    assert [tick.result().status for tick in ticks] == [0] * 3
    assert sorted(hook.tries) == ["bahamut", "common", "souricette"]


@on_postgres
def test_a_role_with_the_former_rights_plays_and_is_told_the_grant(old, store):
    address = store[1]
    role = schema = address.rpartition("%3D")[2]
    on_server(
        address,
        f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA {schema} TO {role};"
        f"GRANT SELECT, INSERT ON campaign_events, campaign_streams TO {role}",
    )
    try:
        sql(old.folder / "ledger.db", f"UPDATE server SET address = '{address}%20-crole%3D{role}'")
        assert "GRANT" in old("order", PAY).stderr
        old("tick")
        with closing(Ledger.open(old.folder)) as ledger:
            Drafts(ledger).keep("Bahamut", "a", "{}")
            assert Drafts(ledger).get("Bahamut", "a") == "{}"
        owner = beside(old, "owner")
        owner("join", owner.folder, "--store", address)
        old("notify", "list", status=1)
        grant = old("invite", "Bahamut", status=1).stderr.splitlines()[-1]
        assert set(names_in(old.folder)) >= OLD_FILES
        on_server(address, grant)
        check_moved_once(old)
        old("invite", "Bahamut")
        old("notify", "remove", "2")
    finally:
        on_server(address, f"DROP OWNED BY {role}; DROP ROLE {role}")
