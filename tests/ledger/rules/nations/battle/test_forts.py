from ledger.rules.nations.odds.battles import position_of
from tests.ledger.rules.nations.realm import Realm

FORT = """
[holdings.fort]
built = true
defence = 5
[actions.fortify]
target = "own"
holding = "fort"
"""


def fortified(extra=""):
    realm = Realm(FORT + extra, B="garrisons.B8 = { basic = 4 }\nreserve = { elite = 1 }")
    realm("B: do fortify on B8")
    return realm


def defences(realm):
    return [strike["defence"] for strike in realm.events("strike.made")]


def test_n43_a_holding_adds_once_to_the_defenders_of_its_cell_and_to_the_odds():
    realm = fortified()
    realm("A: attack B8 with 4 basic")
    assert position_of(realm.state, realm.state.battles["B8"]).fortification == 5
    assert "add 5 to the defence" in realm("B: defend B8 from all dice 10 1")
    realm("A: strike B8 dice 1 10", "B: strike B8 dice 1 10")
    assert defences(realm) == [8 + 2 + 5, 8]
    assert realm.audit().failed == 0


def test_n43_it_counts_as_it_was_at_engagement():
    realm = Realm(FORT + "[house_rules]\ncombined_arms = true", B="garrisons.B8 = { basic = 4 }")
    realm(
        "A: attack B8 with 4 basic", "B: defend B8 dice 10 1", "B: do fortify on B8", "A: strike B8 dice 1 10"
    )
    assert defences(realm) == [8]


def test_n43_a_fort_that_is_taken_defends_its_takers():
    realm = fortified("[house_rules]\ncombined_arms = true")
    realm.take(units="2 basic")
    realm("B: attack B8 with 4 basic", "A: defend B8 dice 10 1", "B: strike B8 dice 1 10")
    assert defences(realm) == [4 + 5]
