"""K11: that a correction gave every struck order again, and that an adjustment is the true difference."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger import limits
from ledger.core.act import Command, DryAct
from ledger.core.adjusting import commands_in, worked_out
from ledger.core.copying import copied
from ledger.core.corrections import EntriesCorrected, WorkedOut
from ledger.core.dice import die_value
from ledger.core.engine import Game
from ledger.core.entry import Entry, read_entry, table_dice
from ledger.core.history import MALFORMED, Preimages, sealed_order_of
from ledger.core.lateness import written_at
from ledger.core.own_dice import OwnDice, StruckDice
from ledger.core.packing import pack, unpack
from ledger.core.replay import adjustment_in, command_of, decide_again
from ledger.core.seals import VOIDED, SecretSealed, content_of
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _

_WORKED_OUT_MARK = f'"{WorkedOut.VERB}"'.encode()


def improper() -> Refusal:
    return Refusal(_("It is not a proper correction."))


class Step(NamedTuple):
    """An entry that a correction calls for, or an order that it drops."""

    original: Entry
    is_repeat: bool
    dice: OwnDice  # for deciding it again
    published_dice: OwnDice  # for checking its rolls without the rules


class CorrectionCheck:
    def __init__(
        self, n: int, corrected: EntriesCorrected, struck: Sequence[Entry], dice: StruckDice, known: Preimages
    ) -> None:
        numbers, wrong, dropped = (
            [entry.n for entry in struck],
            set(corrected.entries),
            set(corrected.dropped),
        )
        if (
            corrected.entries[:1] != numbers[:1]
            or corrected.entries != [each for each in numbers if each in wrong]
            or corrected.dropped != [each for each in numbers if each in dropped - wrong]
            or len(corrected.replaced_by) != len(wrong)
            or not all(0 <= count <= limits.CORRECTING_ORDERS for count in corrected.replaced_by)
        ):
            raise improper()
        counts = dict(zip(corrected.entries, corrected.replaced_by, strict=True))
        self.n, self._known, self._dropped = n, known, dropped
        self._steps: deque[Step] = deque()
        for entry in struck:
            step = Step(entry, entry.n not in wrong, OwnDice(entry.rolls, dice), OwnDice(entry.rolls, dice))
            self._steps += [step] * counts.get(entry.n, 1)
        self.has_orders = len(self._steps) > len(dropped)
        self.waits_for: dict[tuple[str, int], None] = {}  # each seal's owner and entry

    @property
    def is_over(self) -> bool:
        return not self._steps

    def step_for(self, entry: Entry) -> Step:
        step = self._steps.popleft()
        original = step.original
        due = (original.n, None) if step.is_repeat else (None, original.n)
        if (entry.repeats, entry.corrects) != due:
            raise Refusal(_("The correction calls for the order of entry {n} here.", n=original.n))
        if _provenance(entry) != _provenance(original) or not entry.given_at:
            raise Refusal(_("Its author, source or time is not that of entry {n}.", n=original.n))
        if step.is_repeat and not self._is_same_order(entry, original):
            raise Refusal(_("It claims to repeat entry {n}, and differs from it.", n=original.n))
        return step

    def check_dropped(self, game: Game) -> None:
        """Those that come next must be refused by the rules, as far as open secrets can tell."""
        while self._steps and self._steps[0].original.n in self._dropped:
            step = self._steps.popleft()
            closed = [
                (seal.owner, seal.entry)
                for seal in game.state.seals.select()
                if seal.preimage is None and (seal.topic != VOIDED or seal.entry == step.original.n)
            ]
            if self._is_refused(game, step, in_doubt=bool(closed)):
                continue
            if not closed:
                message = _("The correction drops entry {n}, which the rules would take.", n=step.original.n)
                raise Refusal(message)
            self.waits_for |= dict.fromkeys(closed)

    def _is_refused(self, game: Game, step: Step, *, in_doubt: bool) -> bool:
        try:
            act = _TrialAct(copied(game.state), command_of(step.original, game.rules, self._known))
            act.state.now = step.original.given_at or step.original.at
            decide_again(game.rules, act, step.original, step.dice, is_repeat=True)
        except Refusal:
            return True
        except MALFORMED:  # its own seal is closed, or the state lacks what others hold
            if not in_doubt:
                raise
            return False
        return act.lacks_seed  # its true dice may have ended the game

    def _is_same_order(self, entry: Entry, original: Entry) -> bool:
        seals = sealed_order_of(entry), sealed_order_of(original)
        carried = [each.get("carries") for each in entry.events if each["type"] == SecretSealed.TYPE]
        if entry.order != original.order or [*filter(None, carried)] != [*filter(None, seals[1:])]:
            return False
        if table_dice(entry) != table_dice(original) or adjustment_in(entry) != adjustment_in(original):
            return False
        if seals[0] is None or seals[0] not in self._known:
            return True
        held = (
            content_of(self._known[seal])["order"] if seal in self._known else None for seal in seals if seal
        )
        return next(held) == next(held, None)


def _provenance(entry: Entry) -> object:
    return entry.actor, entry.absent, entry.source, entry.given_at or entry.at, written_at(entry)


class _TrialAct(DryAct):
    """It reads whatever secrets and seeds the export opens."""

    lacks_seed = False

    def _meet_secret_of(self, owner: str) -> None:
        pass

    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        self.lacks_seed |= self._dice.seed is None
        return die_value(self._dice.seed or b"", stream, luck, n, sides)


@dataclass
class Adjustments:
    """K9: the past that each worked-out difference rests on."""

    _wanted: set[int] = field(default_factory=set)
    _past: dict[int, tuple[bytes, Entry]] = field(default_factory=dict)  # each with the state that it met
    _adjusting: dict[int, Entry] = field(default_factory=dict)

    def look_ahead(self, line: bytes) -> None:
        if _WORKED_OUT_MARK in line and (order := read_entry(line).order)["verb"] == WorkedOut.VERB:
            self._wanted.add(order["entry"])

    def see(self, entry: Entry, before: GameState) -> None:
        if entry.n in self._wanted:
            self._past[entry.n] = pack(before), entry
        if self._wanted and adjustment_in(entry):
            self._adjusting[entry.n] = entry

    def check(self, game: Game, command: Command, struck: set[int]) -> None:
        order, naming = command.order, command.adjusts
        assert isinstance(order, WorkedOut)
        if naming is None or naming.entry != order.entry or order.entry in struck:
            raise improper()
        packed, wrong = self._past[order.entry]
        adjusted = self._adjusting.get(game.state.adjusted.get(wrong.n, 0))
        right = commands_in(order.to, wrong, game)
        if order != worked_out(game, unpack(packed), wrong, adjusted, right, naming.because):
            raise Refusal(_("Its adjustments are not the difference that the right orders make."))
