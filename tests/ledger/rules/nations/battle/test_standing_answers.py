from unittest.mock import patch

import pytest

from ledger.rules.nations.odds import odds
from ledger.rules.nations.odds.battles import position_of
from tests.ledger.rules.nations.realm import Realm
from tests.offered import check_offers, check_twins

ATTACK, RESOLVE = "A: attack B8 with 1 elite", "referee: resolve B8"


@pytest.mark.parametrize(
    ("answer", "defenders"),
    [
        ("always defend", {"elite": 1}),
        ("toujours défendre", {"elite": 1}),
        ("défends toujours", {"elite": 1}),
        ("always defend from all", {"elite": 3}),
        ("défend toujours depuis partout", {"elite": 3}),
        ("always abandon", {}),
        ("abandonne toujours", {}),
    ],
)
def test_n49_resolve_follows_the_standing_answer_and_marks_nobody_absent(answer, defenders):
    realm = Realm(B="reserve = { elite = 9 }")
    realm(f"B: {answer}")
    realm.end_turns()
    realm(ATTACK)
    assert position_of(realm.state, realm.state.battles["B8"]).defender.units == defenders
    realm(RESOLVE)
    assert realm.side("defender") == defenders
    assert (realm.outcome() == "abandoned") == (not defenders)
    assert not realm.events("player.absent")
    assert realm.audit().failed == 0


def test_n49_the_newest_answer_stands_and_a_player_may_still_answer_himself():
    realm = Realm()
    realm("B: always defend", "B: always abandon", ATTACK)
    state = realm.state
    assert odds(position_of(state, state.battles["B8"]), state.types, state.house_rules).attacker == 1
    realm("B: defend B8", RESOLVE)
    assert realm.side("defender") == {"improvised": 1}


def test_n49_a_counter_attack_is_met_by_the_takers_alone():
    realm = Realm()
    realm("A: always defend from all")
    realm.take()
    realm("B: attack B8 with 4 elite", RESOLVE)
    assert realm.side("defender", battle=2) == {"basic": 1}


def resolved(*answers, attack=ATTACK):
    realm = Realm(B="reserve = { elite = 9 }")
    realm(*(f"B: {answer}" for answer in answers), attack, RESOLVE)
    return realm


ALONE, AROUND, ABANDONED = {"elite": 1}, {"elite": 3}, {}


@pytest.mark.parametrize(
    ("answers", "defenders"),
    [
        (["always abandon B8 against A", "always defend B8", "always defend against A"], ABANDONED),
        (["always defend B8 from all", "always abandon against A", "always abandon"], AROUND),
        (["always defend against A", "always abandon", "always abandon B8 against C"], ALONE),
        (["always defend from all", "always abandon B9", "always abandon against C"], AROUND),
        (["always defend B8", "secretly always abandon"], ALONE),
        (["always defend B8", "secretly always abandon B8"], ABANDONED),
        (["secretly always abandon B8", "always defend B8"], ALONE),
        (["always defend from all secretly"], AROUND),
        (["toujours défendre B8 depuis partout contre A en secret"], AROUND),
        (["secrètement, toujours abandonner la case B8"], ABANDONED),
        (["always defend", "always abandon B8", "cancel standing answer for B8"], ALONE),
        (["secretly always defend", "secretly always abandon B8", "annule ma consigne pour B8"], ALONE),
    ],
)
def test_k12_the_narrowest_answer_wins_and_is_audited_sealed_or_open(answers, defenders):
    realm = resolved(*answers)
    assert realm.side("defender") == defenders
    assert not realm.events("player.absent")
    assert realm.audit().failed == 0
    realm("referee: end campaign")
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)


@pytest.mark.parametrize(
    "answers",
    [
        ["always abandon B9"],
        ["secretly always abandon against C"],
        ["always abandon", "secretly always abandon B8", "cancel all my standing answers"],
        ["secretly always abandon", "withdraw my standing answer"],
    ],
)
def test_k12_with_no_answer_for_the_attack_the_defender_is_absent(answers):
    realm = resolved(*answers)
    assert realm.side("defender") == ALONE
    assert realm.events("player.absent")
    assert realm.audit().failed == 0


def test_k12_nothing_public_tells_sealed_answers_apart():
    twins = [Realm(), Realm()]
    twins[0]("B: secretly always abandon B8 against A", "B: secretly always abandon B8 against A")
    twins[0]("B: secretly always defend", "B: cancel standing answer")
    twins[1](*["B: secretly always defend from all"] * 4)
    for realm in twins:
        realm.end_turns()
        realm(ATTACK)
        assert position_of(realm.state, realm.state.battles["B8"], asker="A").abandoned is False
        assert "depends on a secret of B" in realm(RESOLVE, dry_run=True)
    shapes = [
        [(each["order"], [event.get("topic") for event in each["events"]]) for each in realm.entries]
        for realm in twins
    ]
    assert shapes[0] == shapes[1]
    check_twins(twins[0].ledger, twins[1].ledger, "A")
    state, rules = twins[0].state, twins[0].ledger.rules
    assert position_of(state, state.battles["B8"], asker="B").abandoned
    assert "Sealed answer of B to attacks by A on B8: abandon the cell." in rules.brief(state, "B")
    assert "Sealed answer" not in " ".join(rules.brief(state, "A"))
    check_offers(twins[0].ledger, "B")


def test_k12_withdrawing_the_last_sealed_answer_opens_them_and_the_audit_catches_a_false_battle():
    realm = resolved("secretly always abandon B8")
    realm.end_turns()
    assert realm.audit().pending == 2
    realm("B: cancel standing answer for B8")
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)
    cheated = Realm()
    cheated("B: secretly always defend", ATTACK)
    with patch("ledger.rules.nations.battle.standing_answers.defence_by", return_value=None):
        cheated(RESOLVE)
    cheated("B: cancel all standing answers")
    assert cheated.audit().first_bad == 4


@pytest.mark.parametrize(
    ("order", "why"),
    [
        ("always defend B1", "no battle at B1"),
        ("secretly always abandon against B", "never attacks itself"),
        ("cancel standing answer for B8", "no standing answer to attacks on B8"),
        ("cancel all standing answers", "no standing answer"),
    ],
)
def test_k12_refusals(order, why):
    assert why in str(Realm().refused(f"B: {order}"))
