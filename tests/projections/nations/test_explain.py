import pytest

from campaigns import DEFAULT, shipped
from ledger.errors import Refusal
from projections.database.lookup import turn_end
from projections.nations import explain
from tests.support import Play


@pytest.fixture(scope="module")
def showcase():
    return Play.example(DEFAULT, played=True)


@pytest.fixture
def played(war):
    war("submit", shipped()["first-war"] / "orders.txt")
    return war


def subject(play, nation, turn=None):
    play.rows("nations")
    return explain.find_subject(play.db.conn, nation, turn and turn_end(play.db, turn))


@pytest.mark.parametrize("turn", [1, 3, 4, 8, 11, None])
def test_every_figure_adds_up_to_the_nations_table(showcase, turn):
    for nation in showcase.rows("nations", turn_ended=turn):
        asked = subject(showcase, nation["name"], turn)
        for figure in explain.FIGURES:
            rows = explain.standing_changes(asked) if figure == "standing" else explain.changes(asked, figure)
            assert sum(row.change for row in rows) == rows[-1].total == nation[figure]
        assert explain.standing_changes(asked)[-1].partners == nation["partners"]


@pytest.mark.parametrize("turn", [2, 7, None])
def test_the_roles_add_up_to_the_mercenary_table(showcase, turn):
    subjects = [subject(showcase, row["name"], turn) for row in showcase.rows("nations", turn_ended=turn)]
    assert {
        (asked.nation, role): explain.standing_changes(asked, role)[-1].total
        for asked in subjects
        for role in explain.roles(asked)
    } == {
        (row["nation"], row["role"]): row["standing"]
        for row in showcase.rows("mercenary_standing", turn_ended=turn)
    }


def test_a_breach_and_its_repair_are_both_shown(showcase):
    broken, repaired = explain.standing_changes(subject(showcase, "Varkhal"), "employer")[1:]
    assert (broken.agreement, broken.blame, repaired.blame) == ("Ironpurse", 3, 1)
    assert (
        repaired.reason
        == "Repaired or forgiven, toward Greycloaks: it counts 1 in B. It counted 3 until then."
    )


def test_a_verdict_overturned_takes_its_blame_back(showcase):
    broken, ruled = explain.standing_changes(subject(showcase, "Tidemark", 3))[1:]
    assert (broken.total, ruled.total) == (28, 60)
    assert ruled.reason == "Kept toward Mossfell: it counts 1 in K."


def test_a_third_contract_with_one_friend_is_shown_as_capped():
    play = Play.example("first-war")
    for name in ("One", "Two", "Three"):
        play(
            f"Bahamut: propose contract {name} with Souricette for 1 turn: Bahamut pays Souricette 1",
            f"Souricette: sign {name}",
            f"Bahamut: pay Souricette 1 for {name}",
            "referee: end turn",
        )
    rows = explain.standing_changes(subject(play, "Bahamut"))
    assert [row.total for row in rows] == [50, 60, 66, 66]
    assert ["capped" in row.reason for row in rows] == [False, False, False, True]


def test_a_nation_has_no_figures_before_its_founding(showcase):
    with pytest.raises(Refusal, match="founded later, in turn 11"):
        subject(showcase, "Dawnholm", 10)


def test_the_command_shows_the_formula_the_partners_and_the_roles(played):
    text = played("explain", "bahamut", "standing").stdout
    assert "⌊100 × 3 ÷ 8⌋ = 37" in text
    assert "It rests on 2 partners." in text
    assert "Standing as employer: 28" in text


def test_french_names_and_a_past_turn(played):
    found = played.json("explain", "Bahamut", "Bonheur", "--turn", 2)
    assert [row["change"] for row in found["entries"]] == [100, -5, 2, 1, 1]
    assert found["total"] == 99
    assert played.json("explain", "Bahamut", "entretien", "--turn", 1)["total"] == 1
    assert played.json("explain", "Bahamut", "tresor")["total"] == 104


def test_a_voided_entry_explains_nothing(war):
    war("order", "Bahamut: pay Souricette 5")
    war("void", "--because", "a slip")
    assert [row["total"] for row in war.json("explain", "Bahamut", "treasury")["entries"]] == [100]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Bahamutt", "standing"], "Did you mean “Bahamut”?"),
        (["Bahamut", "standin"], "Did you mean “standing”?"),
        (["Bahamut", "upkeep", "--turn", 9], "There is no turn 9"),
        (["Bahamut", "upkeep", "--turn", 10**30], "There is no turn"),
    ],
)
def test_bad_questions_are_refused_clearly(war, arguments, message):
    assert message in war("explain", *arguments, status=1).stderr
