import pytest

from campaigns import DEFAULT
from tests.support import Play

STORY = ("nations", "territory", "armies", "battles", "battle_units", "promises", "mercenary_standing")


@pytest.fixture(scope="module")
def showcase():
    return Play.example(DEFAULT, played=True)


def test_the_showcase_is_a_full_season(showcase):
    assert len(showcase.rows("nations")) >= 6
    assert showcase.state.turn > 12
    assert any(cell.sea for cell in showcase.state.board.cells.values())
    assert {row["status"] for row in showcase.rows("promises")} >= {"open", "kept", "broken", "repaired"}
    assert {row["owner"] for row in showcase.rows("battle_units", battle=7, side="attacker")} == {
        "Serrane",
        "Aldmere",
        "Tidemark",
        "Greycloaks",
    }
    assert showcase.rows("agreements", was_secret=1)
    assert showcase.rows("entries", verb="dispute")


def test_the_audit_has_dice_of_both_kinds_to_check(showcase):
    assert {row["source"] for row in showcase.rows("rolls")} == {"seed", "table"}


def test_other_dice_tell_the_same_story(showcase):
    again = Play.example(DEFAULT, played=True)
    assert again.rows("rolls") != showcase.rows("rolls")
    for table in STORY:
        assert again.rows(table) == showcase.rows(table)
