"""From the nation game's events to its tables."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, cast

from ledger.agreements.book import OVERALL
from ledger.agreements.standing import StandingMarked
from ledger.core.entry import Entry
from ledger.core.lateness import is_own_order
from ledger.core.model import Event, Json
from ledger.core.state import TurnStarted
from ledger.core.vacancy import Successor
from ledger.i18n import _
from ledger.rules.nations.accounts import Accounted
from ledger.rules.nations.end_of_turn import TurnEnded
from ledger.rules.nations.founding import NationFounded
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import UnitsLeased
from ledger.rules.nations.upkeep import UpkeepPaid
from projections.database.agreements import AgreementRows
from projections.database.projector import Projector
from projections.database.tables import Rows
from projections.nations import present, tables
from projections.nations.army_rows import ArmyRows
from projections.nations.battles import BattleRows
from projections.nations.history import HistoryRows

_Note = Callable[["NationsProjector", World, Entry, Any, str], None]


@cache
def _traits(kind: type[Event]) -> tuple[_Note | None, bool, bool]:
    return _NOTES.get(kind), issubclass(kind, Accounted) and kind is not NationFounded, _is_harmless(kind)


def _is_harmless(kind: type[Event]) -> bool:
    """Whether it leaves land, units, battles and prices alone: it knows only accounts, or agreements."""
    return kind.apply in (Event.apply, Accounted.apply) or kind.apply.__module__.startswith(
        "ledger.agreements."
    )


def _prices(state: World) -> object:
    """What upkeep rests on, besides land and holdings. None if units cost any."""
    return None if state.units_have_upkeep else (state.house_rules.occupation_cost, {**state.holding_types})


class NationsProjector(Projector):
    TABLES = tables.TABLES
    QUERIES = tables.QUERIES

    def __init__(self, rows: Rows, state: World) -> None:
        super().__init__(rows, state)
        self._agreements = AgreementRows(rows, state)
        self._battles = BattleRows(rows, state)
        self._history = HistoryRows(rows, state)
        self._armies = ArmyRows(rows, state)
        self._ended = state.turn - 1
        self._silent_since = dict(rows.db.execute("SELECT name, silent_since FROM nations"))
        self._holders = {cell: present.holders(state, cell) for cell in state.land}
        self._upkeep, self._prices = present.upkeeps(state), _prices(state)
        self._map_basis = present.basis_of_map_rows(state) if state.entry > 1 else None
        self._may_have_changed = 0  # the last entry with an event that wasn't harmless

    def see(self, state: World, entry: Entry, event: Event, summary: str) -> None:
        note, is_accounted, is_harmless = _traits(type(event))
        self._agreements.see(state, entry, event, summary)
        if not is_harmless or hasattr(event, "battle"):
            self._battles.see(state, entry, event)
        if note:
            note(self, state, entry, event, summary)
        if is_accounted:
            for nation, figure, amount in cast(Accounted, event).changes():
                if amount:
                    self.rows.waiting[figure].append((entry.n, entry.turn, nation, amount, summary))
        if not is_harmless:
            self._may_have_changed = entry.n
            if cells := state.changed_cells:
                state.changed_cells, self._map_basis = {}, None
                self._note_land(state, entry, cells)
                self._history.cells.update(cells)
            # Adding upkeep up is slow, and most events change nothing that it rests on.
            before, self._prices = self._prices, _prices(state)
            if cells or before is None or before != self._prices:
                self._note_upkeep(state, entry, event, summary)

    def after(self, state: World, entry: Entry) -> None:
        if self._may_have_changed == entry.n:
            self._history.after(state, entry)
            self._armies.after(state, entry)
        if is_own_order(entry):
            self._silent_since[entry.actor] = entry.turn + 1
        elif entry.order["verb"] == Successor.VERB:
            self._silent_since[entry.order["player"]] = entry.turn

    def flush(self, state: World) -> None:
        self._battles.flush()
        self.rows.replace_all("nations", present.nations(state, self._silent_since))
        before, self._map_basis = self._map_basis, present.basis_of_map_rows(state)
        for table, rows in (present.ROWS | ({} if before == self._map_basis else present.MAP_ROWS)).items():
            self.rows.replace_all(table, rows(state))
        for agreement in self._agreements.flush():
            self.rows.db.execute("DELETE FROM debts WHERE agreement = ?", [agreement.name])
            for debt in present.debts(state, agreement):
                self.rows.put("debts", *debt)

    @staticmethod
    def standings(state: World) -> list[Json]:
        figures = present.figures(state)
        return [
            {"name": name, **figures[name], "partners": state.agreements.figure(name).partners}
            for name in state.players()
        ]

    def _note_land(self, state: World, entry: Entry, cells: Iterable[str]) -> None:
        for cell in cells:
            if (holders := present.holders(state, cell)) != self._holders.get(cell, present.UNOWNED):
                self._holders[cell] = holders
                self.rows.put("territory_changes", entry.n, entry.turn, cell, *holders)

    def _note_upkeep(self, state: World, entry: Entry, event: Event, summary: str) -> None:
        if (upkeep := present.upkeeps(state)) != self._upkeep:
            turn = max(
                state.turn, self._ended + 1
            )  # prices change between one turn's end and the next's start
            reason = _("New prices take effect.") if type(event) is TurnStarted else summary
            for name, amount in upkeep.items():
                if change := amount - self._upkeep.get(name, 0):
                    self.rows.put("upkeep_changes", entry.n, turn, name, change, reason)
            self._upkeep = upkeep

    def _founded(self, state: World, entry: Entry, event: NationFounded, summary: str) -> None:
        start = event.nation
        self._silent_since[start.name] = entry.turn
        self.rows.put(
            "foundings", start.name, entry.n, entry.turn, start.treasury, start.happiness, start.population
        )

    def _upkeep_paid(self, state: World, entry: Entry, event: UpkeepPaid, summary: str) -> None:
        self.rows.put("upkeep", entry.n, entry.turn, event.nation, event.amount, summary)

    def _leased(self, state: World, entry: Entry, event: UnitsLeased, summary: str) -> None:
        for role in (event.owner, "supplier"), (event.host, "employer"):
            self.rows.put("mercenary_standing", *role, *state.agreements.figure(*role))

    def _marked(self, state: World, entry: Entry, event: StandingMarked, summary: str) -> None:
        for role in (figure.role for figure in event.figures if figure.role != OVERALL):
            self.rows.put(
                "mercenary_standing", event.player, role, *state.agreements.figure(event.player, role)
            )

    def _turn_ended(self, state: World, entry: Entry, event: TurnEnded, summary: str) -> None:
        self._ended = event.turn
        for name, figures in present.figures(state).items():
            self.rows.put("nation_turns", event.turn, name, *figures.values())


_NOTES: dict[type[Event], _Note] = {
    NationFounded: NationsProjector._founded,
    UpkeepPaid: NationsProjector._upkeep_paid,
    UnitsLeased: NationsProjector._leased,
    StandingMarked: NationsProjector._marked,
    TurnEnded: NationsProjector._turn_ended,
}

PROJECTOR = NationsProjector
