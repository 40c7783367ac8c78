import pytest

from tests.ledger.rules.nations.realm import FLEETS, Realm, duel


def test_n4_scores_are_sums_that_shrink_as_units_fall():
    realm = duel("elite = 3", "medium = 3")
    realm("A: strike B8 dice 4 1", "B: strike B8 dice 1 1")
    first, second = realm.events("strike.made")
    assert (first["attack"], first["defence"], second["attack"], second["defence"]) == (21, 12, 10, 15)


def test_n5_the_higher_initiative_strikes_first_then_they_alternate():
    realm = duel("basic = 4", "basic = 5", dice="3 3")
    assert "turn of B" in realm.refused("A: strike B8", "N5")
    realm("B: strike B8 dice 1 10")
    realm.refused("B: strike B8", "N5")


def test_n5_a_tie_is_rolled_again():
    realm = duel("basic = 4", "basic = 5", dice="4 3 9 1")
    assert [event.get("first") for event in realm.events("initiative.rolled")] == [None, "attacker"]


def test_n5_initiative_each_round_rolls_after_each_pair():
    realm = duel("basic = 4", "basic = 4", "[house_rules]\ninitiative_each_round = true")
    realm("A: strike B8 dice 1 10", "B: strike B8 dice 1 10 1 10", "B: strike B8 dice 1 10")
    assert realm.awaited() == [("A", "strike at B8, or retreat")]


@pytest.mark.parametrize(("dice", "damage"), [("1 5", 0), ("1 4", 1), ("1 10", 0), ("10 1", 13)])
def test_n6_damage_is_the_difference_if_strictly_higher(dice, damage):
    realm = duel("basic = 4", "basic = 4")
    realm(f"A: strike B8 dice {dice}")
    assert realm.events("strike.made")[0]["damage"] == damage


def test_n6_scaled_die_multiplies_each_die_by_its_own_total():
    realm = duel("basic = 7", "basic = 5", "[house_rules]\nscaled_die = true")
    assert "21 + 2 × 3 = 27 against 10 + 4 = 14" in realm("A: strike B8 dice 2 4")


def test_n7_a_choice_must_fit_the_tally_and_use_it_up():
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("A: strike B8 dice 2 1")  # 17 damage
    assert "pick losses" in realm.refused("B: strike B8", "N7")
    assert "more than the tally" in realm.refused("B: lose 1 medium, 1 basic at B8", "N7")
    assert "one more basic" in realm.refused("B: lose 1 basic at B8", "N7")
    realm.refused("B: lose 1 elite at B8", "N7")
    realm.refused("A: lose 1 elite at B8", "N7")
    realm("B: lose 1 medium at B8", "B: strike B8 dice 1 10", "A: strike B8 dice 1 10")
    assert realm.events("strike.made")[-1]["tally"] == 5 + 11


@pytest.mark.parametrize(
    ("defenders", "dice", "lost"),
    [
        ("medium = 3, elite = 2", "1 1", {}),
        ("basic = 1, militia = 1", "1 1", {"basic": 1, "militia": 1}),
        ("medium = 4", "2 1", {"medium": 1}),
    ],
    ids=["nobody falls", "everybody falls", "one kind"],
)
def test_n7_the_battle_does_not_wait_without_a_choice(defenders, dice, lost):
    realm = duel("elite = 4", defenders)
    assert "pick losses" not in realm(f"A: strike B8 dice {dice}")
    assert realm.side("defender", "lost") == lost


def test_n8_default_losses_go_from_the_lowest_tier_up():
    realm = duel("elite = 6", "elite = 1, medium = 2, basic = 2, militia = 1")
    realm("B: plan", "A: strike B8 dice 5 1")  # 28 damage
    assert realm.side("defender", "lost") == {"militia": 1, "basic": 2, "medium": 1}


def test_n8_losses_come_from_the_attacked_cell_then_in_name_order():
    realm = Realm(B="garrisons = { B8 = { basic = 1 }, B2 = { basic = 2 }, B9 = { basic = 2 } }")
    realm(
        "A: attack B8 with 4 medium",
        "B: defend B8 from all dice 10 1",
        "A: strike B8 dice 3 1",
        "A: retreat from B8 dice 1 10",
    )
    assert realm.army(owner="B") == {("basic", "B2"): 1, ("basic", "B9"): 2}


def test_n8_within_a_type_the_owner_with_most_loses_first():
    realm = Realm(B="garrisons.B8 = { basic = 2 }")
    realm(
        "B: plan",
        "A: attack B8 with 4 medium",
        "C: join defence B8 with 3 basic",
        "C: plan",
        "B: defend B8 dice 10 1",
        "A: strike B8 dice 3 1",
    )
    assert {row["owner"]: row["lost"] for row in realm.rows("battle_units", side="defender")} == {
        "B": 0,
        "C": 2,
    }


def test_n9_only_units_that_reach_attack_and_only_those_in_the_domain_defend():
    realm = duel("frigate = 2, elite = 1, galley = 1", "galley = 4, basic = 1", FLEETS)
    realm("A: strike B8 at naval dice 10 1")
    (strike,) = realm.events("strike.made")
    assert (strike["attack"], strike["defence"]) == (16, 12)
    assert realm.side("defender", "lost") == {"galley": 1}


def test_n9_the_default_aim_is_where_attack_minus_defence_is_highest():
    realm = duel("frigate = 2", "galley = 1, elite = 1", FLEETS)
    realm("A: strike B8 dice 1 10")
    assert realm.events("strike.made")[0]["domain"] == "naval"
    realm.refused("B: strike B8 at air", "N9")


@pytest.mark.parametrize("passes", [["B: strike B8"], []])
def test_n9_a_side_with_nothing_in_reach_passes_without_rolling(passes):
    realm = duel("frigate = 1", "elite = 2", FLEETS, dice="1 10")
    realm(*passes, "A: strike B8 dice 1 10")
    assert len(realm.events("strike.passed")) == 1
    assert len(realm.rows("rolls")) == 4


@pytest.mark.parametrize(("attackers", "defenders"), [("galley = 2", "elite = 2"), ("wall = 1", "wall = 1")])
def test_n10_a_battle_where_nobody_can_do_damage_is_a_stalemate(attackers, defenders):
    realm = duel(attackers, defenders, FLEETS)
    assert (realm.outcome(), realm.side("attacker", "lost")) == ("stalemate", {})
    assert realm.state.holder("B8") == "B"


def test_n10_a_stalemate_can_come_in_mid_battle():
    realm = duel("elite = 3", "basic = 1, galley = 2", FLEETS)
    realm("A: strike B8 dice 5 5")
    assert realm.outcome() == "stalemate"


def test_n11_a_retreat_takes_one_more_strike_even_out_of_turn():
    realm = duel("basic = 4", "basic = 4")
    realm("B: retreat from B8 dice 5 1")
    assert (realm.outcome(), realm.side("defender", "lost")) == ("conquered", {"basic": 1})
    assert realm.army(owner="B") == {("basic", "B2"): 3}


def test_n11_no_retreat_before_engagement_or_with_losses_owed():
    realm = Realm()
    realm("A: attack B8 with 1 basic")
    realm.refused("A: retreat from B8", "N14")
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("A: strike B8 dice 2 1")
    realm.refused("B: retreat from B8", "N7")


def test_n11_a_garrison_that_nothing_connects_goes_to_the_capital():
    realm = Realm()
    realm("referee: grant Y1 to B", "B: garrison Y1 with 2 elite")
    realm.take("Y1")
    assert realm.army(owner="B", unit="elite") == {("elite", "B1"): 2, ("elite", None): 2}


def test_n12_resolve_follows_the_plans():
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("B: plan B8 losing medium retreat below 70%", "referee: resolve B8 dice 2 1 1 10")
    assert realm.events("units.fell")[0]["troops"][0]["unit"] == "medium"
    assert (realm.outcome(), len(realm.events("retreat.ordered"))) == ("conquered", 1)


def test_n12_retreat_is_strictly_below_the_share():
    realm = duel("elite = 3", "medium = 4")
    realm("B: plan retreat below 75%")
    realm("referee: resolve B8 dice 8 1 1 10 10 1 1 10")
    assert [event["type"] for event in realm.entries[-1]["events"]].index("retreat.ordered") > 4


def test_n12_a_plan_is_sealed_pending_and_opened_when_the_turn_ends():
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("B: plan B8 losing medium retreat below 37%", "A: strike B8 dice 2 1")
    assert realm.entries[-2]["order"] == {"verb": "plan"}
    assert "retreat_below" not in str(realm.tables())
    assert realm.audit().pending == 2
    realm("A: retreat from B8 dice 1 10", "referee: end turn")
    assert '"retreat_below":37' in realm.events("seal.opened")[0]["content"]
    assert (realm.audit().pending, realm.audit().failed) == (0, 0)


def test_n12_a_standing_plan_opens_when_it_is_replaced_or_the_campaign_ends():
    realm = Realm()
    realm("A: plan losing elite", "referee: end turn")
    assert not realm.events("seal.opened")
    realm("A: plan losing basic")
    assert (len(realm.events("seal.opened")), realm.audit().pending) == (1, 1)
    realm("referee: end campaign")
    assert (len(realm.events("seal.opened")), realm.audit().pending) == (2, 0)


def test_n12_a_dry_run_stops_at_the_enemys_plan_but_not_at_ones_own():
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("A: plan losing elite")
    assert "depends on a secret" not in realm("A: strike B8 dice 2 1", dry_run=True)
    realm("B: plan losing medium")
    receipt = realm("A: strike B8 dice 2 1", dry_run=True)
    assert "depends on a secret of B" in receipt
    assert "medium" not in receipt


def test_a_house_rule_is_amended_from_the_next_turn():
    realm = Realm()
    realm('referee: amend adjacent_attacks_only to true because "too far"')
    realm.take("D8")
    realm.end_turns()
    realm.refused("A: attack B9 with 1 basic", "N13")
    assert realm.row("house_rules", name="adjacent_attacks_only")["value"] == "true"
    assert realm.audit().verified == len(realm.lines)


def test_n12_the_manuals_example_of_a_plan():
    realm = duel("medium = 4", "medium = 2, basic = 2")
    realm("B: plan losing medium retreat below 50%")
    for dice in ("10 1", "1 10"):
        realm(f"A: strike B8 dice {dice}", "B: strike B8 dice 1 10")
    assert (realm.outcome(), realm.side("defender", "lost")) == ("open", {"medium": 1, "basic": 1})
    realm("A: strike B8 dice 1 10 1 10")
    hits = [(hit["damage"], hit["tally"]) for hit in realm.events("strike.made") if hit["damage"]]
    assert (hits[:3], realm.outcome()) == ([(17, 17), (3, 8), (5, 7)], "conquered")


def test_n23_a_defence_names_the_allies_who_joined_it():
    realm = Realm()
    realm("A: attack B8 with 1 elite", "C: join defence B8 with 1 basic")
    realm("D: join defence B8 with 1 elite")
    assert "alongside C and D" in realm("B: defend B8")


@pytest.mark.parametrize(
    "answer",
    [
        "pick losses at B8: 1 medium",
        "pick losses 1 medium at B8",
        "choisir ses pertes en case B8 : 1 moyenne",
        "choisis mes pertes : 1 moyenne en B8",
    ],
)
def test_n7_the_words_that_ask_for_losses_give_them(answer):
    realm = duel("elite = 4", "medium = 2, basic = 2")
    realm("A: strike B8 dice 2 1", f"B: {answer}")
    assert realm.side("defender", "lost") == {"medium": 1}


@pytest.mark.parametrize(
    "answer",
    ["answer the call to defend B8 with 1 elite", "répondre à l’appel à défendre la case B8 avec 1 élite"],
)
def test_n23_the_words_that_ask_for_help_give_it(answer):
    realm = Realm()
    realm("A: attack B8 with 1 basic", "B: call C to B8", f"C: {answer}")
    assert realm.side("defender") == {"elite": 1}
