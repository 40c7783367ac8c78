"""The referee's own orders, each as a form."""

from starlette.responses import Response

from commands.desk.forms import show_form, take_form
from commands.desk.pages.recording import END_TURN
from commands.desk.visit import Page, Redirect, Visit
from commands.forms.rulings import ruling_form, title_of
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import REFEREE
from ledger.options.offers import Form
from ledger.options.seat import Seat
from projections.order_guide import guide

_ELSEWHERE = ("deadline", "clock", "pause", "resume", "revise", END_TURN)  # they have pages of their own
_SHARED = ("declare", "roll", "cancel attack")  # of those that anyone may give
_IN_LINKS = ("name", "clause", "debtor", "beneficiary", "player")  # the fields that a link fills in


def _orders(visit: Visit) -> dict[str, type[Order]]:
    return {
        verb: order
        for verb, order in visit.game.rules.orders.items()
        if verb in _SHARED or (order.GIVEN_BY == "referee" and verb not in _ELSEWHERE)
    }


def _asked_for(visit: Visit) -> type[Order]:
    if order := _orders(visit).get(visit.query.get("verb", "")):
        return order
    raise Refusal(_("The desk has no such page."))


def show_all(visit: Visit) -> Response:
    rules = visit.game.rules
    forms = [(title_of(order), verb, _(order.HELP)) for verb, order in _orders(visit).items()]
    typed = [page for page in guide(rules) if page.verb != "revise"]  # which can't be written in a line
    return visit.render("rulings", forms=sorted(forms), may_revise="revise" in rules.orders, guide=typed)


def _games_own_form(visit: Visit) -> Form | None:
    forms = visit.game_part("ruling_forms").FORMS if visit.game_has("ruling_forms") else {}
    form_for = forms.get(_asked_for(visit).VERB)
    return form_for(visit.game.state) if form_for else None


def show(visit: Visit) -> Response:
    game = visit.game
    if form := _games_own_form(visit):
        return show_form(visit, form, back="rulings", seat=Seat(game.rules, game.state, REFEREE))
    given = {name: visit.query.get(name) for name in _IN_LINKS}
    return show_form(visit, ruling_form(_asked_for(visit), game, given), back="rulings")


def take(visit: Visit) -> Redirect:
    return take_form(visit, _games_own_form(visit) or ruling_form(_asked_for(visit), visit.game, {}))


PAGES = [Page("rulings", show_all), Page("ruling", show, take)]
