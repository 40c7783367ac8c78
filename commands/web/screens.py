"""A player's door: each form becomes a draft, and each draft a screen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from secrets import token_hex
from typing import Any, NamedTuple

from commands.draft_editing import Editor, edit_draft
from commands.drafts import Draft, Row, clear_draft, confirmed, keep_draft, kept_draft
from commands.forms.controls import MOST_LISTED
from commands.forms.filling import Filling, begun_at, filled
from commands.inbox import has_posts
from commands.inbox.forms import ShownPost, numbered, shown_post
from commands.inbox.inbox import Inbox
from commands.receipts import PageReceipt, recorded_orders
from commands.service import Service
from commands.web.news import News
from commands.web.player_view import PlayerView
from commands.web.spots import Tapped, tapped
from ledger.core.entry import digest
from ledger.core.later import ForLater
from ledger.core.model import Order
from ledger.core.private import numbers_in, read_private
from ledger.errors import NeedsAnyway, Refusal, Repeated, Unavailable
from ledger.i18n import _
from ledger.inputs.text import tidied
from ledger.intake.left_orders import LeftOrders, ToldOrder
from ledger.intake.message import Message, Outcome, Seen, Tap
from ledger.intake.preview import Preview
from ledger.intake.staleness import Stale
from ledger.language.parser import command_in, parse_orders
from ledger.language.plain_words import PlainWords, lines_in_plain_words
from ledger.language.writer import order_text
from ledger.options.offers import Answer, Decision
from projections.own_page import OwnPage, own_page_of

UNSENT = "words"  # the name of the draft that holds what the player last typed
_MOST_CAUTIONED = 20  # orders of one preview: each takes a trial of its own


class PageKey(NamedTuple):
    """Signed into each of a page's forms: whose it is, and the moment that it showed."""

    actor: str
    n: int
    head: str
    turn: int
    nonce: str

    @classmethod
    def fresh(cls, view: PlayerView) -> "PageKey":
        return cls(view.seat.actor, *view.situation.seen, token_hex(16))

    def message(self, orders: str | Tap, part: str) -> Message:
        """`part` tells one of the page's buttons or forms from the others."""
        token, seen = (
            digest(f"{self.nonce} {part}".encode(errors="replace")),
            Seen(self.n, self.head, self.turn),
        )
        return Message(orders, self.actor, token=token, seen=seen, needs_same="meaning", from_player=True)


@dataclass
class Screen:
    view: PlayerView
    form: PageKey
    draft: Draft = field(default_factory=Draft)
    draft_name: str = ""
    status: int = 200
    is_home: bool = True
    notice: str | None = None
    refusal: str | None = None
    receipt: PageReceipt | None = None
    news: News | None = None
    typed: str | None = None
    offer: str = ""
    filling: Filling | None = None
    preview: Preview | None = None
    answer: Answer | None = None
    cautions: list[str] = field(default_factory=list)
    leads_to_dice: bool = False
    left: list[ToldOrder] = field(default_factory=list)
    editor: Editor | None = None
    post: ShownPost | None = None  # the one of the inbox that is open
    posts: list[ShownPost] = field(default_factory=list)  # the player's: those that wait, then the others

    @cached_property
    def own(self) -> OwnPage[Any]:
        return own_page_of(self.view.seat)

    @cached_property
    def spots(self) -> Mapping[str, str] | None:
        """None on a large map, which is too long to list, and whose brief is slow to write."""
        return spots if len(spots := self.own.spots()) <= MOST_LISTED else None

    def tapped(self, text: str) -> Tapped:
        return tapped(self.view, self.own, text[:200])

    def tell(self, lines: str) -> list[PlainWords]:
        seat = self.view.seat
        return lines_in_plain_words(seat.rules, seat.state, seat.actor, lines)

    @property
    def may_be_left(self) -> bool:
        """K13: whether the draft has orders that could wait for a later turn, and don't yet."""
        if self.preview:
            orders = [each.command.order for each in self.preview.orders]
            return not (
                self.decision or any(isinstance(each, ForLater) or each.VERB == "pass" for each in orders)
            )
        return any(row.text for row in self.draft.rows)

    @property
    def template(self) -> str:
        return "play.html" if self.is_home else "post.html" if self.post else "order.html"

    @property
    def decision(self) -> Decision | None:
        offer = self.filling.form if self.filling else self.answer
        return offer.about if offer else None


def is_giving(fields: dict[str, str]) -> bool:
    return fields.get("action") == "give" or any(name in fields for name in ("tap", "record", "leave"))


def hand_in(
    service: Service, view: PlayerView, key: PageKey, fields: dict[str, str], *, is_direct: bool
) -> Draft | Outcome:
    """What a form led to: entries, or a draft to look at. A program, which `is_direct`, gives one order."""
    draft, was_shown = _draft_of(service, view, key, fields, is_direct)
    draft.was_sent = is_giving(fields)
    if "leave" in fields and (message := _for_later(draft, key, fields)):
        try:
            outcome = service.record(message).outcome
        except Unavailable:
            raise
        except Refusal as refusal:
            draft.refusal = str(refusal)
        else:
            if "order" in fields:
                clear_draft(service.ledger, key.actor, UNSENT)
            return outcome
    elif "leave" in fields:
        draft.refusal = _("Answer this question.") if draft.rows else _("There is no order to record.")
    elif draft.message and draft.was_sent and (was_shown or not any(row.words for row in draft.rows)):
        message = confirmed(draft.message, fields if was_shown or is_direct else {})
        if fields.get("luck") and (
            "rolls" in fields if was_shown else any(map(view.leads_to_dice, _orders_in(draft, view)))
        ):
            message = replace(message, luck=fields["luck"])
        try:
            outcome = service.record(message).outcome
        except Unavailable:
            raise
        except Stale as stale:
            draft.stale, draft.message = str(stale), replace(draft.message, seen=view.situation.seen)
        except Refusal as refusal:  # the preview asks about those that can be confirmed
            draft.refusal = None if isinstance(refusal, Repeated | NeedsAnyway) else str(refusal)
        else:
            if not outcome.refusal:
                if "order" in fields and not is_direct:
                    clear_draft(service.ledger, key.actor, UNSENT)
                return outcome
            draft.refusal, draft.recorded_to = str(outcome.refusal), outcome.records[-1].n
    if "order" in fields and not is_direct:
        keep_draft(service.ledger, key.actor, Draft({"order": fields["order"]}), UNSENT)
    return draft


def _for_later(draft: Draft, key: PageKey, fields: dict[str, str]) -> Message | None:
    """K13. An order that today's rules refuse may be left too, but no question may be open."""
    message = draft.message
    if message is None and draft.rows and not any(row.is_open and not row.is_refused for row in draft.rows):
        lines = [line for row in draft.rows for line in (row.likeliest if row.is_open else row.orders)]
        message = key.message("\n".join(lines), UNSENT)
    turn = fields.get("for_turn", "")
    if message and turn.isascii() and turn.isdigit() and 0 < len(turn) < 10 and int(turn):
        return replace(message, for_turn=int(turn), needs_same=None)
    return None


def _draft_of(
    service: Service, view: PlayerView, key: PageKey, fields: dict[str, str], is_direct: bool
) -> tuple[Draft, bool]:
    """With whether its preview has been shown, just as it is."""
    shown = kept_draft(service.ledger, key.actor, fields.get("draft", ""))
    draft = Draft({name: value for name, value in fields.items() if name != "csrftoken"})
    if "order" in fields:
        words = draft.fields["order"] = tidied(fields["order"].replace("\0", "")).strip()
        previewed = shown.orders if shown and shown.message and _is_of(shown, words) else None
        _take_words(service, view, key, draft, shown, is_direct)
        return draft, previewed == draft.orders
    if shown and shown.message and is_giving(fields):
        return replace(shown, refusal=None, stale=None), True
    if text := fields.get("tap") or fields.get("ask"):
        answer = view.answers.get(text)  # one that is no longer offered gets the rules' own refusal
        draft.message = key.message(Tap(answer.order.stored()) if answer else text, text)
    elif (filling := _filling(view, fields)) and isinstance(filling.phrase, Order):
        draft.message = key.message(Tap(filling.phrase.stored()), fields["offer"])
    return draft, False


def _take_words(
    service: Service, view: PlayerView, key: PageKey, draft: Draft, shown: Draft | None, is_direct: bool
) -> None:
    """An order in the order language is taken as it is. Anything else goes through the reader."""
    words, part = draft.fields["order"], draft.fields["order"] if is_direct else UNSENT
    seat, is_exact = view.seat, False
    if shown and _is_of(shown, words):
        edit_draft(shown, draft.fields, lambda: seat)
        draft.take_rows(shown)
    elif view.order_in(words):
        command, is_exact = command_in(words, seat.rules, seat.state, seat.actor), True
        draft.rows = [Row("", order_text(command))] if command else []
    elif lines := _lines_for_later(view, words):
        draft.rows = [Row("", line) for line in lines]
    elif not (is_exact := _is_anothers(view, words)):
        try:
            draft.take_reading(service.read(words, key.actor))
        except Unavailable:
            raise
        except Refusal as refusal:
            draft.refusal = str(refusal)
            return
        if shown and any(row.words for row in shown.rows):
            shown.take_answers(draft.fields)
            draft.keep_corrections(shown)
    if is_direct and draft.orders[1:]:
        draft.rows, draft.refusal = [], _("Give one order at a time.")
    elif is_exact or (is_direct and not any(row.text for row in draft.rows)):
        draft.message = key.message(words, part)  # if it is no order, for its refusal
    elif draft.is_settled and not draft.editing:
        draft.message = key.message("\n".join(draft.orders), part)


def _is_of(draft: Draft, words: str) -> bool:
    """Whether it was read from these words."""
    return draft.fields.get("order", "").split() == words.split() and bool(
        draft.rows or not (draft.message or draft.refusal)
    )


def _lines_for_later(view: PlayerView, words: str) -> list[str]:
    """None, unless all are such orders as they stand, as when one that was left is changed."""
    lines = words.splitlines()
    return lines if all(isinstance(view.order_in(line), ForLater) for line in lines) else []


def _is_anothers(view: PlayerView, text: str) -> bool:
    seat = view.seat
    try:
        return any(
            line.bind(seat.state).actor != seat.actor for line in parse_orders(text, seat.rules, seat.state)
        )
    except Refusal:
        return False


def _orders_in(draft: Draft, view: PlayerView) -> list[Order]:
    """As far as the page's own state can name them."""
    assert draft.message is not None
    orders = draft.message.orders
    if isinstance(orders, Tap):
        return [view.seat.rules.order_given(orders.order)]
    return list(filter(None, map(view.order_in, (draft.orders or [orders])[:_MOST_CAUTIONED])))


def _filling(view: PlayerView, fields: dict[str, str], *, is_checked: bool = False) -> Filling | None:
    if not (form := view.forms.get(fields.get("offer", ""))):
        return None
    form = replace(form, check=None) if is_checked else form
    spots = [fields[name] for name in ("spot", "then") if fields.get(name)]
    return begun_at(form, spots) if spots else filled(form, fields)


def home_screen(service: Service, view: PlayerView, given: int = 0, *, again: bool = False) -> Screen:
    """`given` is the last entry of a message of the player's, whose receipt is shown."""
    ledger, actor = service.ledger, view.seat.actor
    unsent = kept_draft(ledger, actor, UNSENT)
    screen = Screen(view, PageKey.fresh(view), typed=unsent.fields.get("order") if unsent else None)
    screen.receipt = _receipt(service, actor, given, again=again)
    screen.left = LeftOrders(ledger.store).told_to(actor, view.known)
    if has_posts(ledger):
        inbox, timetable = Inbox(service), view.situation.timetable
        posts = [*inbox.waiting(actor), *inbox.settled(actor)[::-1]]
        screen.posts = [shown_post(post, timetable) for post in posts]
    return screen


def post_screen(service: Service, view: PlayerView, number: str, *, is_editing: bool) -> Screen:
    inbox, actor = Inbox(service), view.seat.actor
    inbox.catch_up(wait=False)
    post = numbered(inbox, number, actor)
    found = shown_post(post, view.situation.timetable, inbox.review(post, actor))
    editor = Editor(post.draft, inbox.seat(post)) if is_editing and post.draft.editing else None
    return Screen(view, PageKey.fresh(view), is_home=False, post=found, editor=editor)


def _receipt(service: Service, actor: str, given: int, *, again: bool = False) -> PageReceipt | None:
    if not 0 < given <= service.ledger.head()[0]:
        return None
    keys = read_private(service.ledger.store.newest(given).private).keys
    orders = recorded_orders(service, numbers_in(keys.entries[-1:]) if keys else [given], actor)
    return PageReceipt(orders, again) if orders else None


def draft_screen(service: Service, view: PlayerView, key: PageKey, draft: Draft, name: str) -> Screen:
    if draft.stale and draft.message and draft.message.seen:
        key = PageKey(key.actor, *draft.message.seen, key.nonce)
    screen = Screen(
        view, key, draft, name, is_home=False, refusal=draft.refusal, typed=draft.fields.get("order")
    )
    screen.editor = Editor(draft, view.seat) if draft.editing else None
    screen.offer = draft.fields.get("offer", "")
    screen.filling = _filling(view, draft.fields, is_checked=draft.message is not None)
    screen.receipt = _receipt(service, key.actor, draft.recorded_to)
    if draft.message:
        _show_preview(screen, service.preview(draft.message))
    if screen.refusal or (draft.was_sent and screen.typed is not None and not draft.message):
        screen.status = 400
    if screen.typed is None and not (screen.filling or screen.preview):
        notice = (
            _("The campaign has moved on, and that order is no longer offered.") if screen.offer else None
        )
        home = home_screen(service, view)
        return replace(home, notice=notice, refusal=screen.refusal, status=screen.status)
    return screen


def _show_preview(screen: Screen, preview: Preview) -> None:
    if preview.refusal:
        screen.refusal = str(preview.refusal)
        if screen.draft.orders[1:]:
            screen.draft.blame(preview.refusal)
        return
    screen.preview, view = preview, screen.view
    if screen.draft.was_sent:
        screen.status = 409 if screen.draft.stale or preview.repeat else 400
    orders = [each.command.order for each in preview.orders[:_MOST_CAUTIONED]]
    orders[1:] = filter(view.seat.accepts, orders[1:])  # the others rest on those before them
    screen.answer = view.answer_for(orders[0]) if len(preview.orders) == 1 else None
    screen.cautions = [caution for order in orders for caution in view.seat.rules.cautions(order, view.seat)]
    screen.leads_to_dice = any(each.rolled for each in preview.orders) or any(map(view.dice_follow, orders))
