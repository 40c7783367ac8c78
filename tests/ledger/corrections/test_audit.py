"""K11."""

import json

import pytest

from ledger.audit import verify
from tests.ledger.corrections.forging import FORGERIES, forged, honest_lines
from tests.ledger.rules.nations.realm import Realm
from tests.support import audit_of, rechained


@pytest.fixture(scope="module")
def lines():
    return honest_lines()


@pytest.fixture
def entries(lines):
    return list(map(json.loads, lines))


def test_an_honest_game_verifies_and_each_correction_is_named(lines):
    audit = audit_of(lines)
    assert (audit.problem, audit.verified) == (None, len(lines))
    named = [(each.entry, each.kind) for each in audit.warnings if each.kind.startswith(("corr", "reop"))]
    assert named == [
        *((11, "corrected"), (11, "corrected_after_dice"), (20, "corrected"), (20, "corrected_after_dice")),
        *((30, "reopened"), (33, "corrected")),
    ]


def test_two_cores_find_the_same(lines, monkeypatch, tmp_path):
    monkeypatch.setattr("ledger.second_core.is_worth_it", lambda entries: True)
    (export := tmp_path / "export.jsonl").write_bytes(b"\n".join(lines) + b"\n")
    assert verify(export, two_cores=True) == verify(export)


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_fails_at_its_entry(entries, name):
    assert audit_of(forged(entries, name)).first_bad == FORGERIES[name][1]


@pytest.mark.parametrize("is_sealed", [False, True])
def test_a_drop_that_the_rules_dont_call_for_fails_or_waits_for_the_seals(is_sealed):
    realm = Realm()
    realm(*["C: plan losing basic"] * is_sealed, "A: pay B 1", "B: pay C 2")
    realm.ledger.correct(2 + is_sealed, because="a slip")
    *entries, _repeat = realm.entries
    entries[-1]["events"][0]["dropped"] = [3 + is_sealed]
    audit = audit_of(rechained(entries))
    assert (audit.first_bad, [each.entry for each in audit.waiting]) == (
        (None, [2, 5]) if is_sealed else (4, [])
    )


def test_a_difference_that_is_not_the_true_one_fails(entries):
    last = entries[-1]
    last["order"]["adjustments"][0]["amount"] += 1
    last["events"][1]["amount"] += 1
    assert "not the difference" in audit_of(rechained(entries)).problem
