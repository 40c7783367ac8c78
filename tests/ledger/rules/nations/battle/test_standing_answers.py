import pytest

from ledger.rules.nations.odds import odds
from ledger.rules.nations.odds.battles import position_of
from tests.ledger.rules.nations.realm import Realm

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
