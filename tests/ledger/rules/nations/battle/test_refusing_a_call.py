"""A called ally's no (N28): the battle stops waiting, and the promise is judged as it always is."""

import pytest

from ledger.intake.reading.reader import read_post
from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from projections.news import news_between
from tests.ledger.rules.nations.realm import Realm


def called(kind="alliance", attacker="A", **nations):
    realm = Realm(**nations)
    if kind:
        realm.agree("mutual defence", kind=kind, parties="B, C")
    realm(f"{attacker}: attack B8 with 2 elite", "B: call C to B8")
    return realm


def button(realm):
    found = [each for each in offers(seat_of(realm.ledger, "C")) if each.label == "Refuse the call"]
    return found[0] if found else None


def test_the_battle_stops_waiting_the_caller_hears_and_the_promise_breaks_at_engagement():
    realm = called()
    assert "It breaks your promise (Pact)" in button(realm).consequence and button(realm).confirm
    assert ("C", "answer the call to defend B8") in realm.awaited()
    before = realm.ledger.head()[0]
    told = realm("C: refuse the call to defend B8")
    assert told == (
        "C refuses the call of B to defend B8. If the battle is fought without C, a promise is broken (Pact)."
    )
    assert realm.awaited() == [("B", "defend or abandon B8")] and button(realm) is None
    assert news_between(realm.ledger.public, before, before + 1).told["B"] == [told]
    card = next(each.about for each in offers(seat_of(realm.ledger, "B")) if each.about)
    assert "Your call was refused by C." in card.facts
    assert realm.verdict("defend", debtor="C") == "open"
    realm("B: defend B8")
    assert realm.verdict("defend", debtor="C") == "broken" and not realm.audit().failed


@pytest.mark.parametrize(
    "then", [["B: abandon B8"], ["C: join defence B8 with 1 basic", "B: defend B8"], ["A: cancel attack B8"]]
)
def test_nothing_is_broken_with_no_battle_or_if_the_ally_comes_after_all(then):
    realm = called()
    realm("C: refuse l'appel en B8", *then)
    assert realm.verdict("defend", debtor="C") == "open"


def test_it_costs_nothing_with_no_free_unit_or_no_promise():
    unarmed, unbound = called(C=""), called(None)
    assert "no free unit" in button(unarmed).consequence and "nothing" in button(unbound).consequence
    for realm in unarmed, unbound:
        assert not button(realm).confirm
        assert realm("C: decline call B8") == "C refuses the call of B to defend B8."
        assert "BREAKS" not in realm("B: defend B8")


def test_a_secret_promise_is_told_to_its_debtor_alone_and_judged_when_disclosed():
    realm = called("secret treaty")
    assert "(Pact)" in button(realm).consequence
    assert "Pact" not in realm("C: refuse call B8", "B: defend B8")
    assert "C BREAKS a promise to B" in realm("B: disclose Pact")


def test_only_an_ally_who_is_awaited_can_refuse():
    realm = called()
    assert "No call to defend B8" in realm.refused("D: refuse call B8")
    realm("B: call D to B8", "D: join attack B8 with 1 basic", "C: refuse call B8")
    assert realm.awaited() == [("B", "defend or abandon B8")]
    assert "No call to defend B8" in realm.refused("C: refuse call B8")
    realm("B: defend B8")
    realm.refused("C: refuse call B8", "N14")


@pytest.mark.parametrize(
    ("post", "is_a_refusal"),
    [
        ("Je refuse l'appel.", True),
        ("Désolé B, nous restons neutres.", True),
        ("Sorry B, we won't help you at B8.", True),
        ("I will not help D.", False),
        ("Je ne refuse pas l'appel.", False),
        ("La pluie ne vient pas.", False),
    ],
)
def test_a_refusal_is_read_in_a_players_own_words(post, is_a_refusal):
    read = [each.text for each in read_post(called(attacker="D").ledger.game(), post, "C").orders]
    assert read == ["refuse call B8"] * is_a_refusal


@pytest.mark.parametrize(
    "post",
    [
        "Ne compte pas sur moi.",
        "Ne comptez pas sur nous.",
        "Ne comptez pas sur moi.",
        "Impossible de venir.",
        "Don't count on us.",
    ],
)
def test_a_roundabout_no_is_asked_about(post):
    (question,) = read_post(called(attacker="D").ledger.game(), post, "C").questions
    assert question.readings == ["refuse call B8"]
