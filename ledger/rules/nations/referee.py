"""The referee's corrections, each with a public reason."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from ledger import limits
from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.patterns import Matches, Parsed, Reader, Slot
from ledger.language.slots import Amount, Choice, Number, Player, Text
from ledger.language.tokens import tokenize
from ledger.rules.nations.accounts import FIGURE_WORDS, Accounted, Change
from ledger.rules.nations.actions.definitions import holding_text
from ledger.rules.nations.armies import check_holds, draw
from ledger.rules.nations.battle.coasts import check_may_stand
from ledger.rules.nations.conquest import population_of, vacate
from ledger.rules.nations.founding import own_troops
from ledger.rules.nations.recruiting import men_from_cells, take_men
from ledger.rules.nations.state import Land, World
from ledger.rules.nations.units import CELL, CELLS, UNIT, UNITS, Troops, UnitCount, troops_of, troops_text

Figure = Literal["treasury", "population", "happiness", "income"]

_FIGURES = Choice(
    {
        "treasury": ("treasury", "trésor|trésorerie"),
        "population": ("population", "population"),
        "happiness": ("happiness", "bonheur"),
        "income": ("income", "revenu|revenus"),
    }
)
_SIGNS = {"+": "+", "-": "-", "−": "-", "–": "-"}


class Signed(Slot):
    """A list with a sign, touching it or not, as in "+3 elite" or "- X1, X2". Each item may repeat it."""

    def __init__(self, sign: str, inner: Slot) -> None:
        self.sign, self.inner = sign, inner

    def match(self, reader: Reader, position: int) -> Matches:
        if not self.is_at(reader, position):
            reader.expect(position, f"“{self.sign}”")
            return
        letters = list(reader.line)
        for index in range(position, len(reader.tokens)):
            token = reader.tokens[index]
            starts_item = index == position or reader.key(index - 1) in (",", "and", "et")
            if starts_item and self.is_at(reader, index) and len(token.text) > 1:
                letters[token.start] = " "
        line, is_apart = "".join(letters), len(reader.tokens[position].text) == 1
        unsigned = reader if line == reader.line else Reader(line, tokenize(line), reader.state)
        yield from self.inner.match(unsigned, position + is_apart)

    def is_at(self, reader: Reader, position: int) -> bool:
        return _SIGNS.get((reader.key(position) or "")[:1]) == self.sign

    def write(self, value: object) -> str:
        return self.sign + self.inner.write(value)

    def usage(self) -> str:
        return self.sign + self.inner.usage()


class _SignedUnits(Signed):
    """Also reads "elite +3", as a figure is adjusted."""

    def __init__(self, sign: str) -> None:
        super().__init__(sign, UNITS)

    def match(self, reader: Reader, position: int) -> Matches:
        yield from super().match(reader, position)
        for unit, after in UNIT.match(reader, position):
            if reader.state and reader.state.lexicon("unit").knows(unit.text) and self.is_at(reader, after):
                for count, end in Signed(self.sign, Number()).match(reader, after):
                    yield [Parsed(UnitCount, {"count": count, "unit": unit})], end


class Adjustment(Event):
    nation: str
    because: str

    def words(self, change: str) -> str:
        return _(
            "The referee adjusts {nation}, {change}: “{because}”",
            nation=self.nation,
            change=change,
            because=self.because,
        )


class FigureAdjusted(Adjustment, Accounted):
    TYPE = "figure.adjusted"
    figure: Figure
    amount: int
    from_cells: dict[str, int]

    def changes(self) -> Sequence[Change]:
        if self.figure == "treasury" or self.figure == "happiness":
            return [Change(self.nation, self.figure, self.amount)]
        return []

    def apply(self, state: World) -> None:
        Accounted.apply(self, state)
        if self.figure == "income":
            state.nations[self.nation].income += self.amount
        elif self.figure == "population":
            take_men(state, self.nation, -self.amount, self.from_cells)

    def tell(self) -> str:
        return self.words(f"{_(FIGURE_WORDS[self.figure])} {self.amount:+}")


class UnitsAdjusted(Adjustment):
    TYPE = "units.adjusted"
    removed: bool
    troops: list[Troops]

    def apply(self, state: World) -> None:
        for part in self.troops:
            state.station(part.group, -part.count if self.removed else part.count)

    def tell(self) -> str:
        cells = {part.cell for part in self.troops}
        units = holding_text(troops_text(self.troops, self.nation), cells.pop() if len(cells) == 1 else None)
        return self.words(("−" if self.removed else "+") + units)


class CellAdjusted(Adjustment):
    TYPE = "cell.adjusted"
    cell: str
    removed: bool
    population: int | None = None  # None for an unowned cell with no figure

    def apply(self, state: World) -> None:
        if self.population is not None:
            state.figures[self.cell] = self.population
        state.lost_this_turn.pop(self.cell, None)
        owner = state.land[self.cell].owner if self.removed else self.nation
        state.hand_over(
            self.cell, None if self.removed and owner == self.nation else Land(owner), self.population or 0
        )

    def tell(self) -> str:
        return self.words(
            _("cell {cell} taken away", cell=self.cell)
            if self.removed
            else _("cell {cell} given", cell=self.cell)
        )


class _Adjust(Order):
    GIVEN_BY = "referee"
    nation: Player
    because: Text


class AdjustFigure(_Adjust):
    VERB = "adjust"
    ENGLISH = ("adjust {nation} {figure} (by) {amount} because {because}",)
    FRENCH = french_with_reason(
        "ajuste|ajuster {nation} {figure} (de) {amount}",
        "ajuste|ajuster (le|la) {figure} de|d'|du|des {nation} (de) {amount}",
    )
    HELP = N_("Change a nation's treasury, population, happiness or income.")
    EXAMPLE = 'referee: adjust Avalon treasury +10 because "a good harvest"'
    figure: Annotated[Figure, _FIGURES]
    amount: Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER), Amount(least=-limits.NUMBER)]

    def decide(self, state: World, act: Act) -> None:
        from_cells = men_from_cells(state, self.nation, -self.amount) if self.figure == "population" else {}
        act.emit(
            FigureAdjusted(
                nation=self.nation,
                because=self.because,
                figure=self.figure,
                amount=self.amount,
                from_cells=from_cells,
            )
        )


class AdjustUnits(_Adjust):
    VERB = "adjust units"
    ENGLISH = (
        "adjust {nation} [units] {added} [on|at|in {cell}] because {because}",
        "adjust {nation} [units] {removed} [on|at|in|from {cell}] because {because}",
    )
    FRENCH = french_with_reason(
        "ajuste|ajuster {nation} [unités] {added} [en|sur {cell}]",
        "ajuste|ajuster {nation} [unités] {removed} [en|sur {cell}]",
    )
    HELP = N_("Give a nation units with +, or take free ones away with -.")
    EXAMPLE = 'referee: adjust Avalon units +3 elite because "left out of the setup"'
    added: Annotated[list[UnitCount] | None, _SignedUnits("+")] = None
    removed: Annotated[list[UnitCount] | None, _SignedUnits("-")] = None
    cell: Annotated[str | None, CELL] = None

    def decide(self, state: World, act: Act) -> None:
        if self.cell:
            check_holds(state, self.nation, self.cell)
        if self.removed:
            troops = troops_of(draw(state.free_units(self.nation, self.cell), self.removed, self.nation))
        else:
            troops = own_troops(self.nation, self.added or [], state.types, self.cell or "")
            if self.cell:
                check_may_stand(state, self.cell, {part.group: part.count for part in troops})
        act.emit(
            UnitsAdjusted(nation=self.nation, because=self.because, removed=bool(self.removed), troops=troops)
        )


class AdjustCells(_Adjust):
    VERB = "adjust cells"
    ENGLISH = (
        "adjust {nation} cells|cell {added} because {because}",
        "adjust {nation} cells|cell {removed} because {because}",
    )
    FRENCH = french_with_reason(
        "ajuste|ajuster {nation} cases|case {added}", "ajuste|ajuster {nation} cases|case {removed}"
    )
    HELP = N_(
        "Make a nation the owner of cells with +. With -, a cell it owns becomes unowned, "
        "and one it occupies goes back."
    )
    EXAMPLE = 'referee: adjust Avalon cells +X1, X2 because "explored in turn 3"'
    RULE = "N2"
    added: Annotated[list[str] | None, Signed("+", CELLS)] = None
    removed: Annotated[list[str] | None, Signed("-", CELLS)] = None

    def decide(self, state: World, act: Act) -> None:
        for cell in dict.fromkeys(self.removed or self.added or ()):
            land = state.land.get(cell)
            if self.removed:
                check_holds(state, self.nation, cell)
            if land and land.metropole:
                raise Refusal(_("Cell {cell} is in a métropole, which never changes hands.", cell=cell))
            if cell in state.battles:
                raise Refusal(_("There is already an open battle at {cell}.", cell=cell), "N14")
            if self.added and land and (land.owner, land.occupier) == (self.nation, None):
                raise Refusal(_("Cell {cell} already belongs to {nation}.", cell=cell, nation=self.nation))
            population = population_of(state, cell) if land else state.figures.get(cell)
            act.emit(
                CellAdjusted(
                    nation=self.nation,
                    because=self.because,
                    cell=cell,
                    removed=bool(self.removed),
                    population=population,
                )
            )
            if land:
                vacate(state, act, cell, land.holder)
