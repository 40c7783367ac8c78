import pytest

from ledger.errors import Refusal
from tests.ledger.rules.nations.realm import Realm
from tests.support import audit_of, rechained

BATTLE = ("A: attack B8 with 4 medium", "B: defend B8 from all", "referee: resolve B8")


def dice(realm, after):
    return [roll for entry in realm.entries[after:] for roll in entry["rolls"]]


def test_a_voided_battle_is_fought_again_with_the_same_dice_whatever_the_luck():
    realm = Realm()
    realm(*BATTLE)
    seen = dice(realm, 1)
    realm.ledger.void("wrong cell", 2)
    assert (realm.rows("battles"), realm.events("entries.voided")[0]["dice_seen"]) == ([], True)
    realm('A: luck "another try"', "C: attack D8 with 1 basic", "D: defend D8", "referee: resolve D8")
    after = len(realm.lines)
    realm(*BATTLE, "referee: end turn")
    assert dice(realm, after) == seen
    assert [row["n"] for row in realm.rows("entries", voided=1)] == [2, 3, 4]
    assert realm.audit().verified == len(realm.lines)


def test_voids_go_back_one_entry_at_a_time_and_leave_no_count():
    realm = Realm()
    before = realm.rows("nations")
    realm("A: pay B 1", "A: pay B 2")
    realm.ledger.void("one")
    assert realm.nation("A")["treasury"] == 99
    realm.ledger.void("two")
    assert (realm.rows("nations"), realm.rows("treasury")) == (before, [])
    assert [row["voided"] for row in realm.rows("entries")] == [0, 1, 1, 0, 0]
    with pytest.raises(Refusal, match="first entry"):
        realm.ledger.void("three")
    assert realm.audit().verified == 5


@pytest.mark.parametrize("opening", ["referee: end turn", "A: plan losing basic"])
def test_a_void_never_crosses_a_revealed_seed_or_an_opened_seal(opening):
    realm = Realm()
    realm("A: plan losing elite", opening, "A: pay B 1")
    with pytest.raises(Refusal, match="cross entry 3"):
        realm.ledger.void("too far", 3)


def test_a_voided_seal_stays_closed_until_the_campaign_ends():
    realm = Realm()
    realm("A: plan B8 losing elite")
    realm.ledger.void("wrong plan")
    realm("referee: end turn")
    assert (realm.state.plans, realm.audit().pending) == ({}, 1)
    realm("referee: end campaign")
    assert (realm.audit().pending, realm.audit().failed) == (0, 0)


def test_a_void_cannot_hide_that_dice_were_seen():
    realm = Realm()
    realm(*BATTLE)
    realm.ledger.void("oops", 2)
    entries = realm.entries
    entries[-1]["events"][0]["dice_seen"] = False
    assert audit_of(rechained(entries)).first_bad == 5
