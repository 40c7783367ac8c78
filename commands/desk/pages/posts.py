"""Reading a pasted post, and recording the orders that the referee has looked over."""

import re
from dataclasses import replace
from secrets import token_urlsafe

from starlette.responses import RedirectResponse, Response

from commands.console.ordering import checked_source
from commands.desk.editing import show_editor
from commands.desk.pages.correcting import make_correction
from commands.desk.visit import HOME, Page, Redirect, Visit, go
from commands.draft_editing import edit_draft
from commands.drafts import Draft, Row, clear_draft, confirmed, keep_draft, kept_draft
from commands.receipts import referees_receipt
from ledger.core.state import GameState
from ledger.errors import NeedsAnyway, Refusal, Repeated, Unavailable
from ledger.i18n import _
from ledger.intake.message import Message, Seen, Terms
from ledger.intake.preview import Preview
from ledger.intake.reading import read_in
from ledger.intake.seats import seat_of
from ledger.intake.staleness import Stale
from ledger.language.pastes import Voice, post_lines
from ledger.language.slots import PLAYER
from ledger.names import REFEREE

UNRECORDED = "post"  # the name of the draft that the first page shows by itself
_FIELDS = ("post", "author", "source", "absent", "allow_late", "token", "seen")


def shown_post(visit: Visit) -> tuple[Draft, str, Preview | None]:
    """The post that an address names, or else the last that wasn't recorded; its name; and its preview."""
    name = visit.query.get("draft", UNRECORDED)
    draft = kept_draft(visit.ledger, REFEREE, name) or Draft()
    preview = visit.service.preview(draft.message) if draft.message else None
    if preview and preview.refusal:
        general = draft.blame(preview.refusal)
        draft.refusal, preview = draft.refusal or general, None
    return draft, draft.fields.get("name", ""), preview


def show_change(visit: Visit) -> Response:
    draft = kept_draft(visit.ledger, REFEREE, name := visit.query.get("draft", ""))
    if not (draft and draft.editing and "author" in draft.fields):
        return RedirectResponse(HOME, 303)
    return show_editor(visit, draft, name, seat_of(visit.ledger, draft.fields["author"]), action="post")


def take(visit: Visit) -> Redirect:
    if visit.text("clear"):
        keep_draft(visit.ledger, REFEREE, Draft(), UNRECORDED)
        return go(HOME)
    shown = kept_draft(visit.ledger, REFEREE, visit.text("draft")) or Draft()
    previewed, fields = shown.orders, {name: visit.text(name) for name in visit.form}
    is_edit = (
        edit_draft(shown, fields, lambda: seat_of(visit.ledger, shown.fields["author"]))
        if shown.rows
        else False
    )
    if "editor" in fields:
        if not is_edit:
            return go(HOME, refusal=_("This page is too old. Nothing was changed: please start again."))
        fields = shown.fields
    draft = Draft({name: fields.get(name, "") for name in _FIELDS})
    is_same = all(draft.fields[name] == shown.fields.get(name) for name in ("post", "author"))
    try:
        checked_source(draft.fields["source"] or None)
        if is_same and (is_edit or visit.text("record")):
            draft.take_rows(shown)
            if is_edit:
                return _showing(visit, draft)
            if visit.text("record") == "correct" and previewed == draft.orders:
                return _correct(visit, draft)
            return _record(visit, draft, was_previewed=previewed == draft.orders)
        _read(visit, draft, shown)
        if is_edit or visit.text("record"):
            draft.refusal = _("The post has changed, so it was read again. Nothing is recorded yet.")
    except Unavailable:
        raise
    except Refusal as refusal:
        draft.rows, draft.refusal = shown.rows if is_same else [], str(refusal)
    return _showing(visit, draft)


def _showing(visit: Visit, draft: Draft, **carried: object) -> Redirect:
    is_read = draft.rows and not any(row.is_open for row in draft.rows)  # an edit may have no order left
    draft.message = _message(draft) if is_read else None
    name = draft.fields["name"] = token_urlsafe(9)
    keep_draft(visit.ledger, REFEREE, draft, name)
    keep_draft(visit.ledger, REFEREE, draft, UNRECORDED)
    return go(f"post?draft={name}" if draft.editing else f"{HOME}?draft={name}#reading", **carried)


def _message(draft: Draft) -> Message:
    fields, author = draft.fields, draft.fields["author"]
    start = f"for {PLAYER.write(author)}: " if fields["absent"] else ""
    return Message(
        "\n".join(start + order for order in draft.orders),
        REFEREE if fields["absent"] else author,
        Terms(source=fields["source"] or None, allow_late=bool(fields["allow_late"])),
        post=fields["post"],
        token=f"{fields['token']} {author}",
        seen=Seen.read(fields["seen"]),
    )


def _read(visit: Visit, draft: Draft, shown: Draft) -> None:
    fields, state = draft.fields, visit.game.state
    heading, picked = heading_of(fields["post"], state), fields["author"]
    # A new heading outweighs a pick that may be left over from the post before.
    if heading and (not picked or heading != heading_of(shown.fields.get("post", ""), state)):
        fields["author"] = heading
    if not (fields["post"] and fields["author"]):
        draft.warnings = [_("Pick the post's author.") if fields["post"] else _("Paste a post first.")]
        return
    fields["author"] = state.canonical("player", fields["author"])
    draft.take_reading(
        visit.service.read(fields["post"], fields["author"], source=fields["source"] or None), forcing=True
    )
    if heading and picked and heading != picked:
        draft.warnings.append(
            _(
                "This post is headed by the name of {heading}. It is read as that of {author}.",
                heading=heading,
                author=fields["author"],
            )
        )
    if fields["author"] == shown.fields.get("author"):
        if fields["post"] == shown.fields["post"] and any(row.is_corrected for row in shown.rows):
            draft.rows = [row for row in shown.rows if row.words or row.text]
        else:
            draft.keep_corrections(shown)
    draft.rows.append(Row("", ""))  # for an order that the reading missed


def heading_of(text: str, state: GameState) -> str:
    """The player whose name heads the post, as in "Turn 20 — Avalon". Empty if there is any doubt."""
    players = state.lexicon("player")
    first = next((line for line in post_lines(text, players.knows) if line.text.strip()), None)
    if first is None or first.voice is not Voice.OWN:
        return ""
    parts = [part.strip(" *_=") for part in re.split(r"[—–|]| - ", first.text)]
    named = {players.find(part) for part in parts if players.knows(part)}
    return named.pop() if len(named) == 1 else ""


def _correct(visit: Visit, draft: Draft) -> Redirect:
    try:
        receipt = make_correction(visit, {}, _message(draft))
    except Unavailable:
        raise
    except Refusal as refusal:
        draft.refusal = str(refusal)
        return _showing(visit, draft)
    clear_draft(visit.ledger, REFEREE, UNRECORDED)
    return go(HOME, receipt=receipt)


def _record(visit: Visit, draft: Draft, *, was_previewed: bool) -> Redirect:
    if not draft.is_settled:
        unanswered = [row for row in draft.rows if row.is_open]
        for row in unanswered:
            row.fault = _("Answer this question.")
        draft.refusal = _("Nothing is recorded yet.") if unanswered else _("There is no order to record.")
        return _showing(visit, draft)
    # A promise is broken only by the order that was shown to break it.
    ticked = {name: visit.text(name) for name in ("record", "renewed", *["anyway"] * was_previewed)}
    try:
        receipt = visit.service.record(confirmed(_message(draft), ticked))
    except Unavailable:
        raise
    except (Stale, Repeated, NeedsAnyway):  # its preview asks
        draft.refusal = _("Nothing is recorded yet.")
        return _showing(visit, draft)
    except Refusal as refusal:
        draft.refusal = draft.blame(refusal) or _("Nothing is recorded yet: put right what is marked.")
        _read_corrections(visit, draft)
        return _showing(visit, draft)
    shown = referees_receipt(visit.service, receipt)
    if receipt.outcome.refusal:
        draft.refusal = draft.blame(receipt.outcome.refusal) or _(
            "The first orders stay recorded, since they rolled dice or met a secret. Put right what is "
            "marked and record again: they won't be taken twice."
        )
        return _showing(visit, draft, receipt=shown)
    clear_draft(visit.ledger, REFEREE, UNRECORDED)
    return go(HOME, receipt=shown)


def _read_corrections(visit: Visit, draft: Draft) -> None:
    """The referee knows the order language no better than the players do."""
    rows = []
    for row in draft.rows:
        reread = Draft()
        if row.fault:
            reread.take_reading(
                read_in(visit.ledger, "\n".join(row.orders), draft.fields["author"]), forcing=True
            )
        is_new = [line for each in reread.rows for line in each.text.splitlines()] not in ([], row.orders)
        rows += (
            [replace(each, words=row.words or each.words, is_corrected=True) for each in reread.rows]
            if is_new
            else [row]
        )
    if rows != draft.rows:
        draft.rows, draft.refusal = [*rows, Row("", "")] if rows[-1].words else rows, None
        notice = _(
            "Your own words were read too. Nothing is recorded yet: look the orders over, then record."
        )
        draft.warnings = [*dict.fromkeys([notice, *draft.warnings])]


PAGES = [Page("post", show_change, take, waits_its_turn=False)]  # a model may take minutes to read it
