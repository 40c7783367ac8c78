"""The first page: a post to paste, and what is awaited from whom."""

from collections.abc import Iterator
from functools import partial
from secrets import token_hex
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.responses import Response

from commands.desk.pages.correcting import previewed
from commands.desk.pages.maps import desk_map, named_in
from commands.desk.pages.posts import shown_post
from commands.desk.pages.recording import steps_due
from commands.desk.visit import Page, Redirect, Visit, done
from commands.inbox.inbox import Inbox
from commands.inbox.telling import clock_wait
from ledger.agreements.book import AgreementState
from ledger.core.lateness import is_shut_out
from ledger.core.state import GameState
from ledger.i18n import LANGUAGES, _
from ledger.intake.message import Seen
from ledger.language.plain_words import lines_in_plain_words
from ledger.names import REFEREE


class Dispute(NamedTuple):
    words: str
    address: str


def show(visit: Visit) -> Response:
    game = visit.game
    state, rules = game.state, game.rules
    draft, draft_name, preview = shown_post(visit)
    is_edit = preview and preview.repeat and preview.repeat.changes
    return visit.render(
        "home",
        correction=previewed(visit, {}, draft.message) if is_edit else None,
        draft=draft,
        draft_name=draft_name,
        preview=preview,
        tell=partial(lines_in_plain_words, rules, state, draft.fields.get("author", "")),
        post={"token": token_hex(16), "seen": str(Seen.of(game))} | draft.fields,
        state=state,
        map=desk_map(visit),
        ringed=named_in(preview),
        posts_waiting=len(Inbox(visit.service).waiting()),
        clock_wait=clock_wait(visit.service)[1],
        timing=visit.ledger.timetable(game).in_words(),
        shuts_out=any(is_shut_out(order, state) for order in rules.orders.values()),
        awaited=[owed for owed in rules.awaited(state) if owed.actor != REFEREE],
        overdue=rules.overdue(state),
        steps=steps_due(game),
        disputes=list(_disputes(state)),
        silent=visit.service.silent(game),
        silent_turns=visit.service.silent_turns(game),
    )


def _disputes(state: GameState) -> Iterator[Dispute]:
    for agreement in state.agreements.live() if isinstance(state, AgreementState) else ():
        for promise in agreement.promises:
            if promise.disputed:
                words = _(
                    "Disputed in {agreement}: {clause}.",
                    agreement=agreement.name,
                    clause=agreement.clause_of(promise),
                )
                fields = {
                    "verb": "rule",
                    "name": agreement.name,
                    "clause": promise.clause,
                    "debtor": promise.debtor,
                    "beneficiary": promise.beneficiary,
                }
                yield Dispute(words, f"ruling?{urlencode(fields)}")


def settings(visit: Visit) -> Redirect:
    """The buttons that every page has."""
    if visit.text("language") in LANGUAGES:
        visit.desk.choose_language(visit.text("language"))
    if visit.text("dismiss"):
        visit.desk.dismiss_troubles()
    if visit.text("leave"):
        return done("closed", leaving=True)
    return Redirect(visit.back, visit.desk.carried.get(visit.text("r"), {}))


def closed(visit: Visit) -> Response:
    if visit.carried.get("leaving"):
        visit.desk.on_leaving()
    return visit.render("closed")


HOME_PAGE, SETTINGS = Page("", show), Page("settings", take=settings, needs_campaign=False)
PAGES = [HOME_PAGE, SETTINGS, Page("closed", closed, needs_campaign=False, is_local=True)]
