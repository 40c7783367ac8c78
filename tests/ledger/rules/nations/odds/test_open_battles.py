"""The odds against the engine itself."""

import pickle
import random
from contextlib import suppress
from math import sqrt

import pytest

from ledger.core.act import Act
from ledger.rules.nations.battle.fight import Fight
from ledger.rules.nations.battle.orders import Resolve
from ledger.rules.nations.odds import odds
from ledger.rules.nations.odds.battles import position_of
from tests.support import Play

SETUP = """
name = "Skirmish"
rules = "nations"
table_dice = true
[house_rules]
{rule}
[map.borders]
A1 = ["A2", "A3", "A4", "A5", "A6", "A7", "B8"]
B1 = ["B2", "B3", "B4", "B5", "B6", "B7", "B8"]
[units.frigate]
tier = "medium"
attack = 4
defence = 2
domain = "naval"
reach = ["land"]
[nations.Avalon]
capital = "A1"
metropole = ["A1", "A2", "A3", "A4", "A5", "A6", "A7"]
reserve = {{ medium = 2, basic = 3, frigate = 1 }}
[nations.Brume]
capital = "B1"
metropole = ["B1", "B2", "B3", "B4", "B5", "B6", "B7"]
cells = ["B8"]
garrisons = {{ B8 = {{ medium = 2, basic = 2, militia = 2 }}, B1 = {{ elite = 2 }} }}
"""
ATTACK = "Avalon: attack B8 with 2 medium, 3 basic"
ENGAGED = [ATTACK, "Brume: defend B8 dice 9 1"]
OWING = [*ENGAGED, "Avalon: strike B8 dice 5 4"]
PLAN = "Brume: plan losing medium retreat below 60%"
EACH_ROUND = "initiative_each_round = true"
COMBINED = "combined_arms = true"
MIXED = "Avalon: attack B8 with 2 medium, 1 basic, 1 frigate"
TRIALS = 250


def skirmish(*orders, rule=""):
    play = Play(SETUP.format(rule=rule))
    play(*orders)
    return play


def odds_for(play, asker=None):
    state = play.state
    return odds(position_of(state, state.battles["B8"], asker=asker), state.types, state.house_rules)


def resolved(state, trials):
    """The winner and the defender's dead, each time the engine resolves a copy of the battle."""
    frozen, dice = pickle.dumps(state), random.Random(1)
    for _trial in range(trials):
        copy = pickle.loads(frozen)
        before = sum(copy.nations["Brume"].fallen.values())
        act = Act(copy, None)
        act.roll = lambda _stream, sides: dice.randint(1, sides)
        Resolve(cell="B8").decide(copy, act)
        yield copy.holder("B8") == "Avalon", sum(copy.nations["Brume"].fallen.values()) - before


@pytest.mark.long_sample
@pytest.mark.parametrize(
    ("orders", "rule"),
    [
        pytest.param([ATTACK], "", id="unanswered"),
        pytest.param([ATTACK, PLAN], "scaled_die = true", id="unanswered, with a plan"),
        pytest.param(["Avalon: attack B8 with 2 medium, 1 basic, 1 frigate"], "", id="two domains"),
        pytest.param([MIXED], COMBINED, id="combined arms"),
        pytest.param(
            [MIXED, "Brume: defend B8 dice 9 1", "Avalon: strike B8 dice 1 1"], COMBINED, id="one tally"
        ),
        pytest.param(ENGAGED, EACH_ROUND, id="engaged"),
        pytest.param([*ENGAGED, "Avalon: strike B8 dice 1 4"], EACH_ROUND, id="mid-tally"),
        pytest.param([*OWING, PLAN], "", id="losses owed"),
    ],
)
def test_the_engine_wins_and_loses_as_often_as_the_odds_say(orders, rule):
    play = skirmish(*orders, rule=rule)
    found = odds_for(play, "Brume")
    wins, dead = zip(*resolved(play.state, TRIALS), strict=True)
    assert 0.02 < found.attacker < 0.98
    assert sum(wins) / TRIALS == pytest.approx(
        found.attacker, abs=3 * sqrt(found.attacker * (1 - found.attacker) / TRIALS)
    )
    assert sum(dead) / TRIALS == pytest.approx(sum(found.losses["defender"].values()), abs=0.4)


@pytest.mark.long_sample
@pytest.mark.parametrize("rule", ["", EACH_ROUND, COMBINED])
def test_the_odds_before_a_strike_are_the_mean_of_those_after_it(rule):
    """This ties every phase, tally and owed loss to the engine's exactly, with no sampling."""
    for so_far, general in ((ENGAGED, "Avalon"), ([*ENGAGED, "Avalon: strike B8 dice 1 10"], "Brume")):
        play = skirmish(*so_far, rule=rule)
        frozen, mean = pickle.dumps(play.state), 0
        for lead in range(-9, 10):
            state = pickle.loads(frozen)
            battle, act = state.battles["B8"], Act(state, None)
            dice = iter([max(1, 1 + lead), max(1, 1 - lead)])
            act.roll = lambda _stream, _sides, dice=dice: next(dice)
            assert battle.sides[battle.to_strike].general == general
            with suppress(StopIteration):  # the next roll for initiative is left to the odds
                Fight(state, act, battle).strike()
            mean += (
                (10 - abs(lead))
                / 100
                * odds(position_of(state, battle), state.types, state.house_rules).attacker
            )
        assert mean == pytest.approx(odds_for(play).attacker, abs=1e-12)


def test_a_retreat_under_way_leaves_only_its_losses_to_count():
    found = odds_for(skirmish(*ENGAGED, "Brume: retreat from B8 dice 5 4"))
    assert (found.attacker, found.retreats["defender"]) == (1, 1)
    assert found.losses["defender"] == {"militia": 2, "basic": 0, "medium": 0}


def test_a_plan_sealed_too_late_retreats_at_once():
    play = skirmish(*OWING, "Brume: lose 1 basic at B8", "Brume: plan B8 retreat below 95%")
    assert odds_for(play, "Brume").retreats["defender"] == 1


def test_only_the_askers_own_plan_counts():
    public, play = odds_for(skirmish(ATTACK)), skirmish(ATTACK, PLAN)
    assert odds_for(play) == odds_for(play, "Avalon") == odds_for(play, "referee") == public
    assert odds_for(play, "Brume").attacker > public.attacker
