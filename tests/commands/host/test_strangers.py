"""No link, cookie, query, upload or path leads from one campaign to another, or to the host's files."""

import pkgutil
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from campaigns import shipped
from commands.desk.app import PAGES
from commands.host.apart import apart
from commands.host.desks import RefereesDesk
from ledger import Ledger
from ledger.errors import Refusal
from ledger.inputs.setup import read_setup
from ledger.inputs.text import read_bytes
from tests.commands.desk.test_picture import RED, drawing, shown
from tests.commands.web.conftest import host, site  # noqa: F401

SETUP = (shipped()["first-war"] / "campaign.toml").read_text()


@pytest.fixture
def anne(club):
    return club.referee("Anne", "first-war")


def limit(club, **limits):
    club.records.set_limits(replace(club.host.limits, **limits))
    club.host.read_settings()


def test_a_desk_is_for_its_own_referee_alone(club, anne):
    boris, keeper, bahamut = club.referee("Boris", "first-war"), club.keeper(), club.player(anne, "Bahamut")
    assert boris.url.path == "/first-war-2/desk/"
    boris.get("online")
    boris.send("online", invite="yes")
    link = boris.link()
    helper = club.browser().sign_in(link)
    for visitor in (club.browser(), boris, helper, keeper, bahamut):
        for path in ("desk", "desk/", "desk/backup", "desk/static/desk.js", "%64esk/brief?player=referee"):
            assert visitor.status(f"/first-war/{path}") == 403
        assert visitor.client.post(visitor.url.join("/first-war/desk/order")).status_code == 403
    assert [each.status("/-/keeper/") for each in (anne, helper, bahamut, keeper)] == [403, 403, 403, 200]
    assert [each.status("/-/referee/") for each in (helper, bahamut, keeper, anne)] == [403, 403, 403, 200]
    token = link.rpartition("/")[2]
    assert [helper.status(f"{place}/join/{token}") for place in ("/first-war", "/-")] == [403, 403]

    # Every cookie that the others hold, under the name of every cookie that would let them in.
    anne.get("online")
    anne.send("online", invite="yes")
    annes_phone = club.browser().sign_in(anne.link())
    names = [cookie.name for each in (anne, annes_phone, keeper) for cookie in each.client.cookies.jar]
    for cookie in (cookie for each in (boris, helper, bahamut) for cookie in each.client.cookies.jar):
        forger = club.browser(cookie="; ".join(f"{name}={cookie.value}" for name in names))
        assert (forger.status("/first-war/desk/"), forger.status("/-/keeper/")) == (403, 403)
    assert {cookie.path for cookie in bahamut.client.cookies.jar} == {"/first-war/"}

    keeper.get("/-/keeper/")
    address, hidden = keeper.form("referee")
    keeper.send(
        "", form=(address, hidden), referee=club.records.campaign("first-war-2").referee, revoke="yes"
    )
    assert [each.status("/first-war-2/desk/") for each in (boris, helper)] == [403, 403]
    assert anne.status("/first-war/desk/") == 200


def test_a_referees_link_is_no_seat_where_there_is_no_desk(site):  # noqa: F811
    assert site.visitor().get(site.link("referee")).status_code == 403


def test_no_address_or_query_leaves_the_campaign(club, anne):
    stranger = club.browser()
    for path in (
        *("/.host/host.db", "/%2e%2e/club/first-war/", "/first-war/ledger.db", "/first-war/-/threads"),
        *(
            "/first-war/static/%2e%2e/%2e%2e/ledger.db",
            "/first-war%2f..%2f.host/",
            "/FIRST-WAR/",
            "/-",
            "/%00/",
        ),
    ):
        assert stranger.status(path) == 404, path
    for sql in (f"attach '{club.root}/.host/host.db' as host", "select * from pragma_database_list"):
        answer = stranger.client.get(f"{club.address}/first-war/public.json", params={"sql": sql})
        assert answer.status_code == 400
    for spelling in ("public", "%70ublic", "~70ublic", "~70ublic/nations?_sort=name"):
        page = stranger.client.get(f"{club.address}/first-war/{spelling}")
        assert page.headers["content-security-policy"].startswith("sandbox"), spelling
    assert str(club.root) not in stranger.client.get(f"{club.address}/first-war/-/databases.json").text


def test_a_setup_reads_only_what_was_sent_with_it(club, anne, tmp_path):
    drawn = (shipped()["first-war"] / "map.hexjson").read_bytes()
    (tmp_path / "other.hexjson").write_bytes(drawn)
    for path in (tmp_path / "other.hexjson", "../../../../../other.hexjson"):
        anne.get("/-/referee/")
        setup = SETUP.replace('"map.hexjson"', f"'{path}'")
        assert "There is no such file" in anne.send("start", {"sheets": ("a.toml", setup)}, rules="nations")
        anne.get("/first-war/desk/revise")
        assert "There is no such file" in anne.send("revise", tables=f"[map]\nfile = '{path}'", because="x")
    anne.get("/-/referee/")
    anne.send(
        "start", [("sheets", ("a.toml", SETUP)), ("map", ("../../map.hexjson", drawn))], rules="nations"
    )
    club.app._desks.clear()  # as after a restart
    assert "entry 1" in anne.send("draft", open="yes")
    assert (club.root / "first-war-2/setup/map.hexjson").read_bytes() == drawn


def test_a_drawing_is_read_only_if_it_was_sent(club, anne, tmp_path):
    (tmp_path / "other.png").write_bytes(drawing())
    for path in (tmp_path / "other.png", "../../../../../other.png"):
        key = f"[map]\npicture = '{path}'"
        anne.get("/-/referee/")
        files = [("sheets", ("a.toml", SETUP.replace("[map]", key))), ("map", ("map.hexjson", b"{}"))]
        assert "other.png There is no such file" in anne.send("start", files, rules="nations")
        anne.get("/first-war/desk/revise")
        assert "other.png: There is no such file" in anne.send("revise", tables=key, because="x")
    assert shown(club.root / "first-war") is None
    anne.get("/first-war/desk/picture")
    assert "new drawing" in anne.send("picture", {"picture": ("other.png", drawing())})
    assert shown(club.root / "first-war") == RED
    anne.send("picture", remove="yes")
    assert shown(club.root / "first-war") is None


@pytest.mark.slow
def test_a_setup_is_confined_in_the_process_that_reads_it(club):
    desk, other = RefereesDesk(club.host, "anne"), club.root / "other.toml"
    other.write_text(SETUP)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Refusal, match="There is no such file"):
        patch.setattr("commands.host.desks.apart", apart)
        desk.apart(partial(read_bytes, other, 10**6))


@pytest.mark.parametrize(
    ("step", "path"),
    [("data_pages.marked_json", "public.json"), ("bounded.BoundedDatabase._ask", "public.csv")],
)
def test_one_campaigns_slow_queries_hold_up_no_other(club, anne, monkeypatch, step, path):
    club.referee("Boris", "first-war")
    begun, released = threading.Semaphore(0), threading.Event()
    work = pkgutil.resolve_name(f"projections.site.{step}")

    def slow(*arguments):
        if "slow" in str(arguments[1]):
            begun.release()
            released.wait()
        return work(*arguments)

    by_name = lambda args, data, view_name: slow(args, data, view_name)  # noqa: E731
    monkeypatch.setattr(f"projections.site.{step}", by_name if path == "public.json" else slow)
    client = club.browser().client
    with ThreadPoolExecutor(4) as visitors:
        try:
            ask = partial(client.get, f"{club.address}/first-war/{path}?sql=select 'slow'")
            asked = [visitors.submit(ask) for _visitor in range(4)]
            assert begun.acquire(timeout=60)
            for other in ("first-war-2/public/nations", "first-war/promises", "-/health"):
                assert client.get(f"{club.address}/{other}").status_code == 200
            assert not begun.acquire(blocking=False)
        finally:
            released.set()
    assert all("slow" in each.result().text for each in asked)


def test_the_keepers_own_tick_keeps_to_what_the_host_allows(club, anne, cli, monkeypatch):
    monkeypatch.setattr("commands.outbound.restrict", (allowed := []).append)
    limit(club, allowed=["mqtt"])
    cli.folder = club.root / "first-war"
    cli("tick")
    assert allowed == [["mqtt"]]


def test_a_hosted_desk_shows_no_path_and_touches_nothing_of_the_host(club, anne):
    for page in PAGES:
        if page.show and page.path not in ("site.zip", "reader"):
            assert str(club.root) not in anne.client.get(anne.url.join(page.path)).text
    anne.get("files")
    address, hidden = anne.form("files")
    for path in ("host", "switch", "example", "restore"):
        assert anne.client.post(address.join(path), data=hidden).status_code == 404
    anne.send("files", launcher="yes")
    assert not list(club.root.rglob("desk.c*"))


@pytest.mark.parametrize(
    ("name", "folder"), [("..", "campaign"), ("CON", "campaign"), ("-/Été 44", "ete-44")]
)
def test_a_folder_is_named_plainly(club, tmp_path, name, folder):
    opened = read_setup(shipped()["first-war"] / "campaign.toml")
    Ledger.create(tmp_path / "built", opened.but(name=name)).close()
    assert club.host.move_in(tmp_path / "built", "anne").folder == club.root / folder


def test_another_campaign_in_the_same_folder_is_not_the_former_referees(club, anne, cli):
    (club.root / "first-war").rename(club.root / ".gone")
    club.go_round()
    cli("demo", "first-war", "--into", club.root / "first-war", "--no-serve")
    assert anne.status("/first-war/desk/") == 403


def test_a_referee_has_so_many_campaigns_and_so_much_disk(club, anne):
    limit(club, campaigns=1)
    anne.get("/-/referee/")
    assert "may have 1 campaign here" in anne.send("example", example="first-war")
    limit(club, campaigns=2, megabytes=5)
    assert "may take 5 MB" in anne.send("restore", {"backup": b"x" * 5 * 2**20})
    (club.root / "first-war/large").write_bytes(b"x" * 5 * 2**20)
    anne.get("/first-war/desk/")
    anne.order('declare "Hear ye"')
    club.go_round()
    address, hidden = anne.form("settings")
    refused = anne.client.post(address.join("order"), data=hidden)
    assert (refused.status_code, "may take 5 MB" in refused.text) == (507, True)
    assert anne.status("backup") == 200
    anne.get("online")
    anne.send("online", remove="yes", sure="yes")
    assert list(club.host.campaigns) == []


def test_each_visitor_has_so_many_public_pages_even_behind_a_proxy(club, anne):
    bahamut = club.player(anne, "Bahamut")
    limit(club, pages=2)
    visitors = ["198.51.100.1"] * 3 + ["198.51.100.2"] + [f"2001:db8::{n}" for n in (1, 2, 3)]
    client, address = club.browser().client, f"{club.address}/first-war/"
    answers = [
        client.get(address, headers={"x-forwarded-for": each, "accept-language": "fr"}) for each in visitors
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 200, 200, 429]
    assert re.search("Trop de (requêtes|demandes)", answers[2].text) and answers[2].headers["retry-after"]
    assert {each.status(each.url) for each in (anne, bahamut) * 3} == {200}


def test_the_keeper_sets_limits_and_revokes_other_links(club):
    keeper, former = club.keeper(), club.keeper()
    limits = {"campaigns": "3", "megabytes": "50", "pages": "100"}
    assert "no numeric address" in keeper.send("limits", **limits, allowed="nas.local")
    keeper.send("limits", **limits, allowed="192.168.1.0/24, mqtt")
    assert (club.host.limits.campaigns, club.host.limits.allowed) == (3, ["192.168.1.0/24", "mqtt"])
    keeper.send("links", revoke="yes")
    assert (keeper.status("./"), former.status("./")) == (200, 403)
    keeper.send("", form=(keeper.url.join("sign-out"), keeper.form("settings")[1]))
    assert keeper.status("/-/keeper/") == 403
