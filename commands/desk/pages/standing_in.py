"""What only a player may know, and answering in their place. Neither is sent until it is asked for."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from starlette.responses import Response

from commands.desk.forms import show_form, take_form
from commands.desk.pages.maps import desk_map
from commands.desk.pages.recording import propose
from commands.desk.visit import Page, Redirect, Visit
from commands.forms.filling import offers_by_key
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from ledger.options.offers import Decision, Form
from ledger.options.seat import Seat


class Choice(NamedTuple):
    key: str
    label: str
    note: str
    is_form: bool


def _no_longer_offered() -> Refusal:
    return Refusal(_("The campaign has moved on, and that order is no longer offered."))


def show_answers(visit: Visit) -> Response:
    player, rules, state = visit.player("player"), visit.game.rules, visit.game.state
    is_folded = "unfold" not in visit.query and bool(state.seals.select())
    decisions: dict[str, tuple[Decision, list[Choice]]] = {}
    others: list[Choice] = []
    for key, offer in ({} if is_folded else offers_by_key(offers(seat_of(visit.ledger, player)))).items():
        note = offer.hint if isinstance(offer, Form) else offer.consequence
        choices = decisions.setdefault(offer.about.title, (offer.about, []))[1] if offer.about else others
        choices.append(Choice(key, offer.label, note, isinstance(offer, Form)))
    return visit.render(
        "answer",
        player=player,
        awaited=[owed for owed in (*rules.awaited(state), *rules.overdue(state)) if owed[0] == player],
        is_folded=is_folded,
        decisions=sorted(decisions.values(), key=lambda pair: not pair[0].urgent),
        others=others,
        map=desk_map(visit),
        ringed=[spot for decision, _choices in decisions.values() for spot in decision.spots],
    )


def take_answer(visit: Visit) -> Redirect:
    player = visit.player("player")
    offer = offers_by_key(offers(seat_of(visit.ledger, player))).get(visit.text("answer"))
    if offer is None or isinstance(offer, Form):
        raise _no_longer_offered()
    return propose(visit, offer.order, absent=player)


def _form(visit: Visit) -> tuple[Seat[Any], Form]:
    seat = seat_of(visit.ledger, visit.player("player"))
    offer = offers_by_key(offers(seat)).get(visit.query.get("offer", ""))
    if not isinstance(offer, Form):
        raise _no_longer_offered()
    return seat, offer


def show_offered_form(visit: Visit) -> Response:
    """The form that the player has on their own page."""
    seat, form = _form(visit)
    back = "answer?" + urlencode({"player": seat.actor, "unfold": 1})
    return show_form(visit, form, back=back, seat=seat, player=seat.actor)


def take_offered_form(visit: Visit) -> Redirect:
    seat, form = _form(visit)
    return take_form(visit, form, absent=seat.actor)


def show_brief(visit: Visit) -> Response:
    return visit.render("brief", brief=visit.service.brief(visit.query.get("player", "")))


PAGES = [
    Page("answer", show_answers, take_answer),
    Page("form", show_offered_form, take_offered_form),
    Page("brief", show_brief),
]
