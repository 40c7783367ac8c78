import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from ledger.campaign import Ledger
from tests.commands.web.conftest import Visitor
from tests.conftest import Cli
from tests.ledger.store.conftest import postgres  # noqa: F401
from tests.support import ROOT


def shown(visitor):
    """How many entries the pages and Datasette's tables have, asked often enough to meet each thread."""
    counts = {len(visitor.get("/public/entries.json?_shape=array").json()) for _thread in range(4)}
    (count,) = counts | {int(re.search(r"As of entry (\d+)", visitor.get("/verify").text)[1])}
    return count


def test_the_running_site_shows_a_new_order_at_once(war, host):
    visitor = host.start(players=False).visitor()
    assert shown(visitor) == 1
    war("order", "Bahamut: pay Souricette 5")
    assert shown(visitor) == 2
    elsewhere = Ledger.open(war.folder)  # a writer that leaves public.db alone, as another host does
    elsewhere.order("Bahamut: pay Souricette 6")
    elsewhere.close()
    assert shown(visitor) == 3
    assert not host.ledgers[-1].store.private.setting("cookie key")


def test_the_running_site_heals_its_tables(site, tmp_path):
    visitor, public = site.visitor(), site.cli.folder / "public.db"
    old = shutil.copy(public, tmp_path / "old.db")
    assert shown(visitor) == 1
    public.unlink()
    site.orders("Bahamut: pay Souricette 5")
    assert shown(visitor) == 2
    for mishap in (public.unlink, lambda: shutil.copy(old, public), lambda: public.write_text("x" * 5000)):
        mishap()
        assert shown(visitor) == 2


@pytest.mark.slow
def test_the_command_serves_players_and_stops_cleanly(war):
    with subprocess.Popen(
        [sys.executable, "-m", "commands", "-C", war.folder, "serve", "--players", "--port", "0"],
        cwd=ROOT,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            visitor = Visitor(re.search(r"http://[\d.:]+", server.stdout.readline())[0])
            link = war.json("invite", "Bahamut")["link"]
            with visitor.client:
                visitor.sign_in(link)
                assert "as entry 2" in visitor.give("plan retreat below 37%").words
                assert visitor.get("/nowhere").status_code == 404
            server.send_signal(signal.SIGINT)
            server.wait(timeout=60)
            log = server.stdout.read()
        finally:
            server.kill()
    assert server.returncode == 0
    assert log.splitlines() == ["Players can give orders. Make each one's link with “campaign invite NAME”."]


def test_two_hosts_share_one_postgresql_store(host, postgres, tmp_path):  # noqa: F811
    host.cli("new", host.cli.folder, "--example", "first-war", "--store", postgres)
    elsewhere = Cli(tmp_path / "elsewhere")
    elsewhere("join", elsewhere.folder, "--store", postgres)
    bahamut = host.start().player("Bahamut")
    form = bahamut.form()
    elsewhere("order", "Souricette: pay Bahamut 5")
    assert shown(bahamut) == 2
    assert "as entry 3" in bahamut.give("pay Souricette 1", form).words
    assert "already been sent" in bahamut.give("pay Souricette 1", form).words
    assert elsewhere.json("verify")["verified"] == 3


@pytest.mark.long_sample
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="it takes Linux to limit another process")
@pytest.mark.parametrize("from_the_start", [False, True])
@pytest.mark.slow
def test_the_site_answers_on_a_full_disk_and_never_passes_off_old_tables(war, from_the_start):
    def fill(process=0):
        resource.prlimit(process, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))

    with subprocess.Popen(
        [sys.executable, "-B", "-u", "-m", "commands", "-C", war.folder, "serve", "--port", "0"],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=fill if from_the_start else None,
    ) as server:
        try:
            visitor = Visitor(re.search(r"http://[\d.:]+", server.stdout.readline())[0])
            assert shown(visitor) == 1
            fill(server.pid)
            for address in ("/", "/chronicle?q=war", "/public", "/public/events.csv", "/export.jsonl"):
                assert visitor.get(address).status_code == 200, address
            with closing(Ledger.open(war.folder)) as elsewhere:  # the ledger had room, and its tables none
                elsewhere.order("Bahamut: pay Souricette 6")
            if from_the_start:
                assert "may not be the newest" in visitor.get("/").words
            else:
                assert shown(visitor) == 2 and "may not be" not in visitor.get("/").words
                resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
                war("order", "Bahamut: pay Souricette 7")
                assert shown(visitor) == 3
            visitor.client.close()
        finally:
            server.kill()
