import pytest

from ledger.audit.warnings import Caveat, grouped, warnings_in
from tests.ledger.rules.nations.realm import Realm
from tests.support import rechained

BATTLE = ("A: attack B8 with 4 medium", "B: defend B8", "referee: resolve B8")
LUCK = 'B: luck "clover"'


@pytest.fixture
def realm():
    return Realm(B="garrisons.B8 = { medium = 2, basic = 3 }")


def found(lines, about=None):
    return [(warning.entry, warning.kind) for warning in warnings_in(lines, about)]


def test_players_phrases_and_no_intervention_leave_none_even_with_an_absent_defender(realm):
    realm(LUCK, BATTLE[0], BATTLE[2], "A: pay B 1", "referee: end turn")
    realm("A: pay B 2")
    realm.ledger.void("a slip")
    assert found(realm.lines) == []


@pytest.mark.parametrize("giver", ["referee:", "referee: for B:"])
def test_the_referees_phrase_is_named_and_is_no_players(realm, giver):
    realm(f'{giver} luck "x"', *BATTLE)
    assert found(realm.lines) == [(2, "referee_luck"), (4, "no_luck"), (5, "no_luck")]


def test_a_phrase_lasts_one_turn(realm):
    realm(LUCK, "referee: end turn", *BATTLE)
    assert found(realm.lines) == [(5, "no_luck"), (6, "no_luck")]


def test_a_battle_entered_early_and_voided_has_no_luck_whatever_is_said_later(realm):
    realm(*BATTLE[:2])
    realm.ledger.void("too early", 2)
    realm(LUCK, *BATTLE)
    assert found(realm.lines) == [(3, "no_luck"), (4, "void_after_dice"), (7, "no_luck"), (8, "no_luck")]


def test_a_voided_phrase_is_named_on_the_battle_that_follows(realm):
    realm(LUCK, 'A: luck "mine"')
    realm.ledger.void("unwelcome")
    realm(*BATTLE, 'referee: luck "late"', 'referee: adjust C treasury +1 because "gift"')
    assert found(realm.lines) == [(4, "void_of_luck"), (8, "referee_luck"), (9, "adjustment")]
    assert found(realm.lines, about={5, 6, 7}) == [(4, "void_of_luck")]


def test_table_dice_and_a_clock_that_goes_back(realm):
    realm(BATTLE[0], "B: defend B8 dice 9 1")
    entries = realm.entries
    entries[1]["at"] = "2001-01-01T00:00:00Z"
    assert found(rechained(entries)) == [(2, "clock"), (3, "table_dice")]


def test_they_are_told_once_for_each_kind():
    lines = grouped([Caveat(n, "no_luck") for n in (3, 7, 8, 9)] + [Caveat(5, "clock")])
    assert [line.split(":")[0] for line in lines] == ["Entries 3, 7–9", "Entry 5"]
