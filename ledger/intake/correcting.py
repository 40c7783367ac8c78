"""The referee puts entries right: by deciding the later ones again (K7), or by an adjustment (K9)."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from ledger import limits
from ledger.core.act import Command, DependsOnSecret
from ledger.core.adjusting import worked_out
from ledger.core.corrections import BY_HAND, Abandon, EntryAdjusted, WorkedOut
from ledger.core.engine import Game
from ledger.core.entry import Entry, read_entry
from ledger.core.history import VOID_MARK, Successors, is_void, voided_by
from ledger.core.later import ForLater
from ledger.core.model import Order
from ledger.core.private import read_private
from ledger.core.replay import command_of
from ledger.core.state import GameState
from ledger.errors import NeedsAdjustment, Refusal
from ledger.i18n import _
from ledger.intake.message import Correction, Outcome, ReadyOrder, Terms, WouldDrop
from ledger.intake.repeats import Line
from ledger.intake.replaying import Replacement, Replay, stopped_at_secret
from ledger.intake.submission import take
from ledger.intake.timeliness import admitted
from ledger.language.parser import parse_orders
from ledger.names import REFEREE
from ledger.store import Store
from ledger.store.snapshots import load_game

Orders = Sequence[str | Command]
_NO_REASON = "…"


def correct(store: Store, game: Game, correction: Correction) -> Outcome:
    """The caller stores the records, and drops the game."""
    wrong = {n: correctable(store, game, n) for n in correction.changes}
    if sum(map(len, correction.changes.values())) > limits.CORRECTING_ORDERS:
        raise Refusal(_("A correction gives at most {limit} orders.", limit=limits.CORRECTING_ORDERS))
    outcome, recent = Outcome(), dict[int, list[Replacement]]()
    for n, orders in sorted(correction.changes.items()):
        older = worked_out_for(wrong[n])
        # The next difference starts from it, so it can only be struck, and only while it is the last.
        if older and (orders or n <= game.state.void_floor or game.state.adjusted[older] != n):
            message = _(
                "Entry {n} only makes up for entry {older}: correct that one again.", n=n, older=older
            )
            raise Refusal(message, "K9")
        if n > game.state.void_floor:
            recent[n] = _replacements(store, game, wrong[n], orders)
    if recent and len(recent) < len(wrong):
        message = _("Entry {n} can only be adjusted by now: correct it by itself first.", n=min(wrong))
        raise Refusal(message, "K9")
    if recent:
        return _replayed(store, game, recent, correction)
    for n, orders in correction.changes.items():
        try:
            _adjust(store, game, wrong[n], orders, correction, outcome)
        except DependsOnSecret as secret:
            outcome.stopped = stopped_at_secret(n, secret)
            break
    return outcome


def worked_out_for(entry: Entry) -> int | None:
    """The older entry whose difference it makes up, if that is what it does."""
    return entry.order["entry"] if entry.order["verb"] == WorkedOut.VERB else None


def correctable(store: Store, game: Game, n: int) -> Entry:
    """The entry, unless it can't be corrected in any way."""
    if game.state.ended:
        raise Refusal(_("The campaign is over: it takes no more orders."))
    if not 1 <= n <= game.n:
        raise Refusal(_("There is no entry {n}: the ledger has {count}.", n=n, count=game.n))
    if n == 1:
        raise Refusal(_("The first entry opens the campaign: revise the setup instead."))
    entry, is_recent = read_entry(store.newest(n).line), n > game.state.void_floor
    if is_void(entry) or entry.order["verb"] == Abandon.VERB:
        raise Refusal(_("Entry {n} is itself a void or a correction: correct the order that stands.", n=n))
    lines = (
        [each.line for each in store.records(n, game.n)] if is_recent else store.lines_with(VOID_MARK, game.n)
    )
    if n not in voided_by(lines):
        return entry
    later = [record.line for record in store.records(n, game.n)]
    gone = {n, *voided_by(later)}
    if heir := next((each for each in Successors(later).of([n]) if each not in gone), None):
        raise Refusal(_("Entry {n} is struck out, and stands now as entry {heir}.", n=n, heir=heir))
    raise Refusal(_("Entry {n} is struck out already.", n=n))


def _replacements(store: Store, game: Game, wrong: Entry, orders: Orders) -> list[Replacement]:
    lines = _lines(orders, wrong, game)
    was = command_of(wrong, game.rules, read_private(store.newest(wrong.n).private).preimages)
    is_public = len(wrong.order) > 1 or not was.order.SEALED_AS  # or this would confirm a guess at a secret

    def make(line: Line, state: GameState) -> Command:
        command = _as_its_author(line, wrong, state)._replace(adjusts=was.adjusts, written_at=was.written_at)
        if is_public and len(lines) == 1 and command == was:
            raise Refusal(_("Entry {n} holds that very order: there is nothing to correct.", n=wrong.n))
        return command

    return [partial(make, line) for line in lines]


def _lines(orders: Orders, wrong: Entry, game: Game) -> list[Line]:
    lines: list[Line] = []
    for order in orders:
        if isinstance(order, str):
            lines += parse_orders(order, game.rules, game.state, actor=wrong.actor)
        else:
            lines.append(ReadyOrder(order))
    return lines


def _as_its_author(line: Line, wrong: Entry, state: GameState) -> Command:
    command = line.bind(state)
    author, stands_for = wrong.absent or wrong.actor, command.absent or command.actor
    if stands_for not in (author, wrong.actor):
        raise Refusal(_("Entry {n} can only be replaced by orders of the same player.", n=wrong.n), "K7")
    if isinstance(command.order, ForLater):
        raise Refusal(_("An order for a later turn replaces no entry."), "K7")
    return admitted(command._replace(actor=wrong.actor, absent=wrong.absent), state, allow_late=True)


def _replayed(
    store: Store, game: Game, changes: Mapping[int, Sequence[Replacement]], correction: Correction
) -> Outcome:
    must_keep_all, because = not (correction.drop or correction.dry_run), correction.because
    if must_keep_all and (foreseen := Replay(store, game, changes, dry_run=True).run().fallen):
        raise WouldDrop(foreseen)
    replay = Replay(store, game, changes, correction.dry_run)
    try:
        if replay.run().fallen and must_keep_all:
            raise WouldDrop(replay.fallen)
    except Refusal as refusal:
        if not replay.has_looked or correction.dry_run:
            raise
        outcome = Outcome(refusal=refusal)
        take(game, Command(REFEREE, Abandon(entry=min(changes), because=because)), Terms(), outcome)
        return outcome
    return Outcome(replay.records(because), stopped=replay.stopped, fallen=replay.fallen)


def _adjust(
    store: Store, game: Game, wrong: Entry, orders: Orders, correction: Correction, outcome: Outcome
) -> None:
    naming, terms = (
        EntryAdjusted(entry=wrong.n, because=correction.because),
        Terms(dry_run=correction.dry_run),
    )
    filled_in = [_adjustment(order, wrong, game, correction.because) for order in orders]
    if filled_in and all(filled_in):
        for command in filter(None, filled_in):
            take(game, command._replace(adjusts=naming), terms, outcome)
        return
    if wrong.n == game.state.turn_began_in and wrong.actor == REFEREE:
        raise _to_fill_in(game, wrong, _("To undo the turn's end, reopen the turn instead."))
    before, last = load_game(store, wrong.n - 1, private=True).state, game.state.adjusted.get(wrong.n)
    adjusted = read_entry(store.newest(last).line) if last else None
    right = [_as_its_author(line, wrong, before) for line in _lines(orders, wrong, game)]
    if not (order := worked_out(game, before, wrong, adjusted, right, correction.because)):
        raise _to_fill_in(game, wrong, _("The difference can't be worked out for it."))
    if (adjusted.order["to"] if adjusted else [wrong.order]) == order.to:
        raise Refusal(_("Entry {n} holds that very order: there is nothing to correct.", n=wrong.n))
    try:
        take(game, Command(REFEREE, order, adjusts=naming), terms, outcome)
    except Refusal as refusal:
        raise _to_fill_in(game, wrong, refusal.message) from None


def is_adjustment(order: type[Order]) -> bool:
    """Whether it may put an older entry right: it changes the game by hand, or rules on a promise."""
    return order.GIVEN_BY == "referee" and order.VERB.startswith((*BY_HAND, "rule"))


def _adjustment(order: str | Command, wrong: Entry, game: Game, because: str) -> Command | None:
    """A referee's order whose reason may be left out. For their own entry, it must start with their name."""
    actor = None if wrong.actor == REFEREE and not wrong.absent else REFEREE
    for ending in ("", f' because "{_NO_REASON}"', f' car "{_NO_REASON}"') if isinstance(order, str) else ():
        with suppress(Refusal):
            line, *more = parse_orders(f"{order}{ending}", game.rules, game.state, actor=actor)
            if not more and is_adjustment(type(line.bind(None).order)):
                break
    else:
        return None
    command = line.bind(game.state)
    return (
        command._replace(order=command.order.model_copy(update={"because": because})) if ending else command
    )


def _to_fill_in(game: Game, wrong: Entry, why: str) -> NeedsAdjustment:
    return NeedsAdjustment(
        _(
            "Entry {n} is too old to be played again, and is corrected by an adjustment. {why} "
            "Give the referee's adjustment that puts it right, and rule on any promise.",
            n=wrong.n,
            why=why,
        ),
        "K9",
    )
