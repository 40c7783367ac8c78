"""The figures that stay in view, the answer to a tap, and the regions that an open page is sent."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from campaigns import shipped
from commands.web.regions import changed, regions_of, stamped
from tests.maps import tap_spot


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def region(player, name, **query):
    answer = player.request("GET", "/play/parts", params={"have": "", **query})
    return answer.json()["regions"][name]


def tap(player, spot):
    return words(region(player, "here", spot=spot))


def update(player, page):
    have = ".".join(re.findall('data-live="([^"]+)"', page.text))
    since = re.search(r'data-since="(\d+)"', page.text)[1]
    return player.request("GET", "/play", params={"since": since, "have": have}).json()


@pytest.fixture
def example(cli, host):
    def opened(name, *orders):
        cli("new", cli.folder, "--example", name)
        if orders:
            host.orders(*orders)
        return host.start()

    return opened


def test_regions_are_cut_at_their_own_end_and_only_the_changed_ones_are_sent():
    page = '<p> data-live </p><g id="a" data-live><g/><g>{}</g></g><div id="b" data-live><div>{}</div></div>'
    first = page.format("one", "key-1")
    assert [first[each.start : each.end].count("</") for each in regions_of(first)] == [2, 2]
    have = ".".join(re.findall('data-live="([^"]+)"', stamped(first, "key-1")))
    assert changed(page.format("one", "key-2"), have, "key-2") == {}
    assert list(changed(page.format("two", "key-2"), have, "key-2")) == ["a"]


def test_anothers_payment_sends_neither_the_map_nor_the_brief(site):
    bahamut = site.player("Bahamut")
    page = bahamut.get("/play")
    assert update(bahamut, page)["regions"] == {}
    site.orders("Souricette: pay Condottieri 1")
    assert set(update(bahamut, page)["regions"]) == {"news", "colophon"}
    site.orders("Souricette: pay Bahamut 7")
    news = update(bahamut, page)
    assert "Treasury 107" in words(news["regions"]["bar"])
    assert "as entry 4" in bahamut.give("pay Souricette 1", bahamut.form() | {"form": news["form"]}).words


def test_a_page_waits_for_what_another_program_writes(site):
    bahamut = site.player("Bahamut")
    head = bahamut.get("/play/head").text
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bahamut.get, f"/play/head?after={head}")
        site.orders("Souricette: pay Bahamut 1")
        newer = waiting.result(20).text
        assert newer == site.ledgers[0].head()[1] != head
        waiting = pool.submit(bahamut.get, f"/play/head?after={newer}")
        site.open_pages.stop()
        assert waiting.result(20).text == newer


def test_a_cell_says_what_can_be_done_and_why_the_rest_cannot(site):
    site.orders(
        "Souricette: plan retreat below 37%", "referee: deadline 2037-01-31 20:00 Europe/Paris anyway"
    )
    bahamut = site.player("Bahamut")
    assert "Souricette" in tap(bahamut, "8") and "37" not in tap(bahamut, "8")
    assert "offer=" in region(bahamut, "here", spot="8")
    capital = site.ledgers[0].game().state.nations["Souricette"].capital
    assert "nothing here" in tap(bahamut, capital) and "can't be invaded" in tap(bahamut, capital)
    assert "<script>" not in region(bahamut, "here", spot="<script>")
    assert "can't be invaded" in bahamut.get(f"/play?spot={capital.lower()}").words
    form = re.search(r"offer=\w+", bahamut.get("/play").text)[0]
    assert re.search("Treasury 100 .* due 31 January, 20:00", words(bahamut.get(f"/play?{form}").text))


def test_a_cell_that_was_just_taken_shows_its_takers(site):
    site.orders("Bahamut: attack 8 with 6 elite", "Souricette: abandon 8")
    souricette = site.player("Souricette")
    assert "Units 6 elite" in tap(souricette, "8")
    attack = html.unescape(re.search(r'href="([^"]*offer=[^"]*)"', region(souricette, "here", spot="8"))[1])
    assert "Standing on 8: 6 elite" in souricette.get(attack).words


def test_an_action_gives_its_price_or_the_rules_reason(example):
    valbrune = example("mer-d-ambre").player("Valbrune")
    assert "Explorer Coûte 2 UM" in tap(valbrune, "D4")
    assert "ne touche pas" in tap(valbrune, "D7")
    assert "Vous ne pouvez rien faire" in tap(valbrune, "K3")


def test_a_troop_and_its_ways_are_told_without_the_enemys_secrets(example):
    site = example("the-ford", "Horde: go first", "Horde: play dice 3", "Horde: move Loups to C1")
    garde, horde = site.player("Garde"), site.player("Horde")
    assert "Soldiers 245" in tap(garde, "troop Piques") and "Move Piques" in tap(garde, "C2")
    assert "Loups" not in tap(garde, "C1") and "Loups" in tap(horde, "C1")
    assert "nothing" not in tap(garde, "C2") and "Garde" in tap(horde, "troop Loups")


def test_a_target_offers_each_shot_that_reaches_it(example):
    orders = (shipped()["the-chapel"] / "orders.txt").read_text(encoding="utf-8").splitlines()
    site = example("the-chapel", *orders[:13])
    rebels, relief = site.player("Rebels"), site.player("Relief")
    assert "stays there" in tap(rebels, "token 2")
    assert "Snipers" not in tap(relief, "token 1") and "turn of Rebels" in tap(relief, "token 1")
    shot = re.search(r'href="([^"]*then=[^"]*)"', region(rebels, "here", spot="unit Alpha"))[1]
    assert 'id="preview"' in rebels.get(html.unescape(shot)).text


def test_a_target_offers_the_shot_of_a_unit_that_has_no_other(example):
    orders = (shipped()["the-chapel"] / "orders.txt").read_text(encoding="utf-8").splitlines()
    relief = example("the-chapel", *orders[:8]).player("Relief")
    assert "Fire blind · Bravo" in tap(relief, "token 3")
    shot = re.search(r'href="([^"]*then=[^"]*)"', region(relief, "here", spot="token 3"))[1]
    assert 'id="preview"' in relief.get(html.unescape(shot)).text


def test_a_large_map_lists_no_cells_and_takes_their_names(cli, host):
    cli("new", cli.folder, "--rules", "nations", "--map", "24x16", "--nations", "Avalon,Brume")
    cli("new", cli.folder)
    state = host.start().ledgers[0].game().state
    free = [cell for cell in state.board.cells if cell not in state.land][:210]
    host.orders(f"referee: grant {', '.join(free)} to Brume")
    avalon = host.player("Avalon")
    page = avalon.get("/play")
    assert "<select" not in page.text and "Treasury 100 UM" not in page.words and "Example:" not in page.words
    assert "Reserve" in region(avalon, "brief", open="brief")
    assert "Example:" in avalon.get("/play/parts?open=guide").words
    offer = re.search(r"offer=(\w+)", region(avalon, "here", spot=free[0]))[1]
    form = avalon.get(f"/play?offer={offer}")
    assert 'type="radio"' not in form.text
    for typed, told in ((f" {free[9].lower()} ", "Which units?"), ("Z99", "not among the places")):
        fields = avalon.form_on(form) | {"f.cell": typed, "ok": "f.cell"}
        assert told in avalon.request("POST", "/play/send", data=fields).words


def test_an_update_keeps_the_tapped_cell_the_folds_and_the_figures_in_view(site, phone):
    page = phone("Bahamut").page
    page.locator("#guide > summary").tap()
    expect(page.locator("#guide")).to_contain_text("Example:")
    tap_spot(page, "8")
    for part in ("#here h2", "#own-map .sheet", "#bar"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95, timeout=15_000)
    site.orders("Souricette: pay Bahamut 7", "Souricette: move 2 elite from 5 to 8")
    expect(page.locator("#bar")).to_contain_text("107", timeout=15_000)
    expect(page.locator("#here")).to_contain_text("2 elite")
    expect(page.locator("#guide")).to_contain_text("Example:")
    assert page.locator(".map .chosen").get_attribute("data-spot") == "8"
    page.get_by_label("Close").tap()
    expect(page.locator("#here")).to_contain_text("Tap the map", timeout=15_000)
