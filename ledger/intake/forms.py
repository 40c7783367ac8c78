"""Orders that a player gives from a page: as himself, once, and only while they mean what they meant."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.act import Command, DependsOnSecret, DryAct
from ledger.core.common_orders import Luck
from ledger.core.dice import SEED_BYTES, die_value
from ledger.core.engine import Game, decide
from ledger.core.entry import Record, compact, digest, read_entry
from ledger.core.history import voided_by
from ledger.core.model import Json
from ledger.core.packing import pack, unpack
from ledger.core.private import read_private
from ledger.core.ruleset import RuleSet
from ledger.core.seals import SealOpened, SecretSealed
from ledger.core.void import as_voided
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.intake.submission import Terms
from ledger.language.drafts import Draft
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.language.writer import command_text


class Form(NamedTuple):
    """A blank order form, and the moment that its page showed."""

    actor: str
    n: int
    head: str
    turn: int
    nonce: str


class Given(NamedTuple):
    n: int
    again: bool  # the form had been sent before, and this changed nothing


class Stale(Refusal):
    """The order would now mean something else than on its page."""


@dataclass
class Preview:
    order: str  # as it was understood
    events: list[str] = field(default_factory=list)
    sealed: bool = False
    rolled: bool = False
    stopped: str | None = None
    command: Command | None = None
    waits_for: str | None = None  # the player at whose secret it stopped


def preview(ledger: Ledger, actor: str, text: str) -> Preview:
    """A dry run, told as its author may hear it."""
    commands: list[Command] = []

    def check(game: Game) -> None:
        commands.append(_own_draft(game, actor, text).bind(game.state))

    outcome = ledger.order_if(check, text, actor, Terms(dry_run=True, remembered=False))
    shown = Preview(command_text(commands[-1]), stopped=outcome.stopped, command=commands[-1])
    if outcome.stopped:
        game = ledger.game()
        meaning = _meaning(game, _own_draft(game, actor, text))
        shown.events, shown.waits_for = meaning.certain, meaning.waits_for
    for record in outcome.records:
        entry = read_entry(record.line)
        shown.events = told_to(actor, record, ledger.rules)
        shown.sealed = any(event.get("holds_order") for event in entry.events)
        shown.rolled = bool(entry.rolls)
    return shown


def give(ledger: Ledger, form: Form, text: str, luck: str = "") -> Given:
    """Take the order written on a form, unless the same form has brought it before.

    A `luck` phrase is recorded just before it, or not at all.
    """

    def check(game: Game) -> None:
        if n := sent_as(ledger, form, text):
            raise _SentBefore(n)
        draft = _own_draft(game, form.actor, text)
        if (game.n, game.head) != (form.n, form.head):
            _check_same_meaning(ledger, form, game, draft)

    phrase = " ".join(luck.replace('"', "'").split())
    lines = f"{write_phrase(Luck(phrase=phrase))}\n{text}" if phrase else text
    terms = Terms(remembered=False, ticket=_ticket(form, text), with_luck=bool(phrase))
    try:
        outcome = ledger.order_if(check, lines, form.actor, terms)
    except _SentBefore as before:
        return Given(before.n, again=True)
    return Given(outcome.records[-1].n, again=False)


def sent_as(ledger: Ledger, form: Form, text: str) -> int | None:
    """The entry that this order on this form became, even if voided: a resend must not undo the void."""
    ticket = _ticket(form, text).encode()
    return next((record.n for record in ledger.store.records(form.n) if ticket in record.private), None)


def staleness(ledger: Ledger, form: Form, text: str) -> str | None:
    """Why `give` would find this order stale."""
    if ledger.head() != (form.n, form.head):
        game = ledger.game()
        try:
            _check_same_meaning(ledger, form, game, _own_draft(game, form.actor, text))
        except Stale as stale:
            return str(stale)
    return None


def _ticket(form: Form, text: str) -> str:
    return digest(compact([form.actor, form.nonce, text.split()]).encode(errors="replace"))


class Salient(str):
    """A sentence that a page must not fold away."""

    is_salient = True


def told_to(
    actor: str,
    record: Record,
    rules: RuleSet,
    without: Container[str] = (),
    shared: Container[str] = (),
    voided: Container[int] = (),
) -> list[str]:
    """An entry's events in words. His own seals, and those `shared` with him, are told by what they hold."""
    events = [
        event
        for event in read_entry(record.line).events
        if event["type"] not in without or rules.event(event).is_news_to(actor)
    ]
    return list(_told(actor, events, read_private(record.private).preimages, rules, shared, voided))


def _told(
    actor: str,
    events: list[Json],
    preimages: dict[str, bytes],
    rules: RuleSet,
    shared: Container[str] = (),
    voided: Container[int] = (),
) -> Iterator[str]:
    for event in map(rules.event, events):
        if type(event) is SecretSealed:
            if event.owner == actor or event.seal in shared:
                yield from rules.tell_sealed(preimages[event.seal])
        elif type(event) is SealOpened:
            held = rules.tell_sealed(event.preimage)
            yield from (event.tell(), *(map(as_voided, held) if event.entry in voided else held))
        else:
            yield Salient(event.tell()) if event.DECISIVE or event.is_news_to(actor) else event.tell()


class _SentBefore(Exception):
    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.n = n


def _own_draft(game: Game, actor: str, text: str) -> Draft:
    if actor not in game.state.players():
        raise Refusal(_("{name} doesn't play in this campaign.", name=actor))
    draft, *others = parse_orders(text, game.rules, game.state, actor=actor)
    if others:
        raise Refusal(_("Give one order at a time."))
    if draft.absent is not None:
        raise Refusal(_("Only the referee answers for an absent player."))
    if draft.dice is not None:
        raise Refusal(_("Here the ledger rolls the dice. Only the referee enters dice rolled at a table."))
    draft.bind(game.state).order.check_from_page(game.state, actor)
    return draft


def _check_same_meaning(ledger: Ledger, form: Form, game: Game, draft: Draft) -> None:
    now = _meaning(game, draft)  # an order that is refused now gets its own refusal
    in_this_history, then = ledger.head(form.n) == (form.n, form.head), None
    try:
        then = _meaning(ledger.game(form.n), draft) if in_this_history else None
    except Unavailable:
        raise
    except Refusal:
        pass
    if in_this_history and now.has_come_due(then) and not _was_for_earlier_answer(ledger, form, game, now):
        return
    if form.turn != game.state.turn:
        raise Stale(_("Your page was from turn {turn}, which is over.", turn=form.turn))
    if not (then and now.matches(then)) or (now.is_answer and _answered_since(ledger, form, game, now)):
        raise Stale(_("The campaign has moved on since your page was shown, and this order is affected."))


def _answered_since(ledger: Ledger, form: Form, game: Game, now: "_Meaning") -> bool:
    """Whether he has given this answer since: what is awaited now then only looks the same."""
    sealed = {"verb": game.rules.orders[now.order["verb"]].SEALED_AS}
    return any(order in (now.order, sealed) for order in _orders_since(ledger, form, game))


def _was_for_earlier_answer(ledger: Ledger, form: Form, game: Game, now: "_Meaning") -> bool:
    """Whether its page awaited something, and he has since given an order of this kind."""
    verbs = now.order["verb"], game.rules.orders[now.order["verb"]].SEALED_AS
    return any(order["verb"] in verbs for order in _orders_since(ledger, form, game)) and any(
        owed.actor == form.actor for owed in game.rules.awaited(ledger.game(form.n).state)
    )


def _orders_since(ledger: Ledger, form: Form, game: Game) -> list[Json]:
    lines = list(ledger.published(form.n, game.n))
    voided = voided_by(lines)
    entries = (entry for entry in map(read_entry, lines) if entry.n not in voided)
    return [entry.order for entry in entries if (entry.absent or entry.actor) == form.actor]


class _Meaning(NamedTuple):
    """What an order does, as far as its author can know before he gives it."""

    order: Json
    refers_to: object
    events: list[str]
    dice: list[tuple[str, int]]  # which dice of which stream: the next strike is not this one
    awaited: list[str]
    answered: list[str]  # what is no longer awaited after it
    waits_for: str | None  # the player at whose secret it stops
    certain: list[str]  # the events before any die

    @property
    def whole(self) -> bool:
        return self.waits_for is None

    @property
    def is_answer(self) -> bool:
        return bool(self.answered if self.whole else self.awaited)

    def has_come_due(self, then: "_Meaning | None") -> bool:
        """It answers what is awaited now, and answered nothing on its page. Terms must have been seen."""
        if self.refers_to and not (then and then.refers_to == self.refers_to):
            return False
        if then is None:
            return self.is_answer or bool(self.awaited and self.dice)
        return bool(self.answered and not then.is_answer and not then.dice)

    def matches(self, other: "_Meaning") -> bool:
        if (self.order, self.refers_to) != (other.order, other.refers_to):
            return False
        if self.whole and other.whole:
            return (self.events, self.dice, self.answered) == (other.events, other.dice, other.answered)
        steps = [
            *zip(self.events, other.events, strict=False),
            *zip(self.dice, other.dice, strict=False),
        ]
        return self.awaited == other.awaited and all(mine == its for mine, its in steps)


class _Rehearsal(DryAct):
    """A dry run whose throwaway dice are always the same, so that two of them can be compared."""

    before_dice: int | None = None  # how many events there were at the first roll

    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        if not self.rolls:
            self.before_dice = len(self.events)
        return die_value(bytes(SEED_BYTES), "", "", len(self.rolls), sides)


def _meaning(game: Game, draft: Draft) -> _Meaning:
    state, rules = unpack(pack(game.state)), game.rules
    command = draft.bind(state)
    refers_to = command.order.refers_to(state, command.actor)

    def owed_by_him() -> list[str]:
        return [owed.what for owed in rules.awaited(state) if owed.actor == command.actor]

    awaited = owed_by_him()
    state.entry = game.n + 1
    act, waits_for = _Rehearsal(state, command), None
    try:
        decide(rules, command, act)
    except DependsOnSecret as secret:
        waits_for = secret.owner
    still_awaited = awaited if waits_for else owed_by_him()
    answered = [what for what in awaited if what not in still_awaited]
    preimages = {digest(preimage): preimage for preimage in act.preimages}
    events = list(_told(command.actor, act.events, preimages, rules))
    dice = [(roll["stream"], roll["n"]) for roll in act.rolls]
    certain = list(_told(command.actor, act.events[: act.before_dice], preimages, rules))
    return _Meaning(command.stored_order(), refers_to, events, dice, awaited, answered, waits_for, certain)
