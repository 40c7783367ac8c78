"""Moving, disbanding and a new capital (N45)."""

from tests.ledger.rules.nations.realm import Realm


def test_n45_units_move_between_held_cells():
    realm = Realm(A="garrisons.A8 = { basic = 3 }\nreserve = { elite = 8 }")
    realm("A: move 2 basic from A8 to A3", "A: je déplace 1 élite de A8 vers A3")
    assert realm.army(owner="A") == {
        ("basic", "A8"): 1,
        ("basic", "A3"): 2,
        ("elite", "A3"): 1,
        ("elite", None): 7,
    }
    for order in ("2 basic from A8 to A3", "1 basic from A8 to B8", "1 basic from A8 to A8"):
        realm.refused(f"A: move {order}", "N45")


def test_n45_disbanded_men_go_back_to_the_population():
    realm = Realm("[units.basic]\nmen = 50\nupkeep = 1")
    realm.agree("B leases A 2 basic")
    realm("A: disband 3 basic")
    assert (realm.nation("A")["population"], realm.nation("A")["upkeep"]) == (9150, 1)
    realm.refused("A: disband 2 basic", "N45")
    realm.refused("A: disband 1 basic of B", "N45")


def test_n45_the_capital_moves_within_the_metropole():
    realm = Realm()
    realm("A: je déplace ma capitale en A2")
    assert realm.nation("A")["capital"] == "A2"
    for cell in ("A2", "A8", "B1", "X1"):
        realm.refused(f"A: move capital to {cell}", "N45")


def test_n45_a_defender_who_has_not_answered_cannot_reinforce():
    realm = Realm(B="garrisons.B5 = { basic = 3 }")
    realm("A: attack B8 with 1 basic")
    for order in ("move 1 basic from B5 to B8", "move 1 basic from B5 to B9", "move capital to B2"):
        realm.refused(f"B: {order}", "N15")
    realm("B: move 1 basic from B5 to B6", "B: move capital to B6")
