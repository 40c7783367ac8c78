"""Striking entries, and deciding the later ones again on the corrected state (K7, K8)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from msgspec import structs

from ledger.core import entry as entries
from ledger.core.act import Act, Command, DependsOnSecret, DryAct
from ledger.core.copying import copied
from ledger.core.corrections import CORRECT_VERB, EntriesCorrected
from ledger.core.engine import Game
from ledger.core.entry import CORRECTED_FORMAT, Entry, Record, Roll, digest, line_of, read_entry
from ledger.core.history import advance, apply_entry, is_void, sealed_order_of, voided_by
from ledger.core.model import Json
from ledger.core.own_dice import OwnDice
from ledger.core.private import read_private, write_private
from ledger.core.replay import command_of, decide_again, struck_dice
from ledger.core.ruleset import RuleSet
from ledger.core.seals import Seal, SecretSealed
from ledger.core.state import GameState, PlayerAbsent
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.message import Fallen
from ledger.names import REFEREE
from ledger.store import Store
from ledger.store.snapshots import load_game

Replacement = Callable[[GameState], Command]  # its names are looked up when its turn comes


class _Unforeseen(Exception):
    """A preview has come to a roll whose outcome could change."""


class _Sealed(Exception):
    """A preview has come to a sealed order that others' orders may rest on."""


class _PreviewAct(DryAct):
    """It rolls only dice that everyone has seen."""

    def __init__(self, state: GameState, command: Command, seen: Sequence[Roll]) -> None:
        super().__init__(state, command)
        self._values = {(roll["stream"], roll["n"], roll["sides"]): roll["value"] for roll in seen}

    def rely_on(self, seals: Iterable[Seal]) -> None:
        if passed_over := next((seal for seal in seals if seal.preimage is None), None):
            raise DependsOnSecret(passed_over.owner, self)

    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        if (stream, n, sides) not in self._values:
            raise _Unforeseen
        return self._values[stream, n, sides]


def rewound(store: Store, game: Game, first: int) -> tuple[Game, list[Entry], dict[str, bytes]]:
    """The game as a void from that entry leaves it; the entries that counted; and their secrets."""
    records, past = list(store.records(first - 1, game.n)), load_game(store, first - 1, private=True)
    gone, counting, known = voided_by(record.line for record in records), [], dict[str, bytes]()
    for record in records:
        known |= read_private(record.private).preimages
        advance(past, entry := read_entry(record.line), record.line, known, voided=True)
        if entry.n not in gone and not is_void(entry):
            counting.append(entry)
    return past, counting, known


def same_outcome(rules: RuleSet, events: Sequence[Json], other: Sequence[Json]) -> bool:
    """But for their seals, which are never the same twice, and for fields that are newer than one of them."""
    one, two = ([each for each in some if each["type"] != SecretSealed.TYPE] for some in (events, other))
    return one == two or list(map(rules.event, one)) == list(map(rules.event, two))


def stopped_at_secret(n: int, secret: DependsOnSecret) -> str:
    return _("The preview stops at entry {n}: it depends on a secret of {owner}.", n=n, owner=secret.owner)


@dataclass
class Replay:
    store: Store
    present: Game
    changes: Mapping[int, Sequence[Replacement]]  # by entry
    dry_run: bool
    fallen: list[Fallen] = field(default_factory=list)
    has_looked: bool = False  # it has rolled a die that nobody had seen, or met another player's secret
    stopped: str | None = None  # why a preview went no further

    def __post_init__(self) -> None:
        self._game, self._struck, self._known = rewound(self.store, self.present, min(self.changes))
        self._dice = struck_dice(self._struck, self.present.rules, self.present.state)
        self._done: list[tuple[Entry, list[bytes]]] = []  # unchained, with their preimages
        self._at, self._checkpoint = entries.now(), (copied(self._game.state), 0)

    def run(self) -> Self:
        """A later order that is refused falls. The refusal of a replacement is raised."""
        for original in self._struck:
            own = OwnDice(original.rolls, self._dice)
            try:
                for make in self.changes.get(original.n, ()):
                    self._decide(original, make(self._game.state), own, is_repeat=False)
                if original.n not in self.changes:
                    self._repeat(original, own)
            except _Unforeseen:
                self.stopped = _(
                    "The preview stops at entry {n}: its dice could give another outcome.", n=original.n
                )
            except DependsOnSecret as secret:
                self.stopped = stopped_at_secret(original.n, secret)
            except _Sealed:
                self.stopped = _("The preview stops at entry {n}: its order is sealed.", n=original.n)
            if self.stopped:
                break
        return self

    def records(self, because: str) -> list[Record]:
        """The correction itself, and then each order that was decided again."""
        wrong, present = sorted(self.changes), self.present
        corrected = EntriesCorrected(
            first=wrong[0],
            last=present.state.entry,
            because=because,
            dice_seen=any(entry.rolls for entry in self._struck),
            entries=wrong,
            replaced_by=[len(self.changes[n]) for n in wrong],
            dropped=[each.entry.n for each in self.fallen],
        )
        order = {"verb": CORRECT_VERB, "entry": wrong[0], "because": because}
        heading = self._entry(
            present.n + 1, actor=REFEREE, order=order, rolls=[], events=[corrected.stored()]
        )
        records, head = [], present.head
        for entry, preimages in [(heading, []), *self._done]:
            line = line_of(structs.replace(entry, prev=head))
            records.append(Record(entry.n, line, write_private(preimages)))
            head = digest(line)
        return records

    def _repeat(self, original: Entry, own: OwnDice) -> None:
        if sealed_order_of(original):
            if self.dry_run:
                return self._pass_over(original)
            self.has_looked = True
        try:
            self._decide(original, command_of(original, self._game.rules, self._known), own, is_repeat=True)
        except Refusal as refusal:
            self._restore()
            self.fallen.append(Fallen.of(original, refusal))
        return None

    def _pass_over(self, sealed: Entry) -> None:
        """To try it would tell of what it holds. A preview can go on if the public saw nothing else of it."""
        if any(event["type"] not in (SecretSealed.TYPE, PlayerAbsent.TYPE) for event in sealed.events):
            raise _Sealed
        n = self.present.n + 2 + len(self._done)
        entry = structs.replace(sealed, format=CORRECTED_FORMAT, n=n, repeats=sealed.n, corrects=None)
        apply_entry(self._game, entry, {})
        self._done.append((entry, []))

    def _decide(self, original: Entry, command: Command, own: OwnDice, *, is_repeat: bool) -> None:
        state, n = self._game.state, self.present.n + 2 + len(self._done)
        state.entry, state.now = n, original.given_at or original.at
        kind = partial(_PreviewAct, seen=original.rolls if is_repeat else ()) if self.dry_run else Act
        act = kind(state, command)
        try:
            decide_again(self._game.rules, act, original, own, is_repeat=is_repeat)
        finally:
            self.has_looked |= act.met_secret or any(
                roll["source"] == "seed" and roll not in original.rolls for roll in act.rolls
            )
        is_seeded = any(roll["source"] == "seed" for roll in act.rolls)
        if self.dry_run and is_seeded and not same_outcome(self._game.rules, act.events, original.events):
            raise _Unforeseen
        order = {"verb": command.order.SEALED_AS} if act.order_is_sealed else command.stored_order()
        entry = self._entry(
            n,
            actor=original.actor,
            absent=original.absent,
            order=original.order if is_repeat else order,
            source=original.source,
            repeats=original.n if is_repeat else None,
            corrects=None if is_repeat else original.n,
            given_at=state.now,
            swapped=act.swapped or None,
            rolls=act.rolls,
            events=act.events,
        )
        self._done.append((entry, act.preimages))

    def _entry(self, n: int, **fields: Any) -> Entry:
        return Entry(
            format=CORRECTED_FORMAT, n=n, prev="", at=self._at, turn=self.present.state.turn, **fields
        )

    def _restore(self) -> None:
        """A refusal may leave the state half changed."""
        self._game.state, since = self._checkpoint
        for entry, preimages in self._done[since:]:
            apply_entry(self._game, entry, {digest(preimage): preimage for preimage in preimages})
        self._checkpoint = copied(self._game.state), len(self._done)
