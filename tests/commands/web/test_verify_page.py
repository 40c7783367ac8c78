"""The browser's audit, against the same exports as the program's own."""

import copy
import hashlib
import hmac
import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from campaigns import shipped
from ledger.core.entry import digest
from tests.ledger.corrections import forging
from tests.ledger.corrections.random_games import GAMES, played
from tests.support import Play, audit_of, rechained


@pytest.fixture(scope="module")
def story():
    """Seeded and table dice, luck, seals, and voids that take back counters but not a stream's luck."""
    play = Play.example("first-war")
    play(
        'Bahamut: luck "à nous ⚔ 🎲"',
        "Bahamut: plan 8 losing basic",
        "Bahamut: attack 8 with 14 basic",
        'Souricette: luck "voided"',
        "Condottieri: plan",
        "Souricette: defend 8 from 5",
    )
    play.ledger.void("wrong cells", 5)
    play('Souricette: luck "later"', "Souricette: defend 8 from 5", "referee: resolve 8")
    play("Condottieri: attack B8 with 1 medium", "Bahamut: abandon B8", "referee: end turn")
    play("Bahamut: attack A with 6 elite", "Souricette: defend A dice 10 1", 'Bahamut: declare "open"')
    play("Condottieri: attack B9 with 4 militia", "Bahamut: defend B9 from all")
    return play


@pytest.fixture
def verify_page(site, page):
    page.goto(f"{site.address}/verify")
    expect(page.locator("#verdict")).to_have_attribute("data-state", "passed")
    return page


def export(lines):
    return b"".join(line + b"\n" for line in lines)


def pick(page, content):
    page.evaluate("delete document.getElementById('verdict').dataset.state")
    page.set_input_files("#file", {"name": "mine.jsonl", "mimeType": "text/plain", "buffer": content})
    page.wait_for_selector("#verdict[data-state]:not([data-state=working])")
    return page.inner_text("#verdict")


def show(page, lines):
    """Makes the page that of a site which has these lines, and gives its verdict."""
    html = page.request.get(page.url).text()
    html = re.sub(r'"entries": \d+', f'"entries": {len(lines)}', html)
    html = re.sub(r'"head": "\w+"', f'"head": "{digest(lines[-1])}"', html)
    hashes = f'window.SITE_HASHES = "{"".join(map(digest, lines))}"'
    page.route("**/verify", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.route("**/export.jsonl", lambda route: route.fulfill(body=export(lines)))
    page.route("**/hashes.js?*", lambda route: route.fulfill(body=hashes))
    page.evaluate("localStorage.clear()")
    page.reload()
    page.wait_for_selector("#verdict[data-state]:not([data-state=working])")
    return page.inner_text("#verdict")


def count(page, key):
    return int(page.inner_text(f"[data-count={key}]"))


def test_its_hashes_are_sha256(verify_page):
    texts = ["é" * (length // 2) + "x" * (length % 2) for length in range(200)]
    found = verify_page.evaluate(
        """texts => texts.map(Hash.utf8).map(bytes =>
            [Hash.digest(bytes), [...Hash.hmac(Hash.utf8("key"), bytes)]])""",
        texts,
    )
    assert found == [
        [hashlib.sha256(data).hexdigest(), list(hmac.digest(b"key", data, "sha256"))]
        for data in map(str.encode, texts)
    ]


def test_a_true_export_passes_and_says_what_waits(verify_page, story):
    show(verify_page, story.lines)
    assert f"intact, up to entry {len(story.lines)}" in pick(verify_page, export(story.lines))
    seeded = [entry["turn"] for entry in story.entries for roll in entry["rolls"] if roll["source"] == "seed"]
    expected = {"dice": seeded.count(1), "pendingDice": seeded.count(2), "tableDice": 2}
    expected |= {"seeds": 1, "phrases": 3, "opened": 1, "closed": 1, "voided": 3}
    assert {key: count(verify_page, key) for key in expected} == expected
    assert verify_page.inner_text("#head") == story.audit().head


def test_an_export_that_windows_saved_again_passes(verify_page, story):
    show(verify_page, story.lines)
    text = export(story.lines).decode().replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert "intact" in pick(verify_page, text.encode(encoding))


def test_an_edit_of_any_line_is_named(verify_page, story):
    lines = story.lines
    for n in range(1, len(lines)):
        edited = [*lines[: n - 1], lines[n - 1].replace(b'"at":"2', b'"at":"1'), *lines[n:]]
        assert f"fails at entry {n}." in pick(verify_page, export(edited))
    assert "fails at entry 4." in pick(verify_page, export(lines[:3] + lines[4:]))
    for junk in (b"", b"null", b"\xff\x00", b'{"n":1}'):
        assert "fails at entry 1." in pick(verify_page, junk)


def first_event(entries, kind):
    return next(event for entry in entries for event in entry["events"] if event["type"] == kind)


def roll_of(entries, n):
    return entries[n - 1]["rolls"][0]


FORGERIES = {
    "not what the turn's seed gives": lambda e: roll_of(e, 10).update(value=roll_of(e, 10)["value"] % 10 + 1),
    "out of sequence": lambda e: roll_of(e, 10).update(n=2),
    "uses the wrong luck": lambda e: roll_of(e, 10).update(luck=e[8]["events"][0]["luck"]),
    "can't show 11": lambda e: roll_of(e, len(e)).update(value=11),
    "phrases give": lambda e: first_event(e, "luck.added").update(luck="0" * 64),
    "was committed": lambda e: first_event(e, "dice.revealed").update(seed="0" * 64),
    "what was sealed": lambda e: first_event(e, "seal.opened").update(content='{"events":[]}'),
    "proper void": lambda e: first_event(e, "entries.voided").update(dice_seen=False),
    "table dice": lambda e: e[0]["events"][0].update(table_dice=False),
    "revealed once": lambda e: e[3]["events"].append(first_event(e, "dice.committed")),
    "wrong turn": lambda e: e[3].update(turn=2),
    "revision -7": lambda e: e[0]["events"][0].update(revision=-7),
    "revision 2": lambda e: e[3]["events"].insert(0, {"type": "rules.revised", "revision": 2}),
    "older revision": lambda e: e[3]["events"].insert(0, {"type": "rules.revised", "revision": 1}),
    "rules don't give": lambda e: e[3]["events"].append({"type": "rules.revised", "revision": 2}),
    "given before": lambda e: e[5]["events"][0].update(seal=e[2]["events"][0]["seal"]),
    "already public": lambda e: e[13]["events"][-1].update(first_event(e, "dice.committed")),
}


def test_a_forgery_with_its_chain_redone_fails_where_the_program_says(verify_page, story):
    for problem, forge in FORGERIES.items():
        entries = copy.deepcopy(story.entries)
        forge(entries)
        lines = rechained(entries)
        verdict = pick(verify_page, export(lines))
        assert problem in verdict
        assert f"fails at entry {audit_of(lines).first_bad}." in verdict, problem


def test_a_repeated_key_fails_and_another_spelling_does_not(verify_page, story):
    first, second = story.lines[:2]
    assert "same key twice" in pick(verify_page, export([first, second.replace(b'"n":2', b'"n":9,"n":2')]))
    assert "intact" in show(verify_page, [first, json.dumps(story.entries[1]).encode()])


def test_an_export_that_powershell_garbled_names_the_cause(verify_page, story):
    assert "export --output" in pick(verify_page, export(story.lines).decode("cp850").encode("utf-16"))


def look_up(page, pasted):
    page.fill("#hash", pasted)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("#hash-result")).not_to_contain_text("Asking the site")
    return page.inner_text("#hash-result")


def tone(page, notice="#verdict"):
    return page.get_attribute(notice, "class").removeprefix("notice").strip()


def test_a_whole_report_is_recognised_value_by_value(site, page):
    site.orders("Bahamut: pay Souricette 5", "referee: end turn")
    report = site.cli("report", "--turn", 1, "--full").stdout
    page.goto(f"{site.address}/verify")
    expect(page.locator("#verdict")).to_have_attribute("data-state", "passed")
    answer = look_up(page, report)
    assert all(words in answer for words in ("seed of turn 1", "commitment", "hash of entry 3"))
    assert tone(page, "#hash-result") == "good"
    seed = re.search(r"[0-9a-f]{64}", report.partition("Seed of")[2])[0]
    assert "paste one too" in look_up(page, seed)
    assert "nowhere in the ledger" in look_up(page, report.replace(seed, "f" * 64))
    assert tone(page, "#hash-result") == "bad"


def test_only_what_was_compared_with_the_site_is_green(site, page, story):
    site.orders(*(f"Bahamut: pay Souricette {amount}" for amount in (5, 6, 7)))
    lines = site.visitor().get("/export.jsonl").content.splitlines()
    longer = [json.loads(line) for line in (*lines, lines[-1].replace(b'"n":4', b'"n":5'))]
    page.set_viewport_size({"width": 360, "height": 500})
    page.goto(f"{site.address}/verify")
    expect(page.locator("#verdict")).to_have_attribute("data-state", "passed")
    for file, colour, words in (
        (lines, "good", "intact, up to entry 4"),
        (lines[:3], "warn", "not the whole ledger"),
        (
            [*lines[:2], lines[2].replace(b'"amount":6', b'"amount":60')],
            "bad",
            "Entry 3 doesn't have the hash",
        ),
        (rechained(longer), "warn", "Only the entries up to 4"),
        (story.lines, "bad", "of another campaign"),
        (rechained([longer[0] | {"at": "2001-01-01T00:00:00Z"}, *longer[1:4]]), "bad", "it is forged"),
    ):
        page.locator("#file").scroll_into_view_if_needed()
        assert (words in pick(page, export(file)), tone(page)) == (True, colour)
        assert ("intact" in page.inner_text("#verdict")) == (colour == "good")
        expect(page.locator("#verdict")).to_be_in_viewport()


def test_the_browser_is_a_witness_of_a_history_that_is_rewritten(site, page):
    site.orders("Bahamut: pay Souricette 5")
    verdict = page.locator("#verdict")
    page.goto(f"{site.address}/verify")
    expect(verdict).to_contain_text("intact, up to entry 2")
    site.orders("Bahamut: pay Souricette 6")
    page.reload()
    expect(verdict).to_contain_text("intact, up to entry 3")
    true = site.visitor().get("/export.jsonl").content
    seen, forged = digest(true.splitlines()[-1]), true.replace(b'"amount":6', b'"amount":7')
    html = site.visitor().get("/verify").text.replace(seen, digest(forged.splitlines()[-1]))
    page.route("**/export.jsonl", lambda route: route.fulfill(body=forged))
    page.route("**/verify", lambda route: route.fulfill(body=html, content_type="text/html"))
    for _visit in range(2):
        page.reload()
        expect(verdict).to_contain_text(seen)
        assert tone(page) == "bad"
    page.get_by_role("button", name="Forget that hash").click()
    expect(verdict).to_contain_text("intact, up to entry 3")


def test_what_rests_on_the_referees_word_is_there_without_a_script(site):
    assert "Nothing so far" in site.visitor().get("/verify").words
    site.orders('referee: luck "mine"', 'referee: luck "again"')
    assert "Entries 2–3: The referee gave a luck phrase" in site.visitor().get("/verify").words


def test_a_hash_from_the_forum_is_looked_up(verify_page, story):
    answer = partial(look_up, verify_page)
    posted = digest(story.lines[-3])
    show(verify_page, story.lines)
    assert f"hash of entry {len(story.lines) - 2}." in answer(f"Hash of entry 17: [code]{posted}[/code]")
    assert "hash of entry" in answer(f"{posted[:30].upper()} {posted[30:]}")
    assert "whole hash" in answer(posted[:20])
    entries = story.entries
    entries[-3]["events"][0]["text"] = entries[-3]["order"]["text"] = "rewritten"
    assert "intact" in show(verify_page, rechained(entries))
    assert "No entry has this hash" in answer(posted)


@pytest.fixture
def paid(site, page):
    """The lines of a site whose page is open and green."""
    site.orders("Bahamut: pay Souricette 5", "Bahamut: pay Souricette 6")
    page.goto(f"{site.address}/verify")
    expect(page.locator("#verdict")).to_have_attribute("data-state", "passed")
    return site.visitor().get("/export.jsonl").content.splitlines()


def drop(page, path):
    files = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 200, "data": files})


@pytest.mark.parametrize(
    "give", [lambda page, path: page.set_input_files("#file", path), drop], ids=["pick", "drop"]
)
def test_a_file_that_is_edited_and_given_again_is_checked_again(paid, page, tmp_path, give):
    path, true = tmp_path / "export.jsonl", export(paid)
    for content, words in (
        (true, "intact"),
        (true.replace(b'"amount":5', b'"amount":9'), "fails at entry 2"),
    ) * 2:
        path.write_bytes(content)
        give(page, path)
        expect(page.locator("#verdict")).to_contain_text(re.compile(f"{words}.*File checked"))


def test_a_slow_check_does_not_overwrite_a_later_one(paid, page):
    held = []
    page.route("**/hashes.js?*", lambda route: held.append(route))
    with page.expect_request("**/hashes.js?*"):
        page.set_input_files("#file", {"name": "true", "mimeType": "text/plain", "buffer": export(paid)})
    assert "fails at entry 1" in pick(page, b"junk")
    held[0].continue_()
    page.wait_for_function("() => window.SITE_HASHES === null")
    assert tone(page) == "bad"


def test_a_failed_read_or_fetch_leaves_no_earlier_verdict(paid, page):
    assert "intact" in pick(page, export(paid))
    page.route("**/hashes.js?*", lambda route: route.abort())
    assert ("could not be compared" in pick(page, export(paid)), tone(page)) == (True, "warn")
    page.evaluate("() => { FileReader.prototype.readAsArrayBuffer = function () { this.onerror() } }")
    assert "could not be read" in pick(page, export(paid))
    assert "No export" in look_up(page, digest(paid[1])) and page.is_hidden("#findings")


def test_the_hash_box_vouches_for_nothing_from_a_file_that_is_not_the_sites(paid, page):
    entries = [json.loads(line) for line in paid]
    for lines in (
        [*paid[:2], paid[2].replace(b'"amount":6', b'"amount":9')],
        rechained([entries[0] | {"at": "2001-01-01T00:00:00Z"}, *entries[1:]]),
        rechained([*entries, entries[2] | {"n": 4}]),
    ):
        pick(page, export(lines))
        look_up(page, digest(lines[-1]))
        assert tone(page, "#hash-result") == "bad"
    pick(page, export([*paid, b"junk"]))
    assert "vouches for no hash" in look_up(page, digest(paid[0]))


def test_a_receipt_newer_than_the_page_is_looked_up_afresh(paid, site, page):
    assert "hash of entry 4" in look_up(page, site.cli("order", "Bahamut: pay Souricette 7").stdout)
    assert "intact, up to entry 4" in page.inner_text("#verdict")
    pick(page, export(paid))
    assert "hash of entry 5" in look_up(page, site.cli("order", "Bahamut: pay Souricette 8").stdout)
    page.route("**/{hashes.js,export.jsonl}*", lambda route: route.abort())
    look_up(page, site.cli("order", "Bahamut: pay Souricette 9").stdout)
    assert tone(page, "#hash-result") == "warn"
    page.fill("#hash", "something else")
    assert page.is_hidden("#hash-result")


@pytest.mark.parametrize("on_a_disk", [True, False])
def test_a_published_copy_says_that_a_receipt_may_be_newer(war, tmp_path, page, serve_app, on_a_disk):
    folder = tmp_path / "site"
    war("publish", folder)
    host = Starlette(routes=[Mount("", StaticFiles(directory=folder))])
    page.goto(f"{folder.as_uri() if on_a_disk else serve_app(host)}/verify.html")
    assert "intact" in pick(page, (folder / "export.jsonl").read_bytes())
    receipt = war("order", "Bahamut: pay Souricette 7").stdout
    assert ("may be newer" in look_up(page, receipt), tone(page, "#hash-result")) == (True, "warn")
    war("publish", folder)
    assert ("may be newer" if on_a_disk else "hash of entry 2") in look_up(page, receipt)


def test_the_sites_own_export_is_caught_when_edited(site, page):
    site.orders("Bahamut: pay Souricette 5", "Bahamut: pay Souricette 7")
    true = site.visitor().get("/export.jsonl").content
    page.add_init_script("delete window.fetch; delete Crypto.prototype.subtle")
    for served, verdict in (
        (true, "intact, up to entry 3"),
        (true.replace(b'"amount":5', b'"amount":6'), "fails at entry 2"),
        (true.replace(b'"amount":7', b'"amount":6'), "Entry 3 doesn't have the hash"),
        (export(true.splitlines()[:2]), "stops at entry 2"),
    ):
        page.route("**/export.jsonl", lambda route, _request, body=served: route.fulfill(body=body))
        page.goto(f"{site.address}/verify")
        expect(page.locator("#verdict")).to_contain_text(verdict)
        expect(page.locator("#verdict")).to_have_attribute(
            "data-state", "passed" if served == true else "failed"
        )


@pytest.fixture
def page_of(cli, host, page):
    """The page of a site that plays the same game as a shipped campaign."""

    def visit(name):
        cli("new", cli.folder, "--example", name)
        page.goto(f"{host.start().address}/verify")
        expect(page.locator("#verdict")).to_have_attribute("data-state", "passed")
        return page

    return visit


def luck_of(page, play):
    assert "intact" in show(page, play.lines)
    return [row.split() for row in page.locator("#luck-rows tr").all_inner_texts()]


def test_a_die_counts_for_the_side_that_it_was_rolled_for(verify_page):
    play = Play.example("first-war")
    play("Bahamut: attack 8 with 2 basic", "Souricette: defend 8 dice 1 9")
    play.ledger.void("the dice fell off the table")
    play("Souricette: defend 8 dice 10 1", "Bahamut: strike 8 dice 1 10", "Souricette: strike 8 dice 2 10")
    assert [(row[0], *row[5:8]) for row in luck_of(verify_page, play)] == [
        ("Bahamut", "3", "7.00", "5.50"),
        ("Souricette", "3", "4.33", "5.50"),
    ]


def test_a_long_campaign_s_zipped_export_is_checked(war, tmp_path, page, serve_app, monkeypatch):
    monkeypatch.setattr("projections.site.visit._ENTRY_FILES", 1)
    war("order", "Bahamut: pay Souricette 5")
    war("publish", folder := tmp_path / "site")
    page.goto(f"{serve_app(Starlette(routes=[Mount('', StaticFiles(directory=folder))]))}/verify.html")
    expect(page.locator("#verdict")).to_contain_text("intact, up to entry 2")
    page.goto((folder / "verify.html").as_uri())
    zipped = (folder / "export.jsonl.zip").read_bytes()
    assert "intact, up to entry 2" in pick(page, zipped)
    assert "could not be read" in pick(page, zipped[:200])


def test_a_published_folder_verifies_from_a_disk(war, tmp_path, page):
    war("order", "Bahamut: pay Souricette 5")
    war("order", "Bahamut: pay Souricette 6")
    war("publish", tmp_path / "site")
    page.goto((tmp_path / "site" / "verify.html").as_uri())
    expect(page.locator("#verdict")).to_contain_text("Choose the file export.jsonl")
    true = (tmp_path / "site" / "export.jsonl").read_bytes()
    assert "intact, up to entry 3" in pick(page, true)
    shorter = export(true.splitlines()[:2])
    assert ("stops at entry 2" in pick(page, shorter), tone(page)) == (True, "warn")
    assert "The check fails" in pick(page, shorter.replace(b'"amount":5', b'"amount":6'))


@pytest.mark.parametrize("name", shipped())
def test_each_shipped_campaign_passes_and_its_dice_are_somebodys(page_of, name):
    verify_page = page_of(name)
    play = Play.example(name, played=True)
    luck_of(verify_page, play)
    counts = verify_page.locator("#luck-rows td:nth-child(2)").all_inner_texts()
    dice = [roll for roll in play.rows("rolls") if not roll["stream"].startswith("initiative/")]
    assert sum(map(int, counts)) == len(dice)


def test_low_dice_are_lucky_where_low_is_good(page_of):
    verify_page = page_of("the-ford")
    play = Play.example("the-ford")
    play("Horde: go first")
    for _round in range(5):
        play("Horde: play dice 1", "Horde: move nothing", "Garde: play dice 4", "Garde: move nothing")
    assert [" ".join(row) for row in luck_of(verify_page, play)] == [
        "Garde D4, low is good 5 4.00 2.50 unlucky",
        "Horde D4, low is good 5 1.00 2.50 lucky",
    ]


def test_corrections_are_followed_and_their_forgeries_fail(verify_page):
    def fault(lines):
        script = "async text => (await Audit.run(Hash.utf8(text), {})).fault"
        return verify_page.evaluate(script, export(lines).decode())

    lines = forging.honest_lines()
    assert fault(lines) is None
    for game in GAMES:
        assert fault(played(game, 4, 100).lines) is None
    for name, (_edit, *entries) in forging.FORGERIES.items():
        assert (fault(forging.forged(list(map(json.loads, lines)), name)) or {}).get("n") == entries[-1], name
