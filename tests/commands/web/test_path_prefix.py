"""The site under a path, behind a proxy that passes it on or strips it, or mounted beside its desk."""

import html
import re
from contextlib import closing
from urllib.parse import quote, urldefrag, urljoin, urlsplit

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount

from commands.desk import app as desk_app
from commands.desk.state import DeskState
from commands.web.app import application
from ledger.campaign import Ledger
from projections.site.templating import static_edition
from tests.commands.desk.conftest import Referee

DATA = (
    *("public/entries?_facet=actor", "public/entries?_size=1", "public/nations/bahamut"),
    *("public/nations?_filter_column=name&_filter_op=exact&_filter_value=Bahamut", "-/versions"),
    "public/nations?_sort=name&_sort_by_desc=on",
)


def proxy(app, prefix, *, strips):
    async def answer(scope, receive, send):
        if scope["type"] == "http" and not scope["path"].startswith(f"{prefix}/"):
            return await Response(status_code=421)(scope, receive, send)
        if scope["type"] == "http" and strips:
            raw_path = scope["raw_path"].removeprefix(quote(prefix).encode())
            scope = scope | {"path": scope["path"].removeprefix(prefix), "raw_path": raw_path}
        return await app(scope, receive, send)

    return answer


@pytest.fixture
def behind(war, host, serve_app):
    def start(prefix, *, strips):
        host.ledgers.append(Ledger.open(war.folder))
        app = application(host.ledgers[-1], players=True)
        host.address = serve_app(proxy(app, prefix, strips=strips)) + quote(prefix)
        return host

    return start


def crawl(visitor, root):
    """Every address must be under the root. One of each shape is opened, and the shapes are returned."""
    queue, shapes = [*(root + path for path in DATA), root], set()
    for address in queue:
        parts = urlsplit(address.removeprefix(root))
        path = re.sub(r"^((?:public/\w+|(?!static|-|public|play)\w+)/).*", r"\1*", parts.path)
        shape = re.sub(r"^public/\w+", "public/*", path), re.sub("=[^&]*", "", parts.query)[:12]
        if shape in shapes and address.removeprefix(root) not in DATA:
            continue
        shapes.add(shape)
        answer = visitor.get(address)
        assert answer.status_code == 200, address
        if re.search("html|atom", answer.headers["content-type"]):
            for link in re.findall(r'\b(?:href|src|action)="([^"]*)"', answer.text):
                found = urldefrag(urljoin(str(answer.url), html.unescape(link))).url
                if urlsplit(found).netloc == urlsplit(root).netloc:
                    assert found.startswith(root), (address, link)
                    queue += [found] * ("logout" not in found and found not in queue)
    return {path for path, _query in shapes}


@pytest.mark.long_sample
@pytest.mark.parametrize(("prefix", "strips"), [("/war", False), ("/jeux/l été", True)])
@pytest.mark.slow
def test_every_link_stays_under_the_prefix(behind, prefix, strips):
    site = behind(prefix, strips=strips)
    bahamut = site.player("Bahamut")
    assert "as entry 2" in bahamut.give("pay Souricette 5").words
    assert {cookie.path for cookie in bahamut.client.cookies.jar} == {f"{quote(prefix)}/"}
    reached = crawl(bahamut, f"{site.address}/")
    static = f"static/{static_edition()}"
    assert {"play", "feed.atom", "export.jsonl", "entry/*", "public/*.csv", f"{static}/play.js"} <= reached
    assert f'href="{site.address}/entry/2"' in bahamut.get("/feed.atom").text
    for typed, meant in (("/play/", "/play"), ("/public/nations/", "/public/nations")):
        assert bahamut.get(typed).url == site.address + meant
    following = bahamut.get("/public/entries.json?_size=1").json()["next_url"]
    assert following.startswith(f"{site.address}/public/entries.json?")
    for path in ("/nowhere", "/static/nothing.css", "/nation/nobody", "/public/nothing"):
        missing = bahamut.get(path)
        assert missing.status_code == 404 and f'href="{quote(prefix)}/{static}/site.css"' in missing.text


@pytest.mark.parametrize("strips", [False, True])
@pytest.mark.parametrize("prefix", ["/play", "/public"])
@pytest.mark.slow
def test_a_prefix_may_be_the_name_of_a_page(behind, prefix, strips):
    bahamut = behind(prefix, strips=strips).player("Bahamut")
    assert "as entry 2" in bahamut.give("pay Souricette 5").words
    assert len(bahamut.get("/play/head").text) == 64
    assert "You play" not in bahamut.get("/").words
    assert len(bahamut.get("/public/nations.json").json()["rows"]) == 3


def test_a_campaign_is_mounted_with_its_desk_beside_it(war, host, serve_app):
    with closing(DeskState(war.folder)) as state:
        site = application(state.service.ledger, players=True)
        mounts = [Mount("/war/desk", desk_app.application(state)), Mount("/war", site)]
        host.address = serve_app(Starlette(routes=mounts)) + "/war"
        assert "as entry 2" in host.player("Bahamut").give("pay Souricette 5").words
        referee = Referee(host.visitor().client, state)
        referee.client.base_url = f"{host.address}/desk/"
        referee.order('declare "Hear ye"')
        assert referee.entries == 3


def test_a_phone_plays_under_a_prefix(behind, phone):
    site = behind("/war", strips=True)
    page, failed = phone("Bahamut").page, []
    page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
    page.get_by_role("textbox").fill("pay Souricette 5")
    page.get_by_role("button", name="Give the order").click()
    expect(page.locator("#receipt")).to_contain_text("entry 2")
    site.orders("Souricette: pay Bahamut 7")
    expect(page.locator("#news")).to_contain_text("7 UM", timeout=15_000)
    for path in ("chronicle?q=pay", "map", "verify", "public/nations"):
        page.goto(f"{site.address}/{path}", wait_until="networkidle")
    assert not failed
