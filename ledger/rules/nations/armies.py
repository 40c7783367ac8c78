"""Garrisons and the reserve (N3), and drawing units from them."""

from collections.abc import Mapping, Sequence

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import fold
from ledger.rules.nations.battle.coasts import check_may_stand, ships_in, without_ships
from ledger.rules.nations.battle.reserve import spread
from ledger.rules.nations.state import World
from ledger.rules.nations.units import (
    CellName,
    Force,
    Group,
    Troops,
    UnitCount,
    Units,
    add,
    by_type,
    troops_of,
    troops_text,
    type_name,
    unit_name,
)


def draw(pool: Mapping[Group, int], wanted: Sequence[UnitCount], nation: str, rule: str = "N3") -> Force:
    """Pick units from the reserve, then from garrisons in name order. Hired ones need their owner named."""
    left, drawn = dict(pool), Force()
    for ask in wanted:
        owner = ask.owner or nation
        groups = [group for group in left if type_name(group.unit) == ask.unit and group.owner == owner]
        if sum(left[group] for group in groups) < ask.count:
            raise Refusal(_shortage(pool, wanted, ask, nation), rule)
        take(left, sorted(groups, key=lambda group: (fold(group.cell), group)), ask.count, drawn)
    return drawn


def take(source: Force, groups: Sequence[Group], count: int, into: Force) -> None:
    """Move up to `count` units, emptying the groups in turn."""
    for group in groups:
        taken = min(count, source.get(group, 0))
        add(source, group, -taken)
        add(into, group, taken)
        count -= taken


def _shortage(pool: Mapping[Group, int], wanted: Sequence[UnitCount], ask: UnitCount, nation: str) -> str:
    owner = ask.owner or nation
    asked = sum(other.count for other in wanted if (other.unit, other.owner or nation) == (ask.unit, owner))
    alike = {group: count for group, count in pool.items() if type_name(group.unit) == ask.unit}
    available = troops_text(troops_of(alike), nation) if alike else f"0 {unit_name(ask.unit)}"
    missing = troops_text([Troops(count=asked, unit=ask.unit, owner=owner)], nation)
    return _(
        "{nation} has too few units for this: it takes {asked}, with {available} to draw on.",
        nation=nation,
        asked=missing,
        available=available,
    )


def standing_on(state: World, nation: str, cells: Sequence[str]) -> dict[str, Force]:
    """A nation's free units on some of its cells: each one's garrison, and its share of the reserve."""
    free = state.free_units(nation)
    reserve = {group: count for group, count in free.items() if not group.cell}
    home = state.nations[nation]
    shares = spread(state, by_type(reserve), home.held, home.capital, cells)
    own_first = sorted(reserve, key=lambda group: (group.owner != nation, group))
    found = {}
    for cell in cells:
        found[cell] = {group: count for group, count in free.items() if group.cell == cell}
        for unit, share in shares[cell].items():
            take(reserve, [group for group in own_first if group.unit == unit], share, found[cell])
    return found


def takers_of(state: World, cell: str) -> Force:
    """Those who took it this turn, and alone face a counter-attack (N17)."""
    return {group: count for group, count in state.committed.items() if group.stood == cell}


def check_holds(state: World, nation: str, cell: str, rule: str | None = None) -> None:
    if state.holder(cell) != nation:
        raise Refusal(_("{nation} doesn't hold cell {cell}.", nation=nation, cell=cell), rule)


def check_not_surprised(state: World, nation: str, cell: str | None) -> None:
    """Moving units between an attack and its answer would undo the surprise of N15."""
    for battle in state.battles.values():
        near = cell is None or cell == battle.cell or cell in state.board.cells[battle.cell].neighbours
        if near and not battle.engaged and battle.sides["defender"].nation == nation:
            raise Refusal(
                _("{nation} must first answer the attack on {cell}.", nation=nation, cell=battle.cell), "N15"
            )


class _UnitsMoved(Event):
    nation: str
    cell: str
    troops: list[Troops]

    def move_to(self, state: World, cell: str) -> None:
        for part in self.troops:
            state.station(part.group, -part.count)
            state.station(part.group._replace(cell=cell), part.count)


class UnitsGarrisoned(_UnitsMoved):
    TYPE = "units.garrisoned"

    def apply(self, state: World) -> None:
        self.move_to(state, self.cell)

    def tell(self) -> str:
        units = troops_text(self.troops, self.nation)
        return _("{nation} garrisons {cell} with {units}.", nation=self.nation, cell=self.cell, units=units)


class UnitsMustered(_UnitsMoved):
    TYPE = "units.mustered"

    def apply(self, state: World) -> None:
        self.move_to(state, "")

    def tell(self) -> str:
        units = troops_text(self.troops, self.nation)
        return _(
            "{nation} musters {units} from {cell} into the reserve.",
            nation=self.nation,
            cell=self.cell,
            units=units,
        )


class GarrisonWithdrew(_UnitsMoved):
    TYPE = "garrison.withdrew"
    to: str

    def apply(self, state: World) -> None:
        self.move_to(state, self.to)

    def tell(self) -> str:
        units = troops_text(self.troops, self.nation)
        return _(
            "{nation} pulls {units} back from {cell} to {to}.",
            nation=self.nation,
            cell=self.cell,
            units=units,
            to=self.to,
        )


def withdraw_garrisons(state: World, act: Act, cell: str) -> None:
    """Units on a cell that their nation has lost go to its nearest one (N11), ships to the reserve (N37)."""
    for name, nation in state.nations.items():
        if cell in nation.held or cell not in [group.cell for group in nation.army]:
            continue
        left = state.free_units(name, cell)
        if ships := ships_in(state, left):
            act.emit(UnitsMustered(nation=name, cell=cell, troops=troops_of(ships)))
        if stranded := without_ships(state, left):
            rings = ([near for near in ring if near in nation.held] for ring in state.board.distances(cell))
            nearest = min(next(filter(None, rings), [nation.capital]), key=fold)
            act.emit(GarrisonWithdrew(nation=name, cell=cell, troops=troops_of(stranded), to=nearest))


class Garrison(Order):
    VERB = "garrison"
    ENGLISH = ("garrison {cell} with {units}",)
    FRENCH = (
        "garnit|garnir|garnison (en|de|sur) (la) (case) {cell} avec {units}",
        "place|placer|poste|poster|met|mettre (en garnison) {units} (en garnison) en|sur|à|dans (la) (case) "
        "{cell}",
    )
    WORDS = (
        "station, post, deploy, fortify, guard, man, ~place, ~put, ~send, ~move, ~reinforce, ~position, "
        "~assign, ~transfer, ~march, ~go, ~protect, ~defend, ~hold, ~leave, ~reposition, ~dispatch",
        "garnison, cantonner, stationner, déployer, positionner, affecter, caserner, garder, surveiller, "
        "prendre position, prendre quartiers, ~mettre, ~installer, ~envoyer, ~déplacer, ~renforcer, "
        "~transférer, occuper garnison, fortifier, camper, ~tenir, ~veiller, ~monter garde, ~dépêcher, "
        "~détacher, ~recevoir, ~accueillir, ~masser, ~disposer, ~loger, ~répartir, ~aller, ~partir, "
        "~protéger, ~défendre, ~rejoindre, ~établir, ~laisser, ~ajouter, ~occuper, faction, "
        "quitter réserve, prendre poste, ~coller, ~caser, ~poser, ~planter, ~foutre, ~caler, ~expédier, "
        "~acheminer, ~retrancher, ~patrouiller, ~sécuriser, ~couvrir, ~bivouaquer, ~assigner, ~amener, "
        "~rendre, ~gagner, ~direction, ~garde, ~renfort, ~consolider, ~aligner, ~regrouper, "
        "~rester protéger, ~rester garder, ~rester défendre, ~coller",
    )
    HELP = N_("Move free units from the reserve to a cell that you hold.")
    EXAMPLE = "Avalon: garrison A8 with 2 elite, 4 basic"
    RULE = "N3"
    cell: CellName
    units: Units

    def decide(self, state: World, act: Act) -> None:
        check_holds(state, act.actor, self.cell)
        force = draw(state.free_units(act.actor, ""), self.units, act.actor)
        check_may_stand(state, self.cell, force)
        check_not_surprised(state, act.actor, self.cell)
        act.emit(UnitsGarrisoned(nation=act.actor, cell=self.cell, troops=troops_of(force)))


class Muster(Order):
    VERB = "muster"
    ENGLISH = ("muster {units} from {cell}",)
    FRENCH = ("rassemble|rassembler|regroupe|regrouper {units} depuis|de|d' (la) (case) {cell}",)
    WORDS = (
        "recall, pull, ~withdraw, ~return, ~bring, ~take, ~remove, ~leave, ~evacuate, ~gather, ~reserve, "
        "stand down",
        "ramener, rapatrier, rappel, retrait, réintégrer, ~retour, ~renvoyer, dégarnir, rappeler, ~retirer, "
        "~retourner, ~rentrer, ~revenir, ~regagner, ~quitter, ~sortir, ~reprendre, ~récupérer, ~enlever, "
        "~évacuer, ~vider, ~replier, ~remettre, retour réserve, rendre réserve, mettre réserve, "
        "remettre réserve, renvoyer réserve, rejoindre réserve, replacer réserve, repasser réserve, "
        "lever camp, plier bagage, rentrer bercail, revenir réserve, rentrer réserve, regagner réserve, "
        "retourner réserve, reverser réserve, passer réserve, ~relever, ~rapatriement",
    )
    HELP = N_("Move free units from a garrison back to the reserve.")
    EXAMPLE = "Avalon: muster 4 basic from A8"
    RULE = "N3"
    units: Units
    cell: CellName

    def decide(self, state: World, act: Act) -> None:
        check_holds(state, act.actor, self.cell)
        troops = troops_of(draw(state.free_units(act.actor, self.cell), self.units, act.actor))
        check_not_surprised(state, act.actor, None)
        act.emit(UnitsMustered(nation=act.actor, cell=self.cell, troops=troops))
