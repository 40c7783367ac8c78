"""Reading a pasted post, and recording the orders that the referee has looked over."""

from dataclasses import replace

from commands.console.ordering import checked_source
from commands.desk.pasting import Post, Row, Sheet, author_of, reworded, sheet_of
from commands.desk.receipts import recorded
from commands.desk.repeats import mark_repeat, may_be_new, remember
from commands.desk.visit import CARRIED, HOME, Go, Page, Visit, done, go
from ledger.core.engine import Game
from ledger.errors import Refusal, Refusals, Unavailable
from ledger.i18n import _
from ledger.intake.forms import Stale
from ledger.intake.reposts import Reposted
from ledger.intake.submission import Outcome, Terms
from ledger.language.slots import PLAYER
from ledger.language.writer import entry_text
from ledger.names import REFEREE

_READING = f"{HOME}#reading"


def take(visit: Visit) -> Go:
    text = visit.text("post")
    author = visit.text("author") or author_of(text, visit.game.state)
    post = Post(text, author, visit.text("source"), bool(visit.text("absent")))
    if not visit.text("record"):
        return go(_READING, sheet=_read(visit, post))
    shown: Sheet | None = visit.office.carried.get(visit.text(CARRIED), {}).get("sheet")
    if shown is None or shown.post != post:
        sheet = _read(visit, post)
        sheet.fault = sheet.fault or _("The post has changed, so it was read again. Nothing is recorded yet.")
        return go(_READING, sheet=sheet)
    rows = [
        replace(row, text=visit.text(f"order-{n}"), answer=visit.text(f"answer-{n}"), fault=None)
        for n, row in enumerate(shown.rows)
    ]
    sheet = Sheet(post, shown.read_at, shown.turn, rows, shown.story, [*shown.warnings])
    sheet.allow_late = bool(visit.text("allow_late"))
    return _record(visit, sheet, visit.text("record"))


def _read(visit: Visit, post: Post) -> Sheet:
    if not post.text:
        return Sheet(post, warnings=[_("Paste a post first.")])
    if not post.author:
        return Sheet(post, warnings=[_("Pick the post's author.")])
    try:
        checked_source(post.source or None)
        visit.game.state.canonical("player", post.author)
        sheet = sheet_of(visit.ledger, post)
    except Refusal as refusal:
        return Sheet(post, fault=str(refusal))
    mark_repeat(visit.ledger, sheet)
    return sheet


def _record(visit: Visit, sheet: Sheet, how: str) -> Go:
    """`how` is "again" or "added" for a post that was taken before."""
    post, lines = sheet.post, [(row, order) for row in sheet.rows for order in row.orders]
    unanswered = [row for row in sheet.rows if row.is_open]
    for row in unanswered:
        row.fault = _("Answer this question.")
    mark_repeat(visit.ledger, sheet)
    if unanswered or not lines:
        sheet.fault = _("Nothing is recorded yet.") if unanswered else _("There is no order to record.")
    if sheet.fault or (sheet.taken_as and how != "again"):
        return go(_READING, sheet=sheet)
    try:
        receipt = visit.service.settle(_submit(visit, sheet, how))
    except Stale as stale:
        return go(
            _READING, sheet=replace(sheet, turn=visit.ledger.public_game().state.turn, fault=str(stale))
        )
    except Reposted as held:
        sheet.added = [lines[draft.line - 1][1] for draft in held.edit.added]
        sheet.removed = [
            f"#{taken.entry.n} {entry_text(taken.entry, visit.game.rules)}" for taken in held.edit.removed
        ]
        return go(_READING, sheet=sheet)
    except Unavailable:
        raise
    except Refusal as refusal:
        sheet.fault = _blame(refusal, lines) or _("Nothing is recorded yet: put right what is marked.")
        return go(_READING, sheet=_with_corrections_read(visit, sheet))
    outcome = receipt.outcome
    if outcome.refusal:
        sheet.fault = _blame(outcome.refusal, lines) or _(
            "The first orders stay recorded, since they rolled dice or met a secret. Put right what is "
            "marked and record again: they won't be taken twice."
        )
        return done(HOME, sheet=sheet, receipt=recorded(visit, receipt))
    if not outcome.records:
        sheet.taken_as = outcome.already
        return go(_READING, sheet=sheet)
    result = done(HOME, receipt=recorded(visit, receipt))
    remember(visit.ledger, post, outcome.records[0].n, outcome.records[-1].n)
    return result


def _submit(visit: Visit, sheet: Sheet, how: str) -> Outcome:
    def check(game: Game) -> None:
        if game.state.turn != sheet.turn:
            message = _(
                "The turn has changed since this post was read, so nothing is recorded yet. "
                "Record it again, and it will count in the new one: {turn}.",
                turn=visit.turn_name(game.state.turn),
            )
            raise Stale(message)

    ledger, post = visit.ledger, sheet.post
    start, actor = (f"for {PLAYER.write(post.author)}: ", REFEREE) if post.absent else ("", post.author)
    text = "\n".join(start + order for row in sheet.rows for order in row.orders)
    terms = Terms(
        source=post.source or None, again=how == "again", added=how == "added", allow_late=sheet.allow_late
    )
    outcome = ledger.order_if(check, text, actor, terms)
    if outcome.already and not outcome.records and may_be_new(ledger, sheet, outcome.already[-1][1]):
        return ledger.order_if(check, text, actor, replace(terms, again=True))
    return outcome


def _with_corrections_read(visit: Visit, sheet: Sheet) -> Sheet:
    """The referee knows the order language no better than his players do."""
    rows = [
        each
        for row in sheet.rows
        for each in (row.fault and reworded(visit.ledger, sheet.post, row)) or [row]
    ]
    if rows == sheet.rows:
        return sheet
    notice = _("Your own words were read too. Nothing is recorded yet: look the orders over, then record.")
    return replace(
        sheet, rows=rows if not rows[-1].words else [*rows, Row("", "")], fault=None, notice=notice
    )


def _blame(refusal: Refusal, lines: list[tuple[Row, str]]) -> str:
    """Marks the row of each fault. Returns those that have none."""
    general, for_the_terminal = [], _("To have a post read as it was written, use “campaign read”.")
    for fault in refusal.faults if isinstance(refusal, Refusals) else [refusal]:
        if fault.line and fault.line <= len(lines):
            lines[fault.line - 1][0].fault = str(fault).replace(for_the_terminal, "")
        elif not isinstance(refusal, Refusals) or not any(each.line for each in refusal.faults):
            general.append(str(fault))
    return "\n".join(general)


PAGES = [Page("post", take=take)]
