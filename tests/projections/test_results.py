"""What came of a battle, a shot or an action, in each game."""

import pytest

from projections.database.catching_up import catch_up
from projections.database.reader import Reader
from projections.news import news_between
from projections.results import results_in, results_since
from tests.ledger.rules.nations.realm import ACTIONS, Realm, duel
from tests.projections.site.reading import page_of, words
from tests.support import Play


def reader_of(play):
    catch_up(play.db, play.ledger)
    return Reader(play.db.conn)


def last_result(play):
    return results_in(reader_of(play), [play.ledger.head()[0]])[-1]


def faces(result):
    return [[die.value for throw in each.throws for die in throw.dice] for each in result.rounds]


def test_a_battle_ends_on_its_winner_cell_losses_and_dice():
    realm = duel("elite = 2", "basic = 2")
    realm("A: strike B8 dice 1 9")
    assert [each.is_over for each in results_since(reader_of(realm), "B", 0)] == [False]
    realm("B: strike B8 dice 2 7", "A: strike B8 dice 10 1")
    result = last_result(realm)
    assert result.in_words() == [
        "A wins the battle of B8 against B.",
        "A occupies B8, taken from B with its 1000 people.",
        "A. Losses: none. Survivors: 2 elite.",
        "B. Losses: 2 basic. Survivors: nobody.",
    ]
    assert faces(result) == [[10, 1], [1, 9], [7, 2], [10, 1]]  # the attacker's die is on the left
    assert all(die.by_hand for each in result.rounds for throw in each.throws for die in throw.dice)
    page = page_of(realm, "battle", 1)
    assert (
        page.index("A wins the battle") < page.index('class="face') < page.index('<details id="arithmetic">')
    )
    assert "Losses 2 basic Survivors nobody" in words(page)


def test_whoever_fought_sees_it_later_until_it_is_voided():
    realm = Realm()
    realm("B: always defend", "A: attack B8 with 1 basic", "C: join defence B8 with 4 elite")
    before = realm.ledger.head()[0]
    realm("referee: resolve B8")
    reader = reader_of(realm)
    (result,) = results_since(reader, "B", before)
    assert result.winners == {"B", "C"} and result.facts == ["B keeps B8."]
    assert [len(results_since(reader, player, before)) for player in "ACD"] == [1, 1, 0]
    assert not results_since(reader, "B", before + 1) and not results_since(reader, "B", 0, [before + 1])
    realm.ledger.void("a slip")
    assert "a slip" in news_between(realm.ledger.public, before + 1, before + 2).told["C"][0]
    assert not results_since(reader_of(realm), "B", 0) and not results_in(reader_of(realm), [before + 1])


@pytest.mark.parametrize("lessor", ["B", "C"])
def test_hiring_units_out_is_no_victory(lessor):
    realm = Realm()
    realm.agree(f"{lessor} leases A 4 elite", kind="contract", parties=f"{lessor}, A")
    realm(f"A: attack B8 with 4 elite of {lessor}", "B: defend B8", "referee: resolve B8")
    (result,) = results_since(reader_of(realm), lessor, 0)
    assert (result.winners, result.losers) == ({"A"}, {"B"})


def test_a_sealed_plan_is_not_in_the_result():
    realm = duel("elite = 3", "basic = 4, medium = 4")
    realm("B: plan B8 retreat below 87%", "referee: resolve B8")
    assert "87" not in " ".join([*last_result(realm).facts, *last_result(realm).account])


def test_an_action_leads_with_what_came_of_it():
    realm = Realm(ACTIONS.replace("near = true", ""))
    realm("A: explore X1 dice 40")
    result = last_result(realm)
    assert result.in_words() == ["A · explore on X1: Empty hills.", "Holding survey.", "Paid: 2 UM."]
    assert faces(result) == [[40]]


@pytest.mark.parametrize("name", ["first-war", "the-ford", "the-chapel"])
def test_every_die_of_a_sample_battle_is_drawn_and_every_loss_counted(name):
    play = Play.example(name, played=True)
    reader = reader_of(play)
    results = results_in(reader, range(play.ledger.head()[0] + 1))
    assert results and all(result.is_over for result in results)
    for result in results:
        sql = "SELECT entry FROM battle_entries WHERE battle = ?"
        entries = reader.column(sql, result.battle) if result.battle else [result.entry]
        rolled = [roll["value"] for roll in play.rows("rolls") if roll["entry"] in entries]
        assert sorted(value for each in faces(result) for value in each) == sorted(rolled)
    sql = {
        "first-war": "SELECT total(lost) FROM battle_units",
        "the-ford": "SELECT total(dead + wounded) FROM losses WHERE battle",
        "the-chapel": "SELECT total(json_extract(data, '$.lost')) FROM events WHERE type GLOB '[mc]*s.[lk]*'",
    }[name]
    assert sum(toll.lost for result in results for toll in result.tolls) == reader.value(sql) > 0
