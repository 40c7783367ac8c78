"""Choosing a model, whose key is used, and the pages that ask it."""

import json
import sys
import time
from copy import copy

import pytest

from commands import outbound
from commands.reader import trying
from tests.commands.reader.test_reading_by_model import GIFT, PAY

KEY = "sk-0123456789abcdef"


def bearers(model):
    return [headers["authorization"].removeprefix("Bearer ") for headers in model.headers]


def test_the_key_is_sent_to_its_server_and_shown_nowhere(war, read, model, tmp_path):
    model.says(401)
    shown = [war("reader", "--key", stdin=KEY).output, war("reader", "--json").output, json.dumps(read(GIFT))]
    war("backup", tmp_path / "a.backup")
    files = [tmp_path / "a.backup", war.folder / "public.db"]
    assert bearers(model) == [KEY] and KEY not in "".join(shown)
    assert not any(KEY.encode() in file.read_bytes() for file in files)
    assert war.json("reader", "other", "--url", model.url)["key"]
    assert not war.json("reader", "other", "--url", f"{model.url}/elsewhere")["key"]


def test_this_computers_key_serves_a_registered_model_but_no_address(war, read, model, monkeypatch):
    assert "needs a key" in war("reader", "keyed").output
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    read(GIFT)
    war("reader", "tiny", "--url", model.url)
    read(GIFT)
    assert bearers(model) == [KEY, "none"]


def test_on_a_host_only_the_campaigns_own_key_is_used(war, read, model, monkeypatch):
    (model.folder / "keys.json").write_text(json.dumps({"openai": KEY}))
    war("reader", "local")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", KEY)
    monkeypatch.setenv("CAMPAIGN_HOST_ALLOWS", "on")
    assert read(GIFT)["reader"] == "grammar"
    assert "No model is named" in war("reader", "local", status=1).output
    for options in ["keyed"], ["tiny", "--url", model.url]:
        assert outbound.private_in_words() in war("reader", *options, status=1).output
    monkeypatch.setenv("CAMPAIGN_HOST_ALLOWS", "on 127.0.0.1")
    war("reader", "keyed")
    assert "needs a key" in read(GIFT)["warnings"][0]["text"] and model.asked == []
    war("reader", "--key", "openai")  # which the library would take for the name of the keeper's
    read(GIFT)
    assert bearers(model) == ["openai"] and KEY not in str(model.headers[0])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["gpt-4o-mimi"], "Did you mean “gpt-4o-mini”"),
        (["m", "--url", f"https://me:{KEY}@example.org"], "with no password"),
        (["m", "--url", "file:///etc"], "address as in"),
        (["local", "--key", f"{KEY} é"], "copy it again"),
        (["local", "--seconds", "0"], "from 1 to"),
    ],
)
def test_what_cannot_work_is_refused(war, model, options, words):
    output = war("reader", *options, status=1).output
    assert words in output and KEY not in output and war.json("reader") == {"model": None}


def test_without_the_extra_it_says_how_to_install_it(war, read, monkeypatch):
    monkeypatch.setitem(sys.modules, "llm", None)
    assert ".[model]" in war("reader", "local", status=1).output
    assert ".[model]" in read(GIFT)["warnings"][0]["text"]
    war("reader", "--off")


def test_the_desk_chooses_reads_once_and_scores(desk, model, monkeypatch):
    assert "sent nowhere" in desk.get("reader")
    assert "No model is named" in desk.send("reader", model="tiny", key=KEY) and KEY not in desk.html
    address = f"127.0.0.1:{model.server_port}"
    assert "(127.0.0.1)" in desk.send("reader", model="tiny", url=address, key=KEY) and KEY not in desk.html
    model.orders(PAY)
    assert "model tiny read this" in desk.paste(GIFT, "Bahamut") and "data-on-demand" in desk.html
    desk.get(str(desk.url))
    desk.send("post", **desk.post)
    assert desk.entries == 1
    desk.record()
    assert (desk.entries, bearers(model)) == (2, [KEY])

    cases = [case for case in trying.sample_cases() if case.kind == "story"]
    monkeypatch.setattr(trying, "sample_cases", lambda: cases)
    model.says({"orders": []}, {"orders": ["pass"]})
    desk.get("reader")
    words = desk.send("score")
    while "refresh" in desk.html:
        time.sleep(0.05)
        words = desk.get("score")
    assert "with no order 1 0 0 1 0" in words


def test_the_desks_other_forms_do_not_wait_for_the_model(war, desk, model):
    war("reader", "tiny", "--url", model.url, "--seconds", "10")
    other_tab = copy(desk)

    def meanwhile(_body):
        other_tab.get("reader")
        other_tab.send("reader", model="other", url=model.url)
        return {"orders": [PAY]}

    model.says(meanwhile)
    assert "model tiny read this" in desk.paste(GIFT, "Bahamut")
    assert war.json("reader")["model"] == "other"


def test_a_models_question_cannot_slip_in_an_anyway(war, desk, model):
    war("reader", "local")
    model.says({"questions": [{"why": "Attack anyway?", "readings": ["attack 8 with 1 elite"]}]})
    assert "Attack anyway?" in desk.paste(GIFT, "Bahamut") and "elite anyway" not in desk.html


def test_a_player_is_told_and_must_confirm(war, site, model):
    player = site.player("Bahamut")
    assert "language model" not in player.get("/play").words
    war("reader", "tiny", "--url", model.url)
    assert "Your words are sent to" in player.get("/play").words
    model.orders(PAY)
    page = player.request("POST", "/play/send", data=player.form() | {"action": "give", "order": GIFT})
    assert "model tiny read this" in page.words and site.entries == 1
    player.get(str(page.url))
    player.request("POST", "/play/send", data=player.form_on(page) | {"action": "give", "order": GIFT})
    assert (site.entries, len(model.asked)) == (2, 1)
