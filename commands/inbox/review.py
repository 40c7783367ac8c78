"""What recording a post would do, and what someone must first say of it."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from commands.inbox.posts import Post
from commands.service import Service
from ledger.core.act import Command
from ledger.core.copying import copied
from ledger.core.engine import Game
from ledger.core.later import ForLater
from ledger.core.trial import try_orders
from ledger.errors import Refusal, TooLate
from ledger.i18n import N_, _, listing
from ledger.intake.message import Message, Seen, Terms
from ledger.intake.preview import Preview
from ledger.language.parser import command_in
from ledger.language.writer import order_text
from ledger.names import REFEREE


class Doubt(NamedTuple):
    kind: Literal["author", "unread", "refused", "late", "correction", "turn", "deleted", "repeat", "anyway"]
    why: str

    @property
    def takes_a_yes(self) -> bool:
        return self.kind in ("turn", "deleted", "repeat", "anyway")


@dataclass
class Review:
    post: Post
    orders: list[str] = field(default_factory=list)  # that recording would add
    doubts: list[Doubt] = field(default_factory=list)  # besides the draft's own questions
    warnings: list[str] = field(default_factory=list)
    preview: Preview | None = None

    @property
    def has_question(self) -> bool:
        return bool(self.doubts) or any(row.is_open for row in self.post.draft.rows)

    @property
    def is_ready(self) -> bool:
        return bool(self.orders) and not self.has_question

    def doubt(self, kind: str) -> Doubt | None:
        return next((doubt for doubt in self.doubts if doubt.kind == kind), None)


def message_of(post: Post, game: Game, by: str, *, allow_late: bool = False) -> Message:
    """Its token is the post's key, which is looked for in every entry since the post came."""
    return Message(
        "\n".join(_without(post.draft.orders, _left_by(post, game))),
        post.actor,
        Terms(source=post.link, allow_late=allow_late and by == REFEREE, written_at=post.at),
        post=None if post.is_private else post.words,
        token=f"post {post.key}",
        seen=Seen(post.came_after, "", post.turn),
        needs_same=None,
        from_player=by != REFEREE,
        is_edit=post.is_edited or post.settled_orders is not None,
    )


def review(service: Service, post: Post, by: str, earlier: list[Post], *, allow_late: bool = False) -> Review:
    """`earlier` are the posts that wait before it, on which its orders may rest."""
    game = service.ledger.shared_game(private=True)
    found = Review(post, _without(post.draft.orders, left := _left_by(post, game)))
    if post.actor is None:
        found.doubts.append(Doubt("author", _("Which player writes as {name}?", name=post.name)))
    elif post.fault and not found.orders:
        found.doubts.append(Doubt("unread", _("This post can't be read. {reason}", reason=post.fault)))
    elif not post.is_read:
        found.doubts.append(Doubt("unread", _("This post is being read.")))
    elif found.orders or post.entries:
        found.preview = service.preview(message_of(post, game, by, allow_late=allow_late))
        _take_preview(found, found.preview, game, earlier)
    has_more = bool(found.orders) or any(row.is_open for row in post.draft.rows)
    if gone := _without(left, post.draft.orders):
        why = _("An edit withdraws no order that was left for later: {orders}.", orders=listing(gone))
        found.doubts.append(Doubt("repeat", why))
    if post.is_deleted and post.entries:
        found.warnings.append(
            _("This post was deleted, and its orders stay recorded unless they are corrected.")
        )
    if post.is_deleted and has_more:
        found.doubts.append(Doubt("deleted", _("This post was deleted. Record it all the same?")))
    if post.turn != game.state.turn and has_more and not found.doubt("correction"):
        message = (
            N_("This post was written in turn {turn}, which is over. Record it in turn {now}?")
            if post.turn < game.state.turn
            else N_("This post was written in turn {turn}, which was taken back. Record it in turn {now}?")
        )
        why = _(message, turn=post.turn, now=game.state.turn)
        found.doubts.append(Doubt("turn", why))
    if found.orders and post.entries and post.entries[0] < game.state.turn_began_in:
        found.warnings.append(_("This post was recorded in an earlier turn, and edited since."))
    return found


def _take_preview(found: Review, preview: Preview, game: Game, earlier: list[Post]) -> None:
    post, repeat = found.post, preview.repeat
    found.warnings += preview.warnings
    if repeat and repeat.is_edit:
        found.orders = _as_drafted(repeat.new, post, game)
        if repeat.old and not any(row.is_open for row in post.draft.rows):
            found.doubts.append(Doubt("correction", str(repeat)))
            return
    elif repeat:
        found.doubts.append(Doubt("repeat", str(repeat)))
    elif (post.entries and not preview.orders and not preview.refusal) or (
        preview.already and not preview.orders
    ):
        found.orders = []
    elif preview.already and not preview.waits_for:  # the rest of a post that a correction has cut short
        found.orders = _as_drafted([order.text for order in preview.orders], post, game)
    if not found.orders:
        return
    added = _without(post.draft.orders, post.recorded_orders or [])
    if post.entries and not repeat and (struck := _without(found.orders, added)):
        why = _("The referee has struck this out: {orders}. Record it again?", orders=listing(struck))
        found.doubts.append(Doubt("repeat", why))
    if preview.refusal and _fits_after(earlier, found, game, preview.refusal):
        found.warnings.append(_("It rests on an earlier post, which must be recorded first."))
    elif preview.refusal:
        why = _("The rules would refuse it: {reason}", reason=preview.refusal)
        found.doubts.append(Doubt("late" if isinstance(preview.refusal, TooLate) else "refused", why))
    if preview.needs_anyway:
        found.doubts.append(Doubt("anyway", "\n".join(preview.needs_anyway.values())))


def _left_by(post: Post, game: Game) -> list[str]:
    """K13: its recorded orders for later turns. They made no entry, so its key doesn't know them."""
    lines = post.recorded_orders or []
    commands = _commands(lines, post, game)
    return [
        line for line, each in zip(lines, commands, strict=True) if each and isinstance(each.order, ForLater)
    ]


def _commands(lines: list[str], post: Post, game: Game) -> list[Command | None]:
    """Read on a copy, since naming a settled agreement unpacks it, and the game may be the shared one."""
    state = copied(game.state) if lines else game.state
    return [command_in(line, game.rules, state, post.actor or "") for line in lines]


def _without(lines: list[str], others: list[str]) -> list[str]:
    """Each of the others takes out one line."""
    rest = [*lines]
    for line in others:
        if line in rest:
            rest.remove(line)
    return rest


def _as_drafted(orders: list[str], post: Post, game: Game) -> list[str]:
    """As the draft has them, whatever the language."""

    def plain(lines: list[str]) -> list[str]:
        commands = _commands(lines, post, game)
        return [order_text(each) if each else line for line, each in zip(lines, commands, strict=True)]

    in_draft = dict(zip(plain(post.draft.orders), post.draft.orders, strict=True))
    return [in_draft.get(text, text) for text in plain(orders)]


def _fits_after(earlier: list[Post], found: Review, game: Game, refusal: Refusal) -> bool:
    own = [post for post in earlier if post.actor == found.post.actor and not post.entries]
    lines = [line for post in own for line in post.draft.orders]
    if not lines or isinstance(refusal, TooLate):
        return False
    commands = _commands(lines + found.orders, found.post, game)
    return not try_orders(game.rules, game.state, filter(None, commands)).refusal


def with_yes(message: Message, found: Review) -> Message:
    """Once each of its doubts has been accepted."""
    preview = found.preview or Preview()
    is_edit = bool(preview.repeat and preview.repeat.is_edit)
    terms = replace(message.terms, added=is_edit, again=bool(preview.repeat) and not is_edit)
    return replace(message, terms=terms, anyway=tuple(preview.needs_anyway))
