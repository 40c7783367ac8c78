"""The form of any order of the referee's, made from the order's own class. It has a single step."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ledger.agreements.book import AgreementState
from ledger.core.engine import Game
from ledger.core.model import Order
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.parser import parse_orders, read_phrase
from ledger.language.patterns import Slot, pattern_fields, slot_of, usages
from ledger.language.slots import Name, Number, Quoted
from ledger.names import fold
from ledger.options.offering import slot_field
from ledger.options.offers import Chosen, Field, Form, Option, Pick, Words

_MOST_CHOICES, _MOST_CHECKBOXES = 300, 12  # beyond these, typing is quicker than searching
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
    "rename agreement": N_("Rename an agreement"),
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
    "new_name": N_("New name"),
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


def title_of(order: type[Order]) -> str:
    return _(_TITLES[order.VERB]) if order.VERB in _TITLES else usages(order)[0]


def ruling_form(order: type[Order], game: Game, given: Mapping[str, Any]) -> Form:
    """`given` has the values, by field, that the form holds when it opens."""
    example = parse_orders(order.EXAMPLE, game.rules, None)[0].bind(None).order
    wordings, fields = _wordings(order), {}
    places = {name: place for wording in reversed(wordings) for place, name in enumerate(wording)}
    for name in sorted(places, key=lambda name: (name == "because", places[name], name)):
        slot = slot_of(order, name)
        assert slot is not None
        field = _field(slot, game.state, given.get(name), getattr(example, name))
        label = _(_LABELS[name]) if name in _LABELS else slot.label()
        fields[name] = replace(field, label=label, optional=not all(each.get(name) for each in wordings))
    make = partial(_order_from, order, fields)
    shown = {
        name: replace(field, label=_("{label} (optional)", label=field.label)) if field.optional else field
        for name, field in fields.items()
    }
    return Form(order, title_of(order), shown, hint=_(order.HELP), make=make)


def _wordings(order: type[Order]) -> list[dict[str, bool]]:
    """For each way to write the order, its fields and whether it needs each."""
    wordings = (pattern_fields(order, pattern) for pattern in order.ENGLISH)
    return [each for each in wordings if not any((order.VERB, name) in _SAID_OTHERWISE for name in each)]


def _field(slot: Slot, state: GameState, value: Any, example: Any) -> Field:
    """The slot's own field if it is quick to fill in, and otherwise a box to type in."""
    own = slot_field(slot, state)
    options = list(own.options) if isinstance(own, Pick) else []
    if isinstance(slot, Name):
        options.sort(key=_in_natural_order)
        if slot.kind == "agreement" and isinstance(state, AgreementState):
            options = [Option(agreement.name, agreement.name) for agreement in state.agreements.live()]
    reads_more_than_names = isinstance(slot, Name) and type(slot) is not Name
    most = _MOST_CHECKBOXES if isinstance(own, Pick) and own.many else _MOST_CHOICES
    if isinstance(own, Pick) and 0 < len(options) <= most and not reads_more_than_names:
        return replace(own, options=options, default=value)
    if isinstance(slot, Quoted) or type(slot) is Number:
        return own if value is None else replace(own, default=value)  # type: ignore[call-arg]
    text = "" if value is None else value if isinstance(slot, Name) else slot.write(value)
    if isinstance(slot, Name):
        suggested = [option.label for option in options] if len(options) <= most else []
        return Words("", text, read=partial(_read_name, slot, state), suggested=suggested)
    hint = "" if example is None else _("For instance: {text}", text=slot.write(example))
    return Words("", text, read=partial(_read, slot, state), hint=hint)


def _in_natural_order(option: Option) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(9), fold(option.label))


def _read_name(slot: Name, state: GameState, text: str) -> Any:
    return read_phrase(slot, slot.write(text.strip('"«» ')), state)


def _read(slot: Slot, state: GameState, text: str) -> Any:
    """The sign may be left out where the field's label says it."""
    sign = slot.usage()[0]
    return read_phrase(slot, sign + text if sign in "+-" and text[0] not in "+-−–" else text, state)


def _order_from(order: type[Order], fields: Mapping[str, Field], chosen: Chosen) -> Order:
    """The order that the choices make. Fields that exclude each other are refused together."""
    wordings = _wordings(order)
    for wording in wordings:
        if {name for name in wording if wording[name]} <= chosen.keys() <= wording.keys():
            return order(**chosen)
    either = (
        _("“{text}”", text=field.label)
        for name, field in fields.items()
        if field.optional and any(wording.get(name) for wording in wordings)
    )
    raise Refusal(_("Fill in just one of {fields}.", fields=listing(either)))
