"""An order of the referee's is previewed, and recorded only on the campaign that its preview saw."""

from dataclasses import replace
from secrets import token_hex

from starlette.responses import RedirectResponse, Response

from commands.desk.pages.maps import desk_map, named_in
from commands.desk.visit import HOME, Page, Redirect, Visit, go
from commands.drafts import Draft, confirmed, keep_draft, kept_draft
from commands.forms.rulings import title_of
from commands.inbox.inbox import Inbox
from commands.receipts import referees_receipt
from ledger.core.deadlines import Deadline, at_the_deadline
from ledger.core.engine import Game
from ledger.core.model import Order
from ledger.errors import NeedsAnyway, Refusal, Repeated
from ledger.i18n import _
from ledger.intake.message import Message, Seen, Tap
from ledger.intake.preview import Preview
from ledger.intake.staleness import Stale
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.names import REFEREE

END_TURN = "end turn"


def steps_due(game: Game) -> list[tuple[str, str]]:
    """What must be ordered before the turn can end, such as resolving each battle, and each one's label."""
    steps = [] if game.state.ended else game.rules.closing(game.state)
    orders = [step.order for step in steps if step.order.VERB != END_TURN and not step.absent]
    return [(write_phrase(order), _label(order)) for order in orders]


def _label(order: Order) -> str:
    return title_of(type(order)) + "".join(f" ({value})" for value in order.fields().values())


def propose(visit: Visit, order: Order, *, absent: str | None = None) -> Redirect:
    return _confirming(visit, Message(Tap(order.stored(), absent), REFEREE))


def take_order(visit: Visit) -> Redirect:
    """A line in the order language, which is the referee's unless it names a player."""
    game, text = visit.game, visit.text("order")
    try:
        author, lines = REFEREE, parse_orders(text, game.rules, game.state, actor=REFEREE)
    except Refusal:
        if ":" not in text:
            raise
        author, lines = "", parse_orders(text, game.rules, game.state)
    if len(lines) > 1:
        raise Refusal(_("Give one order at a time."))
    return _confirming(visit, Message(text, author or None))


def _confirming(visit: Visit, message: Message) -> Redirect:
    """A refusal goes back to the form that the order came from."""
    message = _on_this_page(visit, message)
    if _ends_turn(visit.game, _previewed(visit, message)):
        return go("end")
    return go(f"confirm?draft={keep_draft(visit.ledger, REFEREE, Draft({'origin': visit.back}, message))}")


def _on_this_page(visit: Visit, message: Message) -> Message:
    return replace(message, token=token_hex(16), seen=Seen.of(visit.game), needs_same="head")


def _previewed(visit: Visit, message: Message) -> Preview:
    preview = visit.service.preview(message)
    if preview.refusal:
        raise preview.refusal
    return preview


def _ends_turn(game: Game, preview: Preview) -> bool:
    return game.state.referee_ends_turns and any(
        each.command.order.VERB == END_TURN for each in preview.orders
    )


def show_preview(visit: Visit) -> Response:
    draft = kept_draft(visit.ledger, REFEREE, visit.query.get("draft", ""))
    if not (draft and draft.message):
        return RedirectResponse(HOME, 303)
    game, preview, notes = visit.game, _previewed(visit, draft.message), []
    for command in (each.command for each in preview.orders):
        notes.append(_(command.order.HELP))
        if isinstance(command.order, Deadline):
            notes.append(at_the_deadline(game.state))
        if not command.absent and any(
            command.order == step.order and step.asked_in for step in game.rules.closing(game.state)
        ):
            preview.warnings.append(_("A player hasn't answered yet: this goes ahead without them."))
    return visit.render(
        "confirm",
        preview=preview,
        notes=notes,
        draft=visit.query["draft"],
        origin=draft.fields["origin"],
        map=desk_map(visit),
        ringed=named_in(preview),
    )


def show_end(visit: Visit) -> Response:
    game = visit.game
    state, steps = game.state, steps_due(game)
    if state.ended or not state.referee_ends_turns:
        return RedirectResponse("report", 303)
    message = _on_this_page(visit, Message(Tap({"verb": END_TURN}), REFEREE))
    return visit.render(
        "end",
        state=state,
        steps=steps,
        posts_waiting=len(Inbox(visit.service).waiting()),
        preview=None if steps else _previewed(visit, message),
        draft=keep_draft(visit.ledger, REFEREE, Draft({"origin": "report"}, message)),
        awaited=game.rules.awaited(state),
        silent=visit.service.silent(game),
    )


def record(visit: Visit) -> Redirect:
    draft = kept_draft(visit.ledger, REFEREE, visit.text("draft"))
    if not (draft and draft.message):
        raise Refusal(_("This page is too old. Nothing was changed: please start again."))
    origin, ticked = (
        draft.fields["origin"],
        {name: visit.text(name) for name in ("record", "renewed", "anyway")},
    )
    try:
        receipt = referees_receipt(visit.service, visit.service.record(confirmed(draft.message, ticked)))
    except Stale as stale:
        if origin == "report":
            return go("end", refusal=str(stale))
        renewed = replace(draft, message=replace(draft.message, seen=Seen.of(visit.game)))
        return go(f"confirm?draft={keep_draft(visit.ledger, REFEREE, renewed)}", refusal=str(stale))
    except (Repeated, NeedsAnyway):
        return go(f"confirm?draft={visit.text('draft')}", refusal=_("Nothing is recorded yet."))
    is_for_a_player = isinstance(draft.message.orders, Tap) and draft.message.orders.absent
    if receipt.ended_turn and not is_for_a_player:
        return go(f"report?turn={receipt.ended_turn}", receipt=receipt)
    return go(origin if origin in ("end", "clock", "report") else HOME, receipt=receipt)


PAGES = [Page("order", take=take_order), Page("confirm", show_preview, record), Page("end", show_end)]
