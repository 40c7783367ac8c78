"""A and C each have a type named Archer, and A has hired C's."""

import pytest

from ledger.errors import Refusal
from ledger.rules.nations.odds.reading import Vocabulary
from tests.ledger.rules.nations.realm import Realm

ARCHERS = "".join(
    f'[[units.Archer]]\nnation = "{nation}"\ntier = "medium"\nattack = {attack}\ndefence = {defence}\n'
    for nation, attack, defence in (("A", 2, 1), ("C", 5, 2))
)


def engaged():
    archers = "reserve = { Archer = 2, militia = 2 }"
    realm = Realm(ARCHERS, A=archers, C=archers, B="garrisons.B8 = { elite = 2 }")
    realm.agree("C leases A 2 Archer", kind="contract", parties="A, C")
    realm("A: attack B8 with 2 Archer, 2 Archer of C, 2 militia", "B: defend B8 dice 1 10")
    return realm


def lost(realm):
    return {(row["owner"], row["unit"]): row["lost"] for row in realm.rows("battle_units") if row["lost"]}


@pytest.mark.parametrize(
    ("units", "fallen"), [("2 Archer", {("A", "Archer"): 2}), ("1 Archer of C", {("C", "Archer"): 1})]
)
def test_n38_a_name_means_the_type_of_the_units_owner(units, fallen):
    realm = engaged()
    realm("B: strike B8 dice 5 5", f"A: lose {units} at B8", "A: strike B8 dice 1 10")
    assert lost(realm) == fallen
    assert realm.events("strike.made")[0]["defence"] == 2 * 1 + 2 * 2 + 2


def test_n38_a_plan_gives_up_every_type_of_that_name():
    realm = engaged()
    realm("A: plan losing Archer", "B: strike B8 dice 10 4")
    assert lost(realm) == {("A", "Archer"): 2, ("C", "Archer"): 1}
    assert realm.audit().failed == 0


def test_n38_the_odds_ask_whose_type_is_meant():
    state = engaged().state
    words = Vocabulary(types=state.types, nations=tuple(state.nations))
    assert [state.types[key].attack for key in words.army("1 Archer of C, 1 Archer of A")] == [5, 2]
    with pytest.raises(Refusal, match="Say whose"):
        words.army("1 Archer")
