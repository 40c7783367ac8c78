"""What a player is shown: his page, a step of a form, the reading of his words, or a preview."""

from dataclasses import dataclass, field
from typing import Any

from commands.blanks.filling import Filling, begun_at, filled
from commands.web.drafts import Draft
from commands.web.news import News
from commands.web.outlook import Outlook
from commands.web.sheet import Receipt
from ledger.campaign import Ledger
from ledger.errors import NeedsAnyway, Refusal, Unavailable
from ledger.i18n import _
from ledger.intake.forms import Form, Preview, preview, sent_as, staleness
from ledger.intake.reading import Reading, read_in
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.language.writer import with_anyway
from ledger.options.offers import Answer, Matter
from ledger.options.seat import Seat


@dataclass
class Proof:
    """An order that is ready to be given."""

    orders: list[str]  # it, then those that wait behind it
    preview: Preview | None = None
    answer: Answer | None = None
    cautions: list[str] = field(default_factory=list)
    breach: str | None = None  # he must tick a box
    leads_to_dice: bool = False
    outdated: str | None = None  # why it would be refused as stale
    sent_as: int | None = None


@dataclass
class Screen:
    outlook: Outlook
    form: Form
    status: int = 200
    notice: str | None = None
    refusal: str | None = None
    stale: str | None = None
    receipt: Receipt | None = None
    news: News | None = None
    typed: str | None = None
    reading: Reading | None = None
    answers: dict[str, str] = field(default_factory=dict)  # to the reading's questions, by input
    offer: str = ""
    filling: Filling | None = None
    proof: Proof | None = None

    @property
    def is_home(self) -> bool:
        return self.typed is None and not (self.filling or self.proof)

    @property
    def template(self) -> str:
        return "play.html" if self.is_home else "order.html"

    @property
    def matter(self) -> Matter | None:
        offer = self.filling.blank if self.filling else self.proof and self.proof.answer
        return offer.about if offer else None


def screen_of(ledger: Ledger, outlook: Outlook, draft: Draft | None) -> Screen:
    if draft is None:
        return Screen(outlook, outlook.fresh_form())
    screen = Screen(outlook, draft.form or outlook.fresh_form(), draft.status)
    screen.refusal, screen.stale, screen.typed = draft.refusal, draft.stale, draft.typed
    try:
        if "offer" in draft.fields:
            orders = _from_blank(screen, draft)
        else:
            orders = draft.exact if screen.typed is None else _from_words(ledger, screen, draft)
        if orders:
            screen.proof = _proof(ledger, screen, orders, is_direct=draft.is_direct)
    except Unavailable:
        raise
    except Refusal as refusal:
        screen.refusal, screen.status = str(refusal), 400
    if screen.is_home:
        screen.form = outlook.fresh_form()
    return screen


def _from_blank(screen: Screen, draft: Draft) -> list[str]:
    screen.offer = draft.fields["offer"]
    blank = screen.outlook.blanks.get(screen.offer)
    if blank is None:
        screen.notice = _("The campaign has moved on, and that order is no longer offered.")
        return []
    spot = draft.fields.get("spot")
    screen.filling = begun_at(blank, spot) if spot else filled(blank, draft.fields)
    return [write_phrase(screen.filling.phrase)] if screen.filling.phrase else []


def _from_words(ledger: Ledger, screen: Screen, draft: Draft) -> list[str]:
    """An order in the order language is taken as it is. Anything else goes through the reader."""
    text, actor = screen.typed or "", screen.form.actor
    if screen.outlook.order_in(text) or _is_anothers(screen.outlook.seat, text):
        return [text]
    reading = read_in(ledger, text, actor)
    if draft.fields.get("read_from", "").split() == text.split():
        screen.answers = {name: value for name, value in draft.fields.items() if name.startswith("answer")}
    answers = {
        question.number: screen.answers.get(f"answer{question.number}") for question in reading.questions
    }
    is_understood = reading.orders or any(question.readings for question in reading.questions)
    if not is_understood or (draft.is_direct and len(reading.orders) > 1):
        return [text]  # for its refusal
    screen.reading = reading.answered({n: given for n, given in answers.items() if given is not None})
    screen.refusal = screen.refusal if draft.exact else None
    return [] if screen.reading.questions else [order.text for order in screen.reading.orders]


def _is_anothers(seat: Seat[Any], text: str) -> bool:
    try:
        return any(
            draft.bind(seat.state).actor != seat.actor for draft in parse_orders(text, seat.rules, seat.state)
        )
    except Refusal:
        return False


def _proof(ledger: Ledger, screen: Screen, orders: list[str], *, is_direct: bool) -> Proof:
    text, form, outlook = orders[0], screen.form, screen.outlook
    proof = Proof(orders, sent_as=sent_as(ledger, form, text) or sent_as(ledger, form, with_anyway(text)))
    if proof.sent_as:
        return proof
    try:
        proof.preview = preview(ledger, form.actor, text)
    except NeedsAnyway as refusal:
        if is_direct:
            raise
        text = with_anyway(text)
        proof.breach, proof.preview = refusal.warning, preview(ledger, form.actor, text)
    assert proof.preview.command is not None
    order = proof.preview.command.order
    proof.answer, proof.cautions = outlook.answer_for(order), list(order.cautions(outlook.seat))
    proof.leads_to_dice, proof.outdated = outlook.leads_to_dice(order), staleness(ledger, form, text)
    return proof
