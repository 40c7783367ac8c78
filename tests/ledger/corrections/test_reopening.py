"""K10."""

import pytest

from ledger.audit.warnings import warnings_in
from ledger.errors import Refusal
from ledger.intake.message import WouldDrop
from tests.ledger.corrections.test_correcting import correct, kinds
from tests.ledger.rules.nations.realm import Realm
from tests.ledger.rules.nations.test_random_games import ARMY


@pytest.fixture
def realm():
    return Realm(A=ARMY.partition("\n")[0])


def reopen(play, **terms):
    return play.ledger.reopen("a post was missed", **terms)


def test_what_the_end_paid_and_judged_is_undone(realm):
    realm.agree("A pays B 10 per turn", kind="contract", turns=1)
    before = {table: realm.rows(table) for table in ("nations", "promises", "treasury", "turns")}
    realm.end_turns()
    assert realm.verdict("pay") == "broken"
    reopen(realm)
    assert {table: realm.rows(table) for table in before} == before
    assert (realm.row("campaign")["turn"], realm.row("campaign")["paused"]) == (1, 1)
    realm("A: pay B 10 for Pact")
    realm.end_turns()
    assert (realm.verdict("pay"), kinds(realm), realm.audit().pending) == ("kept", {"reopened"}, 0)


def test_dice_still_to_come_have_a_new_seed(realm):
    realm("A: roll 3d1000")
    realm.end_turns()
    reopen(realm)
    assert realm.state.dice.seed.hex() not in "".join(line.decode() for line in realm.lines)
    realm("A: roll 3d1000")
    first, second = ([row["value"] for row in realm.rows("rolls", entry=n)] for n in (2, 5))
    assert first != second and realm.audit().pending == 1


def test_orders_of_the_new_turn_are_dropped_only_on_the_referees_word(realm, calendar):
    realm.end_turns()
    realm("referee: deadline 2027-03-20 20:00 UTC", "B: pay A 5")
    assert [each.entry.n for each in reopen(realm, dry_run=True).fallen] == [4]
    with pytest.raises(WouldDrop):
        reopen(realm)
    reopen(realm, drop=True)
    assert realm.nation("B")["treasury"] == 100


def test_orders_left_for_the_new_turn_wait_again(realm):
    realm.ledger.order("B: next turn: pay C 5")
    realm.end_turns()
    reopen(realm)
    assert realm.nation("C")["treasury"] == 100
    realm.end_turns()
    assert len(realm.rows("entries", verb="pay", voided=0)) == 1


def test_a_deadline_that_had_passed_does_not_end_the_turn_again(realm, calendar):
    realm("referee: clock every sunday 20:00 UTC auto")
    calendar.tick(realm, "03-15T10:00")
    assert "end turn" in calendar.tick(realm, "03-21T20:01")
    reopen(realm)
    assert calendar.tick(realm, "03-21T21:00") == []
    realm("referee: resume")
    assert (calendar.tick(realm, "03-21T22:00"), realm.state.turn) == (["deadline"], 1)


def test_secrets_that_the_end_opened_are_named_first_and_still_hold(realm):
    realm("B: plan B8 losing medium")
    realm.end_turns()
    assert "secrets of B" in reopen(realm, dry_run=True).exposed
    reopen(realm)
    assert realm.state.plans["B"] and realm.audit().problem is None
    realm.end_turns()
    assert (realm.audit().problem, realm.audit().pending) == (None, 0)


def test_a_preview_shows_no_seed(realm):
    realm.end_turns()
    assert b'"dice.' not in b"".join(reopen(realm, dry_run=True).lines)


def test_entries_from_before_the_end_are_then_only_adjusted(realm):
    realm("A: pay B 50")
    realm.end_turns()
    reopen(realm)
    correct(realm, 2, "pay B 5")
    assert (realm.row("entries", n=2)["voided"], realm.nation("A")["treasury"]) == (0, 95)


@pytest.mark.parametrize(
    ("orders", "reason"),
    [
        ((), "No turn has ended"),
        (("referee: end turn", "A: roll 1d6"), "entry 3 has since rolled"),
        (("referee: end turn", "A: roll 1d6", "void"), "entry 3 has since rolled"),
        (("A: plan losing basic", "referee: end turn", "A: plan losing elite"), "entry 4 has since"),
        (("referee: end turn", "referee: end turn", "reopen"), "entry 4 has since"),
        (("referee: end campaign",), "campaign is over"),
    ],
)
def test_a_turn_that_cannot_be_reopened(realm, orders, reason):
    for order in orders:
        realm.ledger.void("so") if order == "void" else reopen(realm) if order == "reopen" else realm(order)
    with pytest.raises(Refusal, match=reason):
        reopen(realm, drop=True)


def test_dice_that_are_rolled_after_a_reopening_carry_its_warning(realm):
    realm.end_turns()
    reopen(realm)
    realm("A: roll 1d6")
    assert "reopened" in {warning.kind for warning in warnings_in(realm.lines, about=[4])}
