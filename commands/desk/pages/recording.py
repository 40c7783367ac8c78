"""An order of the referee's is previewed, and recorded only on the campaign that its preview saw."""

from starlette.responses import RedirectResponse, Response

from commands.blanks.rulings import title_of
from commands.desk.previews import Preview, preview
from commands.desk.receipts import recorded
from commands.desk.visit import HOME, Go, Page, Visit, done, go
from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.forms import Stale
from ledger.intake.submission import Terms
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.names import REFEREE

END_TURN = "end turn"


def steps_due(game: Game) -> list[tuple[str, str]]:
    """What he must order before the turn can end, such as resolving each battle, and each one's label."""
    steps = [] if game.state.ended else game.rules.closing(game.state)
    orders = [step.order for step in steps if step.order.VERB != END_TURN and not step.absent]
    return [(write_phrase(order), _label(order)) for order in orders]


def _label(order: Order) -> str:
    return title_of(type(order)) + "".join(f" ({value})" for value in order.fields().values())


def propose(visit: Visit, order: Order, *, absent: str | None = None) -> Go:
    return _confirming(visit, Command(REFEREE, order, absent=absent))


def _confirming(visit: Visit, command: Command) -> Go:
    shown = preview(visit.service, command)
    if _ends_turn(visit.game, command):
        return go("end")
    return go("confirm", preview=shown, origin=visit.back)


def _ends_turn(game: Game, command: Command) -> bool:
    return game.state.referee_ends_turns and command.order.VERB == END_TURN


def take_order(visit: Visit) -> Go:
    """A line in the order language, which is the referee's unless it names a player."""
    game, text = visit.ledger.game(), visit.text("order")  # a player's order may name what is sealed
    try:
        drafts = parse_orders(text, game.rules, game.state, actor=REFEREE)
    except Refusal:
        if ":" not in text:
            raise
        drafts = parse_orders(text, game.rules, game.state)
    if len(drafts) > 1:
        raise Refusal(_("Give one order at a time."))
    return _confirming(visit, drafts[0].bind(game.state))


def show_preview(visit: Visit) -> Response:
    if not (shown := visit.carried.get("preview")):
        return RedirectResponse(HOME, 303)
    game = visit.game
    is_step = any(
        shown.command.order == step.order and step.asked_in for step in game.rules.closing(game.state)
    )
    return visit.render("confirm", overrides_a_player=is_step and not shown.command.absent)


def show_end(visit: Visit) -> Response:
    game = visit.game
    state, steps = game.state, steps_due(game)
    if state.ended or not state.referee_ends_turns:
        return RedirectResponse("report", 303)
    shown = None if steps else preview(visit.service, Command(REFEREE, game.rules.orders[END_TURN]()))
    return visit.render(
        "end",
        state=state,
        steps=steps,
        preview=shown,
        key=visit.keep({"preview": shown}),
        awaited=game.rules.awaited(state),
        silent=visit.service.silent(game),
    )


def record(visit: Visit) -> Go:
    shown: Preview = visit.kept("preview")

    def check(game: Game) -> None:
        if game.head != shown.head:
            raise Stale(
                _("The campaign has moved on since this was shown. Nothing was recorded: look again.")
            )

    try:
        outcome = visit.ledger.order_if(check, shown.text, shown.command.actor, Terms(remembered=False))
    except Stale as stale:
        if _ends_turn(visit.game, shown.command):
            return go("end", refusal=str(stale))
        return go("confirm", preview=preview(visit.service, shown.command), origin=HOME, refusal=str(stale))
    receipt = recorded(visit, visit.service.settle(outcome))
    if _ends_turn(visit.game, shown.command) or (receipt.ended_turn and not shown.command.absent):
        return done(f"report?turn={receipt.ended_turn}", receipt=receipt)
    origin = visit.kept("origin")
    return done(origin if origin in ("end", "clock") else HOME, receipt=receipt)


PAGES = [Page("order", take=take_order), Page("confirm", show_preview, record), Page("end", show_end)]
