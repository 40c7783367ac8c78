from tests.ledger.rules.nations.realm import Realm, duel


def test_n13_attackers_come_from_the_reserve_then_garrisons_and_go_home_to_the_reserve():
    realm = Realm(A="reserve = { basic = 1 }\ngarrisons = { A8 = { basic = 2 }, A2 = { basic = 2 } }")
    realm.take(units="4 basic")
    assert "too few" in realm.refused("A: attack B9 with 2 basic", "N13")
    realm.end_turns()
    assert realm.army(owner="A") == {("basic", None): 4, ("basic", "A8"): 1}


def test_n13_the_cell_must_be_held_by_another_nation():
    realm = Realm()
    realm.refused("A: attack A8 with 1 basic", "N13")
    realm.refused("A: attack Y1 with 1 basic", "N13")
    realm.take("D8")


def test_n13_adjacent_attacks_only_counts_occupied_cells():
    realm = Realm("[house_rules]\nadjacent_attacks_only = true")
    realm.refused("A: attack B9 with 1 basic", "N13")
    realm.take("B8")
    realm.take("B9")
    assert realm.nation("A")["cells"] == 10


def test_n14_abandoning_costs_no_unit_and_rolls_no_die():
    realm = Realm(B="garrisons.B8 = { elite = 2 }")
    realm.take()
    assert (realm.outcome(), realm.rows("rolls"), realm.army(owner="B")) == (
        "abandoned",
        [],
        {("elite", "B2"): 2},
    )


def test_n14_one_battle_a_cell_and_nobody_joins_once_engaged():
    realm = duel("basic = 4", "basic = 4")
    realm.refused("C: attack B8 with 1 basic", "N14")
    realm.refused("C: join defence B8 with 1 basic", "N14")
    realm.refused("B: abandon B8", "N14")


def test_n14_a_unit_is_in_one_battle_at_a_time():
    realm = Realm(B="garrisons.B9 = { elite = 2 }")
    realm("A: attack B8 with 4 basic", "B: defend B8 from B9 dice 1 10", "C: attack B9 with 4 basic")
    realm.refused("A: defend B9", "N14")
    realm("B: defend B9 dice 10 1")
    assert realm.side("defender", battle=2) == {"improvised": 1}


def test_n11_defenders_whose_own_cell_fell_meanwhile_go_to_the_nearest():
    realm = Realm(B="garrisons.B9 = { elite = 2 }")
    realm("A: attack B8 with 4 basic", "B: defend B8 from B9 dice 1 10")
    realm.take("B9", by="C")
    realm("A: retreat from B8 dice 1 10")
    assert realm.army(owner="B") == {("elite", "B3"): 2}


def test_n15_each_empty_cell_gives_an_improvised_unit_for_this_battle_only():
    realm = Realm(B="garrisons.B9 = { basic = 1 }")
    realm("A: attack B8 with 1 basic")
    realm.refused("B: defend B8 from B3", "N15")
    realm.refused("B: defend B8 from C8", "N15")
    realm("B: defend B8 from B2, B9 dice 10 1", "A: retreat from B8 dice 1 10")
    assert realm.side("defender") == {"basic": 1, "improvised": 2}
    assert realm.army(owner="B") == {("basic", "B9"): 1}


def test_n15_the_defender_cannot_reinforce_before_he_answers():
    realm = Realm()
    realm("A: attack B8 with 1 basic")
    realm.refused("B: garrison B8 with 4 elite", "N15")
    realm.refused("B: garrison B9 with 4 elite", "N15")


def test_n16_from_the_second_assault_half_of_the_free_units_elsewhere():
    realm = Realm(B="reserve = { elite = 5 }\ngarrisons = { B9 = { elite = 1 }, B1 = { basic = 1 } }")
    realm("A: attack B8 with 1 basic")
    realm.refused("B: defend B8 with 1 elite", "N16")
    realm("B: abandon B8", "A: attack B9 with 1 basic")
    assert "2 elite at most" in realm.refused("B: defend B9 with 3 elite", "N16")
    realm.refused("B: defend B9 with 1 basic", "N16")
    realm("B: defend B9 with 2 elite dice 1 10", "B: strike B9 dice 5 5")
    assert realm.side("defender", battle=2) == {"elite": 3}
    assert realm.army(owner="B", unit="elite") == {("elite", None): 5, ("elite", "B9"): 1}


def test_n16_the_surprise_is_per_attacker_and_per_turn():
    realm = Realm()
    realm.take("B8")
    realm("C: attack B9 with 1 basic")
    realm.refused("B: defend B9 with 1 elite", "N16")


def test_n17_only_the_survivors_defend_against_a_counter_attack():
    realm = Realm(A="reserve = { basic = 30 }")
    realm.take(units="2 basic")
    realm("B: attack B8 with 1 basic")
    realm.refused("A: defend B8 from A8", "N17")
    realm.refused("C: join defence B8 with 1 basic", "N17")
    realm("A: defend B8 dice 10 1", "B: retreat from B8 dice 1 10")
    assert realm.side("defender", battle=2) == {"basic": 2}
    assert realm.row("armies", owner="A")["free"] == 28
    realm("B: attack B8 with 4 elite", "A: defend B8 dice 1 10", "B: strike B8 dice 5 5")
    assert (realm.state.holder("B8"), realm.army(owner="A")) == ("B", {("basic", None): 28})


def test_n17_next_turn_it_is_an_ordinary_attack():
    realm = Realm()
    realm.take()
    realm("referee: end turn", "B: attack B8 with 1 basic", "A: defend B8 from A8 dice 9 1")
    assert realm.row("battles", id=2)["counter_attack"] == 0


def test_n21_the_fallen_are_rebought_in_the_next_turn_only():
    realm = duel("elite = 4", "basic = 3", "[cells.B9]\npopulation = 8800")
    realm("A: strike B8 dice 5 5")
    realm.refused("B: rebuy 1 basic", "N21")
    realm("referee: end turn", "B: rebuy 2 basic")
    assert (realm.nation("B")["treasury"], realm.nation("B")["population"]) == (80, 9000 - 25 - 400)
    assert realm.row("territory", cell="B9")["population"] == 8800 - (400 - 175)
    realm.refused("B: rebuy 2 basic", "N21")
    realm.end_turns()
    realm.refused("B: rebuy 1 basic", "N21")


def test_n21_recruiting_needs_a_cost_the_money_and_the_resources():
    realm = Realm(
        '[units.elite]\ncost = 30\nmen = 100\nupkeep = 2\nrequires = ["iron"]\n'
        '[cells.A8]\nresources = ["iron"]'
    )
    assert "no cost" in realm.refused("A: recruit 1 basic", "N21")
    assert "iron" in realm.refused("B: recruit 1 elite", "N21")
    realm.refused("A: recruit 4 elite", "N22")
    realm("A: recruit 3 elite")
    assert [realm.nation("A")[figure] for figure in ("treasury", "population", "upkeep")] == [10, 8700, 14]


def test_n22_the_turn_cannot_end_during_a_battle_and_says_who_owes_what():
    realm = Realm()
    realm("A: attack B8 with 1 basic")
    assert "B must defend or abandon B8" in realm.refused("referee: end turn", "N22")


def test_n22_an_answer_for_an_absent_player_is_marked_and_a_pass_is_not():
    realm = Realm()
    realm(
        "C: pass",
        "A: attack B8 with 1 basic",
        "referee: abandon B8",
        "A: attack B9 with 1 basic",
        "referee: for B: abandon B9",
    )
    realm("A: attack C8 with 4 elite", "referee: resolve C8")
    assert [row["absent"] for row in realm.rows("entries")[1:]] == [None, None, "B", None, "B", None, "C"]
    assert "Only the referee" in realm.refused("A: for B: pay A 100")


def test_n22_payments_come_before_income_and_upkeep_may_overdraw():
    realm = Realm("[units.basic]\nupkeep = 5", A="income = 10\nreserve = { basic = 4 }")
    realm.agree("A pays B 105")
    realm("A: autopay Pact", "referee: end turn")
    assert (realm.nation("A")["treasury"], realm.verdict("pay")) == (-10, "broken")
    realm.refused("A: pay B 1", "N22")


def test_n23_the_strongest_nation_commands_and_the_declarer_gets_the_cell():
    realm = Realm()
    realm("A: attack B8 with 1 basic", "C: join attack B8 with 1 elite", "B: defend B8 dice 10 1")
    realm.refused("A: strike B8", "N23")
    realm("C: strike B8 dice 5 5")
    assert realm.state.holder("B8") == "A"
    assert realm.row("armies", owner="C", unit="elite")["free"] == 3


def test_n23_a_tie_goes_to_the_nation_attacked_who_picks_losses_for_all():
    realm = Realm(B="garrisons.B8 = { medium = 2 }")
    realm("A: attack B8 with 4 elite", "C: join defence B8 with 2 medium")
    realm.refused("C: join attack B8 with 1 basic", "N23")
    realm.refused("B: join defence B8 with 1 medium", "N23")
    realm(
        "B: defend B8 dice 10 1",
        "A: strike B8 dice 2 1",
        "B: lose 1 medium of C at B8",
        "A: retreat from B8 dice 1 10",
    )
    assert realm.row("armies", owner="C", unit="medium")["free"] == 3


def test_n33_the_record_says_whether_war_was_declared_and_peace_ends_it():
    realm = Realm()
    realm.take("B8")
    realm("B: declare war on A")
    realm.take("B9")
    realm.agree("peace", turns=1)
    realm.end_turns()
    realm.take("A8", by="B")
    assert [row["war_declared"] for row in realm.rows("battles")] == [0, 1, 0]
    assert "A declares: “No # more; war: ever”" in realm('A: declare "No # more; war: ever"')
