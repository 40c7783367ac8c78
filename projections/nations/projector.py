"""From the nation game's events to its tables."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from ledger.core.entry import Entry
from ledger.core.model import Event, Json
from ledger.core.state import CampaignOpened
from ledger.rules.nations.accounts import Accounted
from ledger.rules.nations.battle.aftermath import BattleEnded
from ledger.rules.nations.battle.blows import BattleEvent, UnitsFell
from ledger.rules.nations.conquest import CellChanged
from ledger.rules.nations.end_of_turn import TurnEnded, UpkeepPaid
from ledger.rules.nations.founding import CellsGranted, NationFounded
from ledger.rules.nations.recruiting import UnitsBought
from ledger.rules.nations.referee import CellAdjusted, FigureAdjusted, UnitsAdjusted
from ledger.rules.nations.setup.opening import OccupationAttested
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import UnitsLeased
from projections.database.agreements import AgreementRows
from projections.database.projector import Projector
from projections.database.tables import Rows
from projections.nations import tables
from projections.nations.battles import BattleRows

_Handler = Callable[["NationsProjector", World, Entry, Any, str], None]


class NationsProjector(Projector):
    TABLES = tables.TABLES
    QUERIES = tables.QUERIES

    def __init__(self, rows: Rows, state: World) -> None:
        super().__init__(rows, state)
        self._agreements = AgreementRows(rows)
        self._battles = BattleRows(rows, state)
        self._upkeep = {name: state.upkeep(name) for name in state.nations}
        self._cells: dict[str, None] = {}
        self._roles: dict[tuple[str, str], None] = {}

    def see(self, state: World, entry: Entry, event: Event, summary: str) -> None:
        self._agreements.see(state, entry, event, summary)
        for handler in _handlers(type(event)):
            handler(self, state, entry, event, summary)

    def flush(self, state: World) -> None:
        self._agreements.flush()
        self._battles.flush()
        for name, nation in state.nations.items():
            partners = state.agreements.figure(name).partners
            self.rows.put(
                "nations", name, *_figures(state, name).values(), partners, nation.income, nation.capital
            )
        for cell in self._cells:
            resources = ", ".join(state.resources.get(cell, ())) or None
            self.rows.put(
                "territory",
                cell,
                *_holders(state, cell),
                state.board.cells[cell].label,
                state.figures.get(cell),
                resources,
            )
        self._cells.clear()
        for name, role in self._roles | {
            key: None for key in state.agreements.figures if key[1] in ("supplier", "employer")
        }:
            self.rows.put("mercenary_standing", name, role, *state.agreements.figure(name, role))
        self.rows.replace_all("armies", _armies(state))

    @staticmethod
    def standings(state: World) -> list[Json]:
        return [
            {"name": name, **_figures(state, name), "partners": state.agreements.figure(name).partners}
            for name in state.nations
        ]

    def _opened(self, state: World, entry: Entry, event: CampaignOpened, summary: str) -> None:
        self._cells.update(dict.fromkeys(state.board.cells))

    def _founded(self, state: World, entry: Entry, event: NationFounded, summary: str) -> None:
        start = event.nation
        self.rows.put(
            "foundings", start.name, entry.n, entry.turn, start.treasury, start.happiness, start.population
        )
        self._moved(state, entry, [*start.metropole, *start.cells])

    def _accounted(self, state: World, entry: Entry, event: Accounted, summary: str) -> None:
        for nation, figure, amount in () if type(event) is NationFounded else event.changes():
            if amount:
                self.rows.put(figure, entry.n, entry.turn, nation, amount, summary)

    def _cell_changed(
        self, state: World, entry: Entry, event: CellChanged | CellAdjusted | OccupationAttested, summary: str
    ) -> None:
        self._moved(state, entry, [event.cell])

    def _granted(self, state: World, entry: Entry, event: CellsGranted, summary: str) -> None:
        self._moved(state, entry, event.cells)

    def _moved(self, state: World, entry: Entry, cells: Iterable[str]) -> None:
        for cell in cells:
            self._cells[cell] = None
            self.rows.put("territory_changes", entry.n, entry.turn, cell, *_holders(state, cell))

    def _men_taken(
        self, state: World, entry: Entry, event: UnitsBought | FigureAdjusted, summary: str
    ) -> None:
        self._cells.update(dict.fromkeys(event.from_cells))

    def _upkeep_may_change(self, state: World, entry: Entry, event: Event, summary: str) -> None:
        if not state.units_have_upkeep and "troops" in event.__dict__:
            return
        for name in state.nations:
            if change := state.upkeep(name) - self._upkeep.get(name, 0):
                self._upkeep[name] = self._upkeep.get(name, 0) + change
                self.rows.put("upkeep_changes", entry.n, entry.turn, name, change, summary)

    def _upkeep_paid(self, state: World, entry: Entry, event: UpkeepPaid, summary: str) -> None:
        self.rows.put("upkeep", entry.n, entry.turn, event.nation, event.amount, summary)

    def _fought(self, state: World, entry: Entry, event: BattleEvent | BattleEnded, summary: str) -> None:
        self._battles.see(state, entry, event)

    def _leased(self, state: World, entry: Entry, event: UnitsLeased, summary: str) -> None:
        self._roles.update({(event.owner, "supplier"): None, (event.host, "employer"): None})

    def _turn_ended(self, state: World, entry: Entry, event: TurnEnded, summary: str) -> None:
        for name in state.nations:
            self.rows.put("nation_turns", event.turn, name, *_figures(state, name).values())


_LAND_EVENTS = (CellChanged, CellAdjusted, OccupationAttested)
_HANDLERS: list[tuple[tuple[type[Event], ...], _Handler]] = [
    ((CampaignOpened,), NationsProjector._opened),
    ((NationFounded,), NationsProjector._founded),
    ((Accounted,), NationsProjector._accounted),
    (_LAND_EVENTS, NationsProjector._cell_changed),
    ((CellsGranted,), NationsProjector._granted),
    ((UnitsBought, FigureAdjusted), NationsProjector._men_taken),
    (
        (*_LAND_EVENTS, NationFounded, UnitsFell, UnitsBought, UnitsAdjusted),
        NationsProjector._upkeep_may_change,
    ),
    ((UpkeepPaid,), NationsProjector._upkeep_paid),
    ((BattleEvent, BattleEnded), NationsProjector._fought),
    ((UnitsLeased,), NationsProjector._leased),
    ((TurnEnded,), NationsProjector._turn_ended),
]


@cache
def _handlers(kind: type[Event]) -> list[_Handler]:
    return [handler for kinds, handler in _HANDLERS if issubclass(kind, kinds)]


def _figures(state: World, name: str) -> dict[str, int]:
    nation = state.nations[name]
    return {
        "treasury": nation.treasury,
        "population": nation.population,
        "happiness": nation.happiness,
        "upkeep": state.upkeep(name),
        "cells": len(nation.held),
        "standing": state.agreements.figure(name).standing,
    }


def _holders(state: World, cell: str) -> tuple[str | None, str | None, bool]:
    land = state.land.get(cell)
    return (land.owner, land.occupier, land.metropole) if land else (None, None, False)


def _armies(state: World) -> list[tuple[object, ...]]:
    counts: dict[tuple[str, str, str, str], list[int]] = {}
    for group, count in state.all_units():
        counts.setdefault((group.owner, group.commander, group.unit, group.cell), [0, 0])[0] += count
    for name in state.nations:
        for group, count in state.free_units(name).items():
            counts[group.owner, group.commander, group.unit, group.cell][1] += count
    return [(*key[:3], key[3] or None, *both) for key, both in sorted(counts.items())]


PROJECTOR = NationsProjector
