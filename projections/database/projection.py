"""The loop that carries a public game on through published lines, and the tables with it."""

from collections.abc import Callable, Iterable

from pydantic_core import to_json
from sqlite_utils import Database

from ledger.core.dice import DiceRevealed
from ledger.core.engine import Game
from ledger.core.entry import Entry, read_entry
from ledger.core.history import MALFORMED, UNREADABLE, advance, damaged, is_void
from ledger.core.lateness import is_late
from ledger.core.model import Event
from ledger.core.seals import VOIDED, SealOpened
from ledger.i18n.naming import Names, naming
from projections.database.entry_rows import EntryRows
from projections.database.projector import projector_of
from projections.database.record import tables_of
from projections.database.tables import Rows
from projections.database.waypoints import Waypoints
from projections.story import summary

Told = tuple[str, list[str]]  # an entry's hash, and its events' summaries

_FLUSH_EVERY = 2_000


class Projection:
    def __init__(
        self,
        db: Database,
        game: Game,
        voided: set[int],
        *,
        with_entries: bool = True,
        with_waypoints: bool = True,
        told: Callable[[int], Told | None] = lambda n: None,
    ) -> None:
        """Without entries, the tables of `entry_rows` are left to someone else.

        `told` gives what they have already worked out of an entry, if anything.
        """
        self.game, self.with_entries = game, with_entries
        # Of the entries that were voided earlier, only those whose seals are still to be opened matter.
        self.voided = voided | {seal.entry for seal in game.state.seals.select(VOIDED)}
        self.waypoints, self._told = Waypoints(db, game.rules_name) if with_waypoints else None, told
        self.rows = Rows(db, tables_of(game.rules_name))
        self.projector = projector_of(game.rules_name)(self.rows, game.state)

    def run(self, lines: Iterable[bytes], built_by: str) -> None:
        game, flushed = self.game, self.game.n
        with naming(game.state):
            for n, line in enumerate(lines, game.n + 1):
                try:
                    self._take(read_entry(line), line)
                    if n - flushed >= _FLUSH_EVERY:
                        self._flush()
                        flushed = n
                except UNREADABLE as fault:
                    raise damaged(n, fault) from None
            try:
                self._show_the_present(built_by)
            except MALFORMED:
                raise damaged(game.n) from None

    def _show_the_present(self, built_by: str) -> None:
        game, state = self.game, self.game.state
        self.rows.replace_all("awaited", game.rules.awaited(state))
        house_rules = game.rules.house_rules(state).items()
        self.rows.replace_all("house_rules", [(name, to_json(value).decode()) for name, value in house_rules])
        commitment = None if state.ended else state.dice.commitment
        heading = state.name, game.rules_name, state.language, state.turn, state.ended, state.deadline
        clock = state.deadline_zone, state.paused_at is not None
        names = to_json(Names.of(state)).decode()
        self.rows.replace_all(
            "campaign", [(*heading, commitment, game.n, game.head, built_by, names, *clock)]
        )
        self.rows.replace_all("aliases", state.aliases.items())
        self.rows.replace_all("vacancies", [(player,) for player in state.vacant])
        self._flush()

    def _flush(self) -> None:
        self.projector.flush(self.game.state)
        self.rows.write()

    def _take(self, entry: Entry, line: bytes) -> None:
        game, see, voided = self.game, self.projector.see, entry.n in self.voided
        state, rules, commitment = game.state, game.rules, game.state.dice.commitment
        head, heard = self._told(entry.n) or ("", [])
        told: list[str] = []
        if late := not voided and is_late(state, entry):
            self.rows.put("late_orders", entry.n, entry.actor, state.deadline)

        def watch(event: Event) -> None:
            told.append(sentence := heard[len(told)] if heard else summary(event, rules, self.voided))
            if type(event) is DiceRevealed and not is_void(entry):
                self.rows.put("turns", entry.turn, entry.n, commitment, event.seed)
            elif type(event) is SealOpened:
                self.rows.put("openings", event.entry, entry.n, sentence, event.entry in self.voided)
            see(state, entry, event, sentence)

        advance(game, entry, line, {}, voided=voided, watch=watch, head=head)
        if not voided:
            self.projector.after(state, entry)
        if self.with_entries:
            EntryRows(self.rows, rules, self.voided).put(entry, line, game.head, told, late)
        if self.waypoints and game.n >= self.waypoints.due and not voided and not is_void(entry):
            self._flush()
            self.waypoints.leave(game)
