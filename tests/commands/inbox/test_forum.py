"""A thread is followed from its address, at the command line."""

import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

from commands.forum.feeds import read_feed
from commands.forum.fetching import Fetched
from commands.forum.finding import find_feed, tidied
from commands.forum.following import Forum
from commands.inbox.rounds import take_in_posts, tick_after_posts
from commands.inbox.words import as_text, is_shown
from commands.news.book import AddressBook
from ledger.campaign import Ledger
from ledger.core import entry
from ledger.errors import Refusal
from ledger.store.shelves import WAITING_POSTS, Shelf
from tests.commands.inbox.board import FEED, FEEDS
from tests.commands.inbox.conftest import AUTHORS

FIRST = (FEEDS / "1.atom").read_bytes()
RSS = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Ordres</title>{}</channel></rss>"""
ITEM = """<item><guid isPermaLink="false">{n}</guid><link>https://forum.example/sujet</link>
<dc:creator>Aliénor</dc:creator><pubDate>Mon, 15 Mar 2027 10:0{n}:00 +0100</pubDate>
<description>&lt;p&gt;Je paie {n}\nà Givre.&lt;/p&gt;</description></item>"""


def waiting(cli):
    return [(post["author"], [order["text"] for order in post["orders"]]) for post in cli.json("inbox")]


def test_a_real_boards_feed_at_three_moments(amber, table, board):
    board.show("1.atom")
    amber("follow", board.thread)
    amber("author", "arbitre", "--plays", "referee")
    assert waiting(amber) == [
        ("Aliénor", ["recrute 2 Hallebardiers", "fait explorer en D4"]),
        ("xX_Givre_Xx", ["fait creuser en F4"]),
        ("Passant", []),
        ("Doge Orso", ['paie "Royaume de Valbrune" 5', "fait commercer en C7"]),
    ]
    assert [post["author"] for post in amber.json("inbox", "--story")] == ["arbitre", "Barbe-Rousse"]
    assert amber.json("inbox", "record", 2, 4, status=1)[0]["actor"] is None
    assert amber.json("inbox", "record", "--all")["entries"] == [2, 3, 4, 5, 6]
    amber("inbox", "dismiss", 4)

    board.show("2.atom")
    amber("tick")
    edit, _new = amber.json("inbox")
    assert (edit["edited"], edit["source"]) == (True, "https://forum.example/viewtopic.php?t=2&p=3#p3")
    assert [len(orders) for _author, orders in waiting(amber)] == [1, 2]
    assert "+ • Je fortifie D2" in amber("inbox").stdout
    assert amber.json("inbox", "record", 2, 7)["entries"] == [7, 8, 9]
    amber("tick")
    assert board.requests[-1] == (FEED, 304)

    board.show("3.atom")
    for told in (amber("tick").stderr, amber("inbox").stderr):
        assert "Il manque peut-être des messages" in told
        assert f"{board.address}/viewtopic.php?f=2&t=2" in told
    assert not any(post["deleted"] for post in amber.json("inbox"))
    amber("follow", "--remove", f"{board.address}/viewtopic.php?t=2")
    assert amber.json("follow", "--list") == []


@pytest.mark.parametrize(
    ("address", "feed", "link"),
    [
        ("/forum/viewtopic.php?t=2", "/forum/app.php/feed/topic/2", None),
        ("/viewtopic.php?f=1&amp;t=2", "/feed.php?t=2", None),
        ("/viewtopic.php?t=2", "/feed/topic/2", None),
        ("/viewtopic.php?p=5", FEED, f'type="application/atom+xml" rel="alternate" href="{FEED}?sid=12ab"'),
        ("/ordres-t2.html", FEED, 'rel="canonical" href="./viewtopic.php?t=2"'),
        (FEED, FEED, None),
    ],
)
def test_the_feed_is_found_from_a_threads_address(board, address, feed, link):
    page = (
        f'<html><link rel="alternate" type="application/atom+xml" href="/feed"><link {link}><body id="phpbb">'
    )
    board.pages = {address: page.encode(), "/feed": FIRST, feed: FIRST}
    assert find_feed(tidied(f" <{board.address}{address}> "))[0].url == board.address + feed


def test_a_whole_boards_feed_is_not_taken_for_a_threads(board):
    page = b'<html><link rel="alternate" type="application/atom+xml" href="/feed"><body id="phpbb">'
    board.pages = {"/viewtopic.php?t=2": page, "/feed": FIRST}
    with pytest.raises(Refusal, match="No feed was found"):
        find_feed(f"{board.address}/viewtopic.php?t=2")


def test_only_a_web_address_is_followed(table, tmp_path, board):
    (path := tmp_path / "feed.atom").write_bytes(FIRST)
    board.pages = {"/moved": (302, {"location": path.as_uri()}), "/name": str(path).encode()}
    for address in (path, path.as_uri(), f"{board.address}/moved", f"{board.address}/name"):
        with pytest.raises(Refusal):
            Forum(table.service).follow(str(address))
    assert table.inbox.waiting() == []


def test_rss_with_a_time_zone_and_one_link_for_all(table, board):
    board.pages["/rss"] = RSS.format(ITEM.format(n=2) + ITEM.format(n=1)).encode("latin-1")
    Forum(table.service).follow(f"{board.address}/rss")
    table.inbox.catch_up()
    assert [post.at for post in table.inbox.waiting()] == ["2027-03-15T09:01:00Z", "2027-03-15T09:02:00Z"]
    assert len(table.inbox.record_ready()) == 2


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            'Un mur de 5" <blockquote class="uncited"><div>Je paie 5</div></blockquote>Non.',
            'Un mur de 5"\nNon.',
        ),
        ('<dl class="codebox"><dt>Code : </dt><dd><code>passe</code></dd></dl>', "passe"),
        ("<p>Paix — dit Doge Orso</p>Voilà.", "Paix — dit Doge Orso\nVoilà."),
        ("« <em>Jamais</em> » &lt;3", "« Jamais » <3"),
    ],
)
def test_only_its_authors_own_words_are_kept(board, html, text):
    board.post("Doge Orso", html, "2027-03-15T10:00:00+01:00")
    (post,) = read_feed(Fetched(board.address, board.pages[FEED], {}, False)).posts
    assert (as_text(post.words), post.written_at) == (text, "2027-03-15T09:00:00Z")


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ((500, {}), "down or busy"),
        ((403, {}), "guests"),
        ((302, {"location": "/ucp.php?mode=login"}), "guests"),
        ((404, {}), "may have moved"),
        ((302, {"location": FEED}), "redirects more than"),
        (b"<html>Maintenance</html>", "in place of its feed"),
        (FIRST[:3000], "cut short"),
        (FIRST.replace(b"<feed", b'<!DOCTYPE feed [<!ENTITY a "b">]><feed'), "damaged"),
        (FIRST + b" " * 2**22, "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_forum_in_trouble_is_told_and_holds_nothing_up(table, board, answer, told):
    table.ledger.order("referee: clock every Sunday 20:00 UTC auto")
    table.tick("03-15T10:00")
    (forum := Forum(table.service)).follow(board.thread)
    board.pages[FEED] = answer
    table.calendar.at("03-21T20:00")
    tick_after_posts(table.service)
    assert (table.ledger.game().state.turn, table.inbox.waiting()) == (2, [])
    assert told in forum.warnings()[0]
    board.publish()
    forum.fetch(now_all=True)
    assert forum.warnings() == []


def test_a_forum_that_never_answers_is_given_up(table, monkeypatch):
    monkeypatch.setattr("ledger.limits.FEED_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Refusal, match="didn't answer"):
        Forum(table.service).follow(f"http://127.0.0.1:{silent.getsockname()[1]}/feed")


def test_fetching_is_polite_and_follows_a_move(table, board):
    (forum := Forum(table.service)).follow(board.thread)

    def requests_at(moment, **options):
        table.calendar.at(f"03-15T{moment}")
        board.requests.clear()
        take_in_posts(table.service, **options)
        return len(board.requests)

    assert [requests_at(moment) for moment in ("10:01", "10:02", "10:03")] == [0, 1, 0]
    board.pages["/new"], board.pages[FEED] = board.pages[FEED], (503, {})
    assert [requests_at(moment) for moment in ("10:04", "10:07", "10:08", "10:15")] == [1, 0, 1, 0]
    board.pages[FEED] = (429, {"retry-after": "3600"})
    assert [requests_at(moment, now_all=True) for moment in ("10:20", "11:19")] == [1, 0]
    board.pages[FEED] = (301, {"location": "/new"})
    assert [requests_at(moment) for moment in ("11:20", "11:40")] == [2, 1]
    assert "has moved" in forum.warnings()[0]


def test_a_deleted_post_is_told_from_one_that_left_the_feed(table, board):
    for minute in range(10, 25):
        board.post("Doge Orso", f"Je paie {minute - 9} à Givre.", f"2027-03-15T09:{minute}:00")
    (forum := Forum(table.service)).follow(board.thread)
    del board.posts[9]
    for minute in (30, 31):
        board.post("Passant", "Bravo", f"2027-03-15T09:{minute}:00")
    forum.fetch(now_all=True)
    assert [
        (post.number, post.is_edited) for post in table.inbox.waiting() if post.is_deleted or post.is_edited
    ] == [(9, False)]


def test_k5_the_clock_asks_the_forum_first_and_tells_who_it_waits_for(table, board):
    table.ledger.order("referee: clock every Sunday 20:00 UTC auto")
    table.tick("03-15T10:00")
    for actor in ("Sélune", "Givre", "referee"):
        AddressBook(table.service).add(f"json://{board.address[7:]}/{len(actor)}", actor)
    table.calendar.at("03-21T19:59")
    Forum(table.service).follow(board.thread)
    board.post("Doge Orso", "Je paie 5 à Givre.", "2027-03-21T20:59:30+01:00")
    table.calendar.at("03-21T20:00")
    for _twice in range(2):
        tick_after_posts(table.service)
        take_in_posts(table.service)
    sql = "SELECT address, text FROM campaign_messages WHERE campaign = :campaign"
    letters = table.ledger.store.private.shared.read(sql)
    assert sorted(number for number, text in letters if "22 mars 2027" in text) == [1, 3]
    assert not any("Je paie" in text for _number, text in letters)
    assert table.ledger.game().state.turn == 1


def test_questions_and_corrections_at_the_command_line(amber, table, board):
    board.post("Doge Orso", "Je paie 5 à Givre. Je recrute 9000 archers.", table.calendar.now)
    board.post("Aliénor", "La nuit tombe.", table.calendar.now)
    amber("follow", board.thread)
    amber("order", "referee: end turn")
    assert [question["number"] for question in amber.json("inbox")[0]["questions"]] == [1, 2]
    amber("inbox", "record", 1, "--answer", "1=-", status=1)
    amber("inbox", "record", 1, "--answer", "1=a", status=0)
    board.post("Doge Orso", "Je paie 3 à Givre. Je recrute 9000 archers.", table.calendar.now, number=1)
    amber("tick")
    amber("inbox", "record", 1, status=1)
    amber("inbox", "record", 1, "--correct", "modifié")
    amber("inbox", "record", 2, "--add", "recrute 1 Archer", status=1)
    amber("inbox", "record", 2, "--answer", "1=a")
    assert (table.verbs[-2:], waiting(amber)) == (["pay", "recruit"], [])


def test_a_backup_holds_only_what_guests_could_read(amber, table, board, tmp_path):
    board.post("Doge Orso", "Le doge sourit. Je paie 5 à Givre.", table.calendar.now)
    board.pages["/rss?key=sesame"] = RSS.format(ITEM.format(n=1)).encode("latin-1")
    for address in (board.thread, f"{board.address}/rss?key=sesame"):
        amber("follow", address)
    table.inbox.match("discord", "424242424242", "Givre", "Givre")
    table.post(9, "Aliénor", "En cachette, je paie 2 à Givre.", is_private=True, link=None)
    amber("inbox", "record", "--all")
    amber("backup", path := tmp_path / "copy.backup")
    assert not any(secret in path.read_text("utf-8") for secret in ("sesame", "424242424242", "cachette"))
    amber("restore", path, tmp_path / "other")
    amber.folder = tmp_path / "other"
    amber("tick")
    assert [(post["entries"], post["shown"]) for post in amber.json("inbox", "--recorded")] == [([3], True)]
    assert waiting(amber) == []


DIES_AFTER_THE_LEDGER = """
import os, commands.inbox.storage, commands.main
commands.inbox.storage.Posts.note_recorded = lambda *_: os._exit(9)
commands.main.main()
"""


@pytest.mark.slow
def test_three_turns_from_a_feed_with_the_process_killed_along_the_way(cli, board):
    cli("new", cli.folder, "--example", "mer-d-ambre")
    cli("follow", board.thread)
    for name, actor in AUTHORS.items():
        cli("author", name, "--plays", actor)
    for turn in (1, 2, 3):
        board.post("Aliénor", "La reine lève des troupes.<br>Je recrute 1 archer.", entry.now())
        board.post("Doge Orso", f"Je paie {turn} à Givre.", entry.now())
        if turn == 1:
            _kill_a_server_once_posts_wait(cli.folder)
        cli("tick")
        if turn == 2:
            dying = [
                sys.executable,
                "-c",
                DIES_AFTER_THE_LEDGER,
                "-C",
                cli.folder,
                "inbox",
                "record",
                "--all",
            ]
            assert subprocess.run(dying, check=False).returncode == 9
        cli("inbox", "record", "--all")
        cli("order", "referee: end turn")
    entries = [(each["turn"], each["verb"]) for each in cli.json("log") if each["source"]]
    assert entries == [(turn, verb) for turn in (1, 2, 3) for verb in ("recruit", "pay")]
    assert cli.json("inbox") == []
    cli("verify")


def _kill_a_server_once_posts_wait(folder):
    command = [sys.executable, "-m", "commands", "-C", folder, "serve", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as server,
        closing(Ledger.open(folder)) as ledger,
    ):
        while server.poll() is None and not Shelf(ledger.store.private.for_play, WAITING_POSTS).all():
            time.sleep(0.02)
        assert server.poll() is None
        server.kill()


def test_an_order_in_a_boards_spoiler_is_not_lost(table, board):
    spoiler = (
        '<div class="quotetitle"><b>Spoiler:</b></div><div class="quotecontent"><div style="display: none;">'
    )
    board.post("Aliénor", f"{spoiler}Je recrute 2 archers</div></div>", table.calendar.now)
    Forum(table.service).follow(board.thread)
    table.inbox.catch_up()
    (post,) = table.inbox.waiting()
    assert ([row.text for row in post.draft.rows], is_shown(post)) == (["recrute 2 Archers"], False)


@pytest.mark.parametrize(
    "other",
    [
        '<table><tr><td class="quote">Ah.<br /><br />{}</td></tr></table>',
        '<table><tr><td class="alt2" style="border:1px inset"><div>Ah.<br /><br />{}</div></td></tr></table>',
        "---Quote (Originally by Orso)---<br />{}<br />---End Quote---<br />",
        '<span class="bbc_strike">{}</span><br>',
        '<span style="color:transparent">{}</span><br>',
    ],
)
def test_what_other_boards_quote_or_hide_is_not_the_authors(board, other):
    board.post("Doge Orso", other.format("Je paie 5 à Givre.") + "Je passe.", "2027-03-15T10:00:00")
    (post,) = read_feed(Fetched(board.address, board.pages[FEED], {}, False)).posts
    assert as_text(post.words) == "Je passe."


def test_a_code_blocks_lines_come_from_the_posts_page(table, board):
    block = '<div class="codebox"><p>CODE: </p><pre><code>{}</code></pre></div>'
    lines = ["paie à Givre\t5", "recrute 2 archers", "", "explore D4"]
    board.post("Aliénor", block.format("".join(lines).replace("\t", "")), table.calendar.now)
    board.pages["/viewtopic.php?p=1"] = block.format("\n".join(lines)).encode()
    (forum := Forum(table.service)).follow(board.thread)
    board.post("Passant", "Bravo", table.calendar.now)
    forum.fetch(now_all=True)
    table.inbox.catch_up()
    assert [path for path, _status in board.requests] == [FEED, "/viewtopic.php?p=1", FEED]
    assert [(len(post.draft.orders), post.is_edited) for post, _receipt in table.inbox.record_ready()] == [
        (3, False)
    ]
