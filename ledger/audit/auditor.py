"""Checking entries one by one: the chain, each seal, seed and roll, and each order decided again."""

from bisect import bisect_left, insort
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from msgspec.json import decode, encode

from ledger.audit.checked_act import CheckedAct, SealOnlyOrder, StillSealed
from ledger.audit.checks import (
    check_counters,
    check_no_repeated_key,
    check_one_reading,
    check_values,
    commitments_to_what_shows,
    is_hash,
)
from ledger.audit.comparing import is_part_of, is_record_of
from ledger.audit.corrections import Adjustments, CorrectionCheck, Step, improper
from ledger.audit.findings import Audit, Waiting
from ledger.audit.warnings import WarningFinder
from ledger.core import replay
from ledger.core.act import Ahead, Command
from ledger.core.common_orders import EndCampaign
from ledger.core.corrections import CORRECT_VERB, REOPEN_VERB, EntriesCorrected, TurnReopened, WorkedOut
from ledger.core.dice import SEED_BYTES, DiceCommitted, DiceRevealed
from ledger.core.engine import OPEN_VERB, Game, blank_game, decide, decide_opening
from ledger.core.entry import CORRECTED_FORMAT, FORMAT, Entry, digest, read_entry
from ledger.core.history import (
    CORRECTED_MARK,
    MALFORMED,
    VOIDS,
    apply_events,
    is_void,
    opening_of,
    openings_in,
    sealed_order_of,
    void_in,
)
from ledger.core.lateness import written_at
from ledger.core.model import Order
from ledger.core.packing import pack, unpack
from ledger.core.ruleset import RuleSet
from ledger.core.seals import SALT_BYTES, SealOpened, SecretSealed, content_of
from ledger.core.state import CampaignEnded, CampaignOpened, EntriesVoided, GameState, RulesRevised
from ledger.core.times import instant
from ledger.core.void import VOID_VERB, check_void, keep_traces
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import REFEREE

UNKNOWN_REVISION = N_(
    "It claims revision {revision} of the rules, which this program doesn't know: "
    "it is forged, or you must upgrade campaign-ledger."
)
_ONLY_FIRST = {CampaignOpened.TYPE, RulesRevised.TYPE, *VOIDS}
_OF_SECRETS = {DiceRevealed.TYPE, SealOpened.TYPE, DiceCommitted.TYPE, SecretSealed.TYPE}


@dataclass
class Auditor:
    audit: Audit = field(default_factory=Audit)
    known: dict[str, bytes] = field(default_factory=dict)
    public_since: dict[str, int] = field(default_factory=dict)  # by hash: the entry that shows its preimage
    seals_given: set[str] = field(default_factory=set)
    voids_from: dict[int, bytes] = field(default_factory=dict)  # the packed state before each such entry
    to_be_voided: list[Entry] = field(default_factory=list)
    struck: set[int] = field(default_factory=set)  # those of them that a void has reached already
    correction: CorrectionCheck | None = None  # the one whose orders are still coming
    adjustments: Adjustments = field(default_factory=Adjustments)
    # The entries that rolled and still count, each with its number of table dice.
    rolling_entries: list[tuple[int, int]] = field(default_factory=list)
    opening_entries: list[int] = field(default_factory=list)  # which no void crosses
    missing_heads: list[str] = field(default_factory=list)  # the wanted hashes that no line has had yet
    ending_entry: int = 0  # it ends the campaign, and so fails if any seal is still closed
    last_count: str = "verified"
    watch: WarningFinder = field(default_factory=WarningFinder)
    game: Game = field(init=False)

    def __post_init__(self) -> None:
        self.watch.found = self.audit.warnings

    def count(self, how: str) -> None:
        setattr(self.audit, how, getattr(self.audit, how) + 1)
        self.last_count = how

    def withdraw_last(self) -> None:
        setattr(self.audit, self.last_count, getattr(self.audit, self.last_count) - 1)
        del self.audit.waiting[self.audit.pending :]

    def look_ahead(self, n: int, line: bytes) -> None:
        try:
            opened = openings_in(line)
            for hashed in (*opened, *commitments_to_what_shows(line)):
                self.public_since.setdefault(hashed, n)
            if opened:
                self.known.update(opened)
                if not line.startswith(CORRECTED_MARK):
                    self.opening_entries.append(n)
                if (
                    CampaignEnded.TYPE.encode() in line
                    and read_entry(line).events[-1] == CampaignEnded().stored()
                ):
                    self.ending_entry = n
            if void := void_in(line):
                self.voids_from[void.first] = b""
                del self.opening_entries[bisect_left(self.opening_entries, void.first) :]
            self.adjustments.look_ahead(line)
        except (Refusal, *MALFORMED):
            pass  # reported when its turn comes

    def check(self, n: int, line: bytes) -> None:
        entry = read_entry(line)
        self._check_link(n, entry)
        check_one_reading(entry, line)
        if n == 1:
            self._check_opening(entry)
        elif entry.format or self.correction:
            self._check_corrected(entry, line)
        elif entry.turn != self.game.state.turn:
            raise Refusal(_("It gives the wrong turn."))
        elif is_void(entry):
            self._check_void(entry, line)
        else:
            self._check_order(entry)
        self.watch.see(entry)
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
        if entry.format not in ((FORMAT,) if n == 1 else (None, CORRECTED_FORMAT)) or (
            _is_redone(entry) and entry.format != CORRECTED_FORMAT
        ):
            raise Refusal(_("The format is given on the first line and by corrections, and only there."))
        datetime.fromisoformat(entry.at)

    def _check_opening(self, entry: Entry) -> None:
        opened = opening_of(entry)
        expected = (REFEREE, None, {"verb": OPEN_VERB}, opened.turn)
        if (entry.actor, entry.absent, entry.order, entry.turn) != expected:
            raise Refusal(_("The first entry doesn't open a campaign."))
        self.game, setup = blank_game(opened)
        self._check_revision(opened.revision)
        if not is_part_of(opened.setup, setup.fields()):
            raise Refusal(_("Its setup is not written as this program writes one."))
        act = CheckedAct(self.game.state, None, entry, self.known)
        self._judge(entry, act, opened.revision, lambda: decide_opening(self.game.rules, opened, setup, act))

    def _check_revision(self, revision: int) -> None:
        if not 1 <= revision <= self.game.rules.REVISION:
            raise Refusal(_(UNKNOWN_REVISION, revision=revision))

    def _check_corrected(self, entry: Entry, line: bytes) -> None:
        void = None if self.correction else void_in(line)
        if entry.turn != self.game.state.turn - isinstance(void, TurnReopened):
            raise Refusal(_("It gives the wrong turn."))
        if self.correction:
            self._check_order(entry, self.correction.step_for(entry))
        elif _is_redone(entry):
            raise Refusal(_("It claims to repeat or replace an entry, and no correction calls for it."))
        elif isinstance(void, EntriesCorrected):
            self._check_correction(entry, void)
        elif isinstance(void, TurnReopened):
            self._check_reopening(entry, void)
        else:
            raise Refusal(_("The format is given on the first line and by corrections, and only there."))
        if self.correction:
            self._check_dropped(self.correction)

    def _check_order(self, entry: Entry, step: Step | None = None) -> None:
        game, state = self.game, self.game.state
        self.adjustments.see(entry, state)
        if entry.n in self.voids_from:
            self.voids_from[entry.n] = pack(state)
        if self.to_be_voided or entry.n in self.voids_from:
            self.to_be_voided.append(entry)
        if state.ended:
            raise Refusal(_("It comes after the campaign's end."))
        state.entry, state.now = entry.n, entry.given_at or entry.at
        revision = state.revision
        if entry.events and entry.events[0].get("type") == RulesRevised.TYPE:
            revision = entry.events[0]["revision"]
            if revision <= state.revision:
                raise Refusal(_("It goes back to an older revision of the rules."))
            self._check_revision(revision)
        command, standing_in = self._command(entry) if revision == game.rules.REVISION else (None, False)
        act = CheckedAct(state, command, entry, self.known)
        act.standing_in = standing_in
        if command and type(command.order) is WorkedOut and not entry.repeats:
            self.adjustments.check(game, command, self.struck)

        def decide_again() -> None:
            if command is None:
                raise StillSealed
            try:
                if step:
                    replay.decide_again(game.rules, act, step.original, step.dice, is_repeat=step.is_repeat)
                else:
                    decide(game.rules, command, act)
            except StillSealed:
                # These have no honest way to depend on a secret that is still closed. In a finished
                # campaign the fault lies with the later entry that should open it.
                is_to_blame = command.order.SEALED_AS and entry.n >= self.ending_entry
                if is_to_blame or isinstance(command.order, EndCampaign):
                    raise Refusal(_("It should open a seal, and doesn't open it as it was sealed.")) from None
                raise
            as_sealed = standing_in or entry.order == {"verb": command.order.SEALED_AS}
            if act.order_is_sealed != as_sealed and (act.order_is_sealed or standing_in):
                raise Refusal(_("Its order is not the one that was decided."))

        self._judge(entry, act, revision, decide_again, step)

    def _command(self, entry: Entry) -> tuple[Command | None, bool]:
        """The order as it was given or, while it is sealed, one that stands in for it; and which."""
        if (written := written_at(entry)) and instant(written) > instant(entry.given_at or entry.at):
            raise Refusal(_("It claims to have been written after it was recorded."))
        stored = entry.order
        if len(stored) == 1 and (seal := sealed_order_of(entry)):
            if seal not in self.known:
                order = self._stand_in(entry)
                return replay.given_as(entry, order, {}) if order else None, True
            stored = content_of(self.known[seal])["order"]
        return replay.given_as(entry, _order_in(self.game.rules, encode(stored)), stored), False

    def _stand_in(self, entry: Entry) -> Order | None:
        kinds = [kind for kind in self.game.rules.orders.values() if entry.order["verb"] == kind.SEALED_AS]
        if not kinds:
            raise Refusal(_("Such an order is never sealed."))
        for kind in kinds:
            if order := kind.stand_in(self.game.state, Ahead(entry.events, entry.rolls)):
                return order
        return SealOnlyOrder() if all(kind.SEALED_ALONE for kind in kinds) else None

    def _judge(
        self,
        entry: Entry,
        act: CheckedAct,
        revision: int,
        decide_again: Callable[[], None],
        step: Step | None = None,
    ) -> None:
        state = self.game.state
        dice = state.dice
        self._check_secrets(entry)
        if entry.rolls and entry.n > 1:
            check_counters(entry.rolls, dice, step and step.published_dice)
        decided = False
        if revision == self.game.rules.REVISION:
            try:
                decide_again()
                decided = True
            except StillSealed:
                pass
        if decided and (
            len(act.events) != len(entry.events)
            or act.rolls != entry.rolls
            or act.swapped != (entry.swapped or [])
        ):
            raise Refusal(_("It records events or rolls that the rules don't give."))
        if not decided:
            self._take_on_trust(entry, act, revision)
            for swap in (entry.swapped or [])[len(act.swapped) :]:
                dice.swap(*swap)
            if entry.n > 1:
                _check_nothing_withheld(state, entry, ends_turn=state.dice is not dice)
        has_seed = True
        if entry.rolls:
            dice = dice if entry.n > 1 else state.dice
            at_the_table = sum(roll["source"] == "table" for roll in entry.rolls)
            self.rolling_entries.append((entry.n, at_the_table))
            for roll in () if decided else entry.rolls:
                dice.count(roll)
            has_seed = check_values(entry.rolls, dice.seed, table_allowed=state.table_dice)
            self.audit.table_rolls += at_the_table
        if revision != self.game.rules.REVISION:
            self.count("other_revision")
        elif decided and has_seed and not act.waits_for:
            self.count("verified")
        else:
            self.count("pending")
            seals = tuple((seal.owner, seal.entry) for seal in act.waits_for.values())
            self.audit.waiting.append(Waiting(entry.n, None if has_seed else entry.turn, seals))

    def _take_on_trust(self, entry: Entry, act: CheckedAct, revision: int) -> None:
        """Apply the events that could not be decided again, so that the audit goes on."""
        events, state = entry.events[len(act.events) :], self.game.state
        apply_events(self.game, events, self.known)
        if state.revision != revision or any(event["type"] in _ONLY_FIRST for event in entry.events[1:]):
            raise Refusal(_("It records events or rolls that the rules don't give."))
        if revision == self.game.rules.REVISION:
            act.stand_in(seal for seal in state.seals.select() if seal.entry == entry.n)

    def _check_secrets(self, entry: Entry) -> None:
        state = self.game.state
        for event in entry.events:
            if (kind := event["type"]) not in _OF_SECRETS:
                continue
            if kind == DiceRevealed.TYPE:
                seed = bytes.fromhex(event["seed"])
                if len(seed) != SEED_BYTES or seed != state.dice.seed:
                    raise Refusal(_("The seed that it reveals is not the one that was committed."))
            elif kind == SealOpened.TYPE:
                salt = bytes.fromhex(event["salt"])
                preimage = salt + event["content"].encode()
                if len(salt) != SALT_BYTES or preimage != self.known.get(event["seal"]):
                    raise Refusal(_("It opens a seal as something other than what was sealed."))
                check_no_repeated_key(event["content"])
            elif kind == DiceCommitted.TYPE:
                if not is_hash(event["commitment"]):
                    raise Refusal(_("Its commitment is no hash."))
                if self.public_since.get(event["commitment"], entry.n + 1) <= entry.n:
                    raise Refusal(_("It commits to a seed that is already public."))
            elif kind == SecretSealed.TYPE:
                if not is_hash(event["seal"]) or event["seal"] in self.seals_given:
                    raise Refusal(_("It gives a seal that is no hash, or that was given before."))
                self.seals_given.add(event["seal"])

    def _check_void(self, entry: Entry, line: bytes) -> None:
        void, state = void_in(line), self.game.state
        assert void is not None
        check_void(state, void.first, void.because)
        dice_seen = self._has_rolled_since(void.first)
        due = EntriesVoided(first=void.first, last=state.entry, because=void.because, dice_seen=dice_seen)
        order = {"verb": VOID_VERB, "first": void.first, "because": void.because}
        if (
            (entry.actor, entry.absent, entry.order, len(entry.events), entry.rolls)
            != (REFEREE, None, order, 1, [])
            or not is_record_of(entry.events[0], due)
            or not self.voids_from.get(void.first)
        ):
            raise Refusal(_("It is not a proper void."))
        self._rewind(void.first)
        self.count("verified")

    def _check_correction(self, entry: Entry, corrected: EntriesCorrected) -> None:
        before, first = self.game.state, corrected.first
        check_void(before, first, corrected.because)
        dice_seen = self._has_rolled_since(first)
        due = corrected.but(last=before.entry, dice_seen=dice_seen)
        order = {"verb": CORRECT_VERB, "entry": first, "because": corrected.because}
        if (
            (entry.actor, entry.absent, entry.source, entry.order, len(entry.events), entry.rolls)
            != (REFEREE, None, None, order, 1, [])
            or not is_record_of(entry.events[0], due)
            or not self.voids_from.get(first)
        ):
            raise improper()
        struck = self._rewind(first)
        dice = replay.struck_dice(struck, self.game.rules, before)
        self.correction = CorrectionCheck(entry.n, corrected, struck, dice, self.known)
        self.count("verified")

    def _check_dropped(self, correction: CorrectionCheck) -> None:
        """Until the secrets that a dropped order needs are open, its correction is pending."""
        correction.check_dropped(self.game)
        if correction.is_over:
            self.correction = None
            if seals := tuple(correction.waits_for):
                self.audit.verified, self.audit.pending = self.audit.verified - 1, self.audit.pending + 1
                insort(
                    self.audit.waiting, Waiting(correction.n, None, seals), key=lambda waiting: waiting.entry
                )
                self.last_count = self.last_count if correction.has_orders else "pending"

    def _check_reopening(self, entry: Entry, reopened: TurnReopened) -> None:
        after = self.game.state
        since = [each for each in self.to_be_voided if each.n > after.turn_began_in]
        replay.check_reopen(after, since, reopened.because)
        order = {"verb": REOPEN_VERB, "because": reopened.because}
        is_plain = (entry.actor, entry.absent, entry.source, entry.order) == (REFEREE, None, None, order)
        if not is_plain or reopened.first != after.turn_began_in or not self.voids_from.get(reopened.first):
            raise improper()
        self._check_secrets(entry)
        self._rewind(reopened.first)
        state = self.game.state
        state.entry, state.now = entry.n, entry.at
        replay.reopen(act := CheckedAct(state, None, entry, self.known), after, reopened.because)
        if len(act.events) != len(entry.events) or entry.rolls:
            raise improper()
        self.count("verified")

    def _has_rolled_since(self, first: int) -> bool:
        return bool(self.rolling_entries) and self.rolling_entries[-1][0] >= first

    def _rewind(self, first: int) -> list[Entry]:
        """Go back to just before an entry, and return those that counted until now."""
        self.game.state = unpack(self.voids_from[first])
        cancelled = [each for each in self.to_be_voided if each.n >= first]
        counting = [each for each in cancelled if each.n not in self.struck]
        for each in cancelled:
            keep_traces(self.game.state, each, self.known)
            self.voids_from.pop(each.n, None)  # no later void starts there
            self.struck.add(each.n)
        if self.to_be_voided[0].n == first:
            self.to_be_voided.clear()
        while self._has_rolled_since(first):
            self.audit.table_rolls -= self.rolling_entries.pop()[1]
        return counting


@lru_cache(maxsize=1024)  # many orders come again and again, word for word
def _order_in(rules: RuleSet, text: bytes) -> Order:
    order = rules.order(stored := decode(text))
    if not is_part_of(stored, Command(REFEREE, order, stored.get("anyway") is True).stored_order()):
        raise Refusal(_("Its order is not the one that was decided."))
    return order


def _is_redone(entry: Entry) -> bool:
    """Whether it has a key that only the orders after a correction may have."""
    return bool(entry.repeats or entry.corrects or entry.given_at) or entry.swapped is not None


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
