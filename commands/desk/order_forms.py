"""A form for any order of the referee's, from the order's own class."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import ValidationError

from ledger.agreements.book import AgreementState
from ledger.core.engine import Game
from ledger.core.model import Order
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.parser import parse_orders, read_phrase
from ledger.language.patterns import Slot, slot_of, usages
from ledger.language.slots import Name, Quoted
from ledger.names import fold
from ledger.options.fields import Pick

_MOST_CHOICES = 300
_SAID_OTHERWISE = {("settle", "nation")}  # by verb: fields that another field of the form stands for
_TITLES = {
    "adjust": N_("Adjust a figure"),
    "adjust assets": N_("Give or take assets"),
    "adjust cell": N_("Put a troop on another cell"),
    "adjust cells": N_("Give or take cells"),
    "adjust holdings": N_("Give or take holdings"),
    "adjust units": N_("Give or take units"),
    "alias": N_("Give a player another name"),
    "amend": N_("Change a house rule"),
    "cancel attack": N_("Cancel an attack"),
    "declare": N_("Make an announcement"),
    "end campaign": N_("End the campaign"),
    "found": N_("Bring in a new player"),
    "grant": N_("Grant free land"),
    "open attacks": N_("Open the sealed attacks"),
    "reinforce": N_("Bring in reinforcements"),
    "remove": N_("Remove a player"),
    "rename": N_("Rename a player"),
    "resolve": N_("Resolve a battle"),
    "roll": N_("Roll dice in public"),
    "rule": N_("Rule on a promise"),
    "settle": N_("Settle a battle by hand"),
}
_LABELS = {
    "added": N_("To give"),
    "alias": N_("Other name"),
    "amount": N_("Change, with + or -"),
    "archers": N_("Kind of troop"),
    "attacker_loses": N_("The attacker loses"),
    "because": N_("Reason, which everyone will see"),
    "beneficiary": N_("Promised to"),
    "capital": N_("Capital"),
    "change": N_("Change, with + or -"),
    "clause": N_("Number of the clause"),
    "combat": N_("Combat"),
    "debtor": N_("Promised by"),
    "defender_loses": N_("The defender loses"),
    "figure": N_("Figure to change"),
    "gained": N_("Gain or loss"),
    "income": N_("Income"),
    "label": N_("What it is for"),
    "morale": N_("Morale"),
    "population": N_("Population"),
    "removed": N_("To take away"),
    "soldiers": N_("Soldiers"),
    "strategist": N_("Strategist"),
    "subject": N_("Whose figure"),
    "text": N_("Text"),
    "treasury": N_("Treasury"),
    "value": N_("New value"),
    "verdict": N_("Verdict"),
    "winner": N_("Won by"),
    "winners": N_("Won by"),
}


class Input(NamedTuple):
    name: str
    label: str
    required: bool
    choices: list[tuple[str, str]]  # as written in an order, and as shown
    is_closed: bool  # only a choice will do
    example: str


def title_of(order: type[Order]) -> str:
    return _(_TITLES[order.VERB]) if order.VERB in _TITLES else usages(order)[0]


def inputs_of(order: type[Order], game: Game) -> list[Input]:
    example = parse_orders(order.EXAMPLE, game.rules, None)[0].bind(None).order
    inputs = []
    for name, slot in _slots(order).items():
        asked, value = slot.form_field(game.state), getattr(example, name)
        choices, is_closed = _suggestions(slot, game.state), False
        if isinstance(asked, Pick) and not asked.many and 0 < len(asked.options) <= _MOST_CHOICES:
            choices = [(slot.write(each.value), each.label) for each in asked.options]
            is_closed = type(slot) is Name or not isinstance(slot, Name)  # a subclass reads more than names
        if isinstance(slot, Name):
            choices.sort(
                key=lambda choice: re.sub("[0-9]+", lambda digits: digits[0].zfill(9), fold(choice[1]))
            )
        shown = "" if value is None or isinstance(slot, Quoted | Name) else slot.write(value)
        inputs.append(Input(name, _label(name, slot), name in _required(order), choices, is_closed, shown))
    return inputs


def order_from(order: type[Order], typed: Callable[[str], str], state: GameState) -> Order:
    values = {}
    for name, slot in _slots(order).items():
        try:
            if text := " ".join(typed(name).split()):
                values[name] = _read(slot, text, state)
            elif name in _required(order):
                raise Refusal(_("This must be filled in."))
        except Refusal as refusal:
            raise refusal.at(_label(name, slot)) from None
    _check_combination(order, set(values))
    try:
        return order(**values)
    except ValidationError as invalid:
        value = invalid.errors()[0]["input"]
        raise Refusal(_("The value “{value}” doesn't fit in this order.", value=value)) from None


def _patterns(order: type[Order]) -> list[str]:
    return [
        pattern
        for pattern in order.ENGLISH
        if not any((order.VERB, name) in _SAID_OTHERWISE for name in _fields_in(pattern))
    ]


def _slots(order: type[Order]) -> dict[str, Slot]:
    """In the order in which they are written, with the reason last."""
    places = {name: n for pattern in _patterns(order)[::-1] for n, name in enumerate(_fields_in(pattern))}
    names = sorted(places, key=lambda name: (name == "because", places[name], name))
    return {name: slot for name in names if (slot := slot_of(order, name))}


def _needed_by(pattern: str) -> set[str]:
    return set(_fields_in(re.sub(r"\[.*?\]|\((?:[^()]|\(.*?\))*\)", "", pattern)))


def _required(order: type[Order]) -> set[str]:
    return set.intersection(*map(_needed_by, _patterns(order)))


def _fields_in(pattern: str) -> list[str]:
    return re.findall(r"\{(\w+)\}", pattern)


def _label(name: str, slot: Slot) -> str:
    return _(_LABELS[name]) if name in _LABELS else slot.label()


def _suggestions(slot: Slot, state: GameState) -> list[tuple[str, str]]:
    if isinstance(slot, Name) and slot.kind == "agreement" and isinstance(state, AgreementState):
        return [(agreement.name, agreement.name) for agreement in state.agreements.live()]
    return []


def _read(slot: Slot, text: str, state: GameState) -> Any:
    if isinstance(slot, Quoted):  # an order can't be written with both kinds of quotation marks in a text
        return text.replace('"', "”") if "»" in text else text
    if isinstance(slot, Name):
        text = slot.write(text.strip('"«» '))
    sign = slot.usage()[0]
    return read_phrase(slot, sign + text if sign in "+-" and text[0] not in "+-−–" else text, state)


def _check_combination(order: type[Order], given: set[str]) -> None:
    """Some fields exclude each other, as giving and taking away do."""
    patterns = _patterns(order)
    if not any(_needed_by(pattern) <= given <= set(_fields_in(pattern)) for pattern in patterns):
        either = set.union(*map(_needed_by, patterns)) - _required(order)
        labels = (_label(name, slot) for name, slot in _slots(order).items() if name in either)
        raise Refusal(
            _("Fill in just one of {fields}.", fields=listing(_("“{text}”", text=each) for each in labels))
        )
