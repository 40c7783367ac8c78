"""Showing an order's form at the desk, and taking it back: a ruling's, or an absent player's."""

from typing import Any

from starlette.responses import Response

from commands.blanks.filling import filled
from commands.desk.pages.recording import propose
from commands.desk.visit import Go, Visit, go
from ledger.core.model import Order
from ledger.options.offers import Blank


def show_form(visit: Visit, blank: Blank, **values: Any) -> Response:
    typed = dict(visit.carried.get("typed", {}))
    if visit.carried.get("refusal"):  # its last step opens again, as it was filled in
        typed.pop("ok", None)
    return visit.render("blank", filling=filled(blank, typed), **values)


def take_form(visit: Visit, blank: Blank, *, absent: str | None = None) -> Go:
    typed = {name: visit.text(name) for name in visit.form}
    if isinstance(order := filled(blank, typed).phrase, Order):
        return propose(visit, order, absent=absent)
    return go(visit.back, typed=typed)
