"""Cells that change hands, and what it costs (N18, N20)."""

from collections.abc import Sequence
from dataclasses import replace

from ledger.agreements.verdicts import judge
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.nations.accounts import Accounted, Change, check_funds
from ledger.rules.nations.armies import check_holds, withdraw_garrisons
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.state import Land, World
from ledger.rules.nations.treaties.loans import end_loan
from ledger.rules.nations.units import CellName, people_text


class CellChanged(Event):
    cell: str
    nation: str  # who holds it now
    former: str  # who held it, or for an occupied cell that is ceded, who owned it
    population: int

    def give(self, state: World, land: Land) -> None:
        state.figures[self.cell] = self.population
        state.hand_over(self.cell, land, self.population)

    def words(self, sentence: str) -> str:
        return _(
            sentence,
            nation=self.nation,
            cell=self.cell,
            former=self.former,
            people=people_text(self.population),
        )


class CellOccupied(CellChanged):
    TYPE = "cell.occupied"

    def apply(self, state: World) -> None:
        self.give(state, replace(state.land[self.cell], occupier=self.nation))
        state.lost_this_turn.setdefault(self.cell, []).append(self.former)

    def tell(self) -> str:
        return self.words(N_("{nation} occupies {cell}, taken from {former} with its {people}."))


class CellRetaken(CellChanged):
    TYPE = "cell.retaken"

    def apply(self, state: World) -> None:
        self.give(state, replace(state.land[self.cell], occupier=None))
        state.lost_this_turn.setdefault(self.cell, []).append(self.former)

    def tell(self) -> str:
        return self.words(N_("{nation} retakes {cell} from {former}, with its {people}."))


class CellReturned(CellChanged):
    TYPE = "cell.returned"

    def apply(self, state: World) -> None:
        self.give(state, replace(state.land[self.cell], occupier=None))
        state.lost_this_turn.pop(self.cell, None)

    def tell(self) -> str:
        return self.words(N_("{former} returns {cell} to {nation}, with its {people}."))


class CellCeded(CellChanged, Accounted):
    TYPE = "cell.ceded"
    unrest: int
    in_peace: bool | None = None  # said only where no unrest shows it

    def changes(self) -> Sequence[Change]:
        return [Change(self.nation, "happiness", -self.unrest)] if self.unrest else []

    def apply(self, state: World) -> None:
        if state.holder(self.cell) != self.nation:
            state.lost_this_turn.pop(self.cell, None)
        self.give(state, Land(self.nation, improvements=[] if self.unrest or self.in_peace else None))
        Accounted.apply(self, state)

    def tell(self) -> str:
        text = self.words(N_("{former} cedes {cell} to {nation}, with its {people}."))
        if not self.unrest:
            return text
        return _(
            "{text} {nation} loses {unrest} happiness.", text=text, nation=self.nation, unrest=self.unrest
        )


def population_of(state: World, cell: str) -> int:
    """Its own figure, or its share of its holder's undivided population."""
    if cell in state.figures:
        return state.figures[cell]
    holder = state.land[cell].holder
    sharing = sum(other not in state.figures for other in state.nations[holder].held)
    return state.undivided_population(holder) // sharing


def capture(state: World, act: Act, cell: str, winner: str) -> None:
    land = state.land[cell]
    change = CellRetaken if winner == land.owner else CellOccupied
    act.emit(change(cell=cell, nation=winner, former=land.holder, population=population_of(state, cell)))
    vacate(state, act, cell, land.holder)


def vacate(state: World, act: Act, cell: str, former: str) -> None:
    """Clear a cell of what its former holder had on it, and void the promises that rested on it (N31)."""
    for number, loan in list(state.loans.items()):
        if loan.cell == cell and loan.host != state.holder(cell):
            agreement = state.agreements[loan.agreement]
            if (promise := agreement.promises[loan.promise - 1]).status == "open":
                judge(state, act, (agreement, promise), "void", "lost")
            end_loan(state, act, number)
    withdraw_garrisons(state, act, cell)
    if cell in state.resources:
        for agreement, promise in state.agreements.open_promises("grant", former):
            if getattr(agreement.clause_of(promise), "resource", None) not in state.resources_held(former):
                judge(state, act, (agreement, promise), "void", "lost")


class CellImproved(Accounted):
    TYPE = "cell.improved"
    nation: str
    cell: str
    how: str
    cost: int
    happiness: int

    def changes(self) -> Sequence[Change]:
        return Change(self.nation, "treasury", -self.cost), Change(self.nation, "happiness", self.happiness)

    def apply(self, state: World) -> None:
        super().apply(state)
        land = state.land[self.cell]
        state.land[self.cell] = replace(land, improvements=[*(land.improvements or ()), self.how])

    def tell(self) -> str:
        sentences = {
            "redevelop": N_("{nation} redevelops {cell} for {cost} UM: happiness +{happiness}."),
            "govern": N_("{nation} sets up a government in {cell}: happiness +{happiness}."),
            "police": N_("{nation} polices {cell}: happiness +{happiness}."),
        }
        return _(
            sentences[self.how], nation=self.nation, cell=self.cell, cost=self.cost, happiness=self.happiness
        )


class _Improve(Order):
    RULE = "N20"
    cell: CellName

    @staticmethod
    def cost_and_happiness(rules: HouseRules) -> tuple[int, int]:
        raise NotImplementedError

    def decide(self, state: World, act: Act) -> None:
        check_holds(state, act.actor, self.cell)
        land = state.land[self.cell]
        if land.owner != act.actor or land.improvements is None:
            raise Refusal(
                _("{nation} didn't acquire cell {cell} by a peace treaty.", nation=act.actor, cell=self.cell)
            )
        if self.VERB in land.improvements:
            raise Refusal(
                _("That has been done in cell {cell} already, and counts only once.", cell=self.cell)
            )
        cost, happiness = self.cost_and_happiness(state.house_rules)
        if cost:
            check_funds(state, act.actor, cost)
        act.emit(
            CellImproved(nation=act.actor, cell=self.cell, how=self.VERB, cost=cost, happiness=happiness)
        )


class Redevelop(_Improve):
    VERB = "redevelop"
    ENGLISH = ("redevelop {cell}",)
    FRENCH = ("réaménage|réaménager (la) (case) {cell}",)
    WORDS = (
        "rebuild, renovate, restore, develop",
        "aménager, reconstruire, rénover, rebâtir, restaurer, reconstruction, remettre état, travaux, "
        "réhabiliter, réparer, relever ruines, remise état, remettre neuf, chantier",
    )
    HELP = N_("Spend money on a cell that a peace treaty gave you, to win back happiness.")
    EXAMPLE = "Avalon: redevelop B8"

    @staticmethod
    def cost_and_happiness(rules: HouseRules) -> tuple[int, int]:
        return rules.redevelop_cost, rules.redevelop_happiness


class Govern(_Improve):
    VERB = "govern"
    ENGLISH = ("govern {cell}",)
    FRENCH = (
        "gouverne|gouverner (la) (case) {cell}",
        "installe|installer [un] gouvernement en|sur|dans|à (la) (case) {cell}",
    )
    WORDS = (
        "government, governor, administration",
        "gouvernement, gouverneur, administration, administrer, préfet, intendant, bailli, vice-roi, "
        "autorité civile",
    )
    HELP = N_("Set up a government in a cell that a peace treaty gave you, to win back happiness.")
    EXAMPLE = "Avalon: govern B8"

    @staticmethod
    def cost_and_happiness(rules: HouseRules) -> tuple[int, int]:
        return 0, rules.govern_happiness


class Police(_Improve):
    VERB = "police"
    ENGLISH = ("police {cell}",)
    FRENCH = (
        "police|policer (en|sur) (la) (case) {cell}",
        "installe|installer [une|la] (des unités de) police en|sur|dans|à (la) (case) {cell}",
    )
    WORDS = (
        "constabulary",
        "police, maréchaussée, gendarmerie, forces ordre, maintien ordre, policier, gendarme, "
        "maintenir ordre, rétablir ordre, assurer ordre",
    )
    HELP = N_("Police a cell that a peace treaty gave you, to win back happiness.")
    EXAMPLE = "Avalon: police B8"

    @staticmethod
    def cost_and_happiness(rules: HouseRules) -> tuple[int, int]:
        return 0, rules.police_happiness
