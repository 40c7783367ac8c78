"""Forgeries with the chain redone, that hide behind a revision, a seal or a line's spelling."""

import json
from hashlib import sha256

import pytest

from tests.ledger.rules.nations.realm import Realm
from tests.support import audit_of, rechained

ONE_BASIC = [{"count": 1, "unit": "basic"}]


def revised(revision):
    return {"type": "rules.revised", "revision": revision}


def events_of(entry, kind):
    return [event for event in entry["events"] if event["type"] == kind]


def fails_at(entries):
    audit = audit_of(rechained(entries))
    return audit.first_bad, audit.problem


def test_a_payment_cannot_hide_between_two_revisions():
    realm = Realm()
    realm("A: pay B 5")
    entries = realm.entries
    entries[1]["events"] = [revised(2), entries[1]["events"][0] | {"amount": 5000}, revised(1)]
    n, problem = fails_at(entries)
    assert (n, "forged, or you must upgrade" in problem) == (2, True)


@pytest.mark.parametrize("revision", [2, 0, -7])
def test_a_campaign_cannot_open_under_an_unknown_revision(revision):
    entries = Realm().entries
    entries[0]["events"][0]["revision"] = revision
    n, problem = fails_at(entries)
    assert (n, "forged" in problem) == (1, True)


@pytest.fixture(scope="module")
def planned():
    realm = Realm(B="garrisons.B8 = { medium = 2, basic = 3, militia = 2 }")
    realm("A: pay B 5", "B: plan losing medium retreat below 50%")
    realm("A: attack B8 with 4 elite", "B: defend B8", "referee: resolve B8")
    return realm


def test_each_pending_entry_says_what_it_waits_for(planned):
    audit = planned.audit()
    assert audit.waiting == [(3, None, (("B", 3),)), (5, 1, ()), (6, 1, (("B", 3),))]
    assert audit.waits() == [
        "Entries 5–6: the seed of turn 1, revealed when it ends.",
        "Entries 3, 6: the opening of the seals of B.",
    ]


BEHIND_A_PLAN = {
    "a payment": lambda entries: entries[-1]["events"].append(entries[1]["events"][0]),
    "a revision": lambda entries: entries[-1]["events"].append(revised(2)),
    "other dice": lambda e: events_of(e[-1], "strike.made")[-1].update(dice=[99, 1], damage=9999),
    "fewer losses": lambda entries: events_of(entries[-1], "units.fell")[-1]["troops"].clear(),
    "no end": lambda entries: entries[-1]["events"].pop(),
}


@pytest.mark.parametrize("forgery", BEHIND_A_PLAN)
def test_a_sealed_plan_hides_nothing_else(planned, forgery):
    entries = planned.entries
    BEHIND_A_PLAN[forgery](entries)
    assert fails_at(entries)[0] == 6


def test_a_closed_secret_does_not_let_the_end_of_the_campaign_hold_anything():
    realm = Realm()
    realm("A: propose secret treaty Hush with B: peace", "A: pay B 5")
    entries = realm.entries
    entries[-1] |= {"actor": "referee", "order": {"verb": "end campaign"}}
    assert fails_at(entries)[0] == 3


@pytest.mark.parametrize("order", [{"verb": "cancel attack"}, {"verb": "attack", "units": ONE_BASIC}])
def test_an_order_in_the_clear_cannot_shelter_behind_a_sealed_attack(order):
    realm = Realm("[house_rules]\nsealed_attacks = true")
    realm("A: attack B8 with 1 basic", "A: pay B 5")
    entries = realm.entries
    entries[-1]["order"] = order | {"cell": "B8"}
    assert fails_at(entries) == (3, "It should open a seal, and doesn't open it as it was sealed.")


@pytest.mark.parametrize("twice", [b'"amount":500,"amount":5', b'"amount":5,"\\u0061mount":5'])
def test_a_key_is_given_once(planned, twice):
    first, second = planned.lines[:2]
    audit = audit_of([first, second.replace(b'"amount":5', twice)])
    assert (audit.first_bad, "twice" in audit.problem) == (2, True)


def test_a_line_may_be_spelt_another_way(planned):
    assert audit_of([planned.lines[0], json.dumps(planned.entries[1], sort_keys=True).encode()]).verified == 2


@pytest.mark.parametrize("public", ["the last seed", "an older seed", "an entry's hash"])
def test_a_seed_that_is_public_cannot_be_committed(public):
    realm = Realm()
    realm("referee: end turn", "referee: end turn")
    entries = realm.entries
    older, last = (events_of(entry, "dice.revealed")[0]["seed"] for entry in entries[1:])
    seed = {"the last seed": last, "an older seed": older, "an entry's hash": entries[1]["prev"]}[public]
    events_of(entries[2], "dice.committed")[0]["commitment"] = sha256(bytes.fromhex(seed)).hexdigest()
    assert fails_at(entries) == (3, "It commits to a seed that is already public.")


def test_every_head_must_be_in_the_chain(war):
    head = war.json("verify")["head"]
    war("verify", "--head", head, "--head", head.upper())
    for heads in ((head, "f" * 64), ("f" * 64, head)):
        assert "f" * 64 in war("verify", "--head", heads[0], "--head", heads[1], status=1).output


def test_strict_fails_on_a_warning(war):
    war("verify", "--strict")
    war("order", 'referee: luck "mine"')
    assert "What rests on the referee's word\n  Entry 2: The referee gave" in war("verify").output
    (warning,) = war.json("verify", "--strict", status=1)["warnings"]
    assert (list(warning), warning["kind"]) == (["entry", "kind", "text"], "referee_luck")


def test_an_export_that_powershell_garbled_does_not_accuse_the_referee(war, tmp_path):
    war(
        "order",
        'Bahamut: declare "À nous l’été"',
    )
    war("order", "Bahamut: pay Souricette 1")
    true = war("export").stdout_bytes
    for page in ("cp850", "cp437", "cp1252"):
        (tmp_path / "export").write_bytes(true.decode(page, errors="replace").encode("utf-16"))
        assert "campaign export --output" in war("verify", tmp_path / "export", status=1).output


@pytest.mark.parametrize(
    ("written", "forged"),
    [
        (b'"source":"seed"', b'"source":"seed","note":"loaded"'),
        (b'"sides":10,', b'"sides":10.0,'),
        (b'"turn":1,', b'"turn":true,'),
        (b'"order":', b'"absent":"A","order":'),
        (b'"battle":1,', b'"battle":NaN,'),
        (b'"battle":1,', b'"battle":' + b"[" * 5000 + b"]" * 5000 + b","),
        (b'"actor":"B"', b'"actor":"\xff"'),
    ],
    ids=["roll's key", "float", "boolean", "entry's key", "NaN", "deep", "not UTF-8"],
)
def test_a_line_holds_only_what_the_format_has(planned, written, forged):
    *earlier, defence = planned.lines[:5]
    assert written in defence
    audit = audit_of([*earlier, defence.replace(written, forged, 1)])
    assert (audit.first_bad, audit.problem) == (5, "This line is not a ledger entry.")
