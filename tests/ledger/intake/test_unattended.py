"""K6 and K14: ending early, turns of a set length, and vacant seats."""

import pytest

from ledger import Refusal, speaking
from ledger.core.entry import read_entry
from ledger.intake.invitations import Invitations
from ledger.intake.left_orders import LeftOrders
from ledger.language.writer import entry_text
from tests.ledger.rules.nations.realm import Realm
from tests.support import Play

EARLY = '[clock]\nzone = "Europe/Paris"\nearly = true\n'
NOW = "03-15T10:00"
VACATE = 'referee: vacate B because "gone"'


def passes(players):
    return [f"{player}: pass" for player in players]


def test_k6_the_turn_ends_once_all_have_passed_since_the_last_other_order(calendar):
    realm = Realm(EARLY)
    realm(*passes("ABC"), "A: pay B 1", "D: pass")
    assert calendar.tick(realm, NOW) == []
    assert "Yet to pass: A, B and C." in realm.ledger.timetable(realm.ledger.public_game()).in_words()
    realm("A: pass", "referee: deadline 2027-04-01 20:00", "B: pass", "referee: for C: pass")
    assert calendar.tick(realm, NOW) == ["end turn"]
    assert calendar.tick(realm, NOW) == []


@pytest.mark.parametrize(
    "before",
    [
        ["referee: pause"],
        ["referee: clock Europe/Paris"],
        ["A: attack B8 with 1 elite"],
        ["A: propose treaty Pact with B for 2 turns: peace"],
        ["A: propose contract Toll with B for 2 turns: A pays B 5 per turn", "B: sign Toll"],
    ],
)
def test_k6_it_waits_while_anything_is_awaited_or_the_clock_is_off(calendar, before):
    realm = Realm(EARLY)
    realm(*before, *passes("ABCD"))
    assert calendar.tick(realm, NOW) == []


def test_k6_sealed_attacks_are_opened_and_their_defenders_awaited(calendar):
    realm = Realm(EARLY + "[house_rules]\nsealed_attacks = true")
    realm("A: attack B8 with 1 elite", *passes("ABCD"))
    assert calendar.tick(realm, NOW) == ["open attacks"]


def test_k4_a_void_ends_no_turn(calendar):
    realm = Realm(EARLY)
    realm(*passes("ABCD"), "A: pay B 1")
    realm.ledger.void("a slip")
    assert calendar.tick(realm, NOW) == []


@pytest.mark.parametrize(
    ("every", "stored", "deadline"),
    [
        ("3 days", "3 days", "2027-03-18T11:00+01:00"),
        ("tous les 3 jours", "3 days", "2027-03-18T11:00+01:00"),
        ("36h", "36 hours", "2027-03-16T23:00+01:00"),
        ("2 Semaines", "14 days", "2027-03-29T11:00+02:00"),
        ("week", "7 days", "2027-03-22T11:00+01:00"),
    ],
)
def test_k6_a_turn_may_have_a_length(calendar, every, stored, deadline):
    state = Realm(f'{EARLY}every = "{every}"').state
    assert (state.schedule.every, state.deadline) == (stored, deadline)


@pytest.mark.parametrize("every", ["0 days", "999 days", "3 fortnights", "3", "1.5 days"])
def test_k6_a_length_that_makes_no_sense_is_refused(every):
    with pytest.raises(Refusal, match=r"A turn lasts|such as “3 days”"):
        Realm(f'{EARLY}every = "{every}"')


@pytest.mark.parametrize(
    "order",
    ["clock every 3 days Europe/Paris auto early", "horloge tous les 3 jours Paris anticipée automatique"],
)
def test_k6_each_turn_has_its_whole_length_however_the_last_one_ended(calendar, order):
    realm = Realm()
    realm(f"referee: {order}")
    with speaking("fr"):
        realm(entry_text(read_entry(realm.lines[-1]), realm.ledger.rules))
    assert realm.entries[-1]["order"] == realm.entries[-2]["order"]
    assert calendar.tick(realm, NOW) == ["deadline"]
    realm(*passes("ABCD"))
    assert calendar.tick(realm, "03-16T08:30") == ["end turn", "deadline"]
    assert calendar.tick(realm, "03-19T08:29") == []
    assert calendar.tick(realm, "03-25T12:00") == ["end turn", "deadline"]
    assert realm.state.deadline == "2027-03-28T13:00+02:00"
    assert realm.audit().failed == 0


def test_k14_a_vacant_nation_keeps_what_it_has_and_nobody_waits_for_it(calendar):
    realm = Realm(EARLY)
    realm.agree("peace", parties="B, C")
    realm("B: secretly always abandon B8", "A: propose treaty Offer with B for 2 turns: peace", VACATE)
    assert (realm.awaited(), realm.verdict("peace", debtor="B", agreement="Pact")) == ([], "open")
    assert realm.rows("vacancies") == [{"player": "B"}]
    assert "vacant" in realm.refused("B: pass", "K14")
    assert "already vacant" in realm.refused(VACATE)
    realm("A: attack B8 with 1 elite")
    assert realm.awaited() == [("referee", "resolve B8")]
    assert (calendar.tick(realm, NOW), realm.outcome()) == (["resolve"], "abandoned")
    realm(*passes("ACD"))
    assert calendar.tick(realm, NOW) == ["end turn"]
    assert realm.nation("B")["silent_turns"] == 0
    Invitations(realm.ledger).invite("B")
    realm("B: pass")
    assert (realm.rows("vacancies"), realm.audit().failed) == ([], 0)


def test_k14_it_takes_one_active_player(calendar):
    realm = Realm(EARLY)
    realm(*(f"arbitre : libère la place de {player} car « parti »" for player in "ABCD"))
    assert calendar.tick(realm, NOW) == []
    realm("arbitre : successeur pour A", "A: pass")
    assert calendar.tick(realm, NOW) == ["end turn"]


def test_k14_a_battle_that_is_voided_is_not_fought_again_at_once(war):
    war("order", "referee: clock Europe/Paris early")
    war("order", 'referee: vacate Souricette because "gone"')
    war("order", "Bahamut: attack 8 with 6 elite")
    assert "resolve 8" in war("tick").output
    war("void", "--because", "a slip")
    assert war.json("status")["clock_waits"] == "voided"


def test_k14_in_operations_the_clock_plays_a_vacant_side_at_once(calendar):
    play = Play.example("the-ford")
    gone = play.state.chooser or play.state.active
    play("referee: clock Europe/Paris auto", f'referee: vacate "{gone}" because "gone"')
    assert calendar.tick(play, NOW)
    assert gone not in [row["actor"] for row in play.rows("awaited")]
    assert play.audit().failed == 0


def test_k14_a_correction_shuts_out_whom_it_vacates_and_not_a_successor():
    realm = Realm()
    invitations = Invitations(realm.ledger)
    leaver = invitations.invite("C")
    realm('referee: vacate D because "gone"', VACATE, "C: next turn: pay A 1")
    successor = invitations.invite("B")
    realm.ledger.correct(2, 'vacate C because "gone"', because="it was C")
    assert [bool(invitations.of_token(token)) for token in (leaver, successor)] == [False, True]
    assert (realm.state.vacant, LeftOrders(realm.ledger.store).waiting("C", realm.state)) == (["C"], [])
