"""K6, K13 and K14 on the player's page, at the desk and in the news."""

import re
from contextlib import closing

import pytest

from commands.news.outbox import Outbox
from ledger import Ledger
from ledger.store.drafts import Drafts
from tests.commands.desk.conftest import desk, open_desk  # noqa: F401
from tests.commands.news.test_gathering import Listeners
from tests.commands.web.conftest import host, serve_app, site  # noqa: F401

SURPRISE = 'next turn: declare "Surprise"'


def test_k13_a_player_alone_sees_and_withdraws_what_they_left(site, desk):  # noqa: F811
    player, other = site.player("Bahamut"), site.player("Souricette")
    assert "Order 1, left for turn 2: declare" in player.give(SURPRISE).words
    assert "Surprise" not in other.get("/play").words
    for page in ("./", "brief?player=Bahamut", "brief?player=referee", "answer?player=Bahamut", "end"):
        assert "Surprise" not in desk.get(page)
    assert 'value="on turn 2: cancel order 1"' in player.get("/play").text
    page = player.request("POST", "/play/send", data=player.form() | {"tap": "on turn 2: cancel order 1"})
    assert (page.status_code, "Surprise" in page.words, site.entries) == (200, False, 1)


def test_k13_the_desk_takes_one_from_a_post(desk):  # noqa: F811
    desk.paste("Au prochain tour : paie 5 à Souricette", "Bahamut")
    assert "waits until turn 2 begins" in desk.record()
    desk.get("end")
    assert "pay Souricette 5" in desk.send("confirm")


def test_k13_the_player_is_told_of_one_that_is_dropped(site):  # noqa: F811
    with closing(Ledger.open(site.cli.folder)) as ledger:
        listen = Listeners(ledger)
        assert listen("Bahamut: next turn: pay Souricette 98765") == {}
        heard = listen("referee: end turn")
        assert [actor for actor, texts in heard.items() if "is dropped" in str(texts)] == ["Bahamut"]
        assert "98765" not in str(heard)
        assert "is dropped" not in str(listen("referee: end turn"))
    assert "Dropped as turn 2 began" in site.player("Bahamut").get("/play").words


def test_k14_the_leaver_is_shut_out_and_the_successor_gets_nothing_of_theirs(site, desk):  # noqa: F811
    link, leaver, ledger = site.link("Bahamut"), site.player("Bahamut"), site.ledgers[-1]
    form = leaver.form()
    leaver.give(SURPRISE)
    Listeners(ledger).queue("referee: deadline 2099-01-31 20:00 Europe/Paris")
    Drafts(ledger).keep("Bahamut", "kept", "{}")
    desk.get("ruling?verb=vacate&player=Bahamut")
    desk.fill(because="gone")
    assert Drafts(ledger).get("Bahamut", "kept")  # a preview changes nothing
    desk.send("confirm")
    assert [leaver.give("pass", form).status_code, site.visitor().get(link).status_code] == [403, 403]
    assert "Bahamut" not in [address.actor for address in Outbox(ledger).addresses()]
    assert Drafts(ledger).get("Bahamut", "kept") is None
    for words in (site.visitor().get("/").words, desk.get("./"), site.cli("status").output):
        assert "The seat of Bahamut is vacant." in words
    assert "Bahamut" not in site.cli.json("status")["silent"]
    assert "Invite a successor" in desk.get("players")
    assert "Invite a successor" not in desk.send("players", invite="Bahamut")
    successor = site.player("Bahamut")
    assert "Surprise" not in successor.get("/play").words
    assert successor.give("pass").status_code == 200


def test_k6_the_desk_sets_a_length_and_early(desk):  # noqa: F811
    desk.get("clock")
    assert "not both" in desk.send("clock", zone="Paris", at="20:00", length="3", day__0="yes")
    desk.send("clock", zone="Paris", at="20:00", length="3 jours", early="yes")
    assert "Each turn lasts 3 days" in desk.send("confirm")
    assert desk.state.service.public_game().state.schedule.early
    assert 'value="3 days"' in desk.html


@pytest.mark.parametrize("words", ["pay Souricette 98765", "We send 98765 UM to Souricette."])
def test_k13_a_draft_is_left_by_its_button_even_if_it_is_refused_today_and_then_changed(site, words):  # noqa: F811
    player = site.player("Bahamut")

    def press(page, **fields):
        return player.request("POST", "/play/send", data=player.form_on(page) | fields)

    page = press(player.get("/play"), order=words, action="preview")
    assert "Leave it for that turn" in page.words
    page = press(page, order=words, leave="yes", for_turn="3")
    assert "Order 1, left for turn 3: pay Souricette 98765" in page.words
    change = re.search(r'name="order" value="([^"]*)"', page.words)[1]
    page = press(press(page, order=change), order=change, edit="change 1 0")
    shown = dict(re.findall(r'<input [^>]*name="(f\.\w+)"[^>]* value="([^"]*)"', page.text))
    assert shown["f.later_turn"] == "3"
    assert press(page, order=change, edit="cancel").status_code == 200
    change = change.replace("98765", "5")
    page = press(press(player.get("/play"), order=change), order=change, action="give")
    assert "Order 2, left for turn 3: pay Souricette 5" in page.words
    assert ("98765" in page.words, site.entries) == (False, 1)
