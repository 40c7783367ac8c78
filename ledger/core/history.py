"""Folding entries into a state. No rule is worked out again, and no die is rolled."""

from collections.abc import Callable, Iterable, Mapping

from ledger.core.corrections import EntriesCorrected, TurnReopened
from ledger.core.dice import DiceCommitted, DiceRevealed
from ledger.core.engine import Game, blank_game
from ledger.core.entry import CORRECTED_FORMAT, Entry, Record, digest, read_entry
from ledger.core.model import Event, Json
from ledger.core.private import read_private
from ledger.core.seals import SealOpened, SecretSealed, content_of
from ledger.core.state import CampaignOpened, EntriesVoided
from ledger.core.void import keep_traces
from ledger.errors import Damaged, Refusal
from ledger.i18n import _

Preimages = Mapping[str, bytes]
Watcher = Callable[[Event], None]

# What folding can raise on entries that this program didn't write.
MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    AssertionError,
    StopIteration,
)
UNREADABLE = (Damaged, *MALFORMED)

VOIDS = {kind.TYPE: kind for kind in (EntriesVoided, EntriesCorrected, TurnReopened)}
VOID_MARK = b'"entries.'  # how each of those types begins
CORRECTED_MARK = f'{{"format":{CORRECTED_FORMAT},'.encode()
_OPENING_MARKS = (f'"{SealOpened.TYPE}"'.encode(), f'"{DiceRevealed.TYPE}"'.encode())


def void_in(line: bytes) -> EntriesVoided | None:
    """A correction and a reopening are voids too."""
    if VOID_MARK not in line:
        return None
    events = read_entry(line).events
    kind = VOIDS.get(events[0].get("type", "")) if events else None
    return kind.read(events[0]) if kind else None


def voided_by(lines: Iterable[bytes]) -> set[int]:
    """The numbers of the entries that these lines cancel. A void itself stays, as the reason."""
    voided: set[int] = set()
    voids: set[int] = set()
    for line in lines:
        if void := void_in(line):
            n = read_entry(line).n
            voids.add(n)
            voided.update(range(max(void.first, 1), n))
    return voided - voids


class Successors:
    """What stands for the entries that corrections struck, among some lines."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._repeated_by: dict[int, int] = {}
        self._replaced_by: dict[int, list[int]] = {}
        for entry in (read_entry(line) for line in lines if line.startswith(CORRECTED_MARK)):
            if entry.repeats:
                self._repeated_by[entry.repeats] = entry.n
            elif entry.corrects:
                self._replaced_by.setdefault(entry.corrects, []).append(entry.n)

    def newest(self, n: int) -> int:
        """The last entry to repeat it, or else itself."""
        while n in self._repeated_by:
            n = self._repeated_by[n]
        return n

    def of(self, numbers: Iterable[int]) -> list[int]:
        """The newest of each. One that was replaced stays, before those that replace it."""
        found = []
        for n in map(self.newest, numbers):
            found += [n, *self.of(self._replaced_by.get(n, ()))]
        return found


def openings_in(line: bytes) -> dict[str, bytes]:
    """The seeds and seals that a line opens, by their true hash."""
    if _OPENING_MARKS[0] not in line and _OPENING_MARKS[1] not in line:
        return {}
    preimages = []
    for event in read_entry(line).events:
        if event.get("type") == SealOpened.TYPE:
            preimages.append(SealOpened.read(event).preimage)
        elif event.get("type") == DiceRevealed.TYPE:
            preimages.append(bytes.fromhex(event["seed"]))
    return {digest(preimage): preimage for preimage in preimages}


def opening_of(entry: Entry) -> CampaignOpened:
    if not entry.events or entry.events[0].get("type") != CampaignOpened.TYPE:
        raise Damaged(_("The first entry doesn't open a campaign."))
    return CampaignOpened.read(entry.events[0])


def sealed_order_of(entry: Entry) -> str | None:
    """The seal that holds an entry's order, if the order is sealed."""
    return next(
        (
            event["seal"]
            for event in entry.events
            if event["type"] == SecretSealed.TYPE and event["holds_order"]
        ),
        None,
    )


def fold(
    game: Game | None,
    records: Iterable[Record],
    voided: set[int],
    *,
    private: bool,
    player: str | None = None,
) -> Game:
    """Carry a game on through some records, or start one. Of the secrets, a `player` gets only theirs."""
    for record in records:
        try:
            entry = read_entry(record.line)
            game = game or blank_game(opening_of(entry))[0]
            secrets = read_private(record.private if private else b"").preimages
            known = _readable(game, entry, secrets, player) if player else secrets
            advance(game, entry, record.line, known, voided=entry.n in voided)
        except UNREADABLE as fault:
            raise damaged(record.n, fault) from None
    if game is None:
        raise damaged(1)
    return game


def advance(
    game: Game,
    entry: Entry,
    line: bytes,
    known: Preimages,
    *,
    voided: bool = False,
    watch: Watcher | None = None,
    head: str = "",
) -> None:
    """Apply the next entry, whose hash may be given. `watch` sees each published event once applied."""
    if entry.n != game.n + 1 or entry.prev != game.head:
        raise Damaged(_("It doesn't follow from the entry before it."))
    if voided:
        keep_traces(game.state, entry, known)
    elif not is_void(entry) or entry.events[0]["type"] == TurnReopened.TYPE:
        apply_entry(game, entry, known, watch)
    game.n, game.head = entry.n, head or digest(line)


def apply_entry(game: Game, entry: Entry, known: Preimages, watch: Watcher | None = None) -> None:
    game.state.entry, game.state.now = entry.n, entry.given_at or entry.at
    dice = game.state.dice
    apply_events(game, entry.events, known, watch)
    for roll in entry.rolls:
        (dice if entry.n > 1 else game.state.dice).count(roll)
    for swap in entry.swapped or ():
        dice.swap(*swap)


def is_void(entry: Entry) -> bool:
    return bool(entry.events) and entry.events[0].get("type") in VOIDS


def apply_events(game: Game, events: Iterable[Json], known: Preimages, watch: Watcher | None = None) -> None:
    state, read = game.state, game.rules.event
    for stored in events:
        event = read(stored)
        event.apply(state)
        if known:
            _apply_secret(game, event, known)
        if watch:
            watch(event)


def damaged(n: int, fault: Exception | None = None) -> Damaged:
    return Damaged(
        _(
            "Entry {n} of this campaign can't be read. {reason} Nothing was changed: "
            "restore a backup if it persists.",
            n=n,
            reason=fault.message if isinstance(fault, Refusal) else _("It is damaged."),
        )
    )


def _readable(game: Game, entry: Entry, preimages: Preimages, player: str) -> Preimages:
    """Of an entry's seals, the player's own and those that are shared with them."""
    known = {}
    for event in entry.events:
        if event["type"] == SecretSealed.TYPE and (preimage := preimages.get(event["seal"])):
            held = map(game.rules.event, content_of(preimage)["events"])
            if event["owner"] == player or any(player in each.shared_with(game.state) for each in held):
                known[event["seal"]] = preimage
    return known


def _apply_secret(game: Game, event: Event, known: Preimages) -> None:
    if type(event) is DiceCommitted:
        game.state.dice.seed = known.get(event.commitment)
    elif type(event) is SecretSealed and (preimage := known.get(event.seal)):
        game.state.seals.learn(event.seal, preimage)
        for stored in content_of(preimage)["events"]:
            game.rules.event(stored).apply(game.state)
