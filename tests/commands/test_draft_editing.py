"""Settling a draft by its buttons and forms, which a player's page and the desk share."""

import html
import json
import re

import pytest

from commands.draft_editing import Editor, edit_draft
from commands.drafts import Draft, Row
from ledger.core.entry import read_entry
from ledger.i18n import speaking
from ledger.intake.reading.result import ForReferee, Reading
from ledger.intake.seats import seat_of
from ledger.language.plain_words import lines_in_plain_words
from tests.commands.desk.conftest import open_desk  # noqa: F401
from tests.commands.web.conftest import browser, host, new_page, phone, serve_app, site  # noqa: F401
from tests.commands.web.phone import SCREEN
from tests.support import Play

QUESTION = "If it rains, I pay Souricette 5 UM."


class Sitting:
    """Bahamut's draft, with someone who fills in its forms by their labels."""

    def __init__(self, *rows):
        self.seat = seat_of(Play.example("first-war").ledger, "Bahamut")
        self.draft = Draft(rows=[Row("", row) if isinstance(row, str) else row for row in rows])

    @property
    def editor(self):
        return Editor(self.draft, self.seat)

    def press(self, button, **fields):
        fields |= {"editor": "yes"} if self.draft.editing else {}
        assert edit_draft(self.draft, fields | ({"edit": button} if button else {}), lambda: self.seat)
        return self

    def go_on(self, **typed):
        filling = self.editor.filling
        inputs = dict(filling.values)
        for control in filling.controls:
            if (text := typed.get(control.name.rpartition(".")[2])) is None:
                continue
            if control.dials:
                inputs |= {dial.name: str(text.get(dial.counter.label, 0)) for dial in control.dials}
            elif control.ranks:
                for boxes, label in zip(control.ranks, text, strict=False):
                    inputs |= {box.name: box.key for box in boxes if box.option.label == label}
            else:
                keys = (box.key for box in control.boxes if box.option.label.startswith(text))
                inputs[control.name] = next(keys, text)
        return self.press("", **inputs, ok=filling.path)


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("propose treaty Calm with Souricette: peace", ["Public", "It has no term"]),
        ("propose secret treaty Calm with Souricette for 2 turns: peace", ["Secret", "It lasts 2 turns"]),
        ("defend B8", ["Alone"]),
        ("defend B8 from all", ["With the neighbours"]),
        ("defend B8 from B9", ["With the units of these cells only: B9"]),
        ("plan losing basic, elite", ["For all", "Lost first, in this order: basic, elite", "No retreat"]),
        ("next turn: defend B8", ["Alone"]),
        ("attack 8 with 1 elite anyway", ["Even if it breaks a promise"]),
        ("the weather is fine", []),
    ],
)
def test_weighty_choices_are_spelt_out_even_when_unsaid(line, choices):
    seat = Sitting().seat
    (told,) = lines_in_plain_words(seat.rules, seat.state, "Bahamut", line)
    assert all(said.startswith(start) for said, start in zip(told.choices, choices, strict=True))
    with speaking("fr"):
        (french,) = lines_in_plain_words(seat.rules, seat.state, "Bahamut", line)
    assert len(french.choices) == len(choices) and not set(french.choices) & set(told.choices)


@pytest.mark.parametrize(
    ("line", "typed", "changed"),
    [
        ("always defend", {"all_around": "With the"}, "always defend from all"),
        ("always defend from all", {"all_around": "Alone"}, "always defend"),
        ("plan losing elite, basic", {"losing": ["basic", "elite"]}, "plan losing basic, elite"),
        ("attack 8 with 1 elite anyway", {"cell": "A"}, "attack A with 1 elite"),
        ("attack 8 with 99 elite", {"units": {"Elite": 6}}, "attack 8 with 6 elite"),
        ("next turn: pay Souricette 5000", {"amount": "6000"}, "next turn: pay Souricette 6000"),
        ("next turn: pay Souricette 5", {"later_turn": ""}, "pay Souricette 5"),
        ("roll 2d6 dice 1 2", {"table_dice": "1, 3"}, "roll 2d6 dice 1 3"),
    ],
)
def test_a_changed_order_goes_back_in_its_place(line, typed, changed):
    sitting = Sitting("pay Souricette 1", line, "pay Souricette 2").press("change 1 0").go_on(**typed)
    assert sitting.draft.orders == ["pay Souricette 1", changed, "pay Souricette 2"]


def test_a_proposal_made_secret_keeps_its_clauses_or_says_what_it_lost():
    sitting = Sitting("propose treaty Calm with Souricette: peace; Bahamut pays Souricette 5")
    filling = sitting.press("change 0 0").go_on(secret="Secret").editor.filling
    assert "no longer possible" in filling.fault
    assert sitting.go_on().draft.orders == ["propose secret treaty Calm with Souricette: peace"]


def test_one_clause_is_changed_and_the_others_stay():
    sitting = Sitting("propose treaty Calm with Souricette: Bahamut pays Souricette 5; peace")
    filling = sitting.press("change 0 0").go_on().editor.filling
    sitting.press("", **filling.values, undo=filling.listing.parts[0][2]).go_on(amount="7").go_on()
    assert sitting.draft.orders == ["propose treaty Calm with Souricette: Bahamut pays Souricette 7; peace"]


def test_a_form_is_tried_after_the_earlier_orders_only_and_never_traps_anyone():
    sitting = Sitting("pay Souricette 60", "pay Condottieri 1")
    editor = sitting.press("change 1 0").go_on(amount="50").editor
    assert "has 40" in editor.filling.fault and editor.is_refused
    sitting.press(f"keep {editor.filling.path}", **editor.filling.values)
    assert sitting.press("change 0 0").go_on(amount="99").draft.orders == [
        "pay Souricette 99",
        "pay Condottieri 50",
    ]


def test_a_question_opens_with_what_was_understood_or_picked():
    understood = {"verb": "attack", "units": [{"count": 4, "unit": "elite"}], "cell": 3.5}
    readings = ["pay Souricette 1", "pay Souricette 2"]
    sitting = Sitting(
        Row("a", "", "Where?", understood=understood), Row("b", readings[0], "Which?", readings)
    )
    sitting.press("change 0 0").go_on(cell="8").go_on()
    sitting.press("change 1 0", **{"answer-1": "1"}).go_on()
    assert sitting.draft.is_settled and sitting.draft.orders == ["attack 8 with 4 elite", readings[1]]


@pytest.mark.parametrize(
    "button", ["change 7 0", "change 0 9", "change x", "remove 0 9", "open nothing", "keep"]
)
def test_a_button_that_means_nothing_changes_no_order(button):
    assert Sitting("pay Souricette 1").press(button).draft.orders == ["pay Souricette 1"]


def test_every_order_of_the_menu_opens():
    for item in (item for items in Sitting().press("add").editor.menu.values() for item in items):
        sitting = Sitting().press("add").press(f"open {item.key}")
        assert sitting.draft.orders or sitting.editor.filling.path, item


def test_an_added_order_outlasts_a_new_reading_of_the_same_post_only():
    shown = Draft(rows=[Row("I pass.", "pass"), Row("", "pay Souricette 1", is_corrected=True)])
    same, other = Draft(rows=[Row("I pass.", "pass")]), Draft(rows=[Row("Pass!", "pass")])
    same.keep_corrections(shown)
    other.keep_corrections(shown)
    assert (same.orders, other.orders) == (["pass", "pay Souricette 1"], ["pass"])


def test_words_that_hold_no_order_are_no_syntax_error(site):  # noqa: F811
    bahamut = site.player("Bahamut")
    shown = bahamut.request("POST", "/play/send", data=bahamut.form() | {"order": "Zorglub the weather"})
    assert shown.status_code == 200 and 'id="refusal"' not in shown.text
    assert re.search(r'class="primary"[^>]*>Add an order', shown.text)


def test_words_for_the_referee_are_shown_as_such(war, open_desk, monkeypatch):  # noqa: F811
    reading = Reading("Bahamut", for_referee=[ForReferee(1, "<b>When?</b>", "question")])
    monkeypatch.setattr(
        Draft, "take_reading", lambda draft, _read, take=Draft.take_reading, **more: take(draft, reading)
    )
    desk = open_desk()
    assert "A question for the referee <b>When?</b>" in desk.paste("When?", "Bahamut")
    assert html.escape("<b>When?</b>") in desk.html


def test_read_spells_the_choices_out(war):
    post = "propose treaty Calm with Souricette: peace"
    assert "- Public: everyone will see it." in war("read", "-", "--as", "Bahamut", stdin=post).stdout
    told = json.loads(war("read", "-", "--as", "Bahamut", "--json", stdin=post).stdout)["orders"][0]["plain"]
    assert told["text"] == "Propose treaty Calm with Souricette: peace." and len(told["choices"]) == 2


@pytest.mark.parametrize(("door", "scripts"), [("player", False), ("player", True), ("desk", False)])
def test_a_post_is_settled_without_typing_an_order(door, scripts, site, phone, open_desk, new_page):  # noqa: F811
    def press(label, n=0):
        with page.expect_navigation():
            page.get_by_role("button", name=label).nth(n).click()

    post = f"I pay Condottieri 1 UM.\n{QUESTION}\nI pay Condottieri 2 UM."
    if door == "player":
        page = phone("Bahamut", scripts=scripts).page
        page.fill("#order", post)
        press("Preview")
    else:
        desk, page = open_desk(), new_page(**SCREEN, java_script_enabled=scripts)
        desk.paste(post, "Bahamut")
        page.goto(str(desk.url))
    press("Change", 1)
    assert page.input_value("[name='f.amount']") == "5"
    page.fill("[name='f.amount']", "7")
    press("Continue")
    press("Remove")
    press("Add an order")
    press("Declare war")
    page.get_by_label("Condottieri").check()
    press("Continue")
    assert site.entries == 1
    press(re.compile("Give the 3 orders|Record the orders"))
    given = [entry.order for entry in map(read_entry, site.cli("export").stdout.encode().splitlines()[1:])]
    assert [order.get("amount") or order["enemy"] for order in given] == [7, 2, "Condottieri"]
