"""What only a shared server does. The other store tests run on it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.intake.invitations import Invitations
from tests.ledger.store.processes import Process, together
from tests.ledger.store.support import (
    PAY,
    beside,
    check_sound,
    declarations,
    entries,
    public_rows,
    sql,
    treasury,
)
from tests.support import ROOT

OPEN = ("--example", "first-war", "--store")


@pytest.fixture
def shared(cli, postgres):
    cli("new", cli.folder, *OPEN, postgres)
    return cli


def on_server(address, statement):
    with psycopg.connect(address, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_campaigns_opened_at_once_share_an_empty_database(cli, postgres):
    campaigns, start = [beside(cli, f"war-{n}") for n in range(4)], together(4)
    openers = [Process(war.folder, "new", *OPEN, postgres, before=start) for war in campaigns]
    assert [opener.result().stderr for opener in openers] == [""] * 4
    for amount, war in enumerate(campaigns, start=1):
        war("order", f"Bahamut: pay Souricette {amount}")
    assert [treasury(war) for war in campaigns] == [99, 98, 97, 96]


def test_hosts_write_to_one_campaign_and_each_catches_its_own_tables_up(shared, postgres):
    joined, copied = beside(shared, "joined"), beside(shared, "copied")
    joined("join", joined.folder, "--store", postgres)
    shutil.copytree(shared.folder, copied.folder)
    hosts, start = [shared, joined, copied], together(9)
    writers = [Process(host.folder, "order", PAY, before=start) for host in hosts * 3]
    assert [writer.result().status for writer in writers] == [0] * 9
    joined("order", "Bahamut: plan retreat below 37%")
    assert "37" in copied("brief", "Bahamut").stdout
    assert [treasury(host) for host in hosts] == [91] * 3
    assert public_rows(shared) == public_rows(joined) == public_rows(copied)
    check_sound(joined)


def test_join_asks_which_campaign(shared, postgres, tmp_path):
    shared("backup", tmp_path / "saved")
    twin = shared.json("restore", tmp_path / "saved", tmp_path / "twin", "--store", postgres)["id"]
    beside(shared, "twin")("order", PAY)
    for name in ([], ["first war"], ["Second war"]):
        assert (
            f"{twin}  First war"
            in shared("join", tmp_path / "host", *name, "--store", postgres, status=1).stderr
        )
    assert not (tmp_path / "host").exists()
    assert shared.json("join", tmp_path / "host", twin, "--store", postgres)["entries"] == 2


def test_join_on_an_empty_database(cli, postgres):
    assert "holds no campaign" in cli("join", cli.folder, "--store", postgres, status=1).stderr


def test_the_folder_keeps_snapshots_but_no_entry_and_no_password(shared, postgres, tmp_path):
    shared("submit", "-", stdin=declarations(120))
    shared("backup", shared.folder / "saved")
    assert sql(shared.folder / "ledger.db", "SELECT count(*) FROM stored_events") == [(0,)]
    assert sql(shared.folder / "ledger.db", "SELECT count(*) > 0 FROM stored_snapshots") == [(1,)]
    assert on_server(postgres, "SELECT count(*) FROM campaign_events") == [(121,)]
    assert not any(os.environ["PGPASSWORD"].encode() in path.read_bytes() for path in shared.folder.iterdir())


def test_the_password_may_come_from_a_file_or_either_variable(shared, monkeypatch, tmp_path):
    password = os.environ["PGPASSWORD"]
    monkeypatch.delenv("PGPASSWORD")
    assert "PGPASSWORD" in shared("status", status=1).stderr
    with monkeypatch.context() as patch:
        patch.setenv("POSTGRES_PASSWORD", password)
        shared("order", PAY)
    (tmp_path / "pgpass").write_text(f"127.0.0.1:*:*:*:{password}\n")
    (tmp_path / "pgpass").chmod(0o600)
    shared("order", PAY)
    assert treasury(shared) == 98


def test_a_wrong_password_is_not_printed(shared, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    refusal = shared("order", PAY, status=1).output
    assert "wants another password" in refusal and "hunter2" not in refusal


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://referee:hunter2@127.0.0.1:{port}/wars",
        "postgresql://referee:hunter2/x@127.0.0.1:{port}/wars",
        "postgresql://referee:hunter2@#?@127.0.0.1:{port}/wars",
        "postgresql://127.0.0.1:{port}/wars?password=hunter2",
        "postgresql://127.0.0.1:{port}/wars?pass%77ord=hunter2",
        "postgresql://127.0.0.1:{port}/wars?sslpassword=hunter2",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_a_password_in_the_address_is_refused_without_being_repeated(cli, address, closed_port):
    refusal = cli("new", cli.folder, *OPEN, address.format(port=closed_port), status=1).output
    assert "Leave the password out" in refusal and "hunter2" not in refusal
    assert not cli.folder.exists()


@pytest.mark.parametrize(
    "address", ["", "wars", "mysql://127.0.0.1/wars", "postgresql://[", "postgresql:///?x=1"]
)
def test_what_is_not_an_address_gets_the_form_of_one(cli, address):
    assert "looks like postgresql://" in cli("new", cli.folder, *OPEN, address, status=1).stderr


def test_a_server_that_is_down_is_named_and_nothing_is_created(cli, closed_port):
    refusal = cli(
        "new", cli.folder, *OPEN, f"postgresql://referee@127.0.0.1:{closed_port}/wars", status=1
    ).stderr
    assert "can't be used" in refusal and str(closed_port) in refusal
    assert not cli.folder.exists()


def test_without_the_extra_the_message_says_how_to_get_it(cli, monkeypatch, closed_port):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    address = f"postgresql://127.0.0.1:{closed_port}/wars"
    assert ".[postgres]" in cli("new", cli.folder, *OPEN, address, status=1).stderr


def test_the_options_of_an_address_are_used(cli, postgres):
    assert "SSL" in cli("new", cli.folder, *OPEN, f"{postgres}&sslmode=require", status=1).stderr
    ((sockets,),) = on_server(postgres, "SHOW unix_socket_directories")
    parts = urlsplit(postgres)
    address = (
        f"postgresql://{parts.path}?{parts.query}&host={sockets}&port={parts.port}&user={parts.username}"
    )
    cli("new", cli.folder, *OPEN, address)
    assert treasury(cli) == 100


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE campaign_events SET state = ''",
        "DELETE FROM campaign_events",
        "TRUNCATE campaign_events",
        "INSERT INTO campaign_events SELECT * FROM campaign_events"
        " ON CONFLICT (originator_id, originator_version) DO UPDATE SET topic = ''",
        "INSERT INTO campaign_events SELECT originator_id, 3, topic, state FROM campaign_events",
    ],
)
def test_the_server_refuses_all_but_the_next_entry(shared, postgres, statement):
    before = entries(shared)
    with pytest.raises(psycopg.IntegrityError, match="entries are"):
        on_server(postgres, statement)
    assert entries(shared) == before


@pytest.fixture
def dropping(monkeypatch):
    """Make the first so many inserts lose their connection just after the server has committed."""
    from eventsourcing.persistence import OperationalError
    from eventsourcing.postgres import PostgresDatastore

    transaction = PostgresDatastore.transaction

    def drop(times):
        drops = iter(range(times))

        @contextmanager
        def commit_and_drop(datastore, *, commit):
            try:
                with transaction(datastore, commit=commit) as cursor:
                    yield cursor
            finally:
                if commit and next(drops, None) is not None:
                    raise OperationalError("the connection is lost")

        monkeypatch.setattr(PostgresDatastore, "transaction", commit_and_drop)
        monkeypatch.setattr("eventsourcing.utils.sleep", lambda seconds: None)

    return drop


def test_a_write_whose_answer_was_lost_is_not_doubled(shared, dropping):
    dropping(1)
    assert "Hash of entry 2" in shared("order", PAY).stdout
    assert treasury(shared) == 99


def test_a_write_whose_fate_is_unknown_does_not_claim_that_nothing_changed(shared, dropping):
    dropping(100)
    with closing(Ledger.open(shared.folder)) as ledger, pytest.raises(Refusal, match="whole or not at all"):
        ledger.order(PAY)
    assert treasury(shared) == 99


def test_an_open_campaign_outlives_its_connections(cli, postgres):
    name = f"host-{os.getpid()}"
    cli("new", cli.folder, *OPEN, f"{postgres}&application_name={name}")
    with closing(Ledger.open(cli.folder)) as ledger:
        ending = (
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = '{name}'"
        )
        assert on_server(postgres, ending)
        assert ledger.order(PAY).records[0].n == 2


def test_private_tables_outlive_their_connections_but_a_senders_turn_does_not(cli, postgres):
    name = f"sender-{os.getpid()}"
    cli("new", cli.folder, *OPEN, f"{postgres}&application_name={name}")
    with closing(Ledger.open(cli.folder)) as ledger, ledger.store.sole_sender() as check:
        check()
        on_server(
            postgres,
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = '{name}'",
        )
        assert Invitations(ledger).of_token(Invitations(ledger).invite("Bahamut"))
        with pytest.raises(Refusal):
            check()


def test_campaigns_on_one_server_share_no_invitation(shared, postgres):
    other = beside(shared, "other")
    other("new", other.folder, *OPEN, postgres)
    token = shared.json("invite", "Bahamut", "--url", "http://127.0.0.1:1")["link"].rpartition("/")[2]
    with closing(Ledger.open(other.folder)) as ledger:
        invitations = Invitations(ledger)
        assert (invitations.of_token(token), invitations.public_address()) == (None, None)
        assert invitations.revoke("Bahamut") == 0


def test_a_running_site_shows_what_another_host_has_written(shared, postgres):
    host = beside(shared, "host")
    host("join", host.folder, "--store", postgres)
    command = [sys.executable, "-m", "commands", "-C", host.folder, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            head = shared.json("order", PAY)["head"]
            page = httpx.get(f"{address}/public/campaign.json?_shape=array", trust_env=False, timeout=120)
        finally:
            server.kill()
    assert page.json()[0]["head"] == head
