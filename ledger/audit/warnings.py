"""What is legal, but rests on the referee's word. It is read off the published lines, with no secret."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from ledger.core.common_orders import LuckAdded
from ledger.core.corrections import (
    BY_HAND,
    CorrectionAbandoned,
    EntriesCorrected,
    EntryAdjusted,
    TurnReopened,
)
from ledger.core.entry import Entry, read_entry
from ledger.core.history import VOIDS
from ledger.core.model import Json
from ledger.core.state import CampaignOpened, RulesRevised
from ledger.core.void import as_voided
from ledger.i18n import N_, _, ngettext
from ledger.names import REFEREE
from ledger.registry import rule_set

KINDS = {
    "referee_luck": N_(
        "The referee gave a luck phrase. Knowing the seed, they could have chosen it for its dice."
    ),
    "no_luck": N_("No player's phrase went into these dice, so the referee could know them ahead."),
    "void_after_dice": N_(
        "Entries were voided after their dice were seen. Those dice keep the luck that they had, "
        "and orders given again in another way can meet other dice."
    ),
    "void_of_luck": N_("A luck phrase was voided, which changes the dice that come after it."),
    "corrected": N_("The referee corrected an entry, with a public reason."),
    "corrected_after_dice": N_(
        "A correction reached dice or a luck phrase that had been seen. Each order keeps its own dice, "
        "but the referee knew what they would give."
    ),
    "correction_abandoned": N_(
        "The referee tried a correction, which went no further after it had met new dice or a secret."
    ),
    "reopened": N_(
        "The referee reopened a turn. What its end had shown stays public, and later dice have a new seed."
    ),
    "table_dice": N_("Dice were rolled at the table, and are taken on trust."),
    "other_revision": N_(
        "Orders were decided under an older revision of the rules, and can't be decided again."
    ),
    "attested": N_("The referee attests to what happened outside the ledger: past agreements, or a battle."),
    "adjustment": N_("The referee changed the game by hand, with a public reason."),
    "clock": N_("The time goes backwards: the referee's clock was changed."),
}
_STEERING = (
    "referee_luck",
    "void_after_dice",
    "void_of_luck",
    "corrected_after_dice",
    "reopened",
)  # these bear on the turn's later dice
_UNDONE_BY_A_VOID = ("table_dice", "other_revision", "attested", "adjustment")
_TOLD_AS_VOIDED = ("referee_luck", "no_luck")  # a stream keeps the luck of its first roll, voided or not


@dataclass(frozen=True)
class Caveat:
    """A warning that an entry rests on the referee's word."""

    entry: int
    kind: str
    voided: bool = False

    @property
    def text(self) -> str:
        return _worded(KINDS[self.kind], self.voided)

    def fields(self) -> Json:
        return {"entry": self.entry, "kind": self.kind, "text": self.text}


def warnings_in(lines: Iterable[bytes], about: Collection[int] | None = None) -> list[Caveat]:
    """`lines` are whole turns: one, or all. `about` keeps what bears on some entries, such as a battle's."""
    watched = TurnWarnings(lines)
    return watched.found if about is None else watched.about(about)


class TurnWarnings:
    """The warnings of whole turns, found once so that several parts of them can be asked about."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        watch, self._turns, self._rolled = WarningFinder(), dict[int, int](), set[int]()
        for entry in map(read_entry, lines):
            watch.see(entry)
            self._turns[entry.n] = entry.turn
            if entry.rolls:
                self._rolled.add(entry.n)
        self.found = watch.found

    def about(self, entries: Collection[int]) -> list[Caveat]:
        last_roll = {self._turns[n]: n for n in sorted(self._rolled.intersection(entries))}
        return [
            found
            for found in self.found
            if found.entry in entries
            or (found.kind in _STEERING and found.entry < last_roll.get(self._turns[found.entry], 0))
        ]


def heading() -> str:
    return _("What rests on the referee's word")


def grouped(warnings: Iterable[Caveat]) -> list[str]:
    """One line for each kind, with its entries, and another for those that are voided."""
    entries: dict[tuple[str, bool], list[int]] = {
        (kind, voided): [] for kind in KINDS for voided in (False, True)
    }
    for warning in warnings:
        entries[warning.kind, warning.voided].append(warning.entry)
    return [
        about_entries(found, _worded(KINDS[kind], voided))
        for (kind, voided), found in entries.items()
        if found
    ]


def _worded(message: str, voided: bool) -> str:
    return as_voided(_(message)) if voided else _(message)


def about_entries(entries: list[int], text: str, most: int = 12) -> str:
    """As in "Entries 3, 7–9: …". A long list keeps its newest."""
    runs: list[list[int]] = []
    for n in entries:
        if runs and runs[-1][1] == n - 1:
            runs[-1][1] = n
        else:
            runs.append([n, n])
    numbers = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs[-most:])
    if len(runs) > most:
        return _("{count} entries, lately {numbers}: {text}", count=len(entries), numbers=numbers, text=text)
    return ngettext(
        "Entry {numbers}: {text}", "Entries {numbers}: {text}", len(entries), numbers=numbers, text=text
    )


@dataclass
class WarningFinder:
    """Finds the warnings of entries that it is shown in order."""

    found: list[Caveat] = field(default_factory=list)
    _turn: int | None = None
    _at: str | None = None
    _revision: int | None = None  # today's
    # The turn's phrases that still count: each one's entry, and whether a player has spoken by then.
    _phrases: list[tuple[int, bool]] = field(default_factory=list)
    _stirred: set[str] = field(default_factory=set)  # the turn's values of luck that hold a player's phrase

    def copy(self) -> "WarningFinder":
        return replace(self, found=[*self.found], _phrases=[*self._phrases], _stirred={*self._stirred})

    def see(self, entry: Entry) -> None:
        if entry.turn != self._turn:
            self._turn, self._phrases, self._stirred = entry.turn, [], set()
        kinds: set[str] = set()
        for event in entry.events:
            if event["type"] in _WATCHED or entry.n == 1:
                kinds.update(self._of_event(entry, event))
        for roll in entry.rolls:
            if roll["source"] == "table":
                kinds.add("table_dice")
            elif roll["luck"] not in self._stirred and entry.n > 1:  # nobody can speak before the opening
                kinds.add("no_luck")
        if entry.repeats:  # it has the warnings of its original
            start = bisect_left(self.found, entry.repeats, key=lambda warning: warning.entry)
            end = bisect_left(self.found, entry.repeats + 1, key=lambda warning: warning.entry)
            kinds |= {"referee_luck"} & {warning.kind for warning in self.found[start:end]}
            self.found[start:end] = [each for each in self.found[start:end] if not each.voided]
        if entry.actor == REFEREE and entry.order["verb"].startswith(BY_HAND):
            kinds.add("adjustment")
        elif entry.order["verb"] == "settle":
            kinds.add("attested")
        if self._at not in (None, entry.at) and _moment(entry.at) < _moment(self._at or ""):
            kinds.add("clock")
        self._at = entry.at
        if kinds:
            self.found += [Caveat(entry.n, kind) for kind in KINDS if kind in kinds]

    def _of_event(self, entry: Entry, event: Json) -> Iterable[str]:
        kind = event["type"]
        if kind == LuckAdded.TYPE:
            is_the_referees = entry.actor == REFEREE or bool(entry.corrects)
            stirred = not is_the_referees or bool(self._phrases and self._phrases[-1][1])
            self._phrases.append((entry.n, stirred))
            if stirred:
                self._stirred.add(event["luck"])
            if is_the_referees:
                yield "referee_luck"
        elif kind in VOIDS:
            yield from self._of_void(event)
        elif kind in _NAMED:
            yield _NAMED[kind]
        elif kind in (CampaignOpened.TYPE, RulesRevised.TYPE):
            if kind == CampaignOpened.TYPE:
                self._revision = rule_set(event["rules"]).REVISION
            if self._revision not in (None, event["revision"]):
                yield "other_revision"
        elif kind.endswith(".attested"):
            yield "attested"

    def _of_void(self, void: Json) -> Iterable[str]:
        self._void_from(void["first"])
        reaches_luck = bool(self._phrases) and self._phrases[-1][0] >= void["first"]
        self._phrases = [phrase for phrase in self._phrases if phrase[0] < void["first"]]
        if void["type"] == TurnReopened.TYPE:
            self._phrases, self._stirred = [], set()
            yield "reopened"
        elif void["type"] == EntriesCorrected.TYPE:
            yield "corrected"
            if void["dice_seen"] or reaches_luck:
                yield "corrected_after_dice"
        else:
            yield from ["void_after_dice"] * void["dice_seen"] + ["void_of_luck"] * reaches_luck

    def _void_from(self, first: int) -> None:
        start = bisect_left(self.found, first, key=lambda warning: warning.entry)
        self.found[start:] = [
            replace(warning, voided=warning.kind in _TOLD_AS_VOIDED)
            for warning in self.found[start:]
            if warning.kind not in _UNDONE_BY_A_VOID
        ]


_NAMED = {EntryAdjusted.TYPE: "corrected", CorrectionAbandoned.TYPE: "correction_abandoned"}
_WATCHED = {LuckAdded.TYPE, RulesRevised.TYPE, *VOIDS, *_NAMED}


def _moment(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()
