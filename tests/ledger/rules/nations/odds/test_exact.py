import random

import pytest

from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.odds import Contender, Position, odds
from ledger.rules.nations.units import TIERS, UnitType
from tests.ledger.rules.nations.odds.oracle import TYPES, Oracle

UNIT_TYPES = {
    name: UnitType(
        tier=TIERS[tier], attack=attack, defence=defence, initiative=quick, domain=domain, reach=reach
    )
    for name, (tier, attack, defence, quick, domain, reach) in TYPES.items()
}
WORKED_EXAMPLE = (
    {"elite": 6, "medium": 8, "basic": 14},
    {"elite": 4, "medium": 10, "basic": 4, "improvised": 2},
)


def ours(
    attacker,
    defender,
    *,
    scaled=False,
    each_round=False,
    losing=((), ()),
    below=(0, 0),
    combined=False,
    ashore=False,
    fort=0,
    **more,
):
    sides = map(Contender, (attacker, defender), losing, below)
    rules = HouseRules(
        scaled_die=scaled, initiative_each_round=each_round, combined_arms=combined, coasts=True
    )
    return odds(Position(*sides, fortification=fort, at_sea=not ashore), UNIT_TYPES, rules, **more)


def agreed(attacker, defender, **terms):
    found = ours(attacker, defender, **terms)
    verdicts, losses = Oracle(attacker, defender, **terms).chances()
    assert found.exact
    assert {verdict: getattr(found, verdict) for verdict in verdicts} == pytest.approx(verdicts, abs=1e-9)
    for role, lost in losses.items():
        assert found.losses[role] == pytest.approx(lost, abs=1e-9)
    return found


def test_the_worked_example():
    assert agreed(*WORKED_EXAMPLE).attacker == 1


@pytest.mark.parametrize("each_round", [False, True])
def test_icepool_solves_a_small_fight_to_the_same_fractions(each_round):
    armies = {"basic": 1}, {"militia": 1}
    fractions = Oracle(*armies, each_round=each_round).rational_chances()
    assert 0 < fractions["defender"] < fractions["attacker"]
    assert ours(*armies, each_round=each_round).attacker == pytest.approx(fractions["attacker"], abs=1e-14)


@pytest.mark.parametrize("seed", range(20))
def test_random_fights_agree_with_the_rule_text(seed):
    pick = random.Random(seed)
    names = ["improvised", "militia", "basic", "galley", "frigate", "kite"]
    armies = [{pick.choice(names[:2]): 1, pick.choice(names[2:]): 1} for _ in range(2)]
    agreed(
        *armies,
        scaled=seed % 2 == 1,
        each_round=seed % 4 > 1,
        losing=[pick.sample(names, 3) for _ in range(2)],
        below=[pick.choice([0, 0, 40, 70, 100]) for _ in range(2)],
    )


@pytest.mark.parametrize("seed", [*range(11), *range(12, 16)])  # the oracle takes half a minute over 11
def test_n36_n37_n43_mixed_fights_agree_with_the_rule_text(seed):
    pick = random.Random(seed)
    names = ["militia", "archer", "galley", "frigate", "kite"]
    armies = [
        dict.fromkeys(pick.sample(names, 2 if seed % 4 == 3 else 3 - (seed + side) % 2), 1)
        for side in range(2)
    ]
    agreed(
        *armies,
        combined=seed % 4 != 3,
        ashore=seed % 3 == 0,
        fort=pick.choice([0, 0, 1, 2]),
        each_round=seed % 5 == 0,
        losing=[pick.sample(names, 2) for _ in range(2)],
        below=[pick.choice([0, 0, 50]) for _ in range(2)],
    )


def test_n36_the_cap_keeps_infantry_from_felling_flyers():
    armies = {"medium": 3, "archer": 1}, {"militia": 1, "kite": 2}
    assert agreed(*armies, combined=True).losses["attacker"] != ours(*armies).losses["attacker"]


def test_n37_ships_alone_lose_on_land_what_they_win_at_sea():
    armies = {"frigate": 3, "improvised": 1}, {"basic": 2}
    assert agreed(*armies, ashore=True).attacker < 0.99 < ours(*armies).attacker


def test_n43_a_fort_too_strong_for_either_side_to_matter_is_no_stalemate():
    assert agreed({"militia": 1}, {"militia": 1}, fort=30).defender == 1


def test_n36_a_sample_agrees_with_the_exact_figures():
    armies = {"basic": 2, "archer": 2, "frigate": 1}, {"basic": 2, "kite": 2, "galley": 1}
    exact, sampled = (ours(*armies, combined=True, fort=2, **terms) for terms in ({}, {"budget": 0}))
    assert (exact.exact, sampled.exact) == (True, False)
    assert abs(sampled.attacker - exact.attacker) < 1.5 * sampled.error < 0.1


def test_a_scaled_die_on_totals_above_ten():
    armies = {"elite": 1, "militia": 3}, {"medium": 1, "militia": 3}
    assert agreed(*armies, scaled=True).attacker != pytest.approx(ours(*armies).attacker, abs=0.01)


def test_sides_out_of_each_others_reach_are_in_stalemate():
    assert agreed({"galley": 2}, {"basic": 3}).stalemate == 1


def test_a_stalemate_can_come_in_mid_battle():
    assert 0.1 < agreed({"galley": 1, "militia": 1}, {"militia": 1}).stalemate < 0.9


def test_a_side_with_nothing_in_reach_passes_until_it_is_destroyed():
    found = agreed({"kite": 1}, {"basic": 2}, each_round=True)
    assert (found.attacker, found.losses["attacker"]) == (1, {"kite": 0})


def test_a_defence_too_high_to_hurt_is_a_stalemate():
    assert agreed({"kite": 1}, {"fort": 1}).stalemate == 1


def test_an_order_of_losses_changes_who_falls():
    armies = {"medium": 1, "militia": 2}, {"basic": 2}
    planned = agreed(*armies, losing=(["medium"], []))
    assert planned.losses["attacker"]["medium"] > ours(*armies).losses["attacker"]["medium"]


def test_equal_armies_have_equal_chances():
    assert ours({"medium": 4, "basic": 3}, {"medium": 4, "basic": 3}).attacker == pytest.approx(0.5)


@pytest.mark.parametrize("terms", [{}, {"each_round": True, "below": (50, 30)}, {"scaled": True}])
def test_past_its_budget_it_samples_and_says_by_how_much_it_may_be_off(terms):
    armies = {"medium": 2, "basic": 4}, {"medium": 3, "basic": 1, "militia": 1}
    exact, sampled = ours(*armies, **terms), ours(*armies, **terms, budget=0)
    assert (exact.exact, exact.error, sampled.exact) == (True, 0, False)
    assert abs(sampled.attacker - exact.attacker) < 1.5 * sampled.error < 0.1
    assert sampled.losses["defender"] == pytest.approx(exact.losses["defender"], abs=0.25)
    assert sampled == ours(*armies, **terms, budget=0)


def test_an_outcome_never_sampled_still_has_an_error():
    found = ours({"elite": 30}, {"basic": 20}, budget=0)
    assert (found.attacker, found.exact) == (1, False)
    assert found.error > 0


def test_a_million_million_units_a_side():
    found = ours({"medium": 10**12}, {"medium": 10**12}, scaled=True, budget=300_000)
    assert abs(found.attacker - 0.5) < 1.5 * found.error < 0.15


def test_units_that_would_trade_blows_for_ever():
    def wall(edge):
        return UnitType(tier="elite", attack=10**12 + edge, defence=10**12, initiative=0)

    position = Position(Contender({"sharp": 1}), Contender({"blunt": 1}))
    found = odds(position, {"sharp": wall(1), "blunt": wall(0)}, HouseRules(), budget=0)
    assert (found.attacker, found.losses["defender"]) == (1, {"blunt": 1})
