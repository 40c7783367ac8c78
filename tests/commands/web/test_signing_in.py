"""Links, cookies, and a browser that visits several sites of one host name."""

from contextlib import closing

import pytest
from datasette.app import Datasette
from datasette.utils import baseconv
from playwright.sync_api import expect

from commands.web.app import application
from ledger.campaign import Ledger
from ledger.intake.invitations import Invitations
from tests.conftest import Cli


def opened(site):
    return [bool(row["used"]) for row in site.cli.json("invite", "--list")]


def test_a_link_signs_in_only_when_its_button_is_pressed(site):
    visitor, link = site.visitor(), site.link("Bahamut")
    for method in ("HEAD", "GET"):
        answer = visitor.request(method, link)
        assert (answer.status_code, answer.headers["referrer-policy"]) == (200, "no-referrer")
    assert answer.text.count("<form") == 1 and link.rpartition("/")[2] not in answer.text
    assert visitor.request("POST", link, headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert not visitor.client.cookies and opened(site) == [False]
    assert "You play Bahamut" in visitor.sign_in(f"{link}).").words
    assert opened(site) == [True]


def test_an_invitation_is_in_the_campaigns_language(host):
    host.cli("new", host.cli.folder, "--example", "mer-d-ambre")
    player = host.cli.json("show", "nations")[0]["name"]
    words = host.start().visitor().get(host.link(player)).words
    assert "Se connecter et jouer" in words and "joue au nom d" in words


@pytest.mark.long_sample
@pytest.mark.parametrize("cookie", ['g_state={"i_l":0}', "a/b=1", 'x="', "ds_actor=é", "ds_a/b=1; ;="])
def test_another_sites_cookie_harms_nothing(site, cookie):
    bahamut = site.player("Bahamut")
    own = "; ".join(f"{name}={value}" for name, value in bahamut.client.cookies.items())
    for header in (f"{cookie}; {own}", f"{own}; {cookie}"):
        for path in ("/", "/public", "/public/nations", "/public/nations.csv", "/play"):
            answer = bahamut.request("GET", path, headers={"cookie": header.encode()})
            assert answer.status_code == 200
        assert "You play Bahamut" in answer.words
    assert "as entry 2" in bahamut.give("pay Souricette 5", headers={"cookie": header.encode()}).words


def test_a_browser_holds_a_seat_in_each_campaign(site, serve_app, tmp_path):
    other = Cli(tmp_path / "other")
    other("new", other.folder, "--example", "first-war")
    with closing(Ledger.open(other.folder)) as ledger:
        address = serve_app(application(ledger, players=True))
        visitor = site.player("Bahamut")
        second = visitor.sign_in(other.json("invite", "Souricette", "--url", address)["link"])
        assert "You play Bahamut" in visitor.get("/play").words
        assert "You play Souricette" in visitor.get(f"{address}/play").words
        visitor.request("POST", f"{address}/-/logout", data=visitor.form_on(second))
        assert "You are not signed in" in visitor.get(f"{address}/play").words
        assert "as entry 2" in visitor.give("pay Souricette 5").words


@pytest.mark.parametrize(("expiry", "words"), [(2**40, "You play Bahamut"), (1, "You are not signed in")])
def test_datasettes_cookie_of_an_earlier_version_counts_until_it_expires(site, expiry, words):
    site.link("Bahamut")
    invitations, visitor = Invitations(site.ledgers[0]), site.visitor()
    seat = {"a": {"id": invitations.all()[0].id, "name": "Bahamut"}, "e": baseconv.base62.encode(expiry)}
    signed = Datasette(secret=invitations.cookie_key()).sign(seat, "actor")
    visitor.client.cookies.set("ds_actor", signed, "127.0.0.1")
    assert words in visitor.get("/play").words
    visitor.request("POST", "/-/logout", data=visitor.form())
    assert "You are not signed in" in visitor.get("/play").words


def test_a_program_may_send_its_accents_unescaped(site):
    bahamut = site.player("Bahamut")
    fields = bahamut.form() | {"action": "give", "order": 'declare "été"'}
    body = "&".join(f"{name}={value}" for name, value in fields.items())
    bahamut.request("POST", "/play", content=body.encode())
    assert "été" in site.cli.json("show", "entries")[1]["text"]


def test_a_revoked_players_open_page_stops_inviting_orders(site, phone):
    page = phone("Bahamut").page
    site.cli("invite", "Bahamut", "--revoke")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_role("alert")).to_contain_text("This invitation is revoked", timeout=15_000)
    assert not page.locator("form").count()
