import pytest

from ledger.errors import Refusal, Repeated
from ledger.intake.message import Terms
from tests.ledger.rules.nations.realm import Realm

FIGHT = "A: pay B 1\nA: attack B8 with 4 medium\nB: defend B8\n"


def test_a_file_is_all_or_nothing():
    realm = Realm()
    with pytest.raises(Refusal, match=r"week.txt, line 3: .*N22"):
        realm.ledger.submit("A: pay B 1\nreferee: end turn\nA: pay B 999", Terms("week.txt"))
    assert len(realm.lines) == 1


def test_all_syntax_errors_come_at_once_before_any_order_is_taken():
    with pytest.raises(Refusal) as caught:
        Realm().ledger.submit(FIGHT + "A: atack B9\n\n# fine\nA: pay B\nno actor here", Terms("f"))
    assert [fault.line for fault in caught.value.faults] == [4, 7, 8]


def test_what_rolled_the_ledgers_dice_stays_and_the_corrected_file_resumes():
    realm = Realm()
    outcome = realm.ledger.submit(FIGHT + "C: pay D 1\nC: pay D 999")
    assert (outcome.refusal.line, outcome.kept_to_line, len(realm.lines)) == (5, 3, 4)
    outcome = realm.ledger.submit(FIGHT + "C: pay D 1\nC: pay D 9")
    assert (outcome.already, [realm.nation(name)["treasury"] for name in "AC"]) == ([(2, 4)], [99, 90])
    assert realm.ledger.submit(FIGHT + "C: pay D 1\nC: pay D 9").already == [(2, 4), (5, 6)]


def test_the_faulty_file_sent_again_after_its_correction_rolls_nothing_twice():
    realm = Realm()
    faulty = FIGHT + "referee: resolve B8\nC: pay D 999"
    realm.ledger.submit(faulty)
    realm.ledger.submit(faulty.replace("999", "9"))
    with pytest.raises(Refusal, match="this takes 999"):
        realm.ledger.submit(faulty)
    assert realm.nation("A")["treasury"] == 99


def test_table_dice_show_nothing_so_nothing_stays():
    realm = Realm()
    with pytest.raises(Refusal):
        realm.ledger.submit(FIGHT.strip() + " dice 9 1\nC: pay D 999")
    assert len(realm.lines) == 1


def test_what_met_anothers_secret_stays():
    realm = Realm(B="garrisons.B8 = { medium = 2, basic = 2 }")
    realm("B: plan losing medium", "A: attack B8 with 4 elite", "B: defend B8 dice 10 1")
    assert realm.ledger.submit("A: strike B8 dice 2 1\nA: pay B 999").kept_to_line == 1


def test_the_same_orders_apply_once_a_turn_however_they_are_written():
    realm = Realm()
    realm.ledger.submit("A: pay B 5\nA: garrison A8 with 1 medium")
    realm("B: pay C 1")
    assert realm.ledger.submit("paie b 5,00 UM # encore\ngarnit a8 avec 1 moyenne.", actor="a").already == [
        (2, 3)
    ]
    with pytest.raises(Repeated, match="= #2 A: pay B 5"):
        realm.ledger.submit("A: pay B 5")
    assert realm.ledger.submit("A: pay B 5", Terms(again=True)).records
    realm.end_turns()
    assert realm.ledger.submit("A: pay B 5").records


def test_a_file_that_ends_the_turn_is_the_same_only_while_it_is_the_newest():
    realm = Realm()
    realm.ledger.submit("referee: end turn")
    assert realm.ledger.submit("MJ: fin du tour").already == [(2, 2)]
    realm("A: pass")
    assert realm.ledger.submit("referee: end turn").records


def test_a_voided_file_never_matches_and_a_single_order_may_be_repeated():
    realm = Realm()
    realm.ledger.submit("A: pay B 5")
    realm.ledger.void("slip")
    realm.ledger.submit("A: pay B 5")
    realm.ledger.order("A: pay B 5")
    realm.ledger.order("A: pay B 5")
    assert realm.nation("A")["treasury"] == 85


def test_a_dry_run_records_nothing_and_shows_neither_the_dice_nor_the_seed():
    realm = Realm()
    realm("A: plan B8 losing elite")
    runs = [realm.ledger.submit(FIGHT + "referee: resolve B8", Terms(dry_run=True)) for _run in range(20)]
    assert len({run.lines[2].partition(b'"rolls"')[2] for run in runs}) > 1
    ending = b"".join(realm.ledger.submit("referee: end turn", Terms(dry_run=True)).lines).decode()
    assert realm.state.dice.seed.hex() not in ending
    assert "elite" not in ending
    assert len(realm.lines) == 2


@pytest.mark.parametrize(
    ("dice", "message"), [("5", "more dice"), ("9 1 5", "rolls 2 dice, not 3"), ("11 1", "can't show 11")]
)
def test_table_dice_are_exactly_those_that_the_order_rolls(dice, message):
    realm = Realm()
    realm("A: attack B8 with 1 basic")
    assert message in realm.refused(f"B: defend B8 dice {dice}")


@pytest.mark.parametrize(
    "name, called", [("Concord", "the treaty Concord"), ("Treaty of Ys", "Treaty of Ys")]
)
def test_a_file_that_names_its_own_proposal_is_not_taken_twice(name, called):
    realm, text = Realm(), f"A: propose treaty {name} with B: peace\nB: sign {called}"
    realm.ledger.submit(text)
    assert realm.ledger.submit(text).already == [(2, 3)]
