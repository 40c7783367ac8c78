"""The brief lists what can be done now, and says why the rest can't."""

from tests.ledger.rules.nations.realm import Realm, duel

ACTIONS = """
[cells]
B8 = { resources = ["iron"] }
[actions.feast]
cost = 5
happiness = 1
per_turn = 1
[actions.palace]
cost = 500
happiness = 9
[actions.forge]
requires = ["iron"]
happiness = 1
[actions.dredge]
target = "own"
terrain = "sea"
happiness = 1
[actions.patrol]
target = "own"
happiness = 1
"""


def brief(realm, nation):
    return realm.ledger.rules.brief(realm.state, nation)


def test_an_action_that_would_be_refused_comes_with_the_reason():
    realm = Realm(ACTIONS)
    assert "Actions left this turn: feast (5 UM), forge (costs nothing), patrol (costs nothing)." in brief(
        realm, "B"
    )
    realm("A: feast")
    assert [line for line in brief(realm, "A") if line.startswith(("Actions", "Not now"))] == [
        "Actions left this turn: patrol (costs nothing).",
        "Not now: feast (5 UM). The action “feast” can be done 1 time a turn, and A has done so.",
        "Not now: palace (500 UM). A has 95 UM, and this takes 500.",
        "Not now: forge (costs nothing). The action “forge” requires iron, which A lacks.",
        "Not now: dredge (costs nothing). No cell suits it.",
    ]
    realm("referee: end campaign")
    assert "patrol" not in " ".join(brief(realm, "A"))


def test_units_are_offered_for_rebuying_only_to_a_nation_that_can_pay():
    realm = duel("elite = 9", "basic = 1")
    realm("referee: resolve B8", "referee: end turn")
    assert "May be rebought this turn: 1 basic." in brief(realm, "B")
    realm(f"B: pay C {realm.state.nations['B'].treasury}")
    assert "Not now: rebuying 1 basic. B has 0 UM, and this takes 10." in brief(realm, "B")
