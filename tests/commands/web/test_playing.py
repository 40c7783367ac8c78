import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from commands.web import limits
from ledger.store.disk import disk_full


def test_a_player_reads_his_brief_and_gives_an_order(site):
    bahamut = site.player("bahamut")
    brief = bahamut.get("/play")
    assert "You play Bahamut" in brief.words
    assert all(line in brief.words for line in site.cli.json("brief", "Bahamut")["brief"])
    assert "no-store" in brief.headers["cache-control"]

    receipt = bahamut.give("pay Souricette 5")
    assert "recorded, as entry 2" in receipt.words
    assert site.cli.json("verify")["head"] in receipt.words
    assert site.cli.json("show", "entries")[1]["text"] == "Bahamut: pay Souricette 5"


def test_a_preview_records_nothing_and_rolls_throwaway_dice(site):
    site.orders("Bahamut: attack 8 with 6 elite")
    souricette = site.player("Souricette")
    previews = [souricette.preview("defend 8").words for _try in range(6)]
    assert all("throwaway dice" in words for words in previews)
    assert len({words.partition("Initiative, ")[2].partition(":")[0] for words in previews}) > 1
    assert site.entries == 2


@pytest.mark.parametrize("action", ["give", "preview"])
def test_a_player_acts_as_himself_only(site, action):
    site.orders("Bahamut: attack 8 with 6 elite")
    souricette = site.player("Souricette")
    for order, reason in {
        "Bahamut: pay Souricette 50": "given by Bahamut",
        "referee: end turn": "given by referee",
        'MJ: declare "I rule"': "given by referee",
        "end turn": "Only the referee",
        "for Bahamut: pay Souricette 50": "Only the referee answers",
        "pay Bahamut 1\npay Bahamut 2": "one order at a time",
        "pay Bahamut 1\rpay Bahamut 2": "one order at a time",
        "defend 8 dice 1 10": "the ledger rolls the dice",
        "": "no order",
    }.items():
        answer = souricette.send(action, order)
        assert (answer.status_code, reason in answer.words) == (400, True), order
    assert site.entries == 2


def test_a_form_is_good_for_its_own_player_only(site):
    visitor = site.player("Bahamut")
    form = visitor.form()
    visitor.sign_in(site.link("Souricette"))
    assert visitor.give("pay Condottieri 5", form).status_code == 403
    assert site.entries == 1


def test_a_players_text_is_escaped(site):
    bahamut = site.player("Bahamut")
    for answer in (
        bahamut.preview('declare "</textarea><script>x</script>"'),
        bahamut.give('declare "</textarea><script>x</script>"'),
        bahamut.give("</textarea><script>x</script>"),
    ):
        assert "<script>x" in answer.words
        assert "<script>x" not in answer.text


def test_a_double_click_applies_once(site):
    bahamut = site.player("Bahamut")
    form = bahamut.form()
    with ThreadPoolExecutor(4) as clicks:
        answers = list(clicks.map(lambda _click: bahamut.give("pay Souricette 5", form), range(4)))
    assert sorted("already been sent" in answer.words for answer in answers) == [False, True, True, True]
    assert site.entries == 2
    asked = bahamut.give("pay Souricette 5")
    assert asked.status_code == 409 and "are they meant again?" in asked.words
    assert "as entry 3" in bahamut.give("pay Souricette 5", bahamut.form() | {"record": "again"}).words


def test_a_resent_form_applies_once_across_a_restart_and_a_turn(site):
    bahamut = site.player("Bahamut")
    form = bahamut.form()
    bahamut.give("pay Souricette 5", form)
    site.orders("referee: end turn")
    bahamut.client.base_url = site.start().address
    assert "already been sent: it is entry 2" in bahamut.give("pay Souricette 5", form).words
    assert site.entries == 3


def test_a_resent_form_does_not_undo_a_void(site):
    bahamut = site.player("Bahamut")
    form = bahamut.form()
    bahamut.give("pay Souricette 5", form)
    site.cli("void", "--because", "too late")
    assert "the referee has voided" in bahamut.give("pay Souricette 5", form).words
    assert site.entries == 3


def test_a_stale_order_is_refused_and_shown_again(site):
    site.orders("Bahamut: propose treaty Pact with Souricette: Bahamut pays Souricette 50")
    souricette = site.player("Souricette")
    form = souricette.form()
    site.orders("Bahamut: withdraw Pact", "Bahamut: propose treaty Pact with Souricette: peace")
    refused = souricette.give("sign Pact", form)
    assert (refused.status_code, site.entries) == (409, 4)
    assert "Preview: not recorded" in refused.words
    assert "as entry 5" in souricette.give("sign Pact", souricette.form_on(refused)).words


def test_a_post_needs_the_csrf_token_and_the_cookies(site):
    bahamut = site.player("Bahamut")
    form = bahamut.form()
    untokened = {"form": form["form"]}
    assert "comes from another site" in bahamut.give("pay Souricette 5", untokened).words
    for answer in (
        bahamut.give("pay Souricette 5", untokened),
        bahamut.give("pay Souricette 5", untokened, headers={"authorization": "Bearer x"}),
        bahamut.give("pay Souricette 5", form | {"csrftoken": site.player("Souricette").form()["csrftoken"]}),
        bahamut.give("pay Souricette 5", form | {"form": form["form"][1:]}),
        site.visitor().give("pay Souricette 5", form),
    ):
        assert answer.status_code == 403
    assert site.entries == 1


def test_an_unreadable_form_is_refused_quietly(site, capfd, caplog):
    bahamut = site.player("Bahamut")
    for kind, body in (
        ("application/x-www-form-urlencoded", b"\xff\xfe"),
        ("application/x-www-form-urlencoded", b"csrftoken=%C3%A9"),
        ("multipart/form-data", b"x"),
    ):
        assert (
            bahamut.request("POST", "/play", content=body, headers={"content-type": kind}).status_code == 400
        )
    assert "Traceback" not in capfd.readouterr().err + caplog.text


def test_requests_are_limited_in_size(site):
    bahamut = site.player("Bahamut")
    assert bahamut.give(f'declare "{"x" * limits.BODY_BYTES}"').status_code == 413
    unannounced = iter([b"x" * limits.BODY_BYTES, b"x"])
    assert bahamut.request("POST", "/play", content=unannounced).status_code == 413
    assert site.entries == 1


def test_each_player_has_his_own_rate(war, host, monkeypatch):
    monkeypatch.setattr(limits, "FORMS_PER_PLAYER", 2)
    monkeypatch.setattr(limits, "FAILURES_PER_ADDRESS", 2)
    bahamut, stranger = host.start().player("Bahamut"), host.visitor()
    answers = [bahamut.give(f"pay Souricette {amount}") for amount in (1, 2, 3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[-1].headers["retry-after"]) <= 60
    assert [stranger.get("/join/wrong").status_code for _try in range(3)] == [403, 403, 429]
    assert "as entry 4" in host.player("Souricette").give("pay Bahamut 1").words


def test_a_rate_limit_forgets_after_a_minute():
    times = iter([0, 30, 45, 60, 61, 90])
    limit = limits.RateLimit(2, lambda: next(times))
    assert [limit.wait("Bahamut") for _try in range(6)] == [0, 0, 15, 0, 29, 0]


def test_revoking_ends_links_and_sessions_at_once(site):
    link, phone, other = site.link("Bahamut"), site.player("Bahamut"), site.player("Souricette")
    form = phone.form()
    assert site.cli.json("invite", "bahamut", "--revoke") == {"actor": "Bahamut", "revoked": 2}
    assert phone.give("pay Souricette 5", form).status_code == 403
    assert "You are not signed in" in phone.get("/play").words
    assert site.visitor().get(link).status_code == 403
    assert site.entries == 1
    assert "You play Souricette" in other.get("/play").words
    assert "You play Bahamut" in site.player("Bahamut").get("/play").words


def test_invitations_are_listed_without_their_tokens(site):
    site.player("Bahamut")
    token = site.link("Souricette").rpartition("/")[2]
    listed = site.cli.json("invite", "--list")
    assert [(row["actor"], bool(row["used"])) for row in listed] == [("Bahamut", True), ("Souricette", False)]
    assert token not in json.dumps(listed) + site.cli("invite", "--list").output
    assert (site.cli.folder / "ledger.db").stat().st_mode & 0o777 == 0o600


def test_only_players_and_the_referee_are_invited(war):
    assert "Bahamut" in war("invite", "Bahamu", status=1).stderr
    assert "--url https" in war("invite", "Bahamut", "--url", "example.org", status=1).stderr
    assert war.json("invite", "--list") == []
    assert war.json("invite", "MJ")["actor"] == "referee"


def test_the_address_is_remembered(war):
    war("invite", "Bahamut", "--url", "https://example.org/")
    assert war.json("invite", "Souricette")["link"].startswith("https://example.org/join/")


def test_a_link_does_not_open_the_next_campaign_in_the_folder(site):
    path = site.link("Bahamut").removeprefix(site.address)
    (site.cli.folder / "ledger.db").unlink()
    for log in site.cli.folder.glob("ledger.db-*"):
        log.unlink()
    site.cli("new", site.cli.folder, "--example", "first-war")
    assert site.start().visitor().get(path).status_code == 403


def test_without_the_option_nobody_plays(site):
    bahamut = site.player("Bahamut")
    form, path = bahamut.form(), site.link("Bahamut").removeprefix(site.address)
    bahamut.client.base_url = site.start(players=False).address
    assert [bahamut.get(address).status_code for address in (path, "/play")] == [404, 404]
    assert bahamut.give("pay Souricette 5", form).status_code in (403, 404)
    assert "/play" not in bahamut.get("/").text
    assert site.entries == 1


def test_a_fault_of_the_store_is_told_to_the_referee_alone(site, monkeypatch, capfd):
    def fail(_records):
        raise disk_full(site.cli.folder)

    bahamut = site.player("Bahamut")
    form = bahamut.form()
    with monkeypatch.context() as patch:
        patch.setattr(site.ledgers[0].store, "append", fail)
        answer = bahamut.give("pay Souricette 5", form)
    assert answer.status_code == 503
    assert str(site.cli.folder) not in answer.words
    assert str(site.cli.folder) in capfd.readouterr().err
    assert "as entry 2" in bahamut.give("pay Souricette 5", form).words


def test_a_briefs_map_keeps_its_columns(host):
    host.cli("new", host.cli.folder, "--example", "the-ford")
    drawn = host.start().player("Horde").get("/play").words.partition('<pre class="scroll">')[2]
    assert drawn.partition("</pre>")[0].splitlines() == host.cli.json("brief", "Horde")["brief"][2:6]
