"""Nations that leave or take a new name (N46), and winners (N48)."""

import pytest

from tests.ledger.rules.nations.realm import Realm


@pytest.mark.parametrize("order", ["B: resign", "B: je quitte le jeu", 'referee: remove B because "silent"'])
def test_n46_all_that_a_nation_has_leaves_play_and_its_record_stays(order):
    realm = Realm("[cells]\nB9 = { population = 300 }")
    realm(order)
    left = realm.nation("B")
    assert [left[key] for key in ("treasury", "population", "cells", "left_turn")] == [0, 0, 0, 1]
    assert (realm.army(owner="B"), realm.rows("territory", owner="B")) == ({}, [])
    (event,) = realm.events("nation.left")
    assert (event["treasury"], event["people"]) == (100, 8700)
    realm("referee: grant B9 to A", "referee: found E on B1, B2, B3, B4, B5, B6, B7", "referee: end turn")
    assert realm.nation("A")["population"] == 9300
    assert realm.audit().problem is None


def test_n46_occupations_end_at_no_cost_in_happiness():
    realm = Realm()
    realm.take("B8", by="A")
    realm.take("C8", by="B")
    realm("B: resign")
    holders = [
        (row["owner"], row["occupier"]) for row in realm.rows("territory") if row["cell"] in ("B8", "C8")
    ]
    assert sorted(holders) == [("A", None), ("C", None)]
    assert (realm.nation("A")["happiness"], realm.nation("A")["upkeep"], realm.army(owner="B")) == (
        100,
        0,
        {},
    )


def test_n46_loans_go_home_and_promises_are_void():
    realm = Realm()
    realm.agree("A leases B 2 elite; B leases A 1 basic; B pays A 5 per turn", turns=4)
    realm("B: propose treaty Late with C: peace", "B: resign")
    assert realm.army(commander="A") == {("elite", None): 4, ("medium", None): 4, ("basic", None): 4}
    assert {row["status"] for row in realm.rows("promises")} == {"void"}
    assert realm.awaited() == []


@pytest.mark.parametrize("leaver", "AB")
@pytest.mark.parametrize("turns", [None, 2])
def test_n46_arrears_either_way_are_cancelled_and_the_breach_stays(leaver, turns):
    realm = Realm()
    realm.agree("A pays B 5 per turn; C pays D 1 per turn", parties="A, B, C, D", turns=turns)
    realm.end_turns(3)
    realm(f"{leaver}: resign")
    realm.end_turns(2)
    assert [owed.debtor for owed in realm.state.agreements.arrears(realm.state.turn)] == ["C"]
    assert (realm.verdict("pay", debtor="A"), realm.rows("debts", debtor="A")) == ("broken", [])


def test_n46_nobody_leaves_a_battle():
    realm = Realm()
    realm.agree("C leases A 1 elite", parties="A, C")
    realm("A: attack B8 with 1 elite of C", "B: call D to B8")
    for nation in "ABC":
        realm.refused(f"{nation}: resign", "N46")
    realm("D: resign")
    assert [actor for actor, _what in realm.awaited()] == ["B"]


def test_n46_no_order_concerns_a_nation_that_left():
    realm = Realm()
    realm("B: resign")
    for order in (
        "A: pay B 5",
        "A: declare war on B",
        "A: propose treaty T with B: peace",
        "referee: grant X1 to B",
        'referee: remove B because "x"',
    ):
        assert "left the game in turn 1" in realm.refused(order, "N46")
    realm.refused("B: pass")


def test_n46_its_secrets_stay_sealed_until_disclosed():
    realm = Realm()
    realm("A: propose secret treaty Whisper with B: peace", "B: sign Whisper", "B: resign")
    assert b"Whisper" not in b"".join(realm.lines)
    realm("A: disclose Whisper", "referee: end campaign")
    assert {row["status"] for row in realm.rows("promises")} == {"void"}
    assert (realm.audit().problem, realm.audit().pending) == (None, 0)


def test_n46_a_renamed_nation_keeps_its_key_and_its_former_names():
    realm = Realm()
    realm('referee: rename A to "Grand Duchy"', "referee: rename Grand Duchy to Empire")
    realm("A: pay B 1", "Grand Duchy: pay B 1", "B: pay Empire 5")
    assert (realm.nation("A")["shown_as"], realm.nation("A")["treasury"]) == ("Empire", 103)
    for name in ("Grand Duchy", "A", "referee", "B"):
        realm.refused(f'referee: rename B to "{name}"', "N46")
    realm.refused("referee: found Empire on X1, X2, X3, X4, X5, X6, X7")


@pytest.mark.parametrize("order", ["end campaign won by A, C", "fin de la partie, victoire de A et C"])
def test_n48_a_campaign_ends_with_winners(order):
    realm = Realm()
    assert "won by A and C" in realm(f"referee: {order}")
    assert [row["name"] for row in realm.rows("nations") if row["won"]] == ["A", "C"]


def test_n46_any_part_of_a_name_that_fits_one_nation_will_do_in_orders():
    realm = Realm()
    realm('referee: rename A to "Royaume d\'Ys"', 'referee: rename B to "Royaume des Brumes"')
    realm("Ys: paie 3 aux Brumes", "les Brumes: pay Ys 1")
    assert (realm.nation("A")["treasury"], realm.nation("B")["treasury"]) == (98, 102)
    assert "could mean" in realm.refused("C: pay Royaume 1")
