"""An order's form, opened filled in and sent unchanged, gives that order."""

from collections import Counter

import pytest

from commands.console.shipped import shipped
from commands.draft_editing import Editor, edit_draft
from commands.drafts import Draft, Row
from commands.forms.prefilling import inputs_for, sent_unchanged
from commands.forms.slot_forms import slot_form
from ledger.core.entry import read_entry
from ledger.core.history import advance
from ledger.core.private import read_private
from ledger.i18n import speaking
from ledger.language.parser import parse_orders
from ledger.language.plain_words import in_plain_words
from ledger.language.writer import order_text
from ledger.names import REFEREE
from ledger.options.seat import Seat
from tests.support import Play


def check_round_trip(seat, order):
    plain = slot_form(type(order), seat.state, dict(order))
    for code in ("en", "fr"):
        with speaking(code):
            assert sent_unchanged(plain, inputs_for(plain, dict(order))) == order
            assert not set("\0{") & set(" ".join([(told := in_plain_words(order)).text, *told.choices]))


def check_changing_nothing(seat, command):
    """As a page does it, so that the form also tries the order."""
    draft = Draft(rows=[Row("", text := order_text(command))])
    edit_draft(draft, {"edit": "change 0 0"}, lambda: seat)
    for _step in range(5):
        if filling := draft.editing and Editor(draft, seat).filling:
            edit_draft(draft, {**filling.values, "ok": filling.path, "editor": "yes"}, lambda: seat)
    assert draft.orders == [text]
    assert not draft.editing or not command.order.fields()


@pytest.mark.long_sample
@pytest.mark.parametrize("name", sorted(shipped()))
def test_every_order_of_a_shipped_campaign_comes_back_unchanged(name):
    play = Play.example(name)
    ledger, text = play.ledger, (shipped()[name] / "orders.txt").read_text(encoding="utf-8")
    play(text)
    lines = parse_orders(text, ledger.rules, play.state)
    assert len(lines) == ledger.head()[0] - 1
    game, shapes = ledger.game(1), Counter()
    for line, record in zip(lines, ledger.store.records(1, ledger.head()[0]), strict=True):
        command = line.bind(game.state)
        check_round_trip(seat := Seat(game.rules, game.state, command.actor), command.order)
        shapes[shape := (command.order.VERB, *command.order.fields(), bool(command.dice))] += 1
        if shapes[shape] <= 2:  # it works all of a player's offers out, which is slow
            check_changing_nothing(seat, command)
        advance(game, read_entry(record.line), record.line, read_private(record.private).preimages)


@pytest.mark.parametrize("name", ["first-war", "the-ford", "the-chapel"])
def test_every_orders_example_comes_back_unchanged(name, monkeypatch):
    game = Play.example(name).ledger.game()

    def canonical(state, kind, text):  # an example's names aren't those of the campaign
        return state.lexicon(kind).find(text) if kind == "unit" and state.lexicon(kind).knows(text) else text

    monkeypatch.setattr(type(game.state), "canonical", canonical)
    for order in game.rules.orders.values():
        if order.VERB != "revise":
            example = parse_orders(order.EXAMPLE, game.rules, None)[0].bind(None).order
            check_round_trip(Seat(game.rules, game.state, REFEREE), example)
