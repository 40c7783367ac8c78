"""Checking entries one by one: the chain, each seal, seed and roll, and each order decided again."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from ledger.audit.checked_act import CheckedAct, StillSealed
from ledger.audit.comparing import is_part_of
from ledger.core.act import Command
from ledger.core.dice import SEED_BYTES, DiceRevealed, die_value
from ledger.core.engine import OPEN_VERB, Game, blank_game, decide, decide_opening
from ledger.core.entry import FORMAT, NO_HASH, Entry, digest, read_entry
from ledger.core.history import (
    MALFORMED,
    apply_events,
    is_void,
    opening_of,
    openings_in,
    sealed_order_of,
    void_in,
)
from ledger.core.packing import pack, unpack
from ledger.core.seals import SALT_BYTES, VOIDED, SealOpened, SecretSealed, content_of
from ledger.core.state import GameState, PlayerAbsent, RulesRevised
from ledger.core.void import VOID_VERB, check_void
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import REFEREE

_SEALING_EVENTS = {event.TYPE for event in (SecretSealed, SealOpened, RulesRevised, PlayerAbsent)}


@dataclass
class Audit:
    """Counts of entries. The audit stops at the first that fails: nothing after it can be trusted."""

    verified: int = 0
    pending: int = 0
    other_revision: int = 0  # chain, seals and dice checked, but not decided again
    failed: int = 0
    head: str = NO_HASH
    table_rolls: int = 0
    first_bad: int | None = None
    problem: str | None = None

    def followed_by(self, later: "Audit") -> "Audit":
        counts = ("verified", "pending", "other_revision", "table_rolls")
        return replace(later, **{name: getattr(self, name) + getattr(later, name) for name in counts})


@dataclass
class Auditor:
    audit: Audit = field(default_factory=Audit)
    known: dict[str, bytes] = field(default_factory=dict)
    voids_from: dict[int, bytes] = field(default_factory=dict)  # the packed state before each such entry
    rolling_entries: list[int] = field(default_factory=list)  # the entries that rolled and still count
    opening_entries: list[int] = field(default_factory=list)  # which no void crosses
    missing_heads: list[str] = field(default_factory=list)  # the wanted hashes that no line has had yet
    last_count: str = "verified"
    game: Game = field(init=False)

    def count(self, how: str) -> None:
        setattr(self.audit, how, getattr(self.audit, how) + 1)
        self.last_count = how

    def withdraw_last(self) -> None:
        setattr(self.audit, self.last_count, getattr(self.audit, self.last_count) - 1)

    def look_ahead(self, n: int, line: bytes) -> None:
        try:
            if opened := openings_in(line):
                self.known.update(opened)
                self.opening_entries.append(n)
            if void := void_in(line):
                self.voids_from[void.first] = b""
        except (Refusal, *MALFORMED):
            pass  # reported when its turn comes

    def check(self, n: int, line: bytes) -> None:
        entry = read_entry(line)
        self._check_link(n, entry)
        if n == 1:
            self._check_opening(entry)
        elif entry.turn != self.game.state.turn:
            raise Refusal(_("It gives the wrong turn."))
        elif is_void(entry):
            self._check_void(entry, line)
        else:
            self._check_order(entry)
        self.audit.head = digest(line)
        if self.audit.head in self.missing_heads:
            self.missing_heads = [head for head in self.missing_heads if head != self.audit.head]

    def _check_link(self, n: int, entry: Entry) -> None:
        if entry.n != n:
            raise Refusal(_("It is missing: entry {found} stands in its place.", found=entry.n))
        if entry.prev != self.audit.head:
            if n == 1:
                raise Refusal(_("It doesn't start a chain."))
            raise BrokenLink(n)
        if entry.format != (FORMAT if n == 1 else None):
            raise Refusal(_("The format is given on the first line, and only there."))
        datetime.fromisoformat(entry.at)

    def _check_opening(self, entry: Entry) -> None:
        opened = opening_of(entry)
        if (entry.actor, entry.order, entry.turn) != (REFEREE, {"verb": OPEN_VERB}, opened.turn):
            raise Refusal(_("The first entry doesn't open a campaign."))
        self.game, setup = blank_game(opened)
        if not is_part_of(opened.setup, setup.fields()):
            raise Refusal(_("Its setup is not written as this program writes one."))
        act = CheckedAct(self.game.state, None, entry, self.known)
        self._judge(entry, act, opened.revision, lambda: decide_opening(self.game.rules, opened, setup, act))

    def _check_order(self, entry: Entry) -> None:
        game, state = self.game, self.game.state
        if entry.n in self.voids_from:
            self.voids_from[entry.n] = pack(state)
        if state.ended:
            raise Refusal(_("It comes after the campaign's end."))
        state.entry = entry.n
        revision = state.revision
        if entry.events and entry.events[0].get("type") == RulesRevised.TYPE:
            revision = entry.events[0]["revision"]
            if revision <= state.revision:
                raise Refusal(_("It goes back to an older revision of the rules."))
        command = self._command(entry) if revision == game.rules.REVISION else None
        act = CheckedAct(state, command, entry, self.known)

        def decide_again() -> None:
            if command is None:
                raise StillSealed
            decide(game.rules, command, act)
            if act.order_is_sealed and entry.order != {"verb": command.order.SEALED_AS}:
                raise Refusal(_("Its order is not the one that was decided."))

        self._judge(entry, act, revision, decide_again)

    def _command(self, entry: Entry) -> Command | None:
        """The order as it was given, or None while it is sealed."""
        stored = entry.order
        if len(stored) == 1 and (seal := sealed_order_of(entry)):
            self._check_sealable(entry)
            if seal not in self.known:
                return None
            stored = content_of(self.known[seal])["order"]
        from_table = entry.rolls and entry.rolls[0]["source"] == "table"
        dice = tuple(roll["value"] for roll in entry.rolls) if from_table else None
        command = Command(
            entry.actor, self.game.rules.order(stored), stored.get("anyway") is True, dice, entry.absent
        )
        if not is_part_of(stored, command.stored_order()):
            raise Refusal(_("Its order is not the one that was decided."))
        return command

    def _check_sealable(self, entry: Entry) -> None:
        orders = [
            order for order in self.game.rules.orders.values() if entry.order["verb"] == order.SEALED_AS
        ]
        if not orders:
            raise Refusal(_("Such an order is never sealed."))
        has_effects = any(event["type"] not in _SEALING_EVENTS for event in entry.events) or entry.rolls
        if has_effects and all(order.SEALED_ALONE for order in orders):
            raise Refusal(_("It records events or rolls that the rules don't give."))

    def _judge(self, entry: Entry, act: CheckedAct, revision: int, decide_again: Callable[[], None]) -> None:
        state = self.game.state
        dice = state.dice
        self._check_openings(entry)
        if entry.n > 1 and entry.rolls:
            self._check_counters(entry)
        decided = False
        if revision == self.game.rules.REVISION:
            try:
                decide_again()
                decided = True
            except StillSealed:
                pass
        if decided and (len(act.events) != len(entry.events) or act.rolls != entry.rolls):
            raise Refusal(_("It records events or rolls that the rules don't give."))
        if not decided:
            apply_events(self.game, entry.events[len(act.events) :], self.known)
            if entry.n > 1:
                _check_nothing_withheld(state, entry, ends_turn=state.dice is not dice)
        dice_checked = True
        if entry.rolls:
            dice = dice if entry.n > 1 else state.dice
            self.rolling_entries.append(entry.n)
            for roll in () if decided else entry.rolls:
                dice.count(roll)
            dice_checked = self._check_values(entry, dice.seed)
        if revision != self.game.rules.REVISION:
            self.count("other_revision")
        elif decided and dice_checked:
            self.count("verified")
        else:
            self.count("pending")

    def _check_openings(self, entry: Entry) -> None:
        state = self.game.state
        for event in entry.events:
            kind = event["type"]
            if kind == DiceRevealed.TYPE:
                seed = bytes.fromhex(event["seed"])
                if len(seed) != SEED_BYTES or seed != state.dice.seed:
                    raise Refusal(_("The seed that it reveals is not the one that was committed."))
            elif kind == SealOpened.TYPE:
                salt = bytes.fromhex(event["salt"])
                if len(salt) != SALT_BYTES or salt + event["content"].encode() != self.known.get(
                    event["seal"]
                ):
                    raise Refusal(_("It opens a seal as something other than what was sealed."))

    def _check_counters(self, entry: Entry) -> None:
        dice, counted = self.game.state.dice, dict[str, int]()
        for roll in entry.rolls:
            stream = roll["stream"]
            n = counted.get(stream, dice.rolled.get(stream, 0))
            if roll["n"] != n or roll["luck"] != dice.pinned_luck.get(stream, dice.luck):
                raise Refusal(_("One of its rolls is out of sequence, or uses the wrong luck."))
            counted[stream] = n + 1

    def _check_values(self, entry: Entry, seed: bytes | None) -> bool:
        """False if a roll must wait for its seed."""
        checked = True
        for roll in entry.rolls:
            if not 1 <= roll["value"] <= roll["sides"]:
                raise Refusal(_("A D{sides} can't show {value}.", sides=roll["sides"], value=roll["value"]))
            if roll["source"] == "table":
                if not self.game.state.table_dice:
                    raise Refusal(_("It uses table dice, which this campaign doesn't allow."))
                self.audit.table_rolls += 1
            elif seed is None:
                checked = False
            elif roll["value"] != die_value(seed, roll["stream"], roll["luck"], roll["n"], roll["sides"]):
                raise Refusal(_("One of its rolls is not what the turn's seed gives."))
        return checked

    def _check_void(self, entry: Entry, line: bytes) -> None:
        void, state = void_in(line), self.game.state
        assert void is not None
        check_void(state, void.first, void.because)
        dice_seen = bool(self.rolling_entries) and self.rolling_entries[-1] >= void.first
        recorded = (entry.actor, entry.order, len(entry.events), entry.rolls, void.last, void.dice_seen)
        order = {"verb": VOID_VERB, "first": void.first, "because": void.because}
        if recorded != (REFEREE, order, 1, [], state.entry, dice_seen) or not self.voids_from.get(void.first):
            raise Refusal(_("It is not a proper void."))
        restored: GameState = unpack(self.voids_from[void.first])
        for n in range(void.first, entry.n):  # no later void starts at one of these
            self.voids_from.pop(n, None)
        restored.dice.pinned_luck = state.dice.pinned_luck
        for seal in state.seals.select():
            if seal.entry >= void.first:
                restored.seals.add(replace(seal, topic=VOIDED))
        self.game.state = restored
        while self.rolling_entries and self.rolling_entries[-1] >= void.first:
            self.rolling_entries.pop()
        self.count("verified")


def _check_nothing_withheld(state: GameState, entry: Entry, *, ends_turn: bool) -> None:
    """A secret that is kept past its time would leave entries pending for ever, true or not."""
    if (ends_turn or state.ended) and all(event["type"] != DiceRevealed.TYPE for event in entry.events):
        raise Refusal(_("It should reveal the turn's seed, and doesn't."))
    if state.ended and state.seals.select():
        raise Refusal(_("It should open a seal, and doesn't open it as it was sealed."))


class BrokenLink(Refusal):
    def __init__(self, n: int) -> None:
        super().__init__(
            _("Its hash is not the one that entry {next} follows from: one of the two was edited.", next=n)
        )
