"""The form in which an order is changed: any order of any game, filled in with what is known of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from commands.forms.prefilling import Inputs, Misfit, inputs_for, sent_unchanged
from commands.forms.slot_forms import slot_form
from ledger.core.model import Order
from ledger.names import REFEREE
from ledger.options.offering import offers
from ledger.options.offers import Form
from ledger.options.seat import Seat


def form_for(seat: Seat[Any], order: type[Order], given: Mapping[str, Any]) -> tuple[Form, Inputs]:
    """The player's usual form, if it asks for every field and can hold these values. Else that of the slots.

    `given` has some fields of the order, or all. The form tries nothing: its caller adds a `check`.
    """
    plain = slot_form(order, seat.state, given)
    whole = order(**given) if given.keys() == order.model_fields.keys() else None
    for offer in () if seat.actor == REFEREE or not plain.fields else offers(seat):
        if isinstance(offer, Form) and offer.phrase is order and offer.fields.keys() >= plain.fields.keys():
            with suppress(Misfit):
                inputs = inputs_for(form := replace(offer, check=None), given)
                # Where the rules refuse the order, this form shows best what is too much.
                if whole is None or sent_unchanged(form, inputs) == whole or not seat.accepts(whole):
                    return form, inputs
    return plain, inputs_for(plain, given)
