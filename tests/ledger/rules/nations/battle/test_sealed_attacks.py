import pytest

from commands.play.screening import Screen
from tests.ledger.rules.nations.realm import Realm
from tests.support import audit_of, rechained, without_hashes

OPEN = "referee: open attacks"


def sealed(*orders):
    realm = Realm("[house_rules]\nsealed_attacks = true")
    if orders:
        realm(*orders)
    return realm


def battles(realm):
    return [(row["attacker"], row["defender"], row["cell"]) for row in realm.rows("battles")]


def dropped(realm):
    return [event["obstacle"]["reason"] for event in realm.events("sealed_attack.dropped")]


def test_n50_twin_games_with_different_sealed_attacks_publish_the_same_bytes():
    public = ["A: garrison A8 with 4 elite", "B: muster 1 basic from B8", "B: garrison B9 with 4 elite"]
    twins = [
        sealed("B: garrison B8 with 1 basic", *secret, *public)
        for secret in (
            ["A: attack B8 with 4 elite", "A: attack B9 with 1 basic", "C: attack B8 with 1 basic"],
            [
                "A: attack D8 with 1 medium anyway",
                "A: cancel attack D8",
                "C: attack A8 with 4 elite, 4 basic",
            ],
        )
    ]
    one, other = (without_hashes(b"\n".join(twin.lines).decode() + repr(twin.tables())) for twin in twins)
    assert one == other
    assert len({twin.refused("referee: end turn", "N50") for twin in twins}) == 1


def test_n50_the_same_units_go_in_one_sealed_attack_only():
    realm = sealed("A: attack B8 with 3 elite")
    assert "other sealed attacks" in realm.refused("A: attack B9 with 2 elite", "N50")
    realm("C: attack B9 with 4 elite", "A: cancel attack B8", "A: attack B9 with 4 elite", f"{OPEN} dice 2")
    assert battles(realm) == [("A", "B", "B9")]


def test_n50_an_attack_that_is_impossible_already_is_refused_at_once():
    realm = sealed()
    realm.refused("A: attack B1 with 1 elite", "N2")
    realm.refused("A: attack B8 with 5 elite", "N13")
    realm.refused("A: cancel attack B8", "N50")


@pytest.mark.parametrize(("die", "first", "second"), [(1, "A", "C"), (2, "C", "A")])
def test_n50_attacks_on_one_cell_come_in_the_order_drawn_against_whoever_holds_it(die, first, second):
    realm = sealed("A: attack B8 with 4 elite", "C: attack B8 with 4 elite", f"{OPEN} dice {die}")
    assert battles(realm) == [(first, "B", "B8")]
    realm.refused(f"{second}: attack B9 with 1 elite", "N13")
    realm.refused("referee: end turn")
    realm("B: abandon B8")
    assert battles(realm)[1:] == [(second, first, "B8")]
    realm(f"{first}: abandon B8", "referee: end turn")
    assert realm.state.holder("B8") == second
    assert realm.army(owner=second)["elite", None] == 4
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)


def test_n50_a_second_wave_is_dropped_and_freed_once_the_cell_is_taken():
    realm = sealed("A: attack B8 with 1 basic", "A: attack B8 with 4 elite", f"{OPEN} dice 1")
    assert "holds cell B8 already" in realm("B: abandon B8")
    realm("A: attack B9 with 4 elite")


def test_n50_an_attack_whose_units_are_gone_is_dropped():
    realm = sealed("A: attack B8 with 4 elite")
    realm.agree("A leases C 1 elite", kind="contract", parties="A, C")
    assert "no longer has the units" in realm(OPEN)
    assert battles(realm) == []


@pytest.mark.parametrize(
    ("anyway", "verdict", "drops"), [("", "open", ["promise"]), ("anyway", "broken", [])]
)
def test_n50_promises_are_judged_at_the_opening_by_the_anyway_of_the_sealing(anyway, verdict, drops):
    realm = sealed(f"A: attack B8 with 4 elite {anyway}")
    realm.agree("peace")
    assert realm.verdict("peace", debtor="A") == "open"
    realm(OPEN)
    assert (realm.verdict("peace", debtor="A"), dropped(realm)) == (verdict, drops)


def test_n50_its_giver_is_warned_of_a_promise_that_would_drop_it():
    realm = sealed()
    realm.agree("peace")
    realm("A: attack B8 with 4 elite")
    briefs = {name: " ".join(realm.ledger.rules.brief(realm.state, name)) for name in "AB"}
    assert "a promise of Pact" in briefs["A"]
    assert "Sealed attack" not in briefs["B"]


def test_n45_an_attack_that_waits_can_be_cancelled():
    realm = sealed("A: attack B8 with 4 elite", "C: attack B8 with 4 elite", f"{OPEN} dice 1")
    realm("C: cancel attack B8", "B: abandon B8")
    realm.refused("C: attack B9 with 1 elite", "N13")
    realm.end_turns()
    assert (len(battles(realm)), realm.army(owner="C")["elite", None]) == (1, 4)


def test_n46_the_sealed_attack_of_a_nation_that_left_is_dropped():
    assert dropped(sealed("A: attack B8 with 4 elite", "A: resign", OPEN)) == ["gone"]
    assert dropped(sealed("A: attack B8 with 4 elite", "B: resign", OPEN)) == ["unowned"]


def test_n50_later_attacks_are_open_until_the_turn_ends():
    realm = sealed(OPEN)
    realm.refused(OPEN, "N50")
    realm.take()
    realm("referee: end turn", "A: attack B9 with 1 basic")
    assert len(battles(realm)) == 1
    Realm().refused(OPEN, "N50")


def test_n50_a_voided_attack_is_not_opened():
    realm = sealed("A: attack B8 with 4 elite")
    realm.ledger.void("a slip")
    realm(OPEN, "referee: end turn", "referee: end campaign")
    assert (battles(realm), realm.audit().failed) == ([], 0)


def test_n50_the_audit_waits_for_the_opening_and_then_decides_it_all():
    realm = sealed("A: attack B8 with 4 elite", "C: attack B9 with 4 elite", "D: attack B8 with 1 basic")
    assert (realm.audit().failed, realm.audit().pending) == (0, 3)
    realm(OPEN, "referee: resolve B8", "referee: resolve B8", "referee: resolve B9", "referee: end turn")
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)
    entries = realm.entries
    next(event for event in entries[4]["events"] if event["type"] == "attacks.opened")["nations"].reverse()
    assert audit_of(rechained(entries)).first_bad == 5


def test_n50_a_shared_screen_hides_an_attack_only_while_attacks_are_sealed():
    line = "A: attack B8 with 4 elite"
    shown = [Screen(realm.ledger.game()).read(line).shown for realm in (sealed(), sealed(OPEN), Realm())]
    assert shown == [len("A: attack"), None, None]
