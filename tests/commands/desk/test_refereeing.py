import html
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import apprise
import pytest

from campaigns import shipped
from commands.forms.filling import filled
from commands.forms.rulings import ruling_form
from commands.news.outbox import Outbox
from ledger.campaign import Ledger
from ledger.i18n import speaking
from ledger.inputs.setup import read_setup
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.options.offers import Option, Pick
from tests.commands.news.conftest import hook  # noqa: F401

PEACE = """Bahamut: propose treaty Calm with Souricette for 3 turns: peace; Bahamut pays Souricette 20
Souricette: sign Calm"""


def newest(cli):
    return cli.json("log")[-1]["text"]


def links(desk, start):
    return [html.unescape(address) for address in re.findall(rf'href="({start}[^"]*)"', desk.html)]


def buttons(desk, name):
    return [
        html.unescape(value) for value in re.findall(rf'<button name="{name}" value="([^"]*)"', desk.html)
    ]


@pytest.mark.parametrize("sealed", [False, True])
def test_ending_the_turn_first_shows_the_promises_that_will_break(war, desk, sealed):
    war("submit", "-", stdin=PEACE + "\nSouricette: plan retreat below 37%" * sealed)
    before = desk.entries
    page = desk.get("end")
    assert "1 promise will be broken Bahamut BREAKS a promise to Souricette" in page
    assert "No order yet from Condottieri" in page and "37%" not in page
    assert desk.entries == before

    form = desk.form("confirm")
    for _twice in range(2):
        assert "Copy the report" in desk.send("confirm", form=form)
    assert war.json("status")["turn"] == 2
    assert len(list(war.folder.glob("backups/turn-1-*"))) == 1
    assert "silent for 1 turn" in desk.get("./")


def test_an_older_page_ends_no_turn(war, desk):
    desk.get("end")
    war("submit", "-", stdin=PEACE)
    page = desk.send("confirm")
    assert "has moved on" in page and "1 promise will be broken" in page
    war("order", "referee: end turn")
    assert "End turn 2?" in desk.send("confirm")
    assert war.json("status")["turn"] == 2


def test_a_typed_end_of_turn_asks_too(desk):
    desk.get("rulings")
    assert "End turn 1?" in desk.send("order", order="fin du tour")


def test_he_pays_for_a_player_who_forgot(war, desk):
    war("submit", "-", stdin=PEACE)
    desk.get("end")
    desk.get(links(desk, "answer")[0])
    desk.send("answer", answer=buttons(desk, "answer")[0])
    desk.send("confirm")
    assert newest(war).startswith("referee: for Bahamut: pay Souricette 20")
    assert "No promise will be broken" in desk.get("end")


def test_he_fills_in_an_absent_players_form_or_writes_for_him(war, desk):
    war("order", "Bahamut: attack 8 with 6 elite")
    desk.get("answer?player=Souricette")
    desk.get(links(desk, "form")[0])
    box = re.search(r'type="checkbox" name="([^"]*)" value="([^"]*)"[^>]* data-for="A"', desk.html)
    field = box[1].partition("~")[0]
    desk.send("form", **{field: "", box[1]: box[2], "ok": field})
    desk.send("confirm")
    assert newest(war) == "referee: for Souricette: defend 8 from A"

    desk.paste("I pay Bahamut 3 UM.", "Condottieri", absent="yes")
    desk.record()
    assert newest(war) == "referee: for Condottieri: pay Bahamut 3"


def test_a_battle_is_resolved_on_the_way_to_the_end_of_the_turn(war, desk):
    war("order", "Bahamut: attack 8 with 6 elite")
    assert "Souricette defend or abandon 8" in desk.get("end")
    page = desk.send("order", order=buttons(desk, "order")[0])
    assert "goes ahead without them" in page and "Initiative" not in page
    assert "No promise will be broken" in desk.send("confirm")


def test_a_dispute_leads_to_its_ruling(war, desk):
    war("submit", "-", stdin=f"{PEACE}\nreferee: end turn\nBahamut: dispute Calm clause 2 because “paid”")
    assert "Disputed in Calm" in desk.get("./")
    desk.get(links(desk, "ruling\\?verb=rule")[0])
    held = {"name": "Calm", "clause": "2", "debtor": "Bahamut", "beneficiary": "Souricette", "because": ""}
    assert desk.held() == held
    desk.fill(verdict="kept", because='a "late" «post»')
    assert "Disputed" not in desk.send("confirm")
    assert "kept by Bahamut" in newest(war)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"added": "3 elite"}, "adjust Bahamut units +3 elite"),
        ({"removed": "2 basic"}, "adjust Bahamut units -2 basic"),
        ({"added": "3 elite", "removed": "2 basic"}, "just one of “To give” and “To take away”"),
        ({}, "just one of"),
        ({"added": "3 dragons"}, "To give (optional) For instance: +3 elite There is no unit"),
        ({"added": "3 elite", "because": " "}, "everyone will see Fill this in"),
    ],
)
def test_an_adjustment_is_previewed_or_explained(desk, fields, words):
    assert words in desk.rule("adjust units", **{"nation": "Bahamut", "because": "forgotten"} | fields)
    assert desk.entries == 1


@pytest.mark.parametrize("code", ["en", "fr"])
@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
def test_each_form_gives_back_its_orders_example(example, code, monkeypatch):
    game = Ledger.in_memory(read_setup(shipped()[example] / "campaign.toml")).public_game()
    monkeypatch.setattr(type(game.state), "canonical", lambda _state, _kind, text: text)
    for order in game.rules.orders.values():
        if order.GIVEN_BY == "referee" and order.VERB != "revise":
            meant = parse_orders(order.EXAMPLE, game.rules, None)[0].bind(None).order
            with speaking(code):
                form = ruling_form(order, game, dict(meant))
                offered = {
                    name: with_choice(each, getattr(meant, name)) for name, each in form.fields.items()
                }
                form = replace(form, fields=offered)
                made = filled(form, {"ok": filled(form, {}).path}).phrase
                assert write_phrase(made) == write_phrase(meant)


def with_choice(field, value):
    """An example's names aren't those of the campaign."""
    if not isinstance(field, Pick) or not isinstance(value, str) or not field.options[0].spot:
        return field
    return replace(field, options=[*field.options, Option(value, value)])


@pytest.mark.parametrize(
    "fields", [{"removed": "900 basic"}, {"removed": "2 dragons"}, {"added": "1 elite", "removed": "1 basic"}]
)
def test_a_refused_ruling_keeps_what_was_typed(desk, fields):
    typed = {"nation": "Bahamut", "added": "", "cell": "A", "because": "<b>forgotten"} | fields
    desk.rule("adjust units", **typed)
    assert 'role="alert"' in desk.html and desk.held() == typed
    desk.fill(added="1 elite", removed="", cell="")
    desk.send("confirm")
    assert desk.entries == 2


def test_a_void_cancels_only_what_it_showed(war, desk):
    war("order", "Bahamut: pay Souricette 5")
    desk.get("history")
    desk.get(links(desk, "void")[0])
    war("order", "Condottieri: pay Souricette 1")
    page = desk.send("void", because="a slip")
    assert "has moved on" in page and "Condottieri" in page
    assert "Entries 2 to 3 are void" in desk.send("void", because="a slip")
    assert "can't be voided" in desk.get("void?from=1")


def test_a_revision_is_shown_before_it_is_recorded(war, desk):
    desk.get("revise")
    assert "Give one map, one sheet" in desk.send("revise", because="prices")
    page = desk.send("revise", because="prices", files={"files": ("new.toml", b"[units.basic]\ncots = 12")})
    assert " new.toml, line 2" in page
    assert "12" in desk.send("revise", because="prices", tables="[units.basic]\ncost = 12")
    assert desk.entries == 1
    desk.send("revise", record="yes")
    assert war.json("log")[-1]["verb"] == "revise"


def test_a_map_given_again_names_a_place(war, desk):
    drawn = (shipped()["first-war"] / "map.hexjson").read_text(encoding="utf-8")
    drawn = drawn.replace('"8": {', '"8": {"n": "Old Ford", ')
    desk.get("revise")
    page = desk.send("revise", because="a survey", files={"files": ("map.hexjson", drawn.encode())})
    assert "On the map: 8 is called “Old Ford”." in page
    desk.send("revise", record="yes")
    assert "Old Ford" in [row["label"] for row in war.json("show", "territory")]


def test_deadlines_are_set_made_to_recur_and_paused(war, desk):
    desk.get("clock")
    assert "already passed" in desk.send("deadline", when="2001-01-31T20:00", zone="Paris")
    assert "no time zone" in desk.send("deadline", when="2099-01-31T20:00", zone="Atlantis")
    assert "no such date" in desk.send("deadline", when="soon", zone="Paris")
    desk.send("deadline", when="2099-01-31T20:00", zone="Paris")
    assert "31 January 2099 at 20:00 (Europe/Paris)" in desk.send("confirm")
    desk.send("clock", day__2="yes", day__6="yes", at="21:00", zone="Europe/Paris", auto="yes", grace="12")
    desk.send("confirm")
    desk.send("order", order="pause")
    assert "Resume the clock" in desk.send("confirm")
    status = war.json("status")
    assert status["paused"]
    assert status["clock"] == {
        "zone": "Europe/Paris",
        "every": "wednesday, sunday 21:00",
        "auto": True,
        "grace_hours": 12,
    }


@pytest.mark.long_sample
@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
@pytest.mark.parametrize("share", [0.2, 1])
def test_every_page_opens_in_every_game(cli, open_desk, example, share):
    cli("new", cli.folder, "--example", example)
    orders = (shipped()[example] / "orders.txt").read_text(encoding="utf-8").splitlines()
    cli("submit", "-", stdin="\n".join(orders[: int(share * len(orders)) + 1]))
    desk = open_desk()
    desk.send("settings", language="fr" if share < 1 else "en")
    pages = ["./", "end", "clock", "report?for=discord&full=yes&from=1", "history", "news", "files", "start"]
    for listing, start in (("players", "answer|brief"), ("rulings", "ruling")):
        desk.get(listing)
        pages += [address + "&unfold=1" for address in links(desk, f"(?:{start})\\?")]
    for page in pages:
        desk.get(page)
        assert 'id="refusal"' not in desk.html, page
        pages += links(desk, "form")[:2]
    assert desk.client.get("map.png").content.startswith(b"\x89PNG")


def test_a_day_that_a_post_ends_is_backed_up(cli, open_desk):
    cli("new", cli.folder, "--example", "the-ford")
    cli("order", "Horde: go first")
    desk = open_desk()
    while (status := cli.json("status"))["turn"] == 1:
        desk.paste("pass", status["awaited"][0]["actor"])
        page = desk.record("again")
    assert "is backed up in" in page and links(desk, "report\\?turn=1")


def test_the_files_are_those_of_the_command_line(war, desk):
    war("order", "Bahamut: pay Souricette 5")
    assert desk.client.get("export").content == war("export").stdout_bytes
    site = zipfile.ZipFile(io.BytesIO(desk.client.get("site.zip?url=https://club.example/war").content))
    assert b"https://club.example/war/map.png" in site.read("index.html")
    desk.get("report?for=markdown")
    assert war.json("report", "--format", "markdown")["text"] in html.unescape(desk.html)
    desk.get("files")
    assert "Verified: 2. Pending: 0. Failed: 0." in desk.send("files", verify="yes")
    (war.folder / "public.db").write_bytes(b"damaged")
    assert "built again" in desk.send("files", rebuild="yes")


@pytest.mark.parametrize(
    "page",
    [
        "report?turn=9",
        "report?turn=x",
        "report?for=x",
        "map.png?turn=9",
        "ruling?verb=x",
        "answer?player=x",
        "form?player=Bahamut",
        "void?from=99",
        "draft-ground?draft=x&name=x",
        "nowhere",
    ],
)
def test_a_wrong_address_gets_words(desk, page):
    desk.get(page)
    assert 'id="refusal"' in desk.html


def test_an_address_for_news_is_added_tried_and_never_shown(desk, hook):  # noqa: F811
    desk.get("news")
    desk.send("news", url="not an address")
    assert 'id="refusal"' in desk.html
    assert "is added" in desk.send("news", url=hook.url("hunter2"), for_="Bahamut")
    assert "is sent" in desk.send("news", test="1")
    assert hook.texts("hunter2") and "hunter2" not in desk.html
    assert "No address gets the news" in desk.send("news", remove="1")


def test_a_test_that_hangs_holds_up_no_order(desk, hook):  # noqa: F811
    hook.moods["down"] = "hang"
    desk.get("news")
    desk.send("news", url=hook.url("down"))
    address, hidden = desk.form("news")
    with ThreadPoolExecutor() as other_tab:
        tried = other_tab.submit(desk.client.post, address, data=hidden | {"test": "1"})
        hook.wait_for(lambda: hook.tries)
        assert "It is recorded, as entry" in desk.order("Bahamut: pay Souricette 1")
        assert not tried.done()
        hook.released.set()


def test_mail_is_set_up_without_a_url_and_its_password_never_comes_back(desk):
    desk.get("news")
    mail = {"sender": "mj@example.org", "password": "hunter2 &%41é", "server": "127.0.0.1:465"}
    assert "the recipient" in desk.send("news", **mail) and "hunter2" not in desk.html
    assert "is added" in desk.send("news", to="x+y@example.org", **mail)
    (address,) = Outbox(desk.state.service.ledger).addresses()
    service = apprise.Apprise.instantiate(address.url)
    assert (service.user, service.password) == (mail["sender"], mail["password"])
    assert (service.smtp_host, service.port, service.secure_mode) == ("127.0.0.1", 465, "ssl")
    assert service.targets == [(False, "x+y@example.org")]
    assert "Each recipient" in desk.send("news", to="x+y@example.org, z@example.org", **mail)
    assert len(Outbox(desk.state.service.ledger).addresses()) == 2
    assert "server of example.org" in desk.send("news", to="z@example.org", **mail | {"server": ""})


def test_the_audits_verdict_does_not_come_back_once_the_ledger_has_gone_on(desk, war):
    desk.get("files")
    address, hidden = desk.form("files")
    verdict = desk.client.post(address, data=hidden | {"verify": "yes"}).url
    assert "Failed: 0." in desk.get(verdict)
    war("order", "Bahamut: pay Souricette 5")
    assert "Failed: 0." not in desk.get(verdict)
