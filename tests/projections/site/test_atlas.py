"""A published replay, whose moments share their shapes."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

# The picture and its legend, but for where the links lead.
DRAWN = """() => [...document.querySelectorAll(".sheet *, .legend *")].map((node) => [
  node.namespaceURI, node.localName, node.children.length || node.textContent,
  [...node.attributes].filter(({ name }) => !/^(href|data-(link|spots))$/.test(name))
  .map(({ value }) => value)].join())"""
LINKS = """() => [...document.querySelectorAll(".map [data-link], .map :is(a, image)")].map((node) => new URL(
  node.getAttribute("href") ?? node.closest(".map").dataset.root + node.dataset.link, location).href)"""


@pytest.fixture
def shared(fought, tmp_path, monkeypatch):
    monkeypatch.setattr("projections.site.figure._SMALL_BYTES", 0)
    fought("publish", out := tmp_path / "Site #2 d'été")
    return out


def test_each_address_shows_from_a_disk_what_the_live_site_does(shared, fought, serve, page, tmp_path):
    live = serve(fought.folder)
    for file in (shared / "map.html", *shared.glob("map/*.html")):
        assert "<path" not in file.read_text(encoding="utf-8")
        page.goto(file.as_uri())
        page.wait_for_selector(".legend", state="attached")
        drawn = page.evaluate(DRAWN)
        for link in page.evaluate(LINKS):
            assert (tmp_path / url2pathname(urlsplit(link).path)).is_file()
        page.goto(f"{live}/map?{file.stem.removeprefix('map').replace('-', '=')}")
        assert drawn == page.evaluate(DRAWN) != []


def test_on_a_host_it_steps_in_place_even_once_the_site_is_published_again(shared, fought, page):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=shared)) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{host.server_port}/map/at-6.html")
        page.evaluate("window.stayed = true")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".sheet")).to_contain_text("occupied by Bahamut")
        assert page.evaluate("window.stayed")
        fought("order", 'Bahamut: declare "Encore"')
        fought("publish", shared)
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#when")).to_contain_text("entry 6")
        expect(page.locator(".sheet")).not_to_contain_text("occupied by Bahamut")
        page.locator("input[type=range]").fill("30")
        expect(page.locator("#when")).to_contain_text("entry 30")
        expect(page.locator(".sheet")).to_contain_text("Bahamut")
        assert page.evaluate("window.stayed")
        host.shutdown()


def test_without_javascript_it_leads_to_the_present_map(shared, new_page):
    page = new_page(java_script_enabled=False)
    page.goto((shared / "map" / "at-6.html").as_uri())
    expect(page.locator("#moment")).to_contain_text("Bahamut attacks Souricette at 8")
    page.locator("noscript a").click()
    expect(page.locator(".sheet svg")).to_be_visible()


@pytest.mark.slow
def test_the_salt_war_is_published_in_four_megabytes(cli, tmp_path):
    cli("demo", "salt-war", "--into", cli.folder, "--no-serve")
    cli("publish", out := tmp_path / "out")
    assert sum(path.stat().st_size for path in out.rglob("*") if path.is_file()) < 4_000_000
