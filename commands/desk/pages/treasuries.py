"""Every player's figures in one table. Each leads to a form that takes its right value."""

from starlette.responses import Response

from commands.desk.forms import show_form, take_form
from commands.desk.visit import Page, Redirect, Visit
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.options.offers import Form
from projections.adjustable import Adjustable

PATH = "treasuries"


def _figures(visit: Visit) -> list[Adjustable]:
    return list(visit.game_part("treasuries").figures(visit.game.state))


def show(visit: Visit) -> Response:
    figures, rows = _figures(visit), dict[str, list[Adjustable]]()
    for figure in figures:
        rows.setdefault(figure.player, []).append(figure)
    return visit.render("treasuries", rows=rows, columns=dict.fromkeys(each.column for each in figures))


def _form(visit: Visit) -> Form:
    asked = visit.player("player"), visit.query.get("figure")
    for figure in _figures(visit):
        if (figure.player, figure.key) == asked:
            return figure.form
    raise Refusal(_("The desk has no such page."))


def show_figure(visit: Visit) -> Response:
    return show_form(visit, _form(visit), back=PATH)


def take_figure(visit: Visit) -> Redirect:
    return take_form(visit, _form(visit))


PAGES = [Page(PATH, show), Page("figure", show_figure, take_figure)]
