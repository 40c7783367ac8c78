import pytest

from ledger.intake.seats import seat_of
from tests.ledger.rules.nations.realm import Realm
from tests.support import without_hashes

IRON = '[units.elite]\ncost = 1\nrequires = ["iron"]\n[cells.B8]\nresources = ["iron"]'


def standing(realm, name):
    return realm.nation(name)["standing"]


def test_n27_an_agreement_binds_once_all_have_signed_and_ends_with_its_last_turn():
    realm = Realm()
    realm("A: propose treaty T with B, C for 2 turns: peace", "B: sign T", "referee: end turn")
    assert (realm.rows("promises"), realm.awaited()) == ([], [("C", "sign or decline T")])
    for wrong in (
        "B: sign T",
        "D: sign T",
        "A: propose treaty t with D: peace",
        "A: propose treaty U with A: peace",
    ):
        realm.refused(wrong, "N27")
    realm("C: sign T", "referee: end turn")
    assert [row["status"] for row in realm.rows("promises")] == ["open"] * 6
    realm.end_turns()
    assert realm.row("agreements") | {"signed_turn": 2, "last_turn": 3, "status": "ended"} == realm.row(
        "agreements"
    )


@pytest.mark.parametrize(("order", "status"), [("B: decline T", "declined"), ("A: withdraw T", "withdrawn")])
def test_n27_a_dropped_proposal_frees_its_name(order, status):
    realm = Realm()
    realm("A: propose treaty T with B: peace", order)
    assert realm.row("agreements")["status"] == status
    realm.refused("B: sign T", "N27")
    realm.end_turns()
    realm.agree("A pays B 1", name="T")
    assert [(row["name"], row["status"]) for row in realm.rows("agreements")] == [("T", "active")]


def test_n27_with_no_term_it_ends_a_turn_after_denounce_with_no_blame():
    realm = Realm()
    realm.agree("peace; A pays B 2 per turn", turns=None)
    realm("A: autopay Pact", "referee: end turn", "B: denounce Pact", "referee: end turn")
    realm.refused("A: attack B8 with 1 basic", "N30")
    realm.end_turns(2)
    assert {row["status"] for row in realm.rows("promises")} == {"kept"}
    assert (realm.nation("A")["treasury"], standing(realm, "A"), standing(realm, "B")) == (94, 60, 50)


@pytest.mark.parametrize(
    "clauses",
    [
        "B leases A 3 elite; B leases A 2 elite",
        "B cedes C8 to A",
        "B returns A8 to A",
        "B cedes B8 to A; B cedes B8 to A",
    ],
)
def test_n27_the_last_signature_is_refused_if_something_cannot_be_handed_over(clauses):
    realm = Realm()
    realm(f"A: propose contract T with B for 2 turns: {clauses}")
    realm.refused("B: sign T", "N27")
    assert realm.row("agreements")["status"] == "proposed"


def test_n27_clauses_bind_only_the_parties():
    assert "not a party" in Realm().refused("A: propose treaty T with B: C pays A 5", "N27")


def test_n28_a_payment_is_due_this_turn_or_by_the_turn_named():
    realm = Realm()
    realm.agree("A pays B 10; A pays B 20 by turn 3", turns=1)
    realm("A: pay B 9 for Pact", "referee: end turn", "referee: end turn")
    assert [row["status"] for row in realm.rows("promises")] == ["broken", "open"]
    realm("A: pay B 21 for Pact")
    assert [(row["status"], row["decided_by"]) for row in realm.rows("promises")] == [
        ("repaired", 7),
        ("kept", 7),
    ]


@pytest.mark.parametrize(
    ("orders", "verdict"),
    [
        ([], "untested"),
        (["B: call C to B8", "C: join defence B8 with 1 basic"], "kept"),
        (["B: call C to B8"], "broken"),
        (["C: attack D8 with 4 elite, 4 medium, 4 basic", "D: abandon D8", "B: call C to B8"], "untested"),
    ],
    ids=["not called", "came", "sent nobody", "had no free unit"],
)
def test_n28_a_promise_to_defend(orders, verdict):
    realm = Realm()
    realm.agree("mutual defence", kind="alliance", parties="B, C", turns=1)
    realm("A: attack B8 with 1 basic", *orders, "B: defend B8", "referee: resolve B8", "referee: end turn")
    assert (realm.verdict("defend", debtor="C"), realm.verdict("defend", debtor="B")) == (verdict, "untested")


def test_n28_returning_a_cell_ends_its_occupation():
    realm = Realm()
    realm.take("B8")
    realm("A: garrison B8 with 1 elite")
    realm.agree("A returns B8 to B")
    assert (realm.verdict("cede"), realm.state.holder("B8"), realm.nation("B")["population"]) == (
        "kept",
        "B",
        9000,
    )
    assert realm.army(owner="A", cell="A8") == {("elite", "A8"): 1}


@pytest.mark.parametrize(
    ("orders", "verdict"),
    [
        (["referee: end turn"] * 2, "kept"),
        (["B: revoke Pact anyway"], "broken"),
        (["C: attack B8 with 1 basic", "B: abandon B8"], "void"),
    ],
)
def test_n28_a_grant_gives_a_resource_while_it_lasts(orders, verdict):
    realm = Realm(IRON)
    realm.agree("B grants A iron")
    realm("A: recruit 1 elite", *orders)
    assert realm.verdict("grant") == verdict
    realm.refused("A: recruit 1 elite", "N21")


@pytest.mark.parametrize(
    ("order", "verdict"),
    [
        ("B: confirm Pact", "kept"),
        ("A: admit Pact", "broken"),
        ('referee: rule Pact clause 1 broken because "seen"', "broken"),
        ("A: pass", "untested"),
    ],
)
def test_n28_an_oath(order, verdict):
    realm = Realm()
    realm.agree('A swears to B "no spies; ever"', turns=1)
    realm.refused("A: confirm Pact", "N28")
    realm(order, "referee: end turn")
    assert (realm.verdict("oath"), standing(realm, "A")) == (verdict, 28 if verdict == "broken" else 50)


def test_n29_a_payment_settles_the_earliest_debt_ties_in_clause_order():
    realm = Realm()
    realm.agree("A pays B 7 by turn 2; A pays B 5 per turn; A pays B 3")
    assert "owes B 20 UM" in realm.refused("A: pay B 21 for Pact", "N29")
    realm("A: pay B 50", "A: pay B 10 for Pact")
    assert [row["paid"] for row in realm.rows("promises")] == [2, 5, 3]
    realm.refused("B: pay A 1 for Pact", "N29")


def test_n29_autopay_pays_only_what_is_due_until_it_is_stopped():
    realm = Realm()
    realm.agree("A pays B 5 per turn", turns=4)
    realm("A: autopay Pact", "referee: end turn", "referee: end turn", "A: autopay Pact off")
    assert "BREAKS" in realm("referee: end turn", dry_run=True)
    assert (realm.nation("A")["treasury"], realm.verdict("pay")) == (90, "open")


def test_n30_breaking_peace_needs_anyway_and_ends_the_agreement():
    realm = Realm()
    realm.agree("peace; B leases A 2 elite; A pays B 5 per turn; A pays B 9 by turn 3; B pays A 1", turns=3)
    assert "clause 1 of Pact" in realm.refused("A: attack B8 with 1 basic", "N30")
    realm("C: attack B8 with 1 basic")
    realm.refused("A: join attack B8 with 1 basic", "N30")
    realm("A: join attack B8 with 1 basic anyway", "B: abandon B8")
    assert [row["status"] for row in realm.rows("promises")] == [
        "broken",
        "void",
        "void",
        "open",
        "void",
        "open",
    ]
    assert realm.army(commander="B", unit="elite") == {("elite", None): 4}
    realm.refused("A: pay B 6 for Pact", "N29")
    realm("A: pay B 5 for Pact", "referee: end turn")
    assert [row["status"] for row in realm.rows("promises", kind="pay")] == ["kept", "void", "broken"]


def test_n31_a_repaired_instalment_can_break_again():
    realm = Realm()
    realm.agree("A pays B 5 per turn", turns=3)
    realm("referee: end turn", "A: pay B 5 for Pact")
    assert (realm.verdict("pay"), standing(realm, "A")) == ("repaired", 40)
    realm.end_turns()
    assert (realm.verdict("pay"), standing(realm, "A")) == ("broken", 28)


def test_n31_old_arrears_can_be_repaired_long_after_the_end():
    realm = Realm()
    realm.agree("A pays B 5", turns=1)
    realm.end_turns(4)
    realm("A: autopay pact", "referee: end turn")
    assert (realm.verdict("pay"), standing(realm, "A")) == ("repaired", 40)


def test_n31_only_the_beneficiary_waives_before_and_forgives_after():
    realm = Realm()
    realm.agree("A pays B 5; A pays B 6; peace")
    realm.refused("A: waive Pact clause 1", "N31")
    realm.refused("B: forgive Pact", "N31")
    realm("B: waive Pact clause 1", "B: waive Pact clause 3", "referee: end turn", "B: forgive Pact")
    assert [row["status"] for row in realm.rows("promises", debtor="A")] == ["waived", "forgiven", "waived"]
    realm.refused("A: pay B 1 for Pact", "N29")
    realm.take("B8")
    assert standing(realm, "A") == 40


def test_n31_a_verdict_is_disputed_once_and_stands_until_the_ruling():
    realm = Realm()
    realm.agree("A pays B 5", turns=1)
    realm.refused('A: dispute Pact because "early"', "N31")
    realm("referee: end turn", 'A: dispute Pact because "I paid"', "referee: end turn")
    assert (realm.row("promises")["disputed"], realm.verdict("pay"), standing(realm, "A")) == (
        1,
        "broken",
        28,
    )
    assert realm.awaited() == [("referee", "rule on clause 1 of Pact")]
    realm.refused('C: dispute Pact because "why not"', "N31")
    realm('referee: rule Pact clause 1 kept because "so he did"')
    assert (realm.row("promises")["disputed"], realm.row("promises")["decided_by"], standing(realm, "A")) == (
        0,
        7,
        60,
    )
    realm.refused('A: dispute Pact because "again"', "N31")


def trade(realm, name, parties="A, B"):
    one, other = parties.split(", ")
    realm.agree(f"{one} pays {other} 1; {other} pays {one} 1", name=name, parties=parties, turns=1)
    realm(f"{one}: pay {other} 1 for {name}", f"{other}: pay {one} 1 for {name}", "referee: end turn")


def test_n32_two_friends_never_pass_66():
    realm = Realm()
    for number, expected in enumerate([60, 66, 66, 66]):
        trade(realm, f"T{number}")
        assert (standing(realm, "A"), standing(realm, "B"), realm.nation("A")["partners"]) == (
            expected,
            expected,
            1,
        )
    trade(realm, "New", "A, C")
    assert (standing(realm, "A"), realm.nation("A")["partners"]) == (71, 2)


def test_n32_only_the_worst_breach_of_an_agreement_counts_and_peace_earns_nothing():
    realm = Realm()
    realm.agree("peace", name="Calm", parties="C, D", turns=1)
    realm.agree("peace; A pays B 1; A pays B 2")
    realm.end_turns()
    assert (standing(realm, "A"), standing(realm, "C")) == (28, 50)
    realm("A: attack B8 with 1 basic anyway")
    assert standing(realm, "A") == 20


def test_n34_a_secret_agreement_holds_only_peace_defence_and_oaths():
    Realm().refused("A: propose secret treaty S with B: A pays B 1", "N34")


def test_n34_campaigns_that_differ_only_in_a_secret_publish_the_same():
    def published(*secrets):
        realm = Realm()
        receipts = [
            realm(order)
            for order in (
                *secrets,
                "A: attack B8 with 1 basic",
                "B: abandon B8",
                "C: propose treaty Hush with D: peace",
                "referee: end turn",
            )
        ]
        return without_hashes(str((realm.lines, realm.tables(), receipts, realm.audit().pending)))

    one = published("A: propose secret treaty Hush with B for 3 turns: peace", "B: sign Hush")
    assert one == published(
        'A: propose secret alliance Other with B, C: mutual defence; A swears to C "long words"',
        "B: decline Other",
    )


def test_n34_disclosure_judges_all_that_happened_since_the_signing():
    realm = Realm()
    realm("A: propose secret treaty Hush with B for 3 turns: peace; A defends B")
    realm.take("B9")
    realm("B: sign Hush", "referee: end turn")
    realm.take("A8", by="B")
    assert (realm.rows("agreements"), standing(realm, "B"), realm.audit().pending) == ([], 50, 2)
    realm.refused("C: disclose Hush", "N34")
    realm("A: disclose Hush")
    assert [(row["debtor"], row["status"]) for row in realm.rows("promises")] == [
        ("A", "void"),
        ("B", "broken"),
        ("A", "void"),
    ]
    assert {row["decided_by"] for row in realm.rows("promises")} == {len(realm.lines)}
    assert (standing(realm, "B"), realm.audit().pending, realm.audit().failed) == (20, 0, 0)


def test_n34_the_campaigns_end_discloses_and_ignores_what_came_after_the_term():
    realm = Realm()
    realm(
        "C: propose secret alliance Hush with B for 1 turn: C defends B; peace",
        "B: sign Hush",
        "A: propose secret treaty Unsigned with D: peace",
    )
    realm.agree("peace", name="Hush", parties="A, D")
    realm(
        "A: attack B8 with 1 basic",
        "B: call C to B8",
        "C: join defence B8 with 4 elite",
        "referee: for B: defend B8",
        "referee: resolve B8",
        "referee: end turn",
    )
    realm.take("B9", by="C")
    realm("referee: end campaign")
    assert [row["status"] for row in realm.rows("promises", agreement="Hush-2")] == ["kept"] * 3
    assert (standing(realm, "C"), realm.audit().pending, realm.audit().failed) == (60, 0, 0)
    assert "over" in realm.refused("A: pass")


def test_n34_an_ended_secret_is_packed_and_still_known_to_its_parties_alone_who_may_disclose_it():
    realm = Realm()
    realm("A: propose secret treaty Hush with B for 1 turn: peace", "B: sign Hush")
    realm("A: propose secret treaty Spurned with C: peace", "C: decline Spurned")
    realm.take("A8", by="B")
    before = realm.state.agreements.secret
    realm("referee: end turn", "C: propose secret treaty Open with B: peace")
    book = realm.state.agreements
    assert [each.agreement.name for each in book.secret.values()] == ["Open"]
    assert list(book.all_secret().items()) == [*before.items(), *book.secret.items()]
    books = [seat_of(realm.ledger, name).state.agreements for name in "ABCD"]
    known = [[agreement.name for agreement in each.secret_agreements()] for each in books]
    assert known == [["Hush", "Spurned"], ["Hush", "Open"], ["Spurned", "Open"], []]
    assert "no longer waiting" in realm.refused("C: sign Spurned")
    realm("A: disclose Hush")
    assert standing(realm, "B") == 20
    realm.refused("B: disclose Hush", "N34")


def test_n34_a_brief_shows_a_secret_to_its_parties_alone():
    realm = Realm()
    realm("A: propose secret treaty Hush with B: peace", "A: plan losing elite")
    briefs = {name: "\n".join(realm.ledger.rules.brief(realm.state, name)) for name in "ABC"}
    assert [("Hush" in text, "lose first elite" in text) for text in briefs.values()] == [
        (True, True),
        (True, False),
        (False, False),
    ]


def test_n29_a_short_autopay_settles_the_earliest_debts_whoever_they_are_owed_to():
    realm = Realm()
    realm.agree("A pays B 10 per turn; A pays C 10 per turn", parties="A, B, C", turns=3)
    realm("referee: end turn", "A: pay D 75", "A: autopay Pact", "referee: end turn")
    assert [realm.nation(name)["treasury"] for name in "ABC"] == [0, 115, 110]


def test_n29_with_no_term_any_number_of_instalments_can_be_owed():
    realm = Realm()
    realm.agree("A pays B 5 per turn", turns=None)
    realm("A: pay B 22 for Pact")
    realm.end_turns(4)
    assert realm.verdict("pay") == "open"
    assert realm.awaited() == [("A", "pay B 3 UM for Pact")]
    realm("B: denounce Pact")
    realm.refused("A: pay B 9 for Pact", "N29")


def test_n31_a_part_payment_does_not_repair_what_the_referee_ruled_broken():
    realm = Realm()
    realm.agree("A pays B 10 by turn 2")
    realm('referee: rule Pact broken because "he said he never would"', "A: pay B 1 for Pact")
    assert realm.verdict("pay") == "broken"
    realm("A: pay B 9 for Pact")
    assert realm.verdict("pay") == "repaired"


@pytest.mark.parametrize("kind", ["alliance", "secret alliance"])
@pytest.mark.parametrize(
    "answer, verdict", [("C: join defence B8 with 1 basic", "kept"), ("C: pass", "untested")]
)
def test_n28_an_ally_who_came_has_kept_his_word_though_the_cell_is_abandoned(kind, answer, verdict):
    realm = Realm()
    realm.agree("C defends B", kind=kind, parties="B, C", turns=1)
    realm("A: attack B8 with 1 basic", "B: call C to B8", answer, "B: abandon B8")
    realm("referee: end turn", "referee: end campaign")
    assert realm.verdict("defend") == verdict


def test_n31_arrears_are_overdue_until_they_are_paid_however_old():
    realm = Realm()

    def overdue():
        return [owed[:2] for owed in realm.ledger.rules.overdue(realm.state)]

    realm.agree("A pays B 10", turns=1)
    realm.agree("A pays B 2 per turn; B pays A 1 by turn 9", name="Rent", turns=None)
    assert overdue() == []
    realm.end_turns(3)
    assert overdue() == [("A", "pay B 16 UM of arrears for Pact and Rent")]
    realm("A: pay B 10 for Pact")
    assert overdue() == [("A", "pay B 6 UM of arrears for Rent")]
    realm("B: forgive Rent")
    assert overdue() == []


def test_n29_autopay_may_come_with_the_proposal():
    realm = Realm()
    realm("A: propose contract Rent with B for 1 turn: A pays B 5", "A: autopay Rent", "referee: end turn")
    realm.refused("B: autopay Rent", "N29")
    realm("B: sign Rent", "referee: end turn")
    assert (realm.verdict("pay"), realm.nation("B")["treasury"]) == ("kept", 105)
