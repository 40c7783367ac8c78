import pytest

from campaigns import shipped
from tests.support import Play


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_campaign_plays_verifies_and_gives_its_expected_rows(name):
    play = Play.example(name, played=True)
    audit = play.audit()
    assert (audit.failed, audit.pending, audit.problem) == (0, 0, None)
    assert play.tables() == play.tables(rebuilt=True)
    if (expected := shipped()[name] / "expected.toml").exists():
        play.check_expected(expected)
