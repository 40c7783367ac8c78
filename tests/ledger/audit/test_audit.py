import hashlib
import hmac
import json

import pytest

from tests.ledger.rules.nations.realm import Realm, setup
from tests.support import Play, audit_of, rechained

BATTLE = ("A: attack B8 with 4 medium", "B: defend B8", "referee: resolve B8")


@pytest.fixture(scope="module")
def honest():
    realm = Realm(B="garrisons.B8 = { medium = 2, basic = 3 }")
    realm(
        'B: luck "clover"',
        "B: plan B8 losing medium",
        *BATTLE,
        "A: pay C 5",
        "referee: end turn",
        "C: pay A 1",
    )
    return realm


def first(entries, kind):
    return next((entry, event) for entry in entries for event in entry["events"] if event["type"] == kind)


def test_an_honest_ledger_passes(honest):
    audit = audit_of(honest.lines, honest.ledger.head()[1].upper())
    assert (audit.verified, audit.pending, audit.failed) == (9, 0, 0)


def test_an_outsider_can_check_the_chain_seals_and_dice_from_the_format_page(honest):
    entries = honest.entries
    assert [entry["prev"] for entry in entries] == [
        "0" * 64,
        *(hashlib.sha256(line).hexdigest() for line in honest.lines[:-1]),
    ]
    seed = bytes.fromhex(first(entries, "dice.revealed")[1]["seed"])
    assert hashlib.sha256(seed).hexdigest() == first(entries, "dice.committed")[1]["commitment"]
    luck = hashlib.sha256(b"\nclover").hexdigest()
    rolls = [roll for entry in entries for roll in entry["rolls"]]
    for n, roll in enumerate(rolls):
        mac = hmac.digest(seed, f"1/A/B/1\n{luck}\n{n}".encode(), "sha256")
        assert roll == {
            "stream": "1/A/B/1",
            "luck": luck,
            "n": n,
            "sides": 10,
            "value": int.from_bytes(mac) % 10 + 1,
            "source": "seed",
        }
    opened = first(entries, "seal.opened")[1]
    assert (
        hashlib.sha256(bytes.fromhex(opened["salt"]) + opened["content"].encode()).hexdigest()
        == opened["seal"]
    )
    for line in honest.lines:
        json.loads(line, parse_float=pytest.fail)


@pytest.mark.parametrize("n", range(1, 9))
def test_an_edited_line_is_named(honest, n):
    lines = honest.lines
    lines[n - 1] = lines[n - 1].replace(b'"at":"2', b'"at":"1')
    audit = audit_of(lines)
    assert (audit.first_bad, audit.verified) == (n, n - 1)


@pytest.mark.parametrize("n", range(1, 9))
def test_a_dropped_line_is_named(honest, n):
    lines = honest.lines
    del lines[n - 1]
    assert audit_of(lines).first_bad == n


def test_a_cut_tail_is_caught_only_with_a_head(honest):
    assert audit_of(honest.lines[:-1]).failed == 0
    assert audit_of(honest.lines[:-1], honest.ledger.head()[1]).first_bad == 9
    assert audit_of(honest.lines, honest.ledger.head(4)[1]).failed == 0


def reroll(entry, event):
    entry["rolls"][0]["value"] = event["dice"][0] = entry["rolls"][0]["value"] % 10 + 1


FORGERIES = {
    "a roll": ("initiative.rolled", reroll),
    "a roll's luck": ("initiative.rolled", lambda entry, event: entry["rolls"][0].update(luck="")),
    "damage": ("strike.made", lambda entry, event: event.update(damage=event["damage"] + 1)),
    "a payment": ("payment.made", lambda entry, event: event.update(amount=50)),
    "an order": ("payment.made", lambda entry, event: entry["order"].update(amount=50)),
    "an actor": ("payment.made", lambda entry, event: entry.update(actor="B")),
    "a turn": ("payment.made", lambda entry, event: entry.update(turn=2)),
    "an added event": ("payment.made", lambda entry, event: entry["events"].append(event)),
    "a dropped event": ("payment.made", lambda entry, event: entry["events"].clear()),
    "an unknown event": ("payment.made", lambda entry, event: event.update(type="gold.found")),
    "a seed": ("dice.revealed", lambda entry, event: event.update(seed="00" * 32)),
    "a seal's content": (
        "seal.opened",
        lambda entry, event: event.update(content=event["content"].replace("medium", "basic")),
    ),
    "a founding": ("nation.founded", lambda entry, event: event["nation"].update(treasury=999)),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_rewrite_is_named_even_with_the_chain_redone(honest, forgery):
    kind, forge = FORGERIES[forgery]
    entries = honest.entries
    entry, event = first(entries, kind)
    forge(entry, event)
    assert audit_of(rechained(entries)).first_bad == entry["n"]


def test_an_open_turn_is_pending_but_its_outcomes_are_still_checked():
    realm = Realm()
    realm(*BATTLE)
    assert (realm.audit().verified, realm.audit().pending) == (2, 2)
    entries = realm.entries
    first(entries, "strike.made")[1]["attack"] += 1
    assert audit_of(rechained(entries)).first_bad == 4


def test_seeded_dice_cannot_be_passed_off_as_table_dice():

    play = Play(setup().replace("table_dice = true", ""))
    assert "table_dice" in play.refused("A: pass dice 3")
    play(*BATTLE)
    entries = play.entries
    for roll in entries[2]["rolls"]:
        roll["source"] = "table"
    assert audit_of(rechained(entries)).first_bad == 3


def test_a_pending_entry_cannot_smuggle_in_other_events(honest):
    entries = honest.entries[:3]
    entries[2]["events"].append(first(honest.entries, "payment.made")[1])
    assert audit_of(rechained(entries)).first_bad == 3


@pytest.mark.parametrize("lines", [[], [b"not json"], [b"[]"], [b'{"format":2}'], [b"[" * 10_000]])
def test_what_is_no_ledger_fails_at_its_first_line(lines):
    assert audit_of(lines).first_bad == 1


SECRET_PEACE = ("A: propose secret treaty Hush with B: peace", "B: sign Hush", "A: attack B8 with 1 basic")


def test_n34_a_campaign_cannot_end_with_a_secret_left_sealed():
    realm = Realm()
    realm(*SECRET_PEACE, "referee: end campaign")
    entries = realm.entries
    entries[-1]["events"] = entries[-1]["events"][-2:]
    assert [event["type"] for event in entries[-1]["events"]] == ["dice.revealed", "campaign.ended"]
    audit = audit_of(rechained(entries))
    assert (audit.first_bad, "seal" in audit.problem) == (len(entries), True)


@pytest.mark.parametrize(
    "smuggled", [{"type": "dice.committed", "commitment": "a" * 64}, {"type": "campaign.ended"}]
)
def test_a_pending_entry_cannot_bury_the_turns_seed(smuggled):
    realm = Realm(B="garrisons.B8 = { medium = 2, basic = 3 }")
    realm("B: plan losing medium", "A: attack B8 with 4 elite", "B: defend B8", "referee: resolve B8")
    entries = realm.entries
    entries[-1]["events"].append(smuggled)
    assert audit_of(rechained(entries)).first_bad == len(entries)


def test_a_void_cannot_bring_back_an_entry_that_was_voided():
    realm = Realm()
    realm("A: pay B 1", "A: pay B 2")
    realm.ledger.void("a slip", 2)
    realm("A: pay C 3")
    realm.ledger.void("another")
    entries = realm.entries
    entries[-1]["order"]["first"] = entries[-1]["events"][0]["first"] = 3
    assert audit_of(rechained(entries)).first_bad == 6
