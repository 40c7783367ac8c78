"""The one guard against an order that applies twice.

A message's keys are stored with its entries. A form's token is a key for good. A post's address, its words
and a file's orders are keys for one author and one turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import product
from typing import NamedTuple

from msgspec import structs

from ledger.core.act import Command
from ledger.core.deadlines import Deadline
from ledger.core.engine import Game
from ledger.core.entry import Entry, Record, compact, read_entry
from ledger.core.history import Successors, is_void, voided_by
from ledger.core.later import ForLater
from ledger.core.model import Json, Order
from ledger.core.private import Keys, Spans, numbers_in, read_private
from ledger.core.replay import command_of
from ledger.core.state import GameState
from ledger.errors import MOST_LISTED, Refusal, Repeated
from ledger.i18n import _
from ledger.intake.left_orders import LeftOrders
from ledger.intake.message import Message, ReadyOrder
from ledger.language.cautions import Caution
from ledger.language.order_lines import OrderLine, find_actor
from ledger.language.writer import command_text, entry_text
from ledger.names import fold
from ledger.store import Store

Line = OrderLine | ReadyOrder

_END_TURN = "end turn"


@dataclass
class Plan:
    to_take: Sequence[int]  # positions among the message's orders
    fingerprints: list[str] = field(default_factory=list)  # of each beginning of the message
    already: Spans = field(default_factory=list)
    warnings: list[Caution] = field(default_factory=list)
    is_resent: bool = False  # the very form was recorded before, so even `Terms.again` takes nothing

    def keys(self, message: Message, spans: Spans, turn: int, *, cut_after: int | None) -> Keys:
        orders = len(self.fingerprints) if cut_after is None else cut_after + 1
        entries, whole = [*self.already, *spans], cut_after is None
        return Keys(
            self.fingerprints[orders - 1], orders, entries, turn, whole, message.token, message.post_digest
        )


def plan_for(store: Store, game: Game, message: Message, lines: Sequence[Line]) -> Plan:
    """Which of a message's orders are still to be taken. Raises `Repeated` if a person must say."""
    if message.is_deliberate:
        return Plan(range(len(lines)))
    past = TurnSoFar(store, game, message, (line.absent or line.actor for line in lines))
    prints = _fingerprints(lines, game.state)
    plan = Plan(range(len(lines)), prints)
    # Even if it was voided since: a form that is sent again must not undo the void.
    sent = next((keys for keys in past.of_token if keys.whole and keys.fingerprint == prints[-1]), None)
    if sent and (not message.is_edit or (message.terms.again and sent is past.of_token[0])):
        return Plan([], prints, sent.entries, is_resent=True)
    if message.terms.again:  # all of it, but for what this very form recorded before a refusal cut it short
        cut = next(
            (keys for keys in past.of_token[:1] if _begins(keys, prints) and past.all_count(keys)), None
        )
        return Plan(range(cut.orders, len(lines)), prints, cut.entries) if cut else plan
    begun = past.beginning_of(prints)
    if begun and begun.whole and past.all_count(begun):
        return Plan([], prints, begun.entries)
    if version := past.earlier_version(begun if begun and not past.all_count(begun) else None):
        plan.to_take, plan.already = _what_is_new(past, version, lines), spans_of(version.entries)
    elif begun and past.all_count(begun):
        plan.to_take, plan.already = range(begun.orders, len(lines)), begun.entries
    _set_repeats_aside(past, plan, lines)
    if version and plan.to_take and not (version.is_unfinished or message.terms.added):
        reason = _("This was already recorded, and orders have been added to it. Nothing is recorded yet.")
        raise Repeated(reason, old=[], new=_lines_told(lines, plan.to_take, game.state), is_edit=True)
    if plan.to_take and not plan.already and (n := past.same_post_before()):
        warning = _("The same words were recorded before, as entry {n}. Make sure this is a new post.", n=n)
        plan.warnings.append(Caution(None, warning))
    return plan


class Version(NamedTuple):
    """What a message with the same key gave before."""

    entries: list[int]  # those that count
    is_unfinished: bool  # a refusal or a void cut it short, so that the rest is expected
    is_outlived: bool  # its author has had a new turn to play since


def _searched_after(game: Game, message: Message) -> int:
    """The entry after which a message's keys are looked for: the open turn holds them, as a rule."""
    before_turn = game.state.turn_began_in - 1
    # With a token, since it was first shown too: a page may have been renewed, or a post edited.
    return min(message.seen.n if message.seen else 0, before_turn) if message.token else before_turn


class TurnSoFar:
    """What the open turn holds of a message's keys, and of its authors' orders."""

    def __init__(self, store: Store, game: Game, message: Message, authors: Iterable[str]) -> None:
        self.store, self.game, self.message = store, game, message
        self._authors = {_actor(author, game.state) for author in set(authors)}
        self._records = list(store.records(game.state.turn_began_in - 1, game.n))
        since = _searched_after(game, message)
        self._earlier = (
            list(store.records(since, self._records[0].n - 1)) if since < self._records[0].n - 1 else []
        )
        lines = [record.line for record in (*self._earlier, *self._records)]
        self._successors, self._voided = Successors(lines), voided_by(lines)
        self._adjusted = {  # K9: by entry, the orders that an adjustment has made up for
            n: order["to"]
            for n, by in game.state.adjusted.items()
            if n >= (self._earlier or self._records)[0].n and "to" in (order := self.entry(by).order)
        }
        self._voided.update(n for n, orders in self._adjusted.items() if not orders)

    @cached_property
    def of_token(self) -> list[Keys]:
        """Newest first, as in all that follows."""
        if not (token := self.message.token):
            return []
        mark = compact(token).encode()
        found = self._keys_in([each for each in (*self._earlier, *self._records) if mark in each.private])
        return [keys for keys in found if keys.token == token]

    def beginning_of(self, fingerprints: list[str]) -> Keys | None:
        """A message with the same orders, or the longest that began with the same and was cut short."""
        if (
            self.message.from_player
            or self.message.terms.written_at
            or (self.message.token and not self.message.post)
        ):
            return (
                None  # orders that were given on a page, or came by the inbox, are known by its token alone
            )
        found = [keys for keys in self._of_this_turn if _begins(keys, fingerprints) and self._may_be_it(keys)]
        return max(found, key=lambda keys: keys.orders, default=None)

    def all_count(self, keys: Keys) -> bool:
        numbers = numbers_in(keys.entries)
        return self._voided.isdisjoint(numbers) and self._adjusted.keys().isdisjoint(numbers)

    def earlier_version(self, same_orders: Keys | None = None) -> Version | None:
        message, words = self.message, self.message.post_digest
        of_words = [
            keys for keys in self._of_this_turn if words and keys.words == words and self._is_own(keys)
        ][:1]
        found = [
            *self.of_token[:1],
            *(keys for keys in of_words if self._may_be_it(keys)),
            *filter(None, [same_orders]),
        ]
        numbers = {n for keys in found for n in numbers_in(keys.entries)}
        at_address = self._at_address if not self.of_token else []
        found += [keys for keys in self._of_this_turn if keys.entries[-1][1] in at_address[-1:]]
        if not (counting := sorted(numbers.union(at_address) - self._voided)):
            return None
        is_cut = not all(keys.whole for keys in found) or any(not self.all_count(keys) for keys in found)
        return Version(
            counting, is_cut, bool(message.terms.source) and not numbers and self._is_outlived(counting)
        )

    def same_post_before(self) -> int | None:
        """The first entry of the same words, in whatever turn."""
        if not (words := self.message.post_digest):
            return None
        found = self._keys_in(list(self.store.records_with(words.encode(), self.game.n)))
        return next(
            (keys.entries[0][0] for keys in found if self._is_own(keys) and self.all_count(keys)), None
        )

    def orders(self) -> Iterator[Entry]:
        """Those of its authors that count, in this turn."""
        marks = [compact(author).encode() for author in self._authors]
        for record in self._records[1:]:
            if record.n not in self._voided and any(mark in record.line for mark in marks):
                entry = read_entry(record.line)
                if (entry.absent or entry.actor) in self._authors and not is_void(entry):
                    yield entry

    def sent_with(self, entries: Iterable[Entry]) -> list[Entry]:
        """The authors' other orders, in the messages that gave these."""
        numbers = {entry.n for entry in entries}
        messages = (set(numbers_in(keys.entries)) for keys in self._of_this_turn)
        others = set[int]().union(*(message for message in messages if message & numbers)) - numbers
        return [entry for entry in self.orders() if entry.n in others]

    def entry(self, n: int) -> Entry:
        return read_entry(self._record(n).line)

    def command(self, entry: Entry) -> Command:
        """As it was given, even if it is sealed."""
        if len(right := self._adjusted.get(entry.n, ())) == 1:
            entry = structs.replace(entry, order=right[0])
        return command_of(entry, self.game.rules, read_private(self._record(entry.n).private).preimages)

    def told(self, entry: Entry) -> str:
        """A sealed order is shown to its author alone."""
        own = read_private(self._record(entry.n).private).preimages if self.message.from_player else None
        return f"#{entry.n} {entry_text(entry, self.game.rules, own)}"

    @cached_property
    def _of_this_turn(self) -> list[Keys]:
        """With those of the message that ended the last, until more than a deadline or left orders follow."""
        left = LeftOrders(self.store).entries_in(self.game.state.turn)
        later = (read_entry(each.line).order["verb"] for each in self._records[1:] if each.n not in left)
        is_new = all(verb == Deadline.VERB for verb in later)
        return self._keys_in(self._records if is_new else self._records[1:])

    @cached_property
    def _at_address(self) -> list[int]:
        """The entries that the message's authors gave from its address."""
        source = self.message.terms.source
        return [entry.n for entry in self.orders() if entry.source == source] if source else []

    def _keys_in(self, records: Sequence[Record]) -> list[Keys]:
        """Each with the entries that stand for its own, since corrections."""
        found = (read_private(record.private).keys for record in reversed(records) if record.private)
        return [
            keys._replace(entries=[span for each in keys.entries for span in self._standing_for(each)])
            for keys in found
            if keys
        ]

    def _standing_for(self, span: tuple[int, int]) -> Spans:
        return spans_of(self._successors.of(numbers_in([span]))) if self._voided else [span]

    def _is_own(self, keys: Keys) -> bool:
        entry = self.entry(keys.entries[0][0])
        return (entry.absent or entry.actor) in self._authors

    def _may_be_it(self, keys: Keys) -> bool:
        """Whether a message that looks the same may be this one. Two addresses are two posts."""
        addresses = {self.message.terms.source, self.entry(keys.entries[-1][1]).source} - {None}
        return len(addresses) < 2 and not self._is_outlived(numbers_in(keys.entries))

    def _is_outlived(self, entries: Sequence[int]) -> bool:
        """Whether they began with an answer, and another player has played since: so it is asked anew."""
        first, players = self.entry(entries[0]), self.game.state.players()
        since = (self.entry(n) for n in range(entries[-1] + 1, self.game.n + 1) if n not in self._voided)
        author = first.absent or first.actor
        return _is_an_answer(self.command(first).order, self.game.state) and any(
            author != (entry.absent or entry.actor) and (entry.absent or entry.actor) in players
            for entry in since
        )

    def _record(self, n: int) -> Record:
        index = n - self._records[0].n
        return self._records[index] if index >= 0 else self.store.newest(n)


def spans_of(numbers: Iterable[int]) -> Spans:
    spans: Spans = []
    for n in numbers:
        first = spans.pop()[0] if spans and spans[-1][1] == n - 1 else n
        spans.append((first, n))
    return spans


def _what_is_new(past: TurnSoFar, version: Version, lines: Sequence[Line]) -> list[int]:
    """Of a message whose key has come before. Orders are compared, not their words or their sequence."""
    state, taken = past.game.state, list(map(past.entry, version.entries))
    pairs = _paired(past, taken, enumerate(_bound(line, state) for line in lines), by_name=True)
    added = [position for position in range(len(lines)) if position not in pairs]
    kept = {entry.n for entry in pairs.values()}
    if removed := [entry for entry in taken if entry.n not in kept]:
        raise _edited(past, removed, lines, added)
    if version.is_outlived and not added:
        raise Repeated(_asking_again(), old=list(map(past.told, taken)), new=[], is_edit=False)
    return added


def _set_repeats_aside(past: TurnSoFar, plan: Plan, lines: Sequence[Line]) -> None:
    """Orders that their author has given in this turn, under another key, may not be meant again."""
    state, known = past.game.state, set(numbers_in(plan.already))
    if not (given := [entry for entry in past.orders() if entry.n not in known]):
        return
    doubtful = []
    for position in plan.to_take:
        if (command := _bound(lines[position], state)) and command.order.VERB == _END_TURN:
            break
        if command and not (command.order.MAY_COME_AGAIN or _is_an_answer(command.order, state)):
            doubtful.append((position, command))
    if not (pairs := _paired(past, given, doubtful, by_name=False)):
        return
    rest = [position for position in plan.to_take if position not in pairs]
    new, verbs = _lines_told(lines, rest, state), {each.order.VERB for n, each in doubtful if n not in pairs}
    # With no address to tell, a post that keeps some orders of another and gives one otherwise is its edit.
    if changed := [
        entry for entry in past.sent_with(pairs.values()) if past.command(entry).order.VERB in verbs
    ]:
        raise _edited(past, changed, lines, rest)
    if not past.message.terms.added:
        raise Repeated(_asking_again(), old=list(map(past.told, pairs.values())), new=new, is_edit=False)
    plan.to_take, plan.already = rest, spans_of(sorted(known | {entry.n for entry in pairs.values()}))


def may_have_come_before(store: Store, game: Game, message: Message) -> bool:
    """Whether a recent entry bears a post's token, words or address. It costs much less than a preview."""
    marks = [
        compact(key).encode() for key in (message.token, message.post_digest, message.terms.source) if key
    ]
    since = _searched_after(game, message)
    return any(mark in each.line + each.private for each in store.records(since, game.n) for mark in marks)


def check_none_removed(store: Store, game: Game, message: Message) -> None:
    """Of a post that holds no order: it may be an edit that has lost them all."""
    past = TurnSoFar(store, game, message, filter(None, [message.author]))
    if version := past.earlier_version():
        _what_is_new(past, version, [])


def _edited(past: TurnSoFar, changed: list[Entry], lines: Sequence[Line], new: Sequence[int]) -> Repeated:
    """Each entry is replaced by a new order of the same verb, or else by any that is left."""
    state = past.game.state
    reason = _(
        "This was already recorded, with other orders. Only the referee can change or remove an order "
        "that is recorded, by a correction, so nothing is recorded yet."
    )
    edit = Repeated(
        reason, old=list(map(past.told, changed)), new=_lines_told(lines, new, state), is_edit=True
    )
    given = [command for position in new if (command := _bound(lines[position], state))]
    left = [command for command in given if not isinstance(command.order, ForLater)]
    edit.changes = {entry.n: [] for entry in changed}
    for is_strict, entry in product((True, False), changed):
        was = past.command(entry)
        for command in () if edit.changes[entry.n] else left:
            is_same_player = (command.absent or command.actor) == (was.absent or was.actor)
            if is_same_player and (command.order.VERB == was.order.VERB or not is_strict):
                edit.changes[entry.n] = [left.pop(left.index(command))]
                break
    for n, right in edit.changes.items():
        # What the post adds above an order may be what makes that one possible.
        while right and left and n > state.void_floor and given.index(left[0]) < given.index(right[-1]):
            right.insert(-1, left.pop(0))
    edit.adds_orders = len(new) > sum(map(len, edit.changes.values()))
    return edit


def _asking_again() -> str:
    return _(
        "The same orders were already given in this turn. Nothing is recorded yet: are they meant again?"
    )


def _paired(
    past: TurnSoFar, entries: list[Entry], commands: Iterable[tuple[int, Command | None]], *, by_name: bool
) -> dict[int, Entry]:
    """By position, the entry that holds the same order. No entry serves twice."""
    left: dict[str, list[Entry]] = {}
    for entry in reversed(entries):
        left.setdefault(_identity(past.command(entry), by_name), []).append(entry)
    return {
        position: same.pop()
        for position, command in commands
        if command and (same := left.get(_identity(command, by_name)))
    }


def _identity(command: Command, by_name: bool) -> str:
    """Without `anyway`, which adds no order. The reader names a proposal anew each time that it has none."""
    order: Json = command.order.stored()
    if not by_name and "clauses" in order:
        del order["name"]
    return fold(compact([command.absent or command.actor, order, command.dice]))


def _is_an_answer(order: Order, state: GameState) -> bool:
    """The rules take such an order only when it is awaited."""
    try:
        return order.awaited_from(state) is not None
    except (Refusal, LookupError):  # it answers what the message itself brings about
        return True


def _fingerprints(lines: Sequence[Line], state: GameState) -> list[str]:
    running, prints, made = sha256(), [], set[str]()
    previous, identity = None, b""
    for line in lines:
        if line.order is not previous:  # the parser gives a repeated line the same order
            previous, identity = line.order, line.identity(state, made).encode(errors="replace") + b"\n"
        running.update(identity)
        prints.append(running.hexdigest())
    return prints


def _begins(keys: Keys, fingerprints: list[str]) -> bool:
    """Whether they stand for these very orders, or for a beginning of them that was cut short."""
    is_as_long = keys.orders == len(fingerprints) or not keys.whole
    return is_as_long and fingerprints[keys.orders - 1 : keys.orders] == [keys.fingerprint]


def _actor(typed: str, state: GameState) -> str:
    with suppress(Refusal):
        return find_actor(typed, state)
    return typed


def _bound(line: Line, state: GameState) -> Command | None:
    """A name may be gone since the order was taken, or be made only by an earlier line."""
    for known in (state, None):
        with suppress(Refusal):
            command = line.bind(known)
            return command._replace(actor=_actor(command.actor, state))
    return None


def _lines_told(lines: Sequence[Line], positions: Sequence[int], state: GameState) -> list[str]:
    commands = (_bound(lines[position], state) for position in positions[: MOST_LISTED + 1])
    return [command_text(command) if command else "…" for command in commands]
