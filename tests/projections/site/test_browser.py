"""The site as a player uses it."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.maps import about


@pytest.fixture(params=["live", "published"])
def address(request, fought, serve, tmp_path):
    """Gives a page's address, on the live site and then in a published folder."""
    if request.param == "live":
        site = serve(fought.folder)
        return lambda page: f"{site}/{page}"
    fought("publish", tmp_path / "out")
    return lambda page: (tmp_path / "out" / f"{page or 'index'}.html").as_uri()


def test_the_map_replays_by_slider_and_arrow_keys(address, page):
    page.goto(address("map"))
    expect(about(page, "8")).to_contain_text("occupied by Souricette")
    page.locator("input[type=range]").fill("6")
    expect(about(page, "8")).not_to_contain_text("occupied")
    expect(page.locator(".legend")).to_contain_text("Battle under way")
    page.wait_for_load_state()
    page.keyboard.press("ArrowRight")
    expect(about(page, "8")).to_contain_text("occupied by Bahamut")
    expect(page).to_have_url(re.compile(r"at.12\b"))
    page.reload()
    expect(page.locator("#when")).to_contain_text("entry 12")
    page.keyboard.press("ArrowLeft")
    expect(about(page, "8")).not_to_contain_text("occupied")


def test_the_replay_plays_and_pauses_and_keeps_the_map_s_position(address, page):
    page.goto(address("map"))
    page.get_by_label("Speed").select_option(label="Fast")
    for _twice in range(2):
        page.get_by_label("Zoom in").click()
    width = page.locator(".sheet > svg").evaluate("svg => svg.style.width")
    page.get_by_role("button", name="Watch").click()  # at the end, so it starts again
    expect(page.locator("#when")).to_contain_text(re.compile(r"entry 1\b"))
    expect(page.locator("#when")).to_contain_text("entry 6", timeout=15_000)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Watch")).to_be_visible()
    expect(page.locator(".sheet > svg")).to_have_css("width", width)


def test_on_a_static_host_the_replay_steps_without_reloading(fought, tmp_path, page):
    fought("publish", tmp_path / "out")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{host.server_port}/out/map/at-1.html")
        page.evaluate("window.stayed = true")
        for _step in range(2):
            page.keyboard.press("ArrowRight")
        expect(page).to_have_url(re.compile("/out/map/at-12.html$"))
        assert page.evaluate("window.stayed")
        host.shutdown()


def test_without_javascript_the_map_replays_and_a_figure_opens(address, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(address("map"))
    page.get_by_label("The beginning").click()
    page.get_by_label("The next moment").click()
    expect(page.locator("#moment")).to_contain_text("Bahamut attacks Souricette at 8")
    page.goto(address(""))
    page.locator("a.player", has_text="Bahamut").first.click()
    page.locator("#happiness summary", has_text="Turn 2").click()
    expect(page.locator("#happiness").get_by_text("Souricette cedes 8 to Bahamut")).to_be_visible()


def test_a_broken_promise_leads_to_its_evidence(address, page):
    page.goto(address("promises"))
    page.get_by_title("Bahamut to Condottieri").click()
    promise = page.locator(".promises .broken")
    expect(promise.get_by_text("forum post")).to_have_attribute("href", "https://forum.example/t/7#p3")
    promise.get_by_role("link", name="Lames, clause 3").click()
    expect(page.locator(":target h3")).to_have_text("3. Bahamut repays losses")
    page.locator(":target").get_by_role("link", name="entry 26").click()
    expect(page.locator(".events .bad")).to_contain_text("20 UM short")


def test_the_chronicle_is_searched(address, page):
    page.goto(address("chronicle"))
    page.get_by_role("searchbox").fill("REDÉVELOPS bahamut")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".passage:visible")).to_have_count(1)
    page.locator(".passage:visible").get_by_role("link", name="entry 23").click()
    expect(page.locator("h1")).to_have_text("Entry 23")


def test_the_running_site_shows_a_new_order_at_once(war, serve, page):
    page.goto(serve(war.folder))
    war("order", 'Bahamut: declare "The river is ours"')
    page.reload()
    expect(page.locator(".timeline")).to_contain_text("The river is ours")
    page.get_by_text("Data and hash").click()
    page.get_by_role("link", name="Tables", exact=True).click()
    expect(page.get_by_role("link", name="promises", exact=True)).to_be_visible()


@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
def test_every_kind_of_page_fits_a_phone(cli, tmp_path, new_page, example):
    cli("demo", example, "--into", cli.folder, "--no-serve")
    cli("publish", tmp_path / "out")
    kinds = {path.relative_to(tmp_path / "out").parts[0]: path for path in (tmp_path / "out").rglob("*.html")}
    page = new_page(viewport={"width": 375, "height": 700}, color_scheme="dark")
    for path in kinds.values():
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375, path.name
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 25, 30)"
