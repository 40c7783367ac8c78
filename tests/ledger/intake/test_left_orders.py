"""K13: orders that are left for a later turn."""

from contextlib import closing
from unittest.mock import patch

import pytest

from campaigns import shipped
from ledger.core.later import Later
from ledger.errors import Refusal
from ledger.i18n import speaking
from ledger.intake.left_orders import LeftOrders
from ledger.intake.message import Message, Tap
from ledger.intake.reading.reader import read_post
from ledger.language.parser import parse_orders
from ledger.language.writer import command_text
from ledger.rules.nations.treaties.payments import Pay
from ledger.store.backup import restore
from tests.ledger.rules.nations.realm import Realm
from tests.support import Play

END = "referee: end turn"


def told(play, actor):
    return [str(each) for each in LeftOrders(play.ledger.store).told_to(actor, play.ledger.game())]


def given(play, verb="pay"):
    return [(each["turn"], each["actor"]) for each in play.entries if each["order"]["verb"] == verb]


@pytest.mark.parametrize(
    ("when", "turn"),
    [
        ("next turn:", 2),
        ("For the next turn:", 2),
        ("on turn 3:", 3),
        ("for turn 3:", 3),
        ("Au prochain tour :", 2),
        ("tour suivant :", 2),
        ("pour le tour 3 :", 3),
    ],
)
def test_an_order_waits_outside_the_ledger_and_is_given_once_as_its_turn_begins(when, turn):
    realm = Realm()
    assert realm.ledger.submit(f"{when} pay B 5", actor="A").left
    assert realm.ledger.head()[0] == 1
    assert (told(realm, "A"), told(realm, "B")) == ([f"Order 1, left for turn {turn}: pay B 5"], [])
    realm.end_turns(4)
    assert given(realm) == [(turn, "A")]
    assert realm.entries[turn]["actor"] == "A"
    assert (told(realm, "A"), realm.audit().failed) == ([], 0)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    "text",
    [
        "next turn: pay B 5 anyway",
        "on turn 7: cancel order 2",
        "next turn: cancel",
        "on turn 2: cancel attack B8",
    ],
)
def test_it_is_written_as_it_is_read(language, text):
    game = Realm().ledger.game()
    command = parse_orders(text, game.rules, game.state, actor="A")[0].bind(game.state)
    with speaking(language):
        assert parse_orders(command_text(command), game.rules, game.state)[0].bind(game.state) == command


def test_the_reader_takes_it_as_written():
    reading = read_post(Realm().ledger.game(), "Au prochain tour : paie 500 à B\npaie 2 à C", "A")
    assert [order.text for order in reading.orders] == ["next turn: pay B 500", "pay C 2"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("A: next turn: pass", "pass can't be left"),
        ("A: on turn 1: pay B 5", "already begun"),
        ("A: on turn 99: pay B 5", "at most 50 turns"),
        ("A: next turn: end turn", "Only the referee"),
        ("referee: for A: next turn: pay B 5", "Only a player"),
        ("A: next turn: pay Z 5", "Z"),
        ("A: next turn pay B 5", "with the colon"),
        ("A : au tour 7, paie 5 à B", "with the colon"),
        ("A: next turn: cancel", "No such order"),
        ("A: next turn:\nA: pay B 5", "on the same line"),
        ("A: next turn: pay B 5\nA: pay B 5000", "5000|5,000|5 000"),
    ],
)
def test_a_refused_message_leaves_nothing(text, why):
    realm = Realm()
    with pytest.raises(Refusal, match=why):
        realm(text)
    assert (told(realm, "A"), realm.ledger.head()[0]) == ([], 1)


def test_they_are_changed_and_withdrawn_and_a_message_that_comes_again_adds_none():
    realm = Realm()
    for _time in range(2):
        realm.ledger.submit("A: next turn: pay B 1\nA: next turn: pay B 1\nA: on turn 3: pay B 3")
    realm("B: next turn: pay A 9", "A: next turn: cancel order 1", "A: on turn 3: cancel order 3")
    realm.ledger.take(Message(Tap(Pay(payee="C", amount=4).stored()), "A", for_turn=4))
    assert told(realm, "A") == ["Order 2, left for turn 2: pay B 1", "Order 4, left for turn 4: pay C 4"]
    realm("A: au prochain tour : annule")
    realm.ledger.take(Message(Tap(Later(order=Pay(payee="C", amount=1)).stored()), "D"))
    realm.end_turns()
    assert given(realm) == [(2, "B"), (2, "D")]


def test_a_refused_one_is_dropped_with_its_reason_and_the_others_are_given():
    realm = Realm()
    realm.agree("peace", turns=3)
    realm("A: next turn: attack B8 with 1 elite", "A: next turn: pay B 9000", "A: next turn: pay B 1")
    realm.end_turns(2)
    assert (given(realm), given(realm, "attack")) == ([(2, "A")], [])
    attack, payment = told(realm, "A")
    assert attack.startswith("Dropped as turn 2 began: “attack B8") and "Pact" in attack
    assert "pay B 9000" in payment
    assert realm.audit().failed == 0


def test_a_dry_run_neither_leaves_gives_nor_shows_any():
    realm = Realm()
    realm("A: next turn: pay B 7", dry_run=True)
    assert told(realm, "A") == []
    without = realm(END, dry_run=True)
    realm("A: next turn: pay B 7")
    assert realm(END, dry_run=True) == without
    assert len(told(realm, "A")) == 1


def test_a_write_that_is_lost_leaves_them_waiting():
    realm = Realm()
    realm("A: next turn: pay B 7", "A: next turn: pay B 9000")
    with (
        patch.object(realm.ledger.store, "append", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        realm(END)
    assert [text[:5] for text in told(realm, "A")] == ["Order", "Order"]
    realm("C: pass", END, END)
    assert given(realm) == [(2, "A")]


def test_the_file_that_ended_the_turn_is_still_known_when_it_comes_again():
    realm = Realm()
    realm("A: next turn: pay B 7")
    first, second = (realm.ledger.submit(f"B: pass\n{END}") for _time in range(2))
    assert ([record.n for record in first.given], second.already, second.records) == ([4], [(2, 3)], [])


def test_the_clock_gives_them(calendar):
    calendar.at("03-15T10:00")
    realm = Realm('[clock]\nzone = "UTC"\nevery = "day 20:00"\nauto = true')
    realm("A: next turn: pay B 7")
    calendar.tick(realm, "03-17T10:00")
    assert given(realm) == [(2, "A")]


@pytest.mark.parametrize("name", ["the-ford", "the-chapel"])
def test_every_game_gives_them_when_a_player_ends_the_turn(name):
    play = Play.example(name)
    player = play.state.players()[0]
    play(f'{player}: next turn: declare "Here"')
    play((shipped()[name] / "orders.txt").read_text(encoding="utf-8"))
    (entry,) = (each for each in play.entries if each["order"].get("text") == "Here")
    assert (entry["turn"], play.entries[entry["n"] - 2]["turn"]) == (2, 1)


def test_the_command_line_lists_them_to_their_player_and_a_backup_keeps_them(war, tmp_path):
    assert "waits until turn" in war("order", 'Bahamut: next turn: declare "Surprise"').output
    assert "Surprise" in war("brief", "Bahamut").output
    for arguments in (["brief", "referee"], ["brief", "Souricette"], ["log"], ["status"], ["export"]):
        assert "Surprise" not in war(*arguments).output
    war("backup", str(tmp_path / "copy.backup"))
    with closing(restore(tmp_path / "copy.backup", tmp_path / "restored")) as ledger:
        assert b"Surprise" in ledger.order(END).given[0].line
    assert "Surprise" in war("order", END).output


def test_k10_they_wait_again_when_the_turn_is_reopened():
    realm = Realm()
    realm("A: next turn: pay B 7", "A: next turn: pay B 9000", END)
    realm.ledger.reopen("too soon", drop=True)
    assert [text[:5] for text in told(realm, "A")] == ["Order", "Order"]
    realm("A: next turn: cancel order 2", END, END)
    assert len(given(realm)) == 2  # of which the first is struck out
    assert realm.nation("B")["treasury"] - realm.nation("A")["treasury"] == 14
    assert (told(realm, "A"), realm.audit().failed) == ([], 0)
