"""What the bot says of a post, and what its buttons do."""

from dataclasses import replace
from typing import Any

from commands.discord.cards import view_of_player
from commands.discord.notes import Button, Note, Press, entries_told, mark_of, note, receipt_told
from commands.drafts import STORY, Row
from commands.inbox import words
from commands.inbox.inbox import Inbox
from commands.inbox.posts import Post, Status
from commands.inbox.review import Review
from commands.service import Service
from ledger.core.trial import try_orders
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.preview import Preview
from ledger.language.parser import command_in
from ledger.language.plain_words import lines_in_plain_words
from ledger.names import fold
from ledger.options.seat import Seat
from projections.reports.document import Block, Item

_MOST_READINGS = 20


def is_settled(post: Post) -> bool:
    """For its author."""
    return post.status is not Status.WAITING or post.is_for_referee_only


def in_the_channel(service: Service, post: Post) -> Note:
    """Anyone reads it, so it gives no reason, reading or doubt: they may rest on secrets."""
    if is_settled(post):
        return _outcome(service, post, None)
    look, story = _button(_("Look in private"), "look", post), _button(_("Just story"), "story", post)
    if post.is_deleted:
        return note(_("This post was deleted, and nothing of it is recorded."), buttons=[look, story])
    if any(row.is_corrected for row in post.draft.rows):
        return note(_("Its author has changed my reading, and has yet to confirm it."), buttons=[look, story])
    warning = _(
        "Careful: everyone here can read this post. If it holds a secret, delete it, "
        "and write to me by direct message."
    )
    game = service.ledger.public_game()
    seat, items = Seat(game.rules, game.state, post.actor or ""), []
    commands = (command_in(line, seat.rules, seat.state, seat.actor) for line in post.draft.orders)
    known = [each._replace(anyway=True) for each in commands if each]
    is_unclear = len(known) < len(post.draft.orders) or try_orders(seat.rules, seat.state, known).refusal
    if is_unclear or not words.may_be_shown(post):
        # One reply for a secret, a spoiler and what rests on an earlier post, so that it confirms no secret.
        return note(_("I have read this post. Look at what I understood."), warning, buttons=[look, story])
    for row in post.draft.rows:
        items += [Item(_("I have a question on this."), lead=_quoted(row))] if row.is_open else []
        items += _told(seat, row.orders)
    is_asking = any(row.is_open for row in post.draft.rows)
    if is_asking:
        first = _button(_("Pick a reading"), "look", post, is_main=True)
    else:
        first = _button(_("Confirm"), "confirm", post, mark_of([]), is_main=True) if items else look
    buttons = [first, _button(_("Change"), "change", post), story]
    return note(_heading(post), items, warning if "secret" in fold(post.words) else "", buttons=buttons)


def in_private(service: Service, post: Post, notice: str = "") -> Note:
    """For its author alone. Its buttons answer the first question that is open."""
    assert post.actor
    if is_settled(post):
        return replace(_outcome(service, post, post.actor, notice), replaces=True)
    inbox = Inbox(service)
    found, seat, items = inbox.review(post, post.actor), inbox.seat(post), []
    buttons: list[Button] = []
    for row in post.draft.rows:
        items += _told(seat, row.orders)
        if row.is_open:
            readings = [" ".join(each.text for each in _told(seat, [text])) for text in row.readings]
            numbered = [f"{n}) {text}" for n, text in enumerate(readings[:_MOST_READINGS], 1)]
            items.append(Item(row.why or "", numbered, lead=_quoted(row)))
            choices = [*enumerate(numbered), (STORY, _("Leave this part out"))]
            buttons = buttons or [_button(text, "pick", post, _row_mark(row), n) for n, text in choices]
    if not buttons and found.orders and all(doubt.takes_a_yes for doubt in found.doubts):
        label = _("Confirm all the same") if found.doubts else _("Confirm")
        buttons = [_button(label, "confirm", post, _doubts_mark(found), is_main=True)]
    remarks = [*(doubt.why for doubt in found.doubts), *found.warnings, *post.draft.warnings]
    if found.doubt("correction") and post.is_private:
        remarks.append(_("The referee doesn't see this message: ask them for a correction."))
    elif found.doubt("correction"):
        remarks.append(_("Only the referee can confirm a correction. It waits in their inbox."))
    drop = _("Forget it") if post.is_private else _("Just story")
    buttons += [_button(_("Change"), "change", post), _button(drop, "story", post)]
    blocks: list[Block] = [notice, _heading(post), items, *dict.fromkeys(remarks)]
    return replace(note(*blocks, buttons=buttons), replaces=True)


def own_post(service: Service, press: Press, actor: str | None, number: str) -> Post:
    inbox = Inbox(service)
    post = inbox.posts.numbered(int(number))
    if not (post and actor and post.account == press.account):
        raise Refusal(_("These buttons are for the post's author alone."))
    return inbox.post(post.number, actor)


def words_to_change(post: Post) -> str:
    """Its orders as they were read, and its own words where they weren't."""
    return "\n".join(line for row in post.draft.rows for line in ([row.words] if row.is_open else row.orders))


def pressed(service: Service, press: Press, post: Post, verb: str, stamp: str, *more: str) -> Note:
    inbox, actor = Inbox(service), post.actor or ""
    row = next((n for n, each in enumerate(post.draft.rows) if (_row_mark(each),) == more[:1]), None)
    if verb in ("show", "hide"):
        inbox.show_words(post, actor, verb == "show")
        is_shown = _("Your words are on the campaign's site, with their entries.")
        said = is_shown if verb == "show" else _("Your words are no longer on the site.")
        return note(said, buttons=_words_buttons(inbox.post(post.number, actor)))
    if verb == "look":
        return in_private(service, post)
    if is_settled(post):
        return in_private(service, post, _("This post is settled already, and nothing was changed."))
    if stamp != post.stamp or (verb == "pick" and row is None):
        return in_private(service, post, _("This post has changed since that button was made. Look again."))
    if verb == "confirm":
        found = inbox.review(post, actor)
        if found.orders and (_doubts_mark(found),) == more and not any(r.is_open for r in post.draft.rows):
            kinds = [doubt.kind for doubt in found.doubts]
            luck = press.luck if _leads_to_dice(service, found) else ""
            receipt = inbox.record(post, actor, stamp=stamp, accepts=kinds, luck=luck)
            return replace(note(*receipt_told(service, receipt, actor)), replaces=True)
    elif verb == "pick" and row is not None:
        inbox.answer(post, actor, {row: more[1]})
    elif verb == "reword":
        inbox.reword(post, actor, press.words)
    else:
        inbox.dismiss(post, actor, stamp=stamp)
    return in_private(service, inbox.post(post.number, actor))


def _leads_to_dice(service: Service, found: Review) -> bool:
    view, orders = view_of_player(service.ledger, found.post.actor or ""), (found.preview or Preview()).orders
    return any(each.rolled or view.dice_follow(each.command.order) for each in orders)


def _outcome(service: Service, post: Post, reader: str | None, notice: str = "") -> Note:
    if post.entries or post.status is Status.RECORDED:
        said = _("It is recorded.")
    elif post.is_private and post.status is Status.STORY:
        said = _(
            "I found no order in this. Write your orders here in your own words, or try /status. "
            "The referee doesn't see these messages."
        )
    else:
        said = _("Nothing of this post is recorded.")
    rest = _("The rest waits for the referee.") if post.status is Status.WAITING else ""
    told = entries_told(service, post.entries, reader)
    return note(notice, said, told, rest, buttons=_words_buttons(post))


def _words_buttons(post: Post) -> list[Button]:
    if not (post.entries and words.may_be_shown(post)):
        return []
    if words.is_shown(post):
        return [_button(_("Take my words off the site"), "hide", post)]
    return [_button(_("Show my words on the site"), "show", post)]


def _heading(post: Post) -> str:
    if post.entries:
        return _("This post was edited since it was recorded. Here is how I read it now:")
    if not (post.draft.orders or any(row.is_open for row in post.draft.rows)):
        return _("There is no order to record.")
    return _("Here is what I understood, for {player}:", player=post.actor)


def _told(seat: Seat[Any], lines: list[str]) -> list[Item]:
    told = lines_in_plain_words(seat.rules, seat.state, seat.actor, "\n".join(lines))
    return [Item(" ".join([each.text, *each.choices])) for each in told]


def _quoted(row: Row) -> str:
    return _("“{text}”", text=row.words)


def _row_mark(row: Row) -> str:
    return mark_of(row.words, row.readings, row.is_open)


def _doubts_mark(found: Review) -> str:
    """A yes counts only for the doubts that were shown."""
    return mark_of([tuple(doubt) for doubt in found.doubts])


def _button(label: str, verb: str, post: Post, *more: object, is_main: bool = False) -> Button:
    return Button(label, " ".join(map(str, (verb, post.number, post.stamp, *more))), is_main)
