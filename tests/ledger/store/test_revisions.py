"""Integrity and replay are for ever; adjudication is versioned."""

from contextlib import contextmanager

import pytest

from ledger.registry import rule_set
from tests.ledger.store.support import PAY, check_sound, entries, public_rows, treasury
from tests.support import audit_of, rechained

RULES = rule_set("nations")
OLD = RULES.REVISION


@pytest.fixture
def upgraded(monkeypatch):
    """The next revision of the rules, whose fix changes an outcome: a payment is made twice."""

    @contextmanager
    def installed():
        pay = RULES.orders["pay"]
        decide = pay.decide
        with monkeypatch.context() as patch:
            patch.setattr(type(RULES), "REVISION", OLD + 1)
            patch.setattr(pay, "decide", lambda *arguments: [decide(*arguments), decide(*arguments)])
            yield

    return installed


def revisions(cli):
    return [
        (entry["n"], event["revision"])
        for entry in entries(cli)
        for event in entry["events"]
        if event["type"] == "rules.revised"
    ]


def counts(cli):
    audit = cli.json("verify")
    return audit["verified"], audit["other_revision"]


def test_old_entries_replay_as_they_were_decided(war, upgraded):
    war("order", PAY)
    tables = public_rows(war)
    with upgraded():
        war("rebuild")
        assert public_rows(war) == tables
        assert counts(war) == (0, 2)
        assert "not re-adjudicated" in war("verify").stdout


def test_the_first_order_under_new_rules_says_so_once(war, upgraded):
    war("order", PAY)
    with upgraded():
        war("order", "Bahamut: pay Souricette 1000", status=1)
        war("order", PAY, "--dry-run")
        assert revisions(war) == []
        assert f"revision {OLD + 1}" in war("order", PAY).stdout
        war("order", PAY)
        assert revisions(war) == [(3, OLD + 1)]
        assert treasury(war) == 100 - 1 - 2 - 2
        assert counts(war) == (2, 2)
        check_sound(war)


def test_older_code_reads_a_newer_campaign_but_neither_passes_it_nor_takes_an_order(war, upgraded):
    with upgraded():
        war("order", PAY)
    assert "upgrade" in war("order", PAY, status=1).stderr
    assert treasury(war) == 98
    assert "forged, or you must upgrade" in war("verify", status=1).stderr


def test_a_voided_revision_is_recorded_again(war, upgraded):
    with upgraded():
        war("order", PAY)
        war("void", "--because", "a slip")
        war("order", PAY)
        assert revisions(war) == [(2, OLD + 1), (4, OLD + 1)]
        assert counts(war) == (3, 1)


def test_old_secrets_open_and_old_dice_are_still_checked_under_new_rules(war, upgraded):
    orders = ["Souricette: plan retreat below 40%", "Bahamut: declare war on Souricette"]
    war("submit", "-", stdin="\n".join([*orders, "Bahamut: attack 8 with 6 elite", "Souricette: defend 8"]))
    with upgraded():
        war("order", "referee: end campaign")
        assert counts(war) == (1, 5)
        forged = entries(war)
        roll = forged[4]["rolls"][0]
        roll["value"] = roll["value"] % roll["sides"] + 1
        assert audit_of(rechained(forged)).first_bad == 5


def test_a_ledger_cannot_go_back_to_an_older_revision_to_escape_the_audit(war):
    war("order", PAY)
    forged = entries(war)
    forged[1]["events"].insert(0, {"type": "rules.revised", "revision": OLD - 1})
    audit = audit_of(rechained(forged))
    assert audit.first_bad == 2 and "older revision" in audit.problem
