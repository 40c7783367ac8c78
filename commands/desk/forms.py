"""Showing an order's form at the desk, and taking it back: a ruling's, or an absent player's."""

from typing import Any

from starlette.responses import Response

from commands.desk.pages.maps import desk_map
from commands.desk.pages.recording import propose
from commands.desk.visit import Redirect, Visit, go
from commands.forms.filling import filled
from ledger.core.model import Order
from ledger.i18n import _
from ledger.language.patterns import usages
from ledger.options.offers import Form
from ledger.options.seat import Seat


def show_form(
    visit: Visit, form: Form, *, back: str, seat: Seat[Any] | None = None, player: str | None = None
) -> Response:
    """It is sent to the address that shows it. With a seat, its spots can be tapped on that seat's map."""
    chart = desk_map(visit, seat) if seat else None
    typed = dict(visit.carried.get("typed", {}))
    if visit.carried.get("refusal"):  # its last step opens again, as it was filled in
        typed.pop("ok", None)
    takes_cells = any(_("CELL") in usage for usage in usages(form.phrase))
    beside = desk_map(visit) if takes_cells and not seat else None
    return visit.render(
        "form", filling=filled(form, typed), back=back, chart=chart, map=beside, player=player
    )


def take_form(visit: Visit, form: Form, *, absent: str | None = None) -> Redirect:
    typed = {name: visit.text(name) for name in visit.form}
    if isinstance(order := filled(form, typed).phrase, Order):
        return propose(visit, order, absent=absent)
    return go(visit.back, typed=typed)
