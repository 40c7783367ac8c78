from tests.ledger.rules.nations.realm import Realm

HIRE = "C leases A 3 medium"


def hired(more="", turns=2):
    realm = Realm(B="garrisons.B8 = { elite = 4 }")
    realm.agree(HIRE + more, kind="contract", parties="C, A", turns=turns)
    return realm


def lose_one_hired(realm):
    realm("A: attack B8 with 3 medium of C", "B: defend B8 dice 1 10", "A: retreat from B8 dice 1 1")


def test_n24_stationing_needs_an_alliance_and_2_turns():
    realm = Realm()
    realm.refused("C: propose treaty T with B for 2 turns: C stations 2 elite on B8", "N24")
    realm.refused("C: propose alliance T with B for 1 turn: C stations 2 elite on B8", "N24")
    realm.agree("mutual defence", kind="alliance", parties="B, C")
    realm.agree("C stations 2 elite on B8", name="Fort", kind="contract", parties="B, C")
    assert realm.army(owner="C", cell="B8") == {("elite", "B8"): 2}
    realm.refused("C: attack A8 with 3 elite", "N13")
    realm.refused("C: recall Fort anyway", "N24")
    realm.end_turns(2)
    assert (realm.verdict("station"), realm.army(owner="C", unit="elite")) == ("kept", {("elite", None): 4})


def test_n24_stationed_troops_defend_their_cell_and_go_home_if_it_falls():
    realm = Realm()
    realm.agree("C stations 2 elite on B8", kind="alliance", parties="B, C")
    realm("A: attack B8 with 1 basic", "B: defend B8 dice 1 10")
    assert realm.side("defender") == {"elite": 2}
    realm("C: retreat from B8 dice 1 10")
    assert (realm.verdict("station"), realm.army(owner="C", unit="elite")) == ("void", {("elite", None): 4})
    assert realm.nation("C")["standing"] == 50


def test_n25_the_employer_commands_and_the_lessor_owns():
    realm = hired()
    assert realm.row("armies", owner="C", commander="A")["count"] == 3
    realm.refused("C: attack B8 with 2 medium", "N13")
    lose_one_hired(realm)
    realm.end_turns()
    realm.refused("A: rebuy 1 medium", "N21")
    realm("C: rebuy 1 medium", "referee: end turn")
    assert realm.army(commander="C", unit="medium") == {("medium", None): 4}


def test_n25_hired_units_count_as_the_employers_for_the_command():
    realm = hired()
    realm("D: attack B8 with 2 elite", "A: join attack B8 with 3 medium of C", "B: defend B8 dice 10 1")
    assert realm.events("battle.engaged")[0]["generals"] == ["A", "B"]


def test_n25_no_short_lease_no_early_recall_and_no_subletting():
    realm = hired(turns=4)
    realm.refused("C: propose contract Short with A for 1 turn: C leases A 1 basic", "N25")
    realm.refused("A: propose contract Sub with B for 2 turns: A leases B 1 medium of C", "N25")
    realm.end_turns()
    realm.refused("C: recall Pact anyway", "N25")
    realm.end_turns()
    realm.refused("C: recall Pact", "N30")
    realm("C: recall Pact anyway")
    assert (realm.verdict("lease"), realm.rows("armies", owner="C", commander="A")) == ("broken", [])
    assert realm.row("mercenary_standing", role="supplier")["standing"] == 28


def test_n26_hired_units_ordered_against_their_lessor_go_home():
    realm = hired("; A spares C; A pays C 5 per turn")
    realm.refused("A: attack C8 with 1 medium of C, 2 basic", "N30")
    realm("A: attack C8 with 1 medium of C, 2 basic anyway")
    assert realm.side("attacker") == {"basic": 2}
    assert realm.army(commander="C", unit="medium") == {("medium", None): 4}
    assert [realm.verdict(kind) for kind in ("spare", "lease", "pay")] == ["broken", "void", "open"]


def test_n26_with_nothing_left_there_is_no_attack():
    realm = hired("; A spares C")
    realm("A: attack B9 with 1 medium of C", "A: attack C8 with 2 medium of C anyway")
    assert [row["outcome"] for row in realm.rows("battles")] == ["repelled"]
    assert realm.row("armies", owner="C", unit="medium")["free"] == 4


def test_n26_own_units_and_leases_without_the_clause_break_nothing():
    realm = hired("; A spares C")
    realm.take("C8", units="1 medium")
    assert realm.verdict("spare") == "open"
    realm = hired()
    realm.take("C8", units="3 medium of C")
    assert realm.verdict("lease") == "open"


def test_n26_hired_units_stand_aside_when_their_spared_lessor_attacks():
    realm = hired("; A spares C")
    realm("A: garrison A8 with 3 medium of C", "C: attack A8 with 1 elite", "A: defend A8 dice 10 1")
    assert (realm.side("defender"), realm.verdict("spare")) == ({"improvised": 1}, "open")


def test_n28_losses_are_repaid_by_the_end_of_the_next_turn_even_past_the_term():
    realm = hired("; A repays losses at 15")
    realm.end_turns()
    lose_one_hired(realm)
    realm.end_turns()
    assert (realm.verdict("repay"), realm.awaited()) == ("open", [("A", "pay C 15 UM for Pact")])
    realm("A: pay C 15 for Pact")
    assert realm.verdict("repay") == "kept"


def test_n28_repay_is_untested_with_no_loss():
    realm = hired("; A repays losses")
    realm.end_turns(2)
    assert realm.verdict("repay") == "untested"
    assert {row["role"]: row["standing"] for row in realm.rows("mercenary_standing")} == {
        "supplier": 60,
        "employer": 50,
    }


def test_n25_a_lease_whose_units_all_fell_sends_nobody_home():
    realm = Realm(B="garrisons.B8 = { elite = 5 }")
    realm.agree("C leases A 1 basic", parties="A, C")
    realm("A: attack B8 with 1 basic of C", "B: defend B8 dice 1 10", "B: strike B8 dice 10 1")
    assert "No unit of C serves under Pact any more." in realm.end_turns(2)
