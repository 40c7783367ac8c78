"""The posts that wait, the threads that they come from, and who writes under each name."""

from functools import partial
from typing import Any

from starlette.responses import Response

from commands.desk.editing import show_editor
from commands.desk.pages.correcting import offer_correction
from commands.desk.visit import Page, Redirect, Visit, done, go
from commands.forum.following import Forum
from commands.inbox.authors import IGNORED
from commands.inbox.forms import numbered, shown_post, take_form
from commands.inbox.inbox import Inbox
from commands.inbox.posts import Post, Status
from commands.inbox.review import message_of
from commands.inbox.rounds import take_in_posts
from commands.inbox.telling import clock_wait
from commands.receipts import referees_receipt
from commands.service import Receipt
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.message import Outcome
from ledger.language.plain_words import lines_in_plain_words
from ledger.names import REFEREE

_CHOICES = {"-ignore": IGNORED, "-forget": None}  # besides a player


def show(visit: Visit) -> Response:
    inbox, forum, game = Inbox(visit.service), Forum(visit.service), visit.game
    inbox.catch_up(wait=False)
    timetable = visit.ledger.timetable(game)
    waiting = [shown_post(post, timetable, inbox.review(post)) for post in inbox.waiting()]
    return _render(
        visit,
        "inbox",
        waiting=waiting,
        ready=[each for each in waiting if each.review and each.review.is_ready],
        settled=[shown_post(post, timetable) for post in inbox.settled()[::-1]]
        if "settled" in visit.query
        else None,
        threads=forum.threads.all(),
        authors=inbox.authors.all(),
        wait=clock_wait(visit.service)[1],
    )


def show_post(visit: Visit) -> Response:
    inbox = Inbox(visit.service)
    post = numbered(inbox, visit.query.get("n", ""), REFEREE)
    if post.draft.editing and "edit" in visit.query:
        return show_editor(
            visit, post.draft, f"{post.number} {post.stamp}", inbox.seat(post), action="inbox-post"
        )
    each = shown_post(post, visit.ledger.timetable(visit.game), inbox.review(post))
    return _render(visit, "inbox_post", each=each)


def _render(visit: Visit, template: str, **values: Any) -> Response:
    game = visit.game

    def teller(actor: str) -> object:
        return partial(lines_in_plain_words, game.rules, game.state, actor)

    return visit.render(template, teller=teller, **values)


def take_post(visit: Visit) -> Redirect:
    inbox, fields = Inbox(visit.service), {name: visit.text(name) for name in visit.form}
    post = numbered(inbox, visit.text("draft"), REFEREE)
    if visit.text("do") == "match":
        return _match(visit, post.kind, post.account, post.name)
    receipt = take_form(inbox, post, REFEREE, fields)
    post = inbox.post(post.number)
    if visit.text("do") == "correct":
        return offer_correction(visit, message_of(post, visit.ledger.game(), REFEREE), "inbox")
    if receipt:
        return _recorded(visit, [receipt])
    if post.draft.editing and not visit.text("do"):
        return go(f"inbox-post?n={post.number}&edit=1")
    if visit.text("do") in ("show", "hide"):
        return done(
            "inbox?settled=1#settled", notice=_("The words of post {n} are off the site.", n=post.number)
        )
    if visit.text("do") == "dismiss":
        return done("inbox", notice=_("Post {n} is dismissed.", n=post.number))
    return go(_address_of(post))


def _address_of(post: Post) -> str:
    return f"inbox#post-{post.number}" if post.status is Status.WAITING else f"inbox-post?n={post.number}"


def record_all(visit: Visit) -> Redirect:
    pairs = (text.partition(":") for text in visit.text("shown").split())
    seen = {int(number): stamp for number, _colon, stamp in pairs if number.isdecimal() and len(number) < 10}
    if not (recorded := Inbox(visit.service).record_ready(seen)):
        return go("inbox", refusal=_("Nothing was recorded."))
    return _recorded(visit, [receipt for _post, receipt in recorded])


def _recorded(visit: Visit, receipts: list[Receipt]) -> Redirect:
    whole = Outcome()
    for outcome in (receipt.outcome for receipt in receipts):
        whole.records += outcome.all_records
        whole.already += outcome.already
        whole.warnings += outcome.warnings
        whole.left += outcome.left
        whole.refusal = whole.refusal or outcome.refusal
    told = referees_receipt(visit.service, receipts[-1]._replace(outcome=whole))
    return done("inbox", receipt=told, refusal=whole.refusal and str(whole.refusal))


def take_thread(visit: Visit) -> Redirect:
    forum = Forum(visit.service)
    if address := visit.text("remove"):
        forum.threads.remove(thread := forum.named(address))
        return done("inbox", notice=_("“{title}” is no longer followed.", title=thread.title))
    if visit.text("seen"):
        forum.dismiss_notices()
        return go("inbox")
    if visit.text("fetch"):
        take_in_posts(visit.service, now_all=True)
        return go("inbox")
    thread = forum.follow(visit.text("url"))
    return done(
        "inbox", notice=_("“{title}” is followed, through {feed}", title=thread.title, feed=thread.feed)
    )


def take_author(visit: Visit) -> Redirect:
    if visit.text("kind"):
        return _match(visit, visit.text("kind"), visit.text("account"), visit.text("name"))
    return _match(visit, *Inbox(visit.service).author_named(visit.text("name")))


def _match(visit: Visit, kind: str, account: str, name: str) -> Redirect:
    if not (choice := visit.text("plays")):
        raise Refusal(_("Which player writes as {name}?", name=name))
    Inbox(visit.service).match(kind, account, name, _CHOICES.get(choice, choice))
    return go("inbox")


PAGES = [
    Page("inbox", show, record_all),
    Page("inbox-post", show_post, take_post),
    Page("threads", take=take_thread, waits_its_turn=False),
    Page("authors", take=take_author, waits_its_turn=False),
]
