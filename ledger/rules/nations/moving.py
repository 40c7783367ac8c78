"""Moving and disbanding units, and moving the capital (N45)."""

from typing import Annotated

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.rules.nations.armies import check_holds, check_not_surprised, draw, standing_on
from ledger.rules.nations.battle.coasts import check_may_stand
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CELL, CellName, Troops, Units, troops_of, troops_text


class UnitsMoved(Event):
    TYPE = "units.moved"
    nation: str
    cell: str
    to: str
    troops: list[Troops]

    def apply(self, state: World) -> None:
        for part in self.troops:
            state.station(part.group, -part.count)
            state.station(part.group._replace(cell=self.to), part.count)

    def tell(self) -> str:
        units = troops_text(self.troops, self.nation)
        sentence = N_("{nation} moves {units} from {cell} to {to}.")
        return _(sentence, nation=self.nation, units=units, cell=self.cell, to=self.to)


class Move(Order):
    VERB = "move"
    ENGLISH = ("move {units} from {cell} to {to}", "move {units} to {to} from {cell}")
    FRENCH = (
        "déplace|déplacer|transfère|transférer {units} de|depuis|d'|du (la) (case) {cell} "
        "vers|à|en|sur|au (la) (case) {to}",
    )
    WORDS = (
        "transfer, redeploy, shift, ~send, ~march, ~go",
        "transférer, transfert, redéployer, mouvement, ~envoyer, ~passer, ~aller, ~partir, ~quitter, "
        "~ramener",
    )
    HELP = N_("Move free units from one cell that you hold to another.")
    EXAMPLE = "Avalon: move 2 basic from A8 to A2"
    RULE = "N45"
    units: Units
    cell: CellName
    to: CellName

    def decide(self, state: World, act: Act) -> None:
        for cell in (self.cell, self.to):
            check_holds(state, act.actor, cell)
        if self.cell == self.to:
            raise Refusal(_("Units move from one cell to another."))
        here = standing_on(state, act.actor, [self.cell])[self.cell]
        garrison = {group: count for group, count in here.items() if group.cell}
        try:
            moving = draw(garrison, self.units, act.actor, "N45")
        except Refusal:  # the cell's share of the reserve stands there too
            moving = draw(here, self.units, act.actor, "N45")
        check_may_stand(state, self.to, moving)
        check_not_surprised(state, act.actor, self.to)
        act.emit(UnitsMoved(nation=act.actor, cell=self.cell, to=self.to, troops=troops_of(moving)))


class UnitsDisbanded(Event):
    TYPE = "units.disbanded"
    nation: str
    troops: list[Troops]
    men: int

    def apply(self, state: World) -> None:
        state.nations[self.nation].population += self.men
        for part in self.troops:
            state.station(part.group, -part.count)

    def tell(self) -> str:
        text = _("{nation} disbands {units}.", nation=self.nation, units=troops_text(self.troops))
        if not self.men:
            return text
        return ngettext("{text} {count} man goes home.", "{text} {count} men go home.", self.men, text=text)


class Disband(Order):
    VERB = "disband"
    ENGLISH = ("disband {units} [from|on|at|in {cell}]",)
    FRENCH = (
        "licencie|licencier|dissout|dissous|dissoudre|démobilise|démobiliser {units} "
        "[en|sur|à|dans (la) (case) {cell}]",
    )
    WORDS = (
        "dismiss, demobilise, demobilize, discharge, send home, get rid, lay off, let go",
        "~séparer de, débarrasser, "
        "licencier, dissoudre, dissolution, démobiliser, congédier, renvoyer foyers, renvoyer chez, "
        "rendre vie civile, rendre champs, débander",
    )
    HELP = N_("Disband free units of your own. Their men go back to the population.")
    EXAMPLE = "Avalon: disband 2 basic"
    RULE = "N45"
    units: Units
    cell: Annotated[str | None, CELL] = None

    def decide(self, state: World, act: Act) -> None:
        if any(ask.owner not in (None, act.actor) for ask in self.units):
            raise Refusal(_("These can only be units of {nation}.", nation=act.actor))
        gone = draw(state.free_units(act.actor, self.cell), self.units, act.actor, "N45")
        men = sum(state.types[group.unit].men * count for group, count in gone.items())
        act.emit(UnitsDisbanded(nation=act.actor, troops=troops_of(gone), men=men))


class CapitalMoved(Event):
    TYPE = "capital.moved"
    nation: str
    former: str
    cell: str

    def apply(self, state: World) -> None:
        state.move_capital(self.nation, self.cell)

    def tell(self) -> str:
        sentence = N_("{nation} moves its capital from {old} to {cell}.")
        return _(sentence, nation=self.nation, old=self.former, cell=self.cell)


class MoveCapital(Order):
    VERB = "move capital"
    ENGLISH = ("move (the|my|our|its) capital to {cell}",)
    FRENCH = (
        "déplace|déplacer|transfère|transférer [la|ma|sa|notre] capitale en|à|au|vers|sur (la) (case) {cell}",
    )
    WORDS = (
        "relocate capital, transfer capital, capital move, capital relocate",
        "transférer capitale, transfert capitale, installer capitale, établir capitale, déménager capitale, "
        "capitale transférer, capitale déplacer, capitale déménager",
    )
    HELP = N_("Move your capital to another cell of your métropole.")
    EXAMPLE = "Avalon: move capital to A2"
    RULE = "N45"
    cell: CellName

    def decide(self, state: World, act: Act) -> None:
        land, former = state.land.get(self.cell), state.nations[act.actor].capital
        if not (land and land.metropole and land.owner == act.actor):
            raise Refusal(_("The capital, {cell}, must be one of the métropole's cells.", cell=self.cell))
        if self.cell == former:
            raise Refusal(_("Cell {cell} is the capital already.", cell=self.cell))
        check_not_surprised(state, act.actor, self.cell)
        act.emit(CapitalMoved(nation=act.actor, former=former, cell=self.cell))
