import socket

import httpx
import pytest

from tests.commands.web.conftest import TLS


def root_of(desk):
    return str(desk.client.base_url.copy_with(path="/"))


@pytest.mark.parametrize(
    "path", ["", "brief?player=Bahamut", "x/brief?player=Bahamut", "static/desk.css", "é/"]
)
def test_nothing_opens_without_the_secret(desk, path):
    answer = desk.client.get(root_of(desk) + path)
    assert answer.status_code == 403
    assert desk.client.base_url.path.strip("/") not in answer.text + str(answer.headers)


def test_the_link_opens_without_its_last_slash_and_sets_no_cookie(desk):
    assert "Paste a player's post" in desk.get(str(desk.client.base_url).rstrip("/"))
    assert desk.client.base_url.path.strip("/") not in desk.html
    assert not desk.client.cookies


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:{}", 200), ("forum.example:{}", 403), ("127.0.0.1.example:{}", 403), ("127.0.0.1", 403)],
)
def test_only_its_own_host_name_is_answered(desk, host, status):
    assert desk.client.get("./", headers={"host": host.format(desk.url.port)}).status_code == status


@pytest.mark.parametrize("origin", ["https://forum.example", "null", "http://127.0.0.1:8001"])
def test_a_form_from_another_site_is_refused(desk, origin):
    desk.rule("adjust", nation="Bahamut", figure="treasury", amount="+5", because="luck")
    address, fields = desk.form("confirm")
    assert desk.client.post(address, data=fields, headers={"origin": origin}).status_code == 403
    assert desk.entries == 1


def test_a_form_needs_a_ticket_of_this_desk(desk, open_desk):
    others = open_desk().form("post")[1]["csrftoken"]
    desk.rule("adjust", nation="Bahamut", figure="treasury", amount="+5", because="luck")
    address, fields = desk.form("confirm")
    for ticket in ("", "x", others):
        assert desk.client.post(address, data=fields | {"csrftoken": ticket}).status_code == 403
    assert desk.entries == 1


def test_a_form_that_cannot_be_read_gets_words(desk):
    answer = desk.client.post("post", content=b"x", headers={"content-type": "multipart/form-data"})
    assert answer.status_code == 400
    assert "Nothing was changed" in answer.text


def test_pages_are_neither_kept_nor_framed(desk):
    headers = desk.client.get("brief?player=Bahamut").headers
    assert headers["cache-control"] == "no-store"
    assert "frame-ancestors 'none'" in headers["content-security-policy"]


def test_the_players_site_and_the_desk_are_apart(desk, open_desk):
    desk.get("players")
    desk.send("host", port="0")
    site = desk.state.site.address
    link = next(word for word in desk.send("players", invite="Bahamut").split() if "/join/" in word)
    with httpx.Client(follow_redirects=True, trust_env=False, verify=TLS, timeout=60) as player:
        assert "You play Bahamut" in player.post(link).text
        assert player.cookies
        assert player.get(root_of(desk)).status_code == 403
        assert player.get(site + desk.client.base_url.path).status_code == 404

        desk.state.close()
        again = open_desk()
        assert "link opened" in again.get("players")
        assert "You play Bahamut" in player.get(f"{site}/play").text
        again.send("players", revoke="Bahamut")
        assert player.get(f"{site}/play").status_code == 403
        again.send("host", stop="yes")
        assert again.state.site.address is None


def test_links_lead_to_the_address_that_players_reach(desk):
    desk.get("players")
    assert "as in https://example.org" in desk.send("host", port="0", public="war.example")
    desk.send("host", port="0", public="https://war.example/")
    assert " https://war.example/join/" in desk.send("players", invite="Bahamut")


def test_a_port_that_is_taken_is_said_to_be(desk, war):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        desk.get("players")
        assert f"Port {port} can't be used" in desk.send("host", port=port)
        assert "with --port" in war("desk", "--no-browser", "--port", port, status=1).stderr


def test_secrets_are_not_sent_until_they_are_asked_for(war, desk):
    war("order", "Souricette: plan retreat below 37%")
    war("order", "Bahamut: attack 8 with 6 elite")
    for page in ("./", "history", "players", "report", "end", "rulings", "answer?player=Souricette"):
        assert "37%" not in desk.get(page)
    assert "Show their choices" in desk.html
    desk.get("./")
    assert "37%" not in desk.send("order", order="resolve 8")
    assert "37%" in desk.get("brief?player=Souricette")


def test_a_players_text_stays_text(desk):
    desk.paste('declare "<script>x</script>"\n</textarea><b>story', "Bahamut")
    assert "<script>x" not in desk.html and "<b>story" not in desk.html
    desk.record()
    assert desk.entries == 2
    for page in ("history", "report", "void"):
        desk.get(page)
        assert "<script>x" not in desk.html
