"""Correcting an entry in its own form, or as an edited post has it, and reopening a turn."""

from typing import Any, NamedTuple

from starlette.responses import RedirectResponse, Response

from commands.desk.editing import show_editor
from commands.desk.visit import Page, Redirect, Visit, done, go
from commands.draft_editing import Editor, edit_draft
from commands.drafts import Draft, Row, keep_draft, kept_draft
from commands.forecast import Forecast, forecast, tried_in
from commands.forms.rulings import title_of
from commands.receipts import PageReceipt, recorded_orders
from commands.service import Receipt
from ledger.core.entry import Entry, read_entry
from ledger.core.history import sealed_order_of
from ledger.core.replay import command_of
from ledger.errors import NeedsAdjustment, Refusal, Unavailable
from ledger.i18n import _
from ledger.intake.correcting import correctable, is_adjustment, worked_out_for
from ledger.intake.message import Correction, Message, Seen
from ledger.intake.seats import seat_of
from ledger.language.plain_words import lines_in_plain_words
from ledger.language.writer import entry_prose, order_text
from ledger.names import REFEREE
from ledger.options.seat import Seat


class Previewed(NamedTuple):
    """What the macro `correction` shows."""

    seen: Seen
    forecast: Forecast | None = None
    refusal: Refusal | None = None


def offer_correction(visit: Visit, edited: Message, origin: str = "history") -> Redirect:
    """`origin` is the page to go back to."""
    draft = Draft({"because": _("The post was edited."), "origin": origin}, edited)
    return go(f"correct?draft={keep_draft(visit.ledger, REFEREE, draft)}")


def previewed(visit: Visit, changes: dict[int, list[str]], edited: Message | None = None) -> Previewed:
    seen = Seen.of(visit.game)
    try:
        outcome = _run(visit, Correction(_("your reason"), changes, dry_run=True), edited).outcome
    except Unavailable:
        raise
    except Refusal as refusal:
        return Previewed(seen, refusal=refusal)
    if not (outcome.records or outcome.stopped):
        return Previewed(seen, refusal=Refusal(_("There is nothing to correct.")))
    return Previewed(seen, forecast(visit.ledger.public, outcome))


def make_correction(
    visit: Visit, changes: dict[int, list[str]], edited: Message | None = None
) -> PageReceipt:
    """With the reason, the tick and the moment that the macro `correction` put in the form."""
    seen = Seen.read(visit.text("previewed"))
    if seen is None:
        raise Refusal(_("This page is too old. Nothing was changed: please start again."))
    because = " ".join(visit.text("because").split())
    receipt = _run(visit, Correction(because, changes, bool(visit.text("drop")), seen=seen), edited)
    outcome = receipt.outcome
    if outcome.refusal:
        raise Refusal(f"{outcome.refusal}\n{tried_in(receipt.n)}")
    told = forecast(visit.ledger.public, outcome) if outcome.records else Forecast(None, [])
    new = [
        each.n for each in outcome.records if not read_entry(each.line).repeats or each is outcome.records[-1]
    ]
    notes = [*told.figures, *map(str, told.dropped), *(warning.text for warning in outcome.warnings)]
    return PageReceipt(recorded_orders(visit.service, new), warnings=notes)


def _run(visit: Visit, correction: Correction, edited: Message | None) -> Receipt:
    return visit.service.correct_to(edited, correction) if edited else visit.service.correct(correction)


def show(visit: Visit) -> Response:
    if n := visit.number("entry"):
        return RedirectResponse(f"correct?draft={keep_draft(visit.ledger, REFEREE, _opened(visit, n))}", 303)
    if not (draft := kept_draft(visit.ledger, REFEREE, name := visit.query.get("draft", ""))):
        return RedirectResponse("history", 303)
    if draft.editing:
        return show_editor(visit, draft, name, _seat(visit, draft), action="correct")
    wrong, game = _wrong(visit, draft), visit.game
    shown = None if _is_untouched(draft) else previewed(visit, _changes(draft), draft.message)
    is_adjustable = wrong and shown and isinstance(shown.refusal, NeedsAdjustment)
    kinds = game.rules.orders if is_adjustable else {}
    author = REFEREE if not wrong or "adjusting" in draft.fields else wrong.absent or wrong.actor
    return visit.render(
        "correct",
        draft=draft,
        name=name,
        wrong=wrong,
        was=wrong and entry_prose(wrong, game.rules),
        is_sealed=wrong and sealed_order_of(wrong),
        tell=lambda text: lines_in_plain_words(game.rules, game.state, author, text),
        shown=shown,
        adjustments={verb: title_of(kind) for verb, kind in kinds.items() if is_adjustment(kind)},
    )


def _opened(visit: Visit, n: int) -> Draft:
    """With the order's form open, unless it is to be struck out. A sealed order isn't shown."""
    wrong = correctable(visit.ledger.store, visit.game, n)
    draft = Draft({"entry": str(n), "origin": "history"})
    if "strike" in visit.query:
        return draft
    if older := worked_out_for(wrong):
        return _opened(visit, older)
    if sealed_order_of(wrong) or wrong.order["verb"] not in visit.game.rules.orders:
        draft.fields["untouched"] = ""
        return draft
    command = command_of(wrong, visit.game.rules, {})._replace(absent=None)
    draft.rows = [Row("", order_text(command))]
    draft.fields["untouched"] = draft.rows[0].text
    edit_draft(draft, {"edit": "change 0 0"}, lambda: _seat(visit, draft))
    if not (draft.editing and draft.editing.offer):  # it has no form, and a menu wouldn't say what it is for
        draft.editing = None
    return draft


def _is_untouched(draft: Draft) -> bool:
    return "\n".join(draft.orders) == draft.fields.get("untouched")


def _wrong(visit: Visit, draft: Draft) -> Entry | None:
    return correctable(visit.ledger.store, visit.game, draft.corrects) if draft.corrects else None


def _changes(draft: Draft) -> dict[int, list[str]]:
    start = f"{REFEREE}: " if "adjusting" in draft.fields else ""
    return {draft.corrects: [start + order for order in draft.orders]} if draft.corrects else {}


def _seat(visit: Visit, draft: Draft) -> Seat[Any]:
    """Its author's, just before the entry; or the referee's now, for an adjustment."""
    wrong, ledger = _wrong(visit, draft), visit.ledger
    if wrong is None or "adjusting" in draft.fields:
        return Seat(visit.game.rules, visit.game.state, REFEREE)
    if (author := wrong.absent or wrong.actor) == REFEREE:
        return Seat(visit.game.rules, ledger.public_game(wrong.n - 1).state, REFEREE)
    return seat_of(ledger, author, wrong.n - 1)


def take(visit: Visit) -> Redirect:
    if not (draft := kept_draft(visit.ledger, REFEREE, visit.text("draft"))):
        raise Refusal(_("This page is too old. Nothing was changed: please start again."))
    fields = {name: visit.text(name) for name in visit.form}
    draft.fields["because"] = fields.get("because", draft.fields.get("because", ""))
    if verb := fields.get("adjust"):
        draft.rows, draft.fields = [], draft.fields | {"adjusting": "yes", "untouched": ""}
        edit_draft(draft, {"edit": "add"}, lambda: _seat(visit, draft))
        Editor(draft, _seat(visit, draft)).open(f"verb {verb}")
    elif not edit_draft(draft, fields, lambda: _seat(visit, draft)):
        receipt = make_correction(visit, _changes(draft), draft.message)
        return done(draft.fields["origin"], receipt=receipt)
    return go(f"correct?draft={keep_draft(visit.ledger, REFEREE, draft)}")


def show_reopen(visit: Visit) -> Response:
    return visit.render("reopen", shown=previewed(visit, {}), turn=visit.game.state.turn - 1)


def reopen(visit: Visit) -> Redirect:
    return done("./", receipt=make_correction(visit, {}))


PAGES = [Page("correct", show, take), Page("reopen", show_reopen, reopen)]
