"""What a page is told of a message, and that recording it does the same."""

from dataclasses import replace

import pytest

from commands.drafts import confirmed
from ledger.errors import NeedsAnyway, Repeated
from ledger.intake.message import Message, Seen, Terms
from ledger.intake.preview import MOST_TO_CONFIRM, preview
from tests.ledger.rules.nations.realm import Realm

CUT = "pay B 10\nroll 1d6\npay B 5000"
AGAIN = Terms(again=True)


@pytest.fixture
def realm():
    return Realm()


def form(realm, orders, author="A", **more):
    return Message(orders, author, token="form", seen=Seen.of(realm.ledger.game()), **more)


def test_a_form_that_was_cut_short_and_edited_above_the_cut_is_held_until_it_is_meant(realm):
    realm.ledger.take(sent := form(realm, CUT))
    edited = replace(sent, orders="pay B 2\nroll 1d6\npay B 5")
    assert preview(realm.ledger, edited).repeat.old == ["#2 A: pay B 10"]
    for _twice in range(2):
        realm.ledger.take(replace(edited, terms=AGAIN))
    assert realm.nation("A")["treasury"] == 83


def test_a_form_that_was_meant_again_and_cut_short_resumes(realm):
    realm.ledger.take(sent := form(realm, CUT, terms=AGAIN))
    realm.ledger.take(replace(sent, orders=CUT.replace("5000", "5")))
    assert realm.nation("A")["treasury"] == 85


def test_a_form_that_was_cut_short_gives_only_the_rest_in_the_next_turn(realm):
    realm.ledger.take(sent := form(realm, CUT, post=CUT))
    realm("referee: end turn")
    shown = preview(realm.ledger, corrected := replace(sent, orders=CUT.replace("5000", "5")))
    assert [order.text for order in shown.orders] == ["A: pay B 5"]
    assert len(realm.ledger.take(confirmed(corrected, {"renewed": str(shown.seen)})).records) == 1


def test_a_form_from_a_history_that_a_restore_has_undone_applies_once(realm):
    sent = Message("pay B 10", "A", AGAIN, token="form", seen=Seen(40, "lost", 1))
    assert [len(realm.ledger.take(sent).records) for _twice in range(2)] == [1, 0]


@pytest.mark.parametrize("guess", ["medium", "basic"])
def test_a_player_learns_nothing_by_guessing_anothers_sealed_order(realm, guess):
    realm.ledger.submit("B: plan losing medium")
    shown = preview(realm.ledger, form(realm, f"for B: plan losing {guess}\npay C 1", from_player=True))
    assert (shown.repeat, str(shown.refusal)) == (None, "Only the referee answers for an absent player.")


def test_what_an_edit_is_said_to_add_is_what_is_recorded(realm):
    first, second = (Terms(source=f"https://forum.example/{n}") for n in (1, 2))
    realm.ledger.submit("A: pay B 5", first)
    realm.ledger.submit("A: pay C 1", second)
    with pytest.raises(Repeated) as held:
        realm.ledger.submit(edited := "A: pay B 5\nA: pay C 1\nA: roll 1d6", first)
    assert (held.value.old, held.value.new) == (["#3 A: pay C 1"], ["A: roll 1d6"])
    assert len(realm.ledger.submit(edited, replace(first, added=True)).records) == 1


def test_a_preview_asks_to_confirm_only_so_many_orders(realm):
    def shown(count):
        return preview(realm.ledger, form(realm, "deadline 2001-01-01 10:00\n" * count, "referee"))

    assert len(shown(MOST_TO_CONFIRM).needs_anyway) == MOST_TO_CONFIRM
    assert isinstance(shown(500).refusal, NeedsAnyway)
