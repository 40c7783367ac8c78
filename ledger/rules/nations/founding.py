"""Founding nations and granting land (N2)."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from ledger.core.act import Act
from ledger.core.model import Event, Model, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.inputs.maps.board import Board
from ledger.language.slots import Amount, NewName, Player, Quoted
from ledger.names import check_actor_name
from ledger.rules.nations.accounts import Accounted, Change
from ledger.rules.nations.state import Land, Nation, World
from ledger.rules.nations.units import (
    CELL,
    CELLS,
    UNITS,
    Force,
    Group,
    Troops,
    UnitCount,
    UnitType,
    add,
    people_text,
    troops_of,
    troops_text,
    type_key,
)

METROPOLE_CELLS = 7
FULL_HAPPINESS = 100

_Optional = Annotated[int, Field(ge=0), Amount(least=0)]
_Reason = Annotated[str | None, Quoted()]


class Start(Model):
    """A nation as it enters the game."""

    name: str
    capital: str
    metropole: list[str]
    cells: list[str]
    treasury: int
    population: int
    happiness: int
    income: int
    troops: list[Troops]
    aliases: list[str] | None = None
    called: str | None = None  # in French sentences


class NationFounded(Accounted):
    TYPE = "nation.founded"
    nation: Start

    def changes(self) -> Sequence[Change]:
        start = self.nation
        return Change(start.name, "treasury", start.treasury), Change(
            start.name, "happiness", start.happiness
        )

    def apply(self, state: World) -> None:
        start = self.nation
        state.aliases |= dict.fromkeys(start.aliases or (), start.name)
        if start.called:
            state.called[start.name] = start.called
        state.add_nation(Nation(start.name, start.capital, 0, start.population, 0, start.income))
        super().apply(state)
        for cell in (*start.metropole, *start.cells):
            state.hand_over(cell, Land(start.name, metropole=cell in start.metropole), 0)
        for part in start.troops:
            state.station(part.group, part.count)

    def tell(self) -> str:
        start = self.nation
        return _(
            "{nation} enters the game with {cells} cells (capital {capital}), {treasury} UM, "
            "{people} and {units}.",
            nation=start.name,
            cells=len(start.metropole) + len(start.cells),
            capital=start.capital,
            treasury=start.treasury,
            people=people_text(start.population),
            units=troops_text(start.troops),
        )


class CellsGranted(Event):
    TYPE = "cells.granted"
    nation: str
    cells: list[str]

    def apply(self, state: World) -> None:
        for cell in self.cells:
            state.hand_over(cell, Land(self.nation), state.figures.get(cell, 0))

    def tell(self) -> str:
        return _("{nation} is granted {cells}.", nation=self.nation, cells=listing(self.cells))


def check_metropole(board: Board, cells: Sequence[str], capital: str) -> None:
    if len(set(cells)) != METROPOLE_CELLS or len(cells) != METROPOLE_CELLS:
        raise Refusal(
            _("A métropole has exactly 7 different cells, not {count}.", count=len(set(cells))), "N2"
        )
    if capital not in cells:
        raise Refusal(_("The capital, {cell}, must be one of the métropole's cells.", cell=capital), "N2")
    joined = {capital, *(cell for ring in board.distances(capital, cells) for cell in ring)}
    if apart := sorted(set(cells) - joined):
        raise Refusal(
            _("A métropole is connected, but its capital doesn't reach {cells}.", cells=listing(apart)), "N2"
        )


def check_unowned(state: World, cells: Sequence[str], rule: str | None = "N2") -> None:
    for cell in cells:
        if cell in state.land:
            raise Refusal(
                _("Cell {cell} already belongs to {nation}.", cell=cell, nation=state.land[cell].owner), rule
            )


def own_troops(
    nation: str, units: Sequence[UnitCount], types: Mapping[str, UnitType], cell: str = ""
) -> list[Troops]:
    """New units, which can only be the nation's own."""
    force: Force = {}
    for ask in units:
        if ask.owner not in (None, nation):
            raise Refusal(_("These can only be units of {nation}.", nation=nation))
        add(force, Group(nation, nation, type_key(types, ask.unit, nation), cell), ask.count)
    return troops_of(force)


class Found(Order):
    VERB = "found"
    ENGLISH = (
        "found {name} (capital {capital} (,)) on|at|with|metropole {cells} (,) "
        "[capital {capital}] (,) [treasury {treasury}] (,) "
        "[population {population}] (,) [income {income}] (,) [with {units}] [because {because}]",
    )
    FRENCH = (
        "fonde|fonder {name} sur|en|avec {cells} (,) [capitale {capital}] (,) [trésor {treasury}] (,) "
        "[population {population}] (,) [revenu {income}] (,) [avec {units}] [car {because}] (parce que "
        "{because})",
    )
    HELP = N_(
        "Found a nation on 7 connected, unowned cells. The first is its capital unless you name another."
    )
    EXAMPLE = (
        "referee: found Dune on D1, D2, D3, D4, D5, D6, D7 treasury 50 population 20000 income 5 with 8 basic"
    )
    RULE = "N2"
    GIVEN_BY = "referee"
    name: Annotated[str, NewName(N_("NAME"), is_player=True)]
    cells: Annotated[list[str], Field(min_length=1), CELLS]
    capital: Annotated[str | None, CELL] = None
    treasury: _Optional = 0
    population: _Optional = 0
    income: _Optional = 0
    units: Annotated[list[UnitCount] | None, UNITS] = None
    because: _Reason = None

    def decide(self, state: World, act: Act) -> None:
        check_actor_name(self.name, [*state.nations, *state.aliases])
        capital = self.capital or self.cells[0]
        check_unowned(state, self.cells)
        check_metropole(state.board, self.cells, capital)
        start = Start(
            name=self.name,
            capital=capital,
            metropole=self.cells,
            cells=[],
            treasury=self.treasury,
            population=max(self.population, sum(state.figures.get(cell, 0) for cell in self.cells)),
            happiness=FULL_HAPPINESS,
            income=self.income,
            troops=own_troops(self.name, self.units or [], types=state.types),
        )
        act.emit(NationFounded(nation=start))


class Grant(Order):
    VERB = "grant"
    ENGLISH = (
        "grant {cells} to {nation} [because {because}]",
        "grant {nation} (cells|cell) {cells} [because {because}]",
    )
    FRENCH = (
        "accorde|accorder|attribue|attribuer ((les|la) cases|case) {cells} à|au|aux {nation} [car {because}] "
        "(parce que {because})",
        "accorde|accorder|attribue|attribuer à|au|aux {nation} ((les|la) cases|case) {cells} [car {because}] "
        "(parce que {because})",
    )
    HELP = N_("Give unowned cells to a nation.")
    EXAMPLE = "referee: grant X1, X2 to Avalon"
    RULE = "N2"
    GIVEN_BY = "referee"
    cells: Annotated[list[str], Field(min_length=1), CELLS]
    nation: Player
    because: _Reason = None

    def decide(self, state: World, act: Act) -> None:
        check_unowned(state, self.cells)
        act.emit(CellsGranted(nation=self.nation, cells=list(dict.fromkeys(self.cells))))
