"""The form of any order or part of one, made from its own class. It can hold every value of its fields."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ledger.agreements.book import AgreementState
from ledger.core.model import Order, Phrase
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.parser import read_phrase
from ledger.language.patterns import Slot, pattern_fields, slot_of, usages
from ledger.language.slots import Choice, Listed, Name, OneOf
from ledger.names import fold
from ledger.options.offering import first_words
from ledger.options.offers import Chosen, Field, Form, Option, Parts, Pick, Ranking, Words

_MOST_CHOICES, _MOST_CHECKBOXES = 300, 12  # beyond these, typing is quicker than searching
_SAID_OTHERWISE = {("settle", "nation")}  # by verb: fields that another field of the form stands for
_LABELS = {
    "added": N_("To give"),
    "alias": N_("Other name"),
    "archers": N_("Kind of troop"),
    "attacker_loses": N_("The attacker loses"),
    "because": N_("Reason, which everyone will see"),
    "beneficiary": N_("Promised to"),
    "by_turn": N_("By the end of which turn?"),
    "called": N_("Only from these cells"),
    "capital": N_("Capital"),
    "change": N_("Change, with + or -"),
    "clause": N_("Number of the clause"),
    "clauses": N_("Clauses"),
    "combat": N_("Combat"),
    "count": N_("How many?"),
    "debtor": N_("Promised by"),
    "defender_loses": N_("The defender loses"),
    "figure": N_("Figure to change"),
    "gained": N_("Gain or loss"),
    "income": N_("Income"),
    "label": N_("What it is for"),
    "losing": N_("Order of losses"),
    "morale": N_("Morale"),
    "new_name": N_("New name"),
    "onward": N_("And then to"),
    "origin": N_("From"),
    "others": N_("With whom?"),
    "owner": N_("Whose, if they are hired"),
    "population": N_("Population"),
    "removed": N_("To take away"),
    "retreat_below": N_("Retreat below (%)"),
    "soldiers": N_("Soldiers"),
    "steps": N_("Steps"),
    "strategist": N_("Strategist"),
    "subject": N_("Whose figure"),
    "text": N_("Text"),
    "then": N_("Further steps"),
    "to": N_("To"),
    "toward": N_("Withdraw to"),
    "treasury": N_("Treasury"),
    "turns": N_("Term, in turns"),
    "value": N_("New value"),
    "verdict": N_("Verdict"),
    "winner": N_("Won by"),
    "winners": N_("Won by"),
    "withdraw_below": N_("Withdraw below (%)"),
}


def slot_form(
    order: type[Order], state: GameState, given: Mapping[str, Any], example: Order | None = None
) -> Form:
    """The names in `given` are among its choices. A ruling has a single step, so its lists are typed."""
    fields = _Fields(state, list(_names_in(order, given)), is_ruling=order.GIVEN_BY == "referee")
    return replace(fields.form(order, given, example), label=first_words(order), hint=_(order.HELP))


class _Fields:
    def __init__(self, state: GameState, names: list[tuple[str, str]], *, is_ruling: bool) -> None:
        self._state, self._names, self._is_ruling = state, names, is_ruling

    def form(self, phrase: type[Phrase], given: Mapping[str, Any], example: Phrase | None = None) -> Form:
        wordings, fields = _wordings(phrase, given), {}
        places = {name: place for wording in reversed(wordings) for place, name in enumerate(wording)}
        for name in sorted(places, key=lambda name: (name == "because", places[name], name)):
            is_optional = not all(each.get(name) for each in wordings)
            fields[name] = self._named(phrase, name, given.get(name), example, is_optional=is_optional)
        shown = {
            name: replace(field, label=_("{label} (optional)", label=field.label))
            if field.optional
            else field
            for name, field in sorted(fields.items(), key=lambda pair: isinstance(pair[1], Parts))
        }
        fixed = {name: value for name, value in given.items() if not slot_of(phrase, name)}
        make = partial(_phrase_from, phrase, wordings, fields)
        return Form(phrase, _outline(phrase), shown, fixed=fixed, make=make)

    def _named(
        self, phrase: type[Phrase], name: str, value: Any, example: Phrase | None, *, is_optional: bool
    ) -> Field:
        slot, (if_unsaid, if_said) = slot_of(phrase, name), phrase.SPELT_OUT.get(name, ("", ""))
        assert slot is not None
        if isinstance(slot, Choice) and list(slot.spellings) == [True]:
            unsaid, said = phrase.model_fields[name].default, slot.write(True)
            no = Option(unsaid, _(if_unsaid) if if_unsaid else _("Without “{words}”", words=said))
            return Pick(_("Choice"), [no, Option(True, _(if_said) if if_said else said)], value)
        field = self._field(slot, value)
        if (
            isinstance(field, Words)
            and (sample := getattr(example, name, None))
            and not slot.form_field(self._state)
        ):
            field = replace(field, hint=_("For instance: {text}", text=slot.write(sample)))
        elif if_unsaid and "{value}" not in if_unsaid:
            field = replace(field, hint=_("If it is left empty: {what}", what=_(if_unsaid)))
        if isinstance(field, Pick) and is_optional and not field.many:  # a menu, rather than one more map
            field = replace(field, options=[option._replace(spot=None) for option in field.options])
        named = "change" if name == "amount" and _is_signed(slot) else name
        label = _(_LABELS[named]) if named in _LABELS else field.label or slot.label()
        return replace(field, label=label, optional=is_optional)

    def _field(self, slot: Slot, value: Any) -> Field:
        """The slot's own field if it is quick to fill in, and otherwise a box to type in."""
        item = slot.item if isinstance(slot, Listed) else slot
        if isinstance(item, OneOf) and not self._is_ruling:
            forms = [self.form(phrase, {}) for phrase in item.phrases]
            return Parts("", lambda _parts: forms, single=item is slot)
        own = item.form_field(self._state)
        options = list(own.options) if isinstance(own, Pick) else []
        options = self._named_options(item, options) if isinstance(item, Name) else options
        most = _MOST_CHECKBOXES if self._is_ruling and item is not slot else _MOST_CHOICES
        is_closed = item.only_known if isinstance(item, Name) else _are_among(value, options)
        if 0 < len(options) <= most and is_closed:
            if isinstance(slot, Listed) and slot.ranked:
                return Ranking("", options)
            return Pick(own.label if own and item is slot else "", options, value, many=item is not slot)
        if own and item is slot and not isinstance(own, Pick) and not (self._is_ruling and _is_signed(slot)):
            return own if value is None else replace(own, default=value)  # type: ignore[call-arg]
        if isinstance(slot, Name):
            suggested = [option.label for option in options] if len(options) <= most else []
            return Words(
                "", str(value or ""), read=partial(_read_name, slot, self._state), suggested=suggested
            )
        text = "" if value is None else slot.write(value)
        return Words("", text, read=partial(_read, slot, self._state), write=slot.write)

    def _named_options(self, slot: Name, own: list[Option]) -> list[Option]:
        state, known = self._state, [option.value for option in own]
        if slot.kind == "agreement" and isinstance(state, AgreementState):
            known = [
                agreement.name
                for agreement in (*state.agreements.live(), *state.agreements.secret_agreements())
            ]
        names = {*known, *(name for kind, name in self._names if kind == slot.kind and known)}
        options = (Option(name, slot.write(name).strip('"«» \xa0'), spot=name) for name in names)
        return sorted(options, key=_in_natural_order)


def _outline(phrase: type[Phrase]) -> str:
    """Its wording without the signs of syntax: "Drop assets from troop"."""
    needed = re.sub(r"\[[^]]*]", "", usages(phrase)[0])
    return " ".join(re.sub(r"\S+\|\S+", "…", needed).split()).capitalize()


def _names_in(phrase: type[Phrase], values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """With each one's kind."""
    for field, value in values.items():
        slot = slot_of(phrase, field)
        slot, items = (slot.item, value or ()) if isinstance(slot, Listed) else (slot, [value])
        for item in items:
            if isinstance(item, Phrase):
                yield from _names_in(type(item), dict(item))
            elif isinstance(slot, Name) and isinstance(item, str):
                yield slot.kind, item


def _wordings(phrase: type[Phrase], given: Mapping[str, Any]) -> list[dict[str, bool]]:
    """For each way to write the phrase, its fields and whether it needs each."""
    verb, wordings = getattr(phrase, "VERB", ""), (pattern_fields(phrase, each) for each in phrase.ENGLISH)
    return [
        wording
        for wording in wordings
        if not any((verb, name) in _SAID_OTHERWISE and not given.get(name) for name in wording)
    ]


def _in_natural_order(option: Option) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(9), fold(option.label)), option.label


def _are_among(value: Any, options: list[Option]) -> bool:
    known = [None, *(option.value for option in options)]
    return all(item in known for item in (value if isinstance(value, list) else [value]))


def _is_signed(slot: Slot) -> bool:
    return slot.usage()[0] in "+-"


def _read_name(slot: Name, state: GameState, text: str) -> Any:
    return read_phrase(slot, slot.write(text.strip('"«» ')), state)


def _read(slot: Slot, state: GameState, text: str) -> Any:
    """The sign may be left out where the field's label says it."""
    is_unsigned = _is_signed(slot) and text[0] not in "+-−–"
    return read_phrase(slot, slot.usage()[0] + text if is_unsigned else text, state)


def _phrase_from(
    phrase: type[Phrase], wordings: list[dict[str, bool]], fields: Mapping[str, Field], chosen: Chosen
) -> Phrase:
    """The phrase that the choices make. Fields that exclude each other are refused together."""
    said = {name for name in fields if name in chosen and chosen[name] != phrase.model_fields[name].default}
    for wording in wordings:
        if {name for name in wording if wording[name]} <= chosen.keys() and said <= wording.keys():
            return phrase(**chosen)
    either = (
        _("“{text}”", text=field.label)
        for name, field in fields.items()
        if any(each.get(name) for each in wordings) and not all(each.get(name) for each in wordings)
    )
    raise Refusal(_("Fill in just one of {fields}.", fields=listing(either)))
