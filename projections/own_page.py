"""What a game shows on a player's own page. Its module `own_page` has a subclass of `OwnPage`, as `PAGE`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from ledger.agreements.book import AgreementState
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.i18n.naming import shown
from ledger.names import spelled
from ledger.options.seat import Seat
from projections.view import view_of

_State = TypeVar("_State", bound=GameState)


class Fact(NamedTuple):
    label: str
    value: int | str = ""
    spot: str | None = None  # where it is on their map
    is_alarming: bool = False


class Spot(NamedTuple):
    """A cell or a piece, as its player knows it."""

    title: str
    facts: Sequence[Fact] = ()
    obstacles: Sequence[tuple[str, str | None]] = ()  # the main orders there, each with why not, if so
    reached_from: Sequence[str] = ()  # the spots of their pieces, whose orders may aim at it


class OwnPage(Generic[_State]):
    """It reads the seat alone, and so knows no other player's secret."""

    def __init__(self, seat: Seat[_State]) -> None:
        self.seat, self.state, self.actor = seat, seat.state, seat.actor

    def figures(self) -> list[Fact]:
        """The three or four that stay in view."""
        return []

    def panels(self) -> dict[str, list[Fact]]:
        """Their brief at a glance, by heading."""
        return {}

    def spots(self) -> Mapping[str, str]:
        """The label of all that can be tapped, by its name on their map."""
        return {}

    def named(self, text: str) -> str:
        """The spot that was tapped or typed."""
        if name := spelled(text, self.spots() or {text: text}):
            return name
        raise Refusal(_("Nothing here is named “{name}”.", name=text))

    def at(self, spot: str) -> Spot:
        return Spot(spot)


def own_page_of(seat: Seat[Any]) -> OwnPage[Any]:
    view = view_of(seat.rules.NAME)
    page: OwnPage[Any] = (view.part("own_page").PAGE if view.has("own_page") else OwnPage)(seat)
    return page


def filled_in(facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.value]


def agreements_of(state: AgreementState, actor: str) -> list[Fact]:
    """The public ones that bind a player, each with its other parties and its term."""
    facts = []
    for agreement in state.agreements.live():
        if agreement.status == "active" and actor in agreement.terms.parties:
            others = listing(shown(party) for party in agreement.terms.parties if party != actor)
            term = [_("until turn {turn}", turn=agreement.last_turn)] if agreement.last_turn else []
            facts.append(Fact(agreement.name, " · ".join([others, *term])))
    return facts
