"""A keeper, referees and players on one host."""

import json
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import httpx
import pytest

from commands.desk.pages import reader
from commands.reader import trying
from tests.commands.host.conftest import Browser


def test_a_club_needs_nothing_but_links(club):
    keeper = club.keeper()
    keeper.send("invite", name="Anne <b>")
    anne = club.browser().sign_in(keeper.link())
    assert "entry 1" in anne.send("example", example="first-war")
    folder = anne.url.path.split("/")[1]
    assert anne.url.path == f"/{folder}/desk/"
    club.go_round()

    bahamut = club.player(anne, "Bahamut")
    assert bahamut.url.path == f"/{folder}/play"
    _address, fields = bahamut.form(f"/{folder}/play/send")
    given = bahamut.client.post(bahamut.url, data=fields | {"action": "give", "order": "pay Souricette 5"})
    assert "as entry 2" in given.text
    assert "entry 3" in anne.order('declare "Hear ye"')

    stranger = club.browser()
    assert len(stranger.client.get(stranger.url.join(f"{folder}/public/nations.json")).json()["rows"]) == 3
    assert stranger.status(f"/{folder}/promises") == 200
    assert "No campaign is listed" in stranger.get("/")
    anne.get("online")
    anne.send("online", list="yes")
    stranger.get("/")
    assert f'href="/{folder}/"' in stranger.html
    assert re.search(r"Anne <b> link opened 1 campaign.* healthy .* MB · Last backup: 2", keeper.get("./"))


def test_a_folder_that_is_added_is_served_and_its_referee_invited(club, cli):
    cli.folder = club.root / "Mer d'été"
    cli("demo", "first-war", "--into", cli.folder, "--no-serve")
    assert club.browser().status("/Mer d'été/public") == 200
    club.go_round()
    referee = club.browser().sign_in(cli.json("invite", "referee")["link"])
    assert referee.url.path == "/Mer d'été/desk/"
    assert "not signed in" in referee.get("../play")
    assert referee.status("desk") == 200
    cli("invite", "referee", "--revoke")
    assert referee.status("desk") == 403


def let_close(campaign):
    """A browser has its answer just before the host lets go of the campaign."""
    while campaign.is_open:
        campaign.close_if_idle(0)
        time.sleep(0.01)


def test_a_desk_outlasts_its_campaigns_closing(club):
    anne = club.referee(example="first-war")
    anne.get("rulings")
    anne.send("order", order='declare "Hear ye"')
    (campaign,) = club.host.campaigns.values()
    form = anne.form("confirm")
    for _sending in range(2):
        let_close(campaign)
        assert "entry 2" in anne.send("confirm", form=form)
    with campaign.in_use() as service:
        assert service.ledger.head()[0] == 2


@pytest.mark.parametrize("example", ["first-war", "the-ford"])
def test_a_site_is_the_same_once_its_campaign_has_been_closed(club, example):
    anne = club.referee(example=example)
    before = anne.client.get(anne.url.join("../")).text
    (campaign,) = club.host.campaigns.values()
    let_close(campaign)
    assert campaign.kept_before()
    assert anne.client.get(anne.url.join("../")).text == before


def test_an_open_page_waits_for_news_and_opens_no_campaign(club):
    anne = club.referee(example="first-war")
    bahamut = club.player(anne, "Bahamut")
    club.go_round()
    (campaign,) = club.host.campaigns.values()
    let_close(campaign)
    club.go_round()
    let_close(campaign)
    address = bahamut.url.join("play/head")
    head = bahamut.client.get(address).text
    assert (len(head), campaign.is_open, club.go_round()) == (64, False, 0)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bahamut.client.get, address, params={"after": head})
        anne.order('declare "Hear ye"')
        club.go_round()
        newer = waiting.result(20).text
        assert newer != head
        waiting = pool.submit(bahamut.client.get, address, params={"after": newer})
        anne.get("players")
        anne.send("players", revoke="Bahamut")
        club.go_round()
        assert waiting.result(20).status_code == 403


def test_a_referee_brings_a_backup_goes_back_and_leaves(club, war, tmp_path):
    war("backup", tmp_path / "war.backup")
    anne = club.referee()
    assert "Make its players new links" in anne.send(
        "restore", files={"backup": (tmp_path / "war.backup").read_bytes()}
    )
    anne.order('declare "Hear ye"')
    anne.get("files")
    anne.send("backup", files={"backup": (tmp_path / "war.backup").read_bytes()})
    assert "The backup is restored" in anne.send("restoring")
    assert anne.client.get(anne.url.join("backup")).content == (tmp_path / "war.backup").read_bytes()
    anne.get("online")
    site = anne.url.join("../")
    assert "Tick the box" in anne.send("online", remove="yes")
    anne.send("online", remove="yes", sure="yes")
    club.go_round()
    assert (anne.status(site), club.host.campaigns, club.records.campaigns()) == (404, {}, {})


def test_a_referees_language_follows_them_to_their_desks(club):
    anne = club.referee(example="first-war")
    anne.get("/-/referee/")
    anne.send("settings", language="fr")
    assert "Terminer le tour" in anne.get("/first-war/desk/")
    assert "End the turn" in anne.send("settings", language="en")


def test_a_hosted_desk_scores_its_reader_on_the_shipped_posts(club, monkeypatch):
    cases = trying.sample_cases()[:1]
    monkeypatch.setattr(trying, "sample_cases", lambda: cases)
    monkeypatch.setattr(reader, "Thread", lambda target, args, daemon: Mock(start=lambda: target(*args)))
    anne = club.referee(example="first-war")
    anne.get("reader")
    anne.send("score")
    (run,) = club.host.campaigns["first-war"].jobs.values()
    assert (len(run["scored"]), run.get("trouble")) == (1, None)


def test_the_command_serves_logs_no_link_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "commands", "host", tmp_path / "club"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with (
        subprocess.Popen([*command, "--port", "0"], **pipes) as host,
        httpx.Client(trust_env=False) as client,
    ):
        try:
            address = re.search(r"http://\S+/", host.stdout.readline())[0]
            link = json.loads(subprocess.check_output([*command, "--keeper-link", "--json"]))["link"]
            assert link.startswith(f"{address}-/join/")
            client.follow_redirects, client.timeout = True, 60
            keeper = Browser(client).sign_in(link)
            keeper.send("invite", name="Anne")
            anne = Browser(client).sign_in(keeper.link())
            anne.send("example", example="first-war")
            anne.get("files")
            assert "Failed: 0" in anne.send("files", verify="yes")  # in another process
            anne.get("news")
            assert "private network" in anne.send("news", url=f"json{address[4:]}hook")
            assert client.get(f"{address}-/health").json()["campaigns"] == 1
        finally:
            host.send_signal(signal.SIGTERM)
        log = host.stdout.read()
    assert (host.returncode, "join/" in log, "Traceback" in log) == (0, False, False)
    assert not list(tmp_path.rglob("*.db-wal"))


def test_an_opening_has_its_map_before_there_is_a_campaign(club):
    anne = club.referee()
    anne.send("start", name="Dawn", rules="nations", nations="Lys, Ys", columns="12", rows="9")
    files = re.findall(r'"(draft-ground\?[^"]*)"', anne.html)
    assert {anne.status(file.replace("&amp;", "&")) for file in files} == {200}
