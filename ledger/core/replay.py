"""Deciding struck orders again, as a correction and its audit both do (K7, K8, K10)."""

from collections.abc import Sequence

from ledger.core.act import Act, Command
from ledger.core.corrections import EntryAdjusted, TurnReopened
from ledger.core.deadlines import ClockPaused
from ledger.core.dice import DiceRevealed
from ledger.core.engine import decide
from ledger.core.entry import Entry
from ledger.core.history import Preimages, sealed_order_of
from ledger.core.lateness import written_at
from ledger.core.model import Json, Order
from ledger.core.own_dice import OwnDice, StruckDice
from ledger.core.ruleset import RuleSet
from ledger.core.seals import content_of
from ledger.core.state import GameState
from ledger.core.times import instant
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import REFEREE


def command_of(entry: Entry, rules: RuleSet, known: Preimages) -> Command:
    """An entry's order as it was given. If it is sealed, `known` must hold it."""
    stored = entry.order
    if len(stored) == 1 and (seal := sealed_order_of(entry)):
        stored = content_of(known[seal])["order"]
    return given_as(entry, rules.order(stored), stored)


def given_as(entry: Entry, order: Order, stored: Json) -> Command:
    from_table = entry.rolls and entry.rolls[0]["source"] == "table"
    dice = tuple(roll["value"] for roll in entry.rolls) if from_table else None
    adjusts = adjustment_in(entry) if entry.actor == REFEREE else None
    return Command(
        entry.actor, order, stored.get("anyway") is True, dice, entry.absent, adjusts, written_at(entry)
    )


def adjustment_in(entry: Entry) -> EntryAdjusted | None:
    for event in entry.events[:2]:  # a revision of the rules may come first
        if event["type"] == EntryAdjusted.TYPE:
            return EntryAdjusted(entry=event["entry"], because=event["because"])
    return None


def struck_dice(struck: Sequence[Entry], rules: RuleSet, state: GameState) -> StruckDice:
    """`state` is from just before the correction."""
    return StruckDice.of((roll for entry in struck for roll in entry.rolls), rules.streams(state), state.dice)


def decide_again(rules: RuleSet, act: Act, original: Entry, dice: OwnDice, *, is_repeat: bool) -> None:
    """Decide the act's order in the place of a struck entry: its own, or one that replaces it."""
    state, turn = act.state, act.state.turn
    assert act.command is not None
    act.own_dice, act.carries = dice, sealed_order_of(original) if is_repeat else None
    decide(rules, act.command, act)
    if state.turn != turn or state.ended:
        raise Refusal(
            _("It would now end the turn, which no correction does: give it again afterwards."), "K4"
        )
    if is_repeat and act.order_is_sealed != bool(act.carries):
        raise Refusal(_("It would no longer be as secret, or as public, as it was given."), "K8")
    act.swapped += dice.struck.kept_by(rules.streams(state), state.dice)


def check_reopen(state: GameState, since: Sequence[Entry], because: str) -> None:
    """`since` are the entries after the one that began the turn, struck or not."""
    if not because.strip():
        raise Refusal(_("A correction needs a reason, which everyone will see."))
    if state.ended:
        raise Refusal(
            _("The campaign is over, and all its secrets are open: no turn can be reopened."), "K10"
        )
    if state.turn_began_in == 1:
        raise Refusal(_("No turn has ended yet."), "K10")
    rolled = next((entry.n for entry in since if entry.rolls), None)
    if rolled or state.void_floor != state.turn_began_in:
        message = _(
            "Turn {turn} can't be reopened: entry {n} has since rolled dice or shown a secret. "
            "Correct its entries one by one instead.",
            turn=state.turn - 1,
            n=rolled or state.void_floor,
        )
        raise Refusal(message, "K10")


def reopen(act: Act, after: GameState, because: str) -> None:
    """The act's state is from before the turn's end, and `after` is the one that is given up."""
    state = act.state
    has_passed = state.due_at is not None and state.due_at <= instant(state.now)
    act.emit(
        TurnReopened(
            first=after.turn_began_in,
            last=after.entry,
            because=because,
            dice_seen=True,
            turn=state.turn,
            drops_deadline=has_passed,
        )
    )
    if not state.paused_at:
        act.emit(ClockPaused())
    if after.dice.seed is None:
        raise Refusal(_("It should reveal the turn's seed, and doesn't."))
    act.emit(DiceRevealed(seed=after.dice.seed.hex()))  # unused, but every commitment is shown to be one
    act.commit_seed()
