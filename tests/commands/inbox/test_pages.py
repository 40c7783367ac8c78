"""The inbox on the desk, on a player's page, on the site and on a host."""

# ruff: noqa: F811
import html
import re

from commands.inbox.inbox import Inbox
from tests.commands.desk.conftest import open_desk  # noqa: F401
from tests.commands.host.conftest import club, open_club  # noqa: F401
from tests.commands.web.conftest import host  # noqa: F401
from tests.projections.site.conftest import serve_app  # noqa: F401

STORY = "Le doge sourit &lt;script&gt;alert(1)&lt;/script&gt;.<br>Je paie 5 à Givre."


def form_of(desk, number):
    body = re.search(rf'<form id="post-{number}"(.*?)</form>', desk.html, re.DOTALL)[1]
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', body)
    return "inbox-post", {name: html.unescape(value) for name, value in hidden}


def test_the_referee_does_it_all_on_the_desk(amber, open_desk, board, calendar):
    board.post("Doge Orso", STORY, calendar.now)
    board.post("Passant", "Je recrute 10 archers, lol", calendar.now)
    desk = open_desk()
    desk.get("inbox")
    assert "Quel joueur écrit sous le nom de Doge Orso" in desk.send("threads", url=board.thread)
    assert "<script>alert" not in desk.html
    desk.send("", form=form_of(desk, 1), do="match", plays="Sélune")
    desk.send("", form=form_of(desk, 2), do="match", plays="-ignore")
    assert "1 message attend" in desk.get("./")
    desk.get("inbox")
    desk.send("", form=form_of(desk, 1), edit="change 0 0")
    desk.send("inbox-post", edit="cancel")
    assert "Aucun message n’attend" in desk.send("inbox")
    assert desk.entries == 2

    board.post("Doge Orso", STORY.replace("5", "3"), calendar.now, number=1)
    desk.send("threads", fetch="yes")
    assert "<del>Je paie 5 à Givre.</del>" in desk.html
    assert 'id="all"' not in desk.html
    desk.send("", form=form_of(desk, 1), do="correct")
    assert "Aucun message n’attend" in desk.send("correct", because="modifié")
    assert amber.json("log")[-1]["corrects"] == 2


def test_its_author_confirms_a_post_whose_words_the_site_then_shows(amber, table, host, tmp_path):
    table.post(1, "Doge Orso", STORY)
    host.start()
    doge, other = host.visitor(), host.visitor()
    assert "play/post?n=1" in doge.sign_in(host.link("Sélune")).text
    assert "Le doge" not in other.sign_in(host.link("Givre")).text
    assert other.get("/play/post?n=1").status_code == 404
    form = doge.form_on(doge.get("/play/post?n=1"))
    other.request("POST", "/play/post", data=other.form() | {"draft": form["draft"], "do": "record"})
    assert table.verbs == []
    for _twice in range(2):
        assert 'id="receipt"' in doge.request("POST", "/play/post", data=form | {"do": "record"}).text
    assert table.verbs == ["pay"]

    def pages():
        amber("publish", tmp_path / "site")
        return [other.get("/chronicle").text, (tmp_path / "site/chronicle.html").read_text("utf-8")]

    assert all("Le doge sourit &lt;script&gt;" in page and "forum.example/1" in page for page in pages())
    assert not any(b"Le doge" in line for line in table.ledger.published())
    doge.request("POST", "/play/post", data=form | {"do": "hide"})
    assert not any("Le doge" in page for page in pages())


def test_a_host_fetches_a_thread_when_it_is_due(calendar, club, board):
    referee = club.referee(example="mer-d-ambre")
    referee.get("inbox")
    referee.send("threads", url=board.thread)
    club.go_round()
    board.post("Doge Orso", STORY, calendar.now)
    assert club.go_round() == 0
    calendar.at("03-15T10:02")
    club.go_round()
    (campaign,) = club.host.campaigns.values()
    with campaign.in_use() as service:
        assert [post.name for post in Inbox(service).waiting()] == ["Doge Orso"]
