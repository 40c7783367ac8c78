from tests.ledger.rules.nations.realm import Realm

ATTACK = "A: attack B8 with 4 elite"


def test_n45_a_cancelled_attack_leaves_its_units_committed_and_its_promise_broken():
    realm = Realm()
    realm.agree("peace")
    realm(f"{ATTACK} anyway", "A: cancel attack B8")
    assert (realm.outcome(), realm.verdict("peace", debtor="A")) == ("cancelled", "broken")
    realm.refused(ATTACK, "N13")
    realm.end_turns()
    realm(ATTACK)
    assert realm.audit().failed == 0


def test_n45_the_referee_frees_the_units_of_all_who_came():
    realm = Realm()
    realm(ATTACK, "C: join attack B8 with 4 elite", "D: join defence B8 with 4 elite")
    assert "joined" in realm.refused("A: cancel attack B8", "N45")
    realm("arbitre: annule l'attaque sur B8")
    assert all(row["free"] == row["count"] == 4 for row in realm.rows("armies"))


def test_n45_only_the_attacker_cancels_and_only_before_the_answer():
    realm = Realm()
    realm(ATTACK)
    realm.refused("B: cancel attack B8", "N45")
    realm("B: defend B8")
    for actor in ("A", "referee"):
        assert "too late" in realm.refused(f"{actor}: cancel attack B8", "N45")


def test_n45_a_cancelled_attack_is_no_first_assault():
    realm = Realm()
    realm(ATTACK, "A: attack B9 with 1 basic", "A: cancel attack B8")
    realm.refused("B: defend B9 with 2 elite", "N16")
    realm("A: cancel attack B9", "A: attack B8 with 1 basic")
    realm.refused("B: defend B8 with 2 elite", "N16")
    realm("A: attack B9 with 1 basic", "B: defend B9 with 2 elite")
