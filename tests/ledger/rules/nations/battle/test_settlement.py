import pytest

from tests.ledger.rules.nations.realm import Realm, duel


@pytest.mark.parametrize(
    "order",
    [
        'referee: settle B8 won by attacker attacker loses 1 elite defender loses 2 medium because "at home"',
        'referee: settle B8 won by A, the defender loses 2 medium, attacker loses 1 elite, because "at home"',
        "arbitre : règle la bataille de B8 gagnée par l’attaquant, l’attaquant perd 1 élite, "
        "le défenseur perd 2 moyennes car « at home »",
    ],
)
def test_n47_all_that_follows_a_battle_follows_a_settled_one(order):
    realm = duel("elite = 3", "medium = 3")
    assert "attests its result: “at home”" in realm(order)
    assert (realm.outcome(), realm.state.holder("B8")) == ("conquered", "A")
    assert (realm.side("attacker", "lost"), realm.side("defender", "lost")) == ({"elite": 1}, {"medium": 2})
    assert realm.army(owner="B") == {("medium", "B2"): 1}
    realm.end_turns()
    realm("B: rebuy 2 medium")
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)


def test_n47_losses_of_hired_units_are_owed_to_their_lessor():
    realm = Realm()
    realm.agree("C leases A 2 elite; A repays losses", kind="contract", parties="A, C")
    realm("A: attack B8 with 2 elite of C", "B: defend B8")
    realm('referee: settle B8 won by defender attacker loses 2 elite because "a rout"')
    assert realm.outcome() == "repelled"
    assert any("20" in what for actor, what in realm.awaited() if actor == "A")


def test_n47_it_ends_a_battle_in_which_losses_are_owed():
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("A: strike B8 dice 2 1", 'referee: settle B8 won by B because "replayed"')
    assert (realm.outcome(), realm.awaited()) == ("repelled", [])


@pytest.mark.parametrize(
    ("result", "why"),
    [
        ("attacker defender loses 4 medium", "too few"),
        ("attacker attacker loses 3 elite", "no unit left"),
        ("C", "doesn't fight"),
    ],
)
def test_n47_an_impossible_result_is_refused(result, why):
    assert why in duel("elite = 3", "medium = 3").refused(
        f'referee: settle B8 won by {result} because "x"', "N47"
    )


def test_n47_only_the_referee_settles_and_only_after_engagement():
    realm = Realm()
    realm("A: attack B8 with 1 elite")
    assert "not engaged" in realm.refused('referee: settle B8 won by attacker because "x"')
    realm("B: defend B8")
    assert "Only the referee" in realm.refused('A: settle B8 won by attacker because "x"')
