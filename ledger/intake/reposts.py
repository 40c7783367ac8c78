"""A post that comes again from the same author and address, perhaps edited since it was taken."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.core.entry import Entry, compact, read_entry
from ledger.core.history import VOID_MARK, sealed_order_of, voided_by
from ledger.core.private import read_private
from ledger.core.seals import content_of
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.language.drafts import Draft, find_actor
from ledger.language.writer import command_text, entry_text
from ledger.names import fold
from ledger.store import Store

_MOST_SHOWN = 30


class Taken(NamedTuple):
    """An order that an earlier version of the post gave."""

    entry: Entry
    command: Command


class Edit(NamedTuple):
    added: list[Draft]
    removed: list[Taken]


class Reposted(Refusal):
    """The post is held. `Terms.added` takes its new orders, and `Terms.again` all of them."""

    def __init__(self, message: str, edit: Edit) -> None:
        super().__init__(message)
        self.edit = edit


def taken_from(store: Store, game: Game, source: str, drafts: Sequence[Draft]) -> list[Taken]:
    """The entries that count, in any turn, from this address and from the authors of these drafts."""
    lines = store.lines_with(f'"source":{compact(source)}'.encode(), game.n)
    if not (entries := [entry for entry in map(read_entry, lines) if entry.source == source]):
        return []
    voided = voided_by(store.lines_with(VOID_MARK, game.n))
    authors = {_author(typed, game.state) for typed in {draft.actor for draft in drafts}}
    return [
        Taken(entry, _command_of(entry, store, game))
        for entry in entries
        if entry.actor in authors and entry.n not in voided
    ]


def edit_of(taken: Sequence[Taken], drafts: Sequence[Draft], state: GameState) -> Edit:
    """Orders are compared, not their words or their sequence."""
    left = Counter(_key(order.command) for order in taken)
    added = []
    for draft in drafts:
        command = _bound(draft, state)
        if command and left[key := _key(command)] > 0:
            left[key] -= 1
        else:
            added.append(draft)
    removed = []
    for order in reversed(taken):
        if left[key := _key(order.command)] > 0:
            left[key] -= 1
            removed.append(order)
    return Edit(added, removed[::-1])


def spans_of(taken: Iterable[Taken]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for n in (order.entry.n for order in taken):
        first = spans.pop()[0] if spans and spans[-1][1] == n - 1 else n
        spans.append((first, n))
    return spans


def held(edit: Edit, game: Game) -> Reposted:
    lines = [_("This post was already taken, with other orders, so nothing is recorded. What changed:")]
    lines += _some([f"  - #{order.entry.n} {entry_text(order.entry, game.rules)}" for order in edit.removed])
    lines += _some([f"  + {_added_text(draft, game.state)}" for draft in edit.added])
    if edit.removed:
        lines.append(still_recorded(edit))
    if edit.added:
        lines.append(
            _("To record just the added lines (+), use --added. To record it all again, use --again.")
        )
    return Reposted("\n".join(lines), edit)


def still_recorded(edit: Edit) -> str:
    return _(
        "What the post no longer says stays recorded. To cancel entry {n} and all after it, "
        "use “campaign void --from {n} --because REASON”.",
        n=edit.removed[0].entry.n,
    )


def _some(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST_SHOWN else [*lines[:_MOST_SHOWN], "  …"]


def _added_text(draft: Draft, state: GameState) -> str:
    command = _bound(draft, state)
    return _("line {line}: {order}", line=draft.line, order=command_text(command) if command else "…")


def _author(typed: str, state: GameState) -> str:
    try:
        return find_actor(typed, state)
    except Refusal:
        return typed


def _bound(draft: Draft, state: GameState) -> Command | None:
    """A name may be gone since the order was taken, or be made only by an earlier line."""
    for known in (state, None):
        try:
            return draft.bind(known)._replace(actor=_author(draft.actor, state))
        except Refusal:
            continue
    return None


def _command_of(entry: Entry, store: Store, game: Game) -> Command:
    order = entry.order
    if len(order) == 1 and (seal := sealed_order_of(entry)):
        order = content_of(read_private(store.newest(entry.n).private).preimages[seal])["order"]
    dice = tuple(roll["value"] for roll in entry.rolls if roll["source"] == "table")
    return Command(entry.actor, game.rules.order(order), dice=dice or None, absent=entry.absent)


def _key(command: Command) -> str:
    """Without `anyway`, which adds no order, nor whom the referee stands in for, which he needn't write."""
    return fold(compact([command.actor, command.order.stored(), command.dice]))
