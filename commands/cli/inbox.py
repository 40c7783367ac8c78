from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import click

from commands.console.correcting import correct_option, drop_option, show_correction
from commands.console.ordering import allow_late_option
from commands.console.output import one_line, print_json, say, warn
from commands.console.readings import answer_in, answer_option, print_reading, reading_as_json
from commands.console.receipts import print_warnings, show_receipt
from commands.console.session import Session, json_option, language_option, subcommand
from ledger.core.model import Json
from ledger.core.private import numbers_in
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.intake.message import Correction
from ledger.language.plain_words import lines_in_plain_words
from ledger.names import REFEREE

if TYPE_CHECKING:
    from commands.inbox.inbox import Inbox
    from commands.inbox.posts import Post
    from commands.inbox.review import Review
    from commands.service import Receipt

_ids_argument = partial(click.argument, "ids", metavar="ID…", nargs=-1)
_MARKS = {"": "  |", "del": "  -", "ins": "  +"}


@language_option
@click.group(
    "inbox", invoke_without_command=True, help=N_("Show the posts that wait, oldest first, or settle them.")
)
@click.option("--story", is_flag=True, help=N_("List instead the posts that gave no order."))
@click.option("--recorded", is_flag=True, help=N_("List instead the posts that are recorded."))
@json_option
@click.pass_context
def command(ctx: click.Context, story: bool, recorded: bool, as_json: bool) -> None:
    if ctx.invoked_subcommand:
        return
    from commands.forum.following import Forum
    from commands.inbox.review import Review
    from commands.inbox.telling import clock_wait

    session: Session = ctx.obj
    inbox = _inbox(session)
    if story or recorded:
        posts = inbox.story() if story else [post for post in inbox.settled() if post.entries]
        found = [Review(post) for post in posts]
    else:
        found = list(map(inbox.review, inbox.waiting()))
    _show(session, found, as_json=as_json)
    if not as_json:
        how = _("Settle them with “campaign inbox record ID”, “record --all” or “dismiss ID”.")
        say(_("No post is there.") if not found else "" if story or recorded else how)
    for text in filter(None, [*Forum(session.service).warnings(), clock_wait(session.service)[1]]):
        warn(text)


@subcommand("record", N_("Record the orders of some posts, unless a question is left."))
@_ids_argument()
@click.option("--all", "every", is_flag=True, help=N_("All those that have no question."))
@answer_option
@click.option(
    "--add", "added", metavar="ORDER", multiple=True, help=N_("An order that was missed in the post.")
)
@correct_option
@drop_option
@allow_late_option
@json_option
def _record(
    session: Session,
    ids: Sequence[str],
    every: bool,
    answers: Sequence[str],
    added: Sequence[str],
    because: str | None,
    drop: bool,
    allow_late: bool,
    as_json: bool,
) -> None:
    from commands.drafts import Editing
    from commands.inbox.as_read import answered, as_reading

    inbox = _inbox(session)
    posts = _posts(inbox, ids)
    if every == bool(posts):
        raise click.UsageError(_("Give the posts' numbers, or --all."))
    if (answers or added or because is not None) and len(posts) != 1:
        raise click.UsageError(_("An answer, an order or a correction is for one post at a time."))
    if every:
        _show_receipts(session, inbox.record_ready(), as_json=as_json)
        return
    settled, asking = [], []
    for post in posts:
        first = inbox.review(post, allow_late=allow_late)
        draft, accepts = answered(first, dict(answer_in(answer, as_reading(first)) for answer in answers))
        for order in added:
            draft.put(Editing(), order)
        found = (
            first if draft == post.draft else inbox.review(replace(post, draft=draft), allow_late=allow_late)
        )
        doubts = [each for each in found.doubts if not (each.takes_a_yes and each.kind in accepts)]
        if any(row.is_open for row in draft.rows):
            asking.append(first)
            continue
        post = post if draft == post.draft else inbox.change(post, REFEREE, draft)
        if because is not None and [each.kind for each in doubts] == ["correction"]:
            correct = partial(inbox.correct, post, Correction(because, drop=drop))
            show_correction(session.service, correct, as_json=as_json)
            return
        if doubts:
            asking.append(found)
        elif not draft.orders and not answers:
            raise Refusal(_("Post {n} has no order. Add one with --add, or dismiss it.", n=post.number))
        settled.append((post, accepts))
    if asking:
        _show(session, asking, as_json=as_json)
        warn(_("A question is left, so nothing is recorded yet."))
        raise click.exceptions.Exit(1)
    done = []
    try:
        for post, accepts in settled:
            if post.draft.orders:
                done.append((post, inbox.record(post, accepts=accepts, allow_late=allow_late)))
            else:
                inbox.dismiss(post)
    finally:
        _show_receipts(session, done, as_json=as_json)


@subcommand("dismiss", N_("Settle some posts, and record nothing of them."))
@_ids_argument(required=True)
@json_option
def _dismiss(session: Session, ids: Sequence[str], as_json: bool) -> None:
    inbox = _inbox(session)
    for post in (posts := _posts(inbox, ids)):
        inbox.dismiss(post)
        if not as_json:
            say(_("Post {n} is dismissed.", n=post.number))
    if as_json:
        print_json([{"id": post.number} for post in posts])


@subcommand("hide", N_("Take the words of some posts off the site. Their orders stay."))
@_ids_argument(required=True)
@json_option
def _hide(session: Session, ids: Sequence[str], as_json: bool) -> None:
    inbox = _inbox(session)
    for post in (posts := _posts(inbox, ids)):
        inbox.show_words(post, REFEREE, False)
        if not as_json:
            say(_("The words of post {n} are off the site.", n=post.number))
    if as_json:
        print_json([{"id": post.number} for post in posts])


for _each in (_record, _dismiss, _hide):
    command.add_command(_each)


def _inbox(session: Session) -> "Inbox":
    from commands.inbox.inbox import Inbox

    (inbox := Inbox(session.service)).catch_up()
    return inbox


def _posts(inbox: "Inbox", ids: Sequence[str]) -> list["Post"]:
    """In the order written."""
    from commands.inbox.forms import numbered

    posts = {post.number: post for post in (numbered(inbox, text.lstrip("#"), REFEREE) for text in ids)}
    return sorted(posts.values(), key=lambda post: post.place)


def _show(session: Session, reviews: list["Review"], *, as_json: bool) -> None:
    from commands.inbox.as_read import as_reading
    from commands.inbox.forms import shown_post

    game, listed = session.public_game(), list[Json]()
    for found in reviews:
        post, reading = found.post, as_reading(found)
        tell = partial(lines_in_plain_words, game.rules, game.state, reading.actor)
        _post, _review, when, lines, words_are_shown, _may_be = shown_post(
            post, session.ledger.timetable(game)
        )
        if as_json:
            listed.append(
                reading_as_json(reading, tell)
                | {"id": post.number, "author": post.name, "actor": post.actor, "source": post.link}
                | {
                    "edited": post.is_edited,
                    "deleted": post.is_deleted,
                    "written_at": post.at,
                    "turn": post.turn,
                }
                | {"words": "\n".join(text for mark, text in lines if mark != "del"), "entries": post.entries}
                | {"shown": bool(post.entries) and words_are_shown}
            )
            continue
        heading = [
            post.name,
            post.actor,
            when,
            post.is_edited and _("edited"),
            post.is_deleted and _("deleted"),
        ]
        say(one_line(f"{post.number}. " + ", ".join(each for each in heading if each)), bold=True)
        for line in filter(
            None, [post.link and f"  {post.link}", *(f"{_MARKS[mark]} {text}" for mark, text in lines)]
        ):
            say(line)
        if post.actor is None and found.doubts:
            say(_("Say who this is with “campaign author NAME --plays ACTOR”, or --ignore.") + "\n")
        elif found.doubts or found.orders or reading.questions or reading.for_referee or found.warnings:
            print_reading(replace(reading, story=[]), tell, is_recorded=True)
            if found.doubt("correction"):
                say(_("To correct them: “campaign inbox record {n} --correct REASON”.", n=post.number) + "\n")
    if as_json:
        print_json(listed)


def _show_receipts(session: Session, done: list[tuple["Post", "Receipt"]], *, as_json: bool) -> None:
    outcomes = [(post.number, receipt.outcome) for post, receipt in done]
    if not as_json:
        for _post, receipt in done:
            show_receipt(receipt)
        if not done:
            say(_("Nothing was recorded."))
        return
    print_json(
        {
            "recorded": [number for number, _outcome in outcomes],
            "entries": [each.n for _number, outcome in outcomes for each in outcome.records],
            "already": [n for _number, outcome in outcomes for n in numbers_in(outcome.already)],
            "left": [text for _number, outcome in outcomes for text in outcome.left],
            "head": session.ledger.head()[1],
        }
    )
    for _number, outcome in outcomes:
        print_warnings(outcome)
        if outcome.refusal:
            raise outcome.refusal
