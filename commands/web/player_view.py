"""What a player's page shows of one moment of the game, worked out once for each player and head."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from commands.forms.filling import form_keys, may_begin_at
from commands.web.situation import situation_of
from ledger.campaign import Ledger
from ledger.core import entry
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.naming import naming
from ledger.intake.seats import known_game
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.options.offering import offers
from ledger.options.offers import Answer, Decision, Form, Offer
from ledger.options.seat import Seat


class Button(NamedTuple):
    offer: Offer
    key: str  # a form's key, or an answer's order in words

    @property
    def is_form(self) -> bool:
        return isinstance(self.offer, Form)


@dataclass
class Card:
    decision: Decision
    buttons: list[Button] = field(default_factory=list)
    leads_to_dice: bool = False


class PlayerView:
    def __init__(self, ledger: Ledger, actor: str, *, wants_menu: bool = True) -> None:
        """Without its menu it serves only to show the cards, and can't tell which orders lead to dice."""
        self.known = known_game(ledger, actor)
        self.situation = situation_of(ledger, actor, self.known)
        self.seat = Seat(self.known.rules, self.known.state, actor, wants_menu)
        self.was_overdue = self.seat.state.is_overdue(entry.now())  # which closes some orders
        self.offers = offers(self.seat)
        forms = [offer for offer in self.offers if isinstance(offer, Form)]
        self.forms = dict(zip(form_keys(forms), forms, strict=True))
        self.answers = {write_phrase(each.order): each for each in self.offers if isinstance(each, Answer)}
        self.cards: list[Card] = []
        self.menu: dict[str, list[Button]] = {}
        self._arrange()

    @property
    def is_up(self) -> bool:
        """Whether others wait for the player."""
        is_asked = any(card.decision.urgent for card in self.cards)
        return not self.situation.ended and (
            is_asked or any(owed.turn is None for owed in self.situation.awaited)
        )

    def is_current(self, head: tuple[int, str]) -> bool:
        return self.situation.seen[:2] == head and self.was_overdue == self.seat.state.is_overdue(entry.now())

    def offers_at(self, spot: str) -> list[Button]:
        """The forms that can be begun by a tap there."""
        return [Button(form, key) for key, form in self.forms.items() if may_begin_at(form, spot)]

    def order_in(self, text: str) -> Order | None:
        """None unless the text is one order, in the order language."""
        seat = self.seat
        try:
            drafts = parse_orders(text, seat.rules, seat.state, actor=seat.actor)
            return drafts[0].bind(seat.state).order if len(drafts) == 1 else None
        except Refusal:
            return None

    def answer_for(self, order: Order) -> Answer | None:
        return next((each for each in self.offers if isinstance(each, Answer) and each.order == order), None)

    def leads_to_dice(self, order: Order) -> bool:
        return self.dice_follow(order) or self.seat.trial(order, anyway=True).rolled

    def dice_follow(self, order: Order) -> bool:
        """Whether its offer says that a later entry will roll."""
        answer = self.answer_for(order)
        return answer.leads_to_dice if answer else type(order) in self._classes_with_dice

    @cached_property
    def _classes_with_dice(self) -> set[type]:
        return {
            type(offer.order) if isinstance(offer, Answer) else offer.phrase
            for offer in self.offers
            if offer.leads_to_dice
        }

    def _arrange(self) -> None:
        keys = iter(self.forms)
        cards: dict[str, Card] = {}
        for offer in self.offers:
            button = Button(offer, write_phrase(offer.order) if isinstance(offer, Answer) else next(keys))
            if offer.about is None:
                self.menu.setdefault(offer.group, []).append(button)
                continue
            card = cards.setdefault(offer.about.title, Card(offer.about))
            card.buttons.append(button)
            if (
                isinstance(offer, Answer)
                and offer.about.may_roll
                and not (offer.confirm or card.leads_to_dice)
            ):
                card.leads_to_dice = self.leads_to_dice(offer.order)
        self.cards = sorted(cards.values(), key=lambda card: not card.decision.urgent)
        if others := self.menu.pop("", None):
            self.menu.setdefault(_("Other orders"), []).extend(others)


class PlayerViews:
    """Those of the newest entry. The caller lets in one request of a player at a time."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept: tuple[object, dict[str, PlayerView]] = None, {}

    @contextmanager
    def of(self, actor: str) -> Iterator[PlayerView]:
        head, (kept_at, views) = self._ledger.head(), self._kept
        if head != kept_at:
            self._kept = head, (views := {})
        if actor not in views or not views[actor].is_current(head):
            views[actor] = PlayerView(self._ledger, actor)
        with naming(views[actor].seat.state):
            yield views[actor]
