"""The page's own workings, in a browser the size of a phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.maps import tap_spot

ATTACK = "Bahamut: attack 8 with 14 basic"
CONTRACT = "Bahamut: propose contract Rent with Souricette for 3 turns: Souricette pays Bahamut {} per turn"


def texts(site):
    return [entry["text"] for entry in site.cli.json("show", "entries")[1:]]


def write(player, words, button="Preview"):
    player.page.locator("#order").fill(words)
    press(player, button)


def press(player, button):
    with player.page.expect_navigation():
        player.page.get_by_role("button", name=button).tap()


@pytest.mark.parametrize("scripts", [True, False])
def test_an_agreement_is_built_clause_by_clause_and_signed(site, phone, scripts):
    bahamut = phone("Bahamut", scripts=scripts)
    bahamut.tap("Propose an agreement").pick("Souricette").fill("Its name", "L'Été").go_on()
    assert "Add at least one" in bahamut.go_on().text
    bahamut.tap("Oath")
    press(bahamut, "Leave it out")
    assert "(1) peace" in bahamut.tap("Peace").give()
    souricette = phone("Souricette", scripts=scripts)
    assert souricette.asked() == ["Sign", "Decline"]
    assert "now binds Bahamut and Souricette" in souricette.tap("Sign").give()


def test_back_and_reload_never_give_an_order_twice(site, phone):
    bahamut = phone("Bahamut", scripts=False)
    write(bahamut, "pay Souricette 5")
    bahamut.give()
    methods = []
    bahamut.page.on("request", lambda request: methods.append(request.method))
    bahamut.page.go_back()
    bahamut.page.reload()
    assert set(methods) == {"GET"}
    assert "already been sent: it is entry 2" in bahamut.text and not bahamut.page.locator("#give").count()
    assert site.entries == 2


def test_going_back_through_a_form_pays_nothing_twice_unasked(site, phone):
    bahamut = phone("Bahamut", scripts=False)
    form = bahamut.tap("Give money").page.url
    for _time in range(2):
        bahamut.page.goto(form)
        bahamut.pick("Souricette").fill("How much", 5).go_on()
        if site.entries == 1:
            bahamut.give()
    assert "are they meant again?" in bahamut.text and not bahamut.page.locator("#give").count()
    bahamut.page.get_by_text("They are meant again", exact=True).tap()
    press(bahamut, "Record it all")
    assert texts(site) == ["Bahamut: pay Souricette 5"] * 2


def test_typed_words_outlast_back_and_a_restart_until_they_are_given(site, phone):
    bahamut = phone("Bahamut", scripts=False)
    write(bahamut, "I send Souricette 5 gold.")
    bahamut.page.go_back()
    expect(bahamut.page.locator("#order")).to_have_value("I send Souricette 5 gold.")
    assert "I send Souricette 5 gold." in site.start().player("Bahamut").get("/play").text
    press(bahamut, "Preview")
    bahamut.give()
    expect(bahamut.page.locator("#order")).to_have_value("")


def test_the_page_updates_and_keeps_his_words_on_their_form(site, phone):
    site.orders(CONTRACT.format(1))
    souricette = phone("Souricette")
    souricette.page.locator("#order").fill("sign Rent")
    site.orders("Bahamut: withdraw Rent", CONTRACT.format(40))
    expect(souricette.page.locator(".decision")).to_contain_text("40", timeout=15_000)
    expect(souricette.page.locator("#news")).to_contain_text("withdraws")
    press(souricette, "Preview")
    expect(souricette.page.locator("#outdated")).to_be_visible()
    press(souricette, "Give the order")
    expect(souricette.page.locator("#stale")).to_be_visible()
    assert site.entries == 4


def test_an_attack_is_begun_from_the_map_and_brings_a_phrase_from_the_browser(site, phone):
    bahamut = phone("Bahamut")
    tap_spot(bahamut.page, "8")
    with bahamut.page.expect_navigation():
        bahamut.page.locator("#here .offer", has_text="Attack").tap()
    dial = bahamut.page.locator(".dial", has_text="elite")
    dial.locator("button.all").tap()
    dial.locator('[data-step="-1"]').tap()
    most = int(dial.locator("input").get_attribute("max"))
    bahamut.give()
    phone("Souricette").tap("Defend alone")
    luck, attack, other_luck, _defence = texts(site)
    assert attack == f"Bahamut: attack 8 with {most - 1} elite"
    assert luck.startswith('Bahamut: luck "')
    assert luck.partition(":")[2] != other_luck.partition(":")[2]


def test_without_scripts_a_field_takes_the_phrase(site, phone):
    site.orders(ATTACK)
    souricette = phone("Souricette", scripts=False)
    souricette.page.get_by_label("Write any phrase").fill('by "Toutatis"')
    souricette.tap("Defend alone")
    assert texts(site)[1] == "Souricette: luck \"by 'Toutatis'\""
    assert not site.cli.json("verify")["warnings"]


def test_a_promise_is_broken_only_with_a_tick(site, phone):
    site.orders("Bahamut: propose treaty Pact with Souricette: peace", "Souricette: sign Pact")
    bahamut = phone("Bahamut")
    write(bahamut, "attack 8 with 14 basic", "Give the order")
    assert "This would break the promise" in bahamut.text
    assert site.entries == 3
    bahamut.give(anyway=True)
    assert texts(site)[-1] == f"{ATTACK} anyway"


def test_his_words_are_read_asked_about_and_given_together(site, phone):
    bahamut = phone("Bahamut", scripts=False)
    write(bahamut, "The sun rises. I send Souricette 5 gold. If it rains, I pay Condottieri 7.")
    assert not bahamut.page.locator("#give").count()
    bahamut.page.locator(".option", has_text="pay Condottieri 7").tap()
    press(bahamut, "Preview")
    expect(bahamut.page.locator("#preview")).to_contain_text("Condottieri 7")
    press(bahamut, "Give the 2 orders")
    assert not bahamut.page.locator("#give").count()
    assert texts(site) == ["Bahamut: pay Souricette 5", "Bahamut: pay Condottieri 7"]


def test_the_deadline_is_told_in_the_readers_zone(site, phone):
    site.orders("referee: deadline 2037-01-31 20:00 Europe/Paris anyway")
    assert "Where you are" not in phone("Bahamut", timezone_id="Europe/Brussels").text
    far = phone("Bahamut", timezone_id="America/Toronto")
    expect(far.page.locator(".local-time")).to_contain_text("14:00")
    far.page.goto(site.address)
    expect(far.page.locator(".local-time")).to_contain_text("14:00")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_kind_of_screen_fits_a_phone_and_passes_axe(site, phone, scheme):
    site.orders(CONTRACT.format(1), "Condottieri: attack B9 with 2 medium")
    bahamut = phone("Bahamut", color_scheme=scheme)
    for step in (
        bahamut.look,
        lambda: bahamut.tap("Attack a cell"),
        lambda: bahamut.pick_on_map("8").go_on().go_on(),
        lambda: bahamut.fill(re.compile("elite", re.I), 1).go_on(),
        bahamut.give,
        lambda: write(bahamut, "If it rains, I pay Condottieri 7."),
    ):
        step()
        found = Axe().run(bahamut.page).response["violations"]
        assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
        assert bahamut.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_large_map_opens_legible_on_his_capital(cli, host, phone):
    cli("new", cli.folder, "--rules", "nations", "--map", "24x16", "--nations", "Avalon,Brume")
    cli("new", cli.folder)
    host.start()
    page = phone("Brume").page
    board = page.locator("#own-map .map")
    board.evaluate("map => map.ready")
    capital = board.evaluate("map => map.pointOf(map.dataset.home).toJSON()")
    assert board.evaluate("map => map.scale * map.room") > 25
    view = page.locator("#own-map .sheet").bounding_box()
    assert 0 <= capital["x"] - view["x"] < view["width"] and 0 <= capital["y"] - view["y"] < view["height"]
