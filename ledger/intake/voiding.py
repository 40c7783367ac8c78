"""Taking the newest entries back: a void, or the reopening of a turn (K10)."""

from ledger.core import entry
from ledger.core.act import Act, DryAct
from ledger.core.corrections import REOPEN_VERB
from ledger.core.deadlines import Deadline
from ledger.core.engine import Game
from ledger.core.entry import CORRECTED_FORMAT, Entry, Record, line_of, read_entry
from ledger.core.history import Successors, is_void, voided_by
from ledger.core.private import write_private
from ledger.core.replay import check_reopen, reopen
from ledger.core.seals import SealOpened
from ledger.core.state import EntriesVoided
from ledger.core.void import VOID_VERB, check_void
from ledger.i18n import _, listing
from ledger.intake.left_orders import LeftOrders
from ledger.intake.message import Correction, Fallen, Outcome, WouldDrop
from ledger.intake.replaying import rewound
from ledger.names import REFEREE
from ledger.store import Store


def void(store: Store, game: Game, because: str, first: int | None) -> Outcome:
    state = game.state
    first = state.entry if first is None else first
    lines = [record.line for record in store.records(first - 1, game.n)] if 1 < first <= game.n else []
    gone, successors = voided_by(lines), Successors(lines)
    first = next((n for n in successors.of([first]) if n not in gone), first)
    check_void(state, first, because)
    cancelled = [each for each in map(read_entry, lines) if each.n >= first and each.n not in gone]
    cancelled = [each for each in cancelled if not is_void(each)]
    first = cancelled[0].n
    dice_seen = any(each.rolls for each in cancelled)
    act, state.now = Act(state, None), entry.now()
    act.emit(EntriesVoided(first=first, last=state.entry, because=because, dice_seen=dice_seen))
    line = game.write(state.turn, REFEREE, {"verb": VOID_VERB, "first": first, "because": because}, act)
    return Outcome([Record(game.n, line)])


def reopen_turn(store: Store, game: Game, correction: Correction) -> Outcome:
    after, because = game.state, correction.because
    lines = [record.line for record in store.records(after.turn_began_in, game.n)]
    check_reopen(after, list(map(read_entry, lines)), because)
    past, (ending, *since), _known = rewound(store, game, after.turn_began_in)
    waiting_again = set(Successors(lines).of(LeftOrders(store).entries_in(after.turn)))
    too_soon = _("It was given in turn {turn}, which is undone.", turn=after.turn)
    fallen = [
        Fallen(each, too_soon)
        for each in since
        if each.n not in waiting_again and each.order["verb"] != Deadline.VERB
    ]
    if fallen and not (correction.drop or correction.dry_run):
        raise WouldDrop(fallen)
    state = past.state
    state.entry, state.now = game.n + 1, entry.now()
    reopen(act := (DryAct if correction.dry_run else Act)(state, None), after, because)
    reopening = Entry(
        format=CORRECTED_FORMAT,
        n=state.entry,
        prev=game.head,
        at=state.now,
        turn=state.turn,
        actor=REFEREE,
        order={"verb": REOPEN_VERB, "because": because},
        rolls=[],
        events=act.events,
    )
    record = Record(reopening.n, line_of(reopening), write_private(act.preimages))
    return Outcome([record], fallen=fallen, exposed=_exposed(ending))


def _exposed(ending: Entry) -> str | None:
    if not (
        owners := sorted({event["owner"] for event in ending.events if event["type"] == SealOpened.TYPE})
    ):
        return None
    return _("The turn's end opened secrets of {owners}. They stay public.", owners=listing(owners))
