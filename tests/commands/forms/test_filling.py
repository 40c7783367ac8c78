import pytest

from commands.forms.controls import control_of
from commands.forms.filling import filled, form_keys
from ledger.core.common_orders import Declare
from ledger.options.offers import Counter, Counters, Form, Option, Parts, Pick, Place, Quantity, Words

POINT = Place("Where?", lambda x, y: (x, y), (0, 0, 720, 480), within=(100, 100, 50))


def pick(*values, **options):
    return Pick("Which?", [Option(value, value) for value in values], **options)


def telling(fields, **options):
    return Form(Declare, "Tell", fields, make=lambda chosen: Declare(text=repr(chosen)), **options)


def choose(filling, label):
    control = filling.controls[-1]
    key = next(box.key for box in control.boxes if box.option.label == label)
    return filled(filling.form, filling.hidden | {control.name: key, "ok": filling.path})


@pytest.mark.parametrize(
    ("field", "values", "value"),
    [
        (Quantity("N", 1, 2000), {"f": "1\u202f250"}, 1250),
        (Quantity("N", 1, 9, 4), {}, 4),
        (Quantity("N", 1, 9), {"f": "10"}, None),
        (Quantity("N", 1, 9), {"f": "²"}, None),
        (Words("W"), {"f": ' « a »\r\n"b" '}, '"a" "b"'),
        (Words("W"), {"f": " "}, None),
        (POINT, {"f~x": "12,5", "f~y": "10"}, (125, 100)),
        (POINT, {"f~x": "16", "f~y": "10"}, None),
        (POINT, {"f~x": "nan", "f~y": "10"}, None),
        (Counters("C", [Counter(str, "a", 5, 2, weight=3)], least=6), {}, ["2"]),
        (Counters("C", [Counter(str, "a", 5, 2, weight=3)], least=7), {}, None),
        (Counters("C", [Counter(str, "a", 5, 2, weight=3)], most=5), {}, None),
        (pick("a", "b", default=["a"], many=True), {"f": ""}, None),
    ],
)
def test_a_field_gives_its_value_or_a_fault(field, values, value):
    control = control_of("f", field, values)
    assert (control.value, control.fault is None) == (value, value is not None)


def test_a_choice_keeps_its_meaning_when_the_options_change():
    sent = choose(filled(telling({"one": pick("a", "b", "c")}), {}), "b").values
    assert filled(telling({"one": pick("b", "c")}), sent).phrase.text == "{'one': 'b'}"
    assert "no longer possible" in filled(telling({"one": pick("a", "c")}), sent).controls[0].fault


def test_a_step_follows_from_the_one_before_and_is_skipped_if_there_is_no_choice():
    form = telling({"one": pick("a", "bc"), "two": lambda chosen: pick(*chosen["one"])})
    assert choose(filled(form, {}), "a").phrase.text == "{'one': 'a', 'two': 'a'}"
    done = choose(choose(filled(form, {}), "bc"), "c")
    assert done.phrase.text == "{'one': 'bc', 'two': 'c'}"
    again = filled(form, done.hidden | {"undo": done.done[0].path})
    assert [box.checked for box in again.controls[0].boxes] == [False, True]


def test_a_fault_of_the_whole_opens_the_last_step_again():
    form = telling({"one": pick("a", "b")}, check=lambda order: "Not a." if "'a'" in order.text else None)
    refused = choose(filled(form, {}), "a")
    assert (refused.phrase, refused.fault) == (None, "Not a.")
    assert choose(refused, "b").phrase


def test_parts_are_added_and_removed():
    part = Form(Declare, "Part", {"text": pick("a", "b", "c")})
    form = telling({"parts": Parts("Parts", lambda parts: [part])})
    filling = choose(filled(form, {}), "a")
    for label in "bc":
        filling = choose(filled(form, filling.hidden | {"add": f"f.parts={form_keys([part])[0]}"}), label)
    filling = filled(form, filling.hidden | {"drop": filling.listing.parts[1][0]})
    whole = filled(form, filling.hidden | {"ok": filling.path}).phrase
    assert whole.text == repr({"parts": [Declare(text="a"), Declare(text="c")]})
