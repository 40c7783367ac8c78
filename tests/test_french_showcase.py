import pytest

from tests.support import Play

NAME = "mer-d-ambre"


@pytest.fixture(scope="module")
def showcase():
    return Play.example(NAME, played=True)


def test_most_of_its_turns_are_peaceful(showcase):
    assert showcase.state.language == "fr"
    assert {row["turn"] for row in showcase.rows("battles")} == {5, 6}
    done = {event["action"] for event in showcase.events("action.done")}
    assert done == showcase.state.actions.keys()


def test_other_dice_tell_the_same_story(showcase):
    again = Play.example(NAME, played=True)
    assert again.lines[0] != showcase.lines[0]
    for table in ("nations", "territory", "armies", "battles", "holdings", "resources", "promises"):
        assert again.rows(table) == showcase.rows(table)
