import pytest

from campaigns import DEFAULT

WORKED_EXAMPLE = "6 elite, 8 medium, 14 basic", "4 elite, 10 medium, 4 basic, 2 improvised"
CLOSE = "2 medium, 3 basic", "1 elite, 4 basic"
ATTACK = "Bahamut: attack A with 2 elite, 4 medium, 3 basic"


def test_it_needs_no_campaign(cli):
    found = cli.json("odds", *WORKED_EXAMPLE)
    assert (found["attacker"], found["defender"], found["stalemate"], found["exact"]) == (1, 0, 0, True)
    assert found["expected_losses"]["defender"] == {"elite": 4, "medium": 10, "basic": 4, "improvised": 2}
    assert "The attacker wins: 100%" in cli("odds", *WORKED_EXAMPLE).stdout


def test_units_are_read_as_in_orders(cli):
    french = cli.json("odds", "1 moyenne, 3 unités basiques et 1 MEDIUM", "1 élite + 4 basic of Brume")
    assert french["attacker"] == cli.json("odds", *CLOSE)["attacker"]


@pytest.mark.parametrize(
    "option",
    [
        ["--scaled-die"],
        ["--fort", "3"],
        ["--initiative-each-round"],
        ["--attacker-losing", "medium"],
        ["--defender-losing", "élites, basic"],
        ["--attacker-retreat", "80%"],
        ["--defender-retreat", "80"],
    ],
)
def test_each_option_changes_the_odds(cli, option):
    assert cli.json("odds", *CLOSE, *option)["attacker"] != pytest.approx(
        cli.json("odds", *CLOSE)["attacker"]
    )


def test_a_campaign_lends_its_types_and_the_house_rules_in_force(cli):
    cli("new", cli.folder, "--example", DEFAULT)
    assert cli.json("odds", "2 galleys", "2 militia")["stalemate"] == 1
    plain = cli.json("odds", *CLOSE)
    cli("order", 'referee: amend scaled_die to true because "a trial"')
    assert cli.json("odds", *CLOSE) == plain
    cli("order", "referee: end turn")
    assert cli.json("odds", *CLOSE)["attacker"] != plain["attacker"]
    assert cli.json("odds", *CLOSE, "--no-scaled-die") == plain


def test_n36_n37_mixed_armies_follow_the_flags(cli):
    cli("new", cli.folder, "--example", DEFAULT)
    armies = "2 galleys, 1 militia", "1 galley, 2 militia"
    flags = (
        ["--no-combined-arms", "--no-coasts"],
        ["--combined-arms", "--no-coasts"],
        ["--combined-arms", "--coasts"],
    )
    aimed, combined, ashore = (cli.json("odds", *armies, *some)["attacker"] for some in flags)
    assert len({aimed, combined, ashore}) == 3
    assert cli.json("odds", *armies, *flags[2], "--at-sea")["attacker"] == combined


def test_an_open_battle_by_its_cell_or_its_number(war):
    war("order", ATTACK)
    assert war.json("odds", "--battle", "a") == war.json("odds", "--battle", "1")
    assert war.json("odds", "--battle", "A")["attacker"] == pytest.approx(0.5)
    assert "Souricette hasn't answered" in war("odds", "--battle", "A").stdout


def test_a_defender_tries_an_answer_before_giving_it(war):
    war("order", ATTACK)
    tried = war.json("odds", "--battle", "A", "--defend", "depuis partout")
    assert tried["units"]["defender"] == {"elite": 4, "medium": 10, "basic": 4}
    assert "N16" in war("odds", "--battle", "A", "--defend", "with 1 elite", status=1).stderr
    war("order", "Souricette: defend A from all dice 5 5")
    assert war.json("odds", "--battle", "A")["units"] == tried["units"]
    assert "is engaged" in war("odds", "--battle", "A", "--defend", "from all", status=1).stderr


def test_nothing_printed_depends_on_anothers_plan(war):
    war("order", ATTACK)
    askers = [], ["--as", "Bahamut"], ["--as", "referee"], ["--as", "Souricette"]
    before = [war("odds", "--battle", "A", *asker).stdout for asker in askers]
    war("order", "Souricette: plan losing elite retreat below 90%")
    *others, own = [war("odds", "--battle", "A", *asker).stdout for asker in askers]
    assert others == before[:3]
    assert "Retreats below 90%" in own


def test_a_sampled_figure_says_so(cli, monkeypatch):
    monkeypatch.setattr("projections.nations.cli.odds.BUDGET", 0)
    assert "too large to be exact" in cli("odds", *CLOSE).stdout
    found = cli.json("odds", *CLOSE)
    assert not found["exact"]
    assert 0 < found["error"] < 0.1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["2 elit", "1 basic"], 1, "Did you mean “elite”?"),
        (["elite", "1 basic"], 1, "Write units as in"),
        (["", "1 basic"], 1, "Write units as in"),
        (["0 elite", "1 basic"], 1, "must be from 1"),
        ([*CLOSE, "--attacker-losing", "3 4"], 1, "order of losses"),
        ([*CLOSE, "--attacker-retreat", "140%"], 2, "from 0 to 100"),
        (["2 elite"], 2, "each in quotes"),
        ([*CLOSE, "--as", "Bahamut"], 2, "go with --battle"),
        (["--battle", "B8"], 1, "Open now: A (#1)"),
        (["--battle", "Z9"], 1, "Z9"),
        (["--battle", "A", "--as", "Bahamutt"], 1, "Did you mean “Bahamut”?"),
    ],
)
def test_bad_questions_are_refused_clearly(war, arguments, status, message):
    war("order", ATTACK)
    assert message in war("odds", *arguments, status=status).stderr
