"""Actions and holdings that a setup defines (N41–N43)."""

import pytest

from ledger.errors import Refusal
from ledger.i18n import speaking
from tests.ledger.rules.nations.realm import ACTIONS, Realm, setup
from tests.support import Play

# X2 and X3 are unowned and border A8; the sea X5 lies between A8 and the island Y1.
COASTS = 'A8 = ["A2", "B8", "X2", "X3", "X5"]\nX5 = ["Y1"]'


def world(extra=""):
    realm = Realm.__new__(Realm)
    text = setup(ACTIONS + extra + "\n[cells]\nX5 = { sea = true }\nX2 = { population = 40 }")
    Play.__init__(realm, text.replace("A8 = ['A2', 'B8']", COASTS))
    return realm


def holdings(realm):
    return {(row["nation"], row["name"], row["cell"]) for row in realm.rows("holdings")}


@pytest.mark.parametrize(
    "words",
    [
        "do explore on X2",
        "explore X2",
        "Explore the cell X2",
        "j'explore la case X2",
        "je pars explorer en X2",
    ],
)
def test_n41_an_action_is_given_by_its_name_or_its_verbs(words):
    realm = world()
    realm(f"A: {words} dice 50")
    assert realm.entries[-1]["order"] == {"verb": "do", "action": "explore", "cell": "X2"}
    assert realm.nation("A")["treasury"] == 98


@pytest.mark.parametrize(("die", "found"), [(11, False), (60, False), (61, True), (100, True)])
def test_n41_the_first_outcome_at_or_above_the_total_adds_its_effects(die, found):
    realm = world()
    receipt = realm(f"A: explore X2 dice {die}")
    assert ("Empty hills." in receipt, bool(realm.rows("resources", cell="X2"))) == (not found, found)
    assert holdings(realm) == {("A", "survey", "X2")}


@pytest.mark.parametrize(
    ("order", "rule", "words"),
    [
        ("explore", "N41", "needs a cell"),
        ("research on A1", "N41", "no cell"),
        ("explore B8", "N41", "belongs to B"),
        ("explore X7", "N41", "doesn't border"),
        ("fortify B8", "N41", "doesn't hold"),
        ("colonise X2", "N41", "survey on X2"),
        ("dig A8", "N41", "requires iron"),
        ("conscript", "N41", "requires powder"),
        ("do sing", None, "no action"),
    ],
)
def test_n41_a_failed_condition_refuses_before_any_roll(order, rule, words):
    assert words in world().refused(f"A: {order}", rule)


def test_n41_per_turn_counts_for_each_nation_and_starts_again():
    realm = world()
    realm("A: explore X2 dice 50")
    assert "1 time a turn" in realm.refused("A: explore X3", "N41")
    realm.end_turns()
    realm("A: explore X3 dice 50")


def test_n41_the_price_rises_with_each_use_and_takes_men():
    realm = world()
    realm("A: explore X2 dice 50", "A: je fonde une colonie en X2")
    assert "survey on X3" in realm.refused("A: colonise X3", "N41")
    realm("referee: end turn", "A: explore X3 dice 50", "A: colonise X3")
    nation = realm.nation("A")
    assert (nation["treasury"], nation["population"], nation["happiness"]) == (
        100 - 4 - 25,
        9000 + 40 - 200,
        96,
    )
    assert realm.row("territory", cell="X3")["owner"] == "A"
    realm('referee: adjust A treasury -70 because "x"')
    realm.refused("A: fortify A8", "N22")


def test_n41_near_by_sea():
    realm = world('[actions.sail]\ntarget = "unowned"\nnear = "sea"\ntakes_cell = true')
    assert "No sea joins X3" in realm.refused("A: sail X3", "N41")
    realm.refused("B: sail Y1", "N41")
    realm("A: sail to Y1")
    assert realm.state.holder("Y1") == "A"


def test_n42_effects_name_the_action_as_their_reason():
    realm = world()
    realm("A: explore X2 dice 50", "A: colonise X2", "A: fortify X2", "A: research", "A: conscript")
    assert "colonise" in realm.row("happiness", nation="A")["reason"]
    assert "fortify" in realm.row("upkeep_changes", nation="A")["reason"]
    assert "research" in realm.rows("treasury", nation="A")[-1]["reason"]
    assert (realm.nation("A")["income"], realm.army(owner="A")["militia", None]) == (1, 2)


def test_n42_a_loss_on_the_dice_stops_at_an_empty_treasury():
    realm = world()
    realm("A: explore X2 dice 1")
    assert (realm.nation("A")["treasury"], realm.nation("A")["population"]) == (0, 8900)


def test_n42_a_resource_with_no_target_is_the_nations_own():
    realm = world('[actions.smelt]\nresource = "iron"')
    realm("A: smelt", "A: smelt", "A: dig A8", "referee: end turn")
    assert realm.nation("A")["treasury"] == 100 + 2 + 3


def test_n43_holdings_bring_income_and_upkeep_and_built_ones_follow_their_cell():
    realm = world()
    realm("A: explore X2 dice 99", "A: colonise X2", "A: dig X2", "A: fortify X2")
    assert "there already" in realm("A: dig X2")
    realm.end_turns()
    assert realm.nation("A")["treasury"] == 100 - 20 + 2 + 3 - 1
    assert realm.state.cell_defence("X2") == 5
    realm.take("X2", by="B")
    assert holdings(realm) == {("A", "survey", "X2"), ("B", "mine", "X2"), ("B", "fort", "X2")}
    assert (realm.nation("A")["upkeep"], realm.nation("B")["upkeep"]) == (0, 2)


def test_n43_the_referee_gives_and_takes_holdings():
    realm = world()
    realm('referee: adjust A holdings +fort on A8 because "built in turn 3"')
    assert holdings(realm) == {("A", "fort", "A8")}
    realm.refused('referee: adjust A holdings +fort on A8 because "x"', "N43")
    realm('MJ: ajuste A possession -fort en A8 car "rasé"')
    assert holdings(realm) == set()


def test_n45_an_unanswered_attack_forbids_reinforcing_by_an_action():
    realm = world()
    realm("B: research", "A: attack B8 with 1 basic")
    for order in ("fortify B8", "conscript"):
        realm.refused(f"B: {order}", "N15")
    realm("B: research", "B: fortify B5")


def test_actions_on_the_ledgers_dice_are_audited_and_told_in_french():
    realm = world()
    with speaking("fr"):
        assert "Jet de 1d100" in realm("A: explore X2")
    realm("referee: end campaign")
    assert (realm.audit().problem, realm.audit().verified) == (None, 3)


def test_the_brief_shows_holdings_resources_prices_and_arrears():
    realm = world()
    realm.agree("A pays B 5")
    realm("A: explore X2 dice 99", "A: colonise X2", "referee: end turn")
    brief = "\n".join(realm.ledger.rules.brief(realm.state, "A"))
    for words in ("Resources: iron on X2", "survey on X2", "colonise (15 UM", "A owes B 5 UM for Pact"):
        assert words in brief


@pytest.mark.parametrize(
    ("lines", "words", "faulty"),
    [
        ('roll = "2d6"\noutcomes = [{ upto = 11 }]', "stop at 11, and 2d6 goes up to 12", "outcomes"),
        ('roll = "1d6"\noutcomes = [{ upto = 6 }, { upto = 3 }]', "rising order", "outcomes"),
        ("outcomes = [{ upto = 6 }]", "need a “roll”", "outcomes"),
        ('roll = "9999d6"', "A roll has from 1 to", "roll"),
        ("roll = \"__import__('os').getcwd()\"", "Write dice as", "roll"),
        ('holding = "frot"', "no holding “frot”", "holding"),
        ('roll = "1d6"\noutcomes = [{ upto = 6, holding = "x" }]', "no holding “x”", "outcomes"),
        ('requires = ["survye"]', "Did you mean “survey”", "requires"),
        ("units = { dragon = 1 }", "no unit type “dragon”", "units"),
        ("near = true", "needs a “target”", "near"),
        ('target = "any"\nnear = "land"', "near", "near"),
        ('target = "own"\ntakes_cell = true', "takes a cell", "takes_cell"),
        ('verbs = ["Attaque"]', "built-in order", "verbs"),
        ('verbs = ["declare war"]', "built-in order", "verbs"),
        ('verbs = ["pars explorer"]', "already means the action “explore”", "verbs"),
        ("cots = 3", "Did you mean “cost”", "cots"),
    ],
)
def test_n41_a_faulty_action_is_refused_with_its_line(lines, words, faulty):
    text = setup(f"{ACTIONS}[actions.odd]\n{lines}")
    with pytest.raises(Refusal) as caught:
        Play(text)
    line = max(n for n, line in enumerate(text.splitlines(), 1) if line.startswith(faulty))
    assert str(caught.value).startswith(f"campaign.toml, line {line}: ")
    assert words in str(caught.value)


def test_n41_an_action_may_keep_to_land_or_to_sea():
    realm = Realm(
        '[cells.X1]\nsea = true\n[actions.annex]\ntarget = "unowned"\nterrain = "land"\ntakes_cell = true\n'
        '[actions.fish]\ntarget = "any"\nterrain = "sea"\ntreasury = 1'
    )
    assert "X1 is sea" in realm.refused("A: annex X1", "N41")
    assert "X2 is land" in realm.refused("A: fish X2", "N41")
    realm("A: annex X2", "A: fish X1")
    assert (realm.state.holder("X2"), realm.nation("A")["treasury"]) == ("A", 101)
