"""All that a player is offered, and the plain form that any order's class gives."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from ledger.core.lateness import is_shut_out
from ledger.core.model import Phrase
from ledger.core.state import GameState
from ledger.i18n import _
from ledger.language.parser import read_phrase
from ledger.language.patterns import Slot, slot_of, usages
from ledger.language.slots import Choice, Listed, OneOf
from ledger.options.offers import Field, Form, Offer, Parts, Pick, Words
from ledger.options.seat import Seat


def offers(seat: Seat[Any]) -> list[Offer]:
    if seat.state.ended or seat.actor not in seat.state.players():
        return []
    found: list[Offer] = []
    for order in seat.rules.orders.values():
        if order.GIVEN_BY != "referee" and not is_shut_out(order, seat.state):
            own = seat.rules.options(order, seat)
            found += [replace(plain_form(order, seat.state), hint=_(order.HELP))] if own is None else own
    wanted = [offer for offer in found if seat.wants_menu or offer.about]
    return [offer for offer in wanted if not isinstance(offer, Form) or offer.has_choices]


def plain_form(phrase: type[Phrase], state: GameState) -> Form:
    """Each field as its slot gives it."""
    fields = {name: field_of(phrase, name, state) for name in phrase.model_fields if slot_of(phrase, name)}
    return Form(phrase, first_words(phrase), fields)


def first_words(phrase: type[Phrase]) -> str:
    """Those before its first field."""
    texts = usages(phrase)
    for slot in (slot_of(phrase, name) for name in phrase.model_fields):
        if isinstance(slot, Choice) and len(slot.spellings) > 1:
            texts = [text.replace(slot.usage(), "CHOICE") for text in texts]
    usage = next((text for text in texts if not text.islower()), texts[0])
    words = re.match(r"[^A-Z\[\"|]*", usage)
    label = (words[0].strip() if words else "") or usage
    return label[0].upper() + label[1:]


def field_of(phrase: type[Phrase], name: str, state: GameState) -> Field:
    slot = slot_of(phrase, name)
    assert slot is not None
    return replace(slot_field(slot, state), optional=not phrase.model_fields[name].is_required())


def slot_field(slot: Slot, state: GameState) -> Field:
    """The slot's own field, one made of those of its parts, or else a box to type in."""
    if isinstance(slot, OneOf):
        return Parts(
            slot.label(), lambda parts: [plain_form(phrase, state) for phrase in slot.phrases], single=True
        )
    item = slot_field(slot.item, state) if isinstance(slot, Listed) else None
    if isinstance(item, Pick):
        return replace(item, label=slot.label(), many=True)
    if isinstance(item, Parts):
        return replace(item, label=slot.label(), single=False)
    return slot.form_field(state) or Words(
        slot.label(), read=partial(read_phrase, slot, state=state), write=slot.write
    )
