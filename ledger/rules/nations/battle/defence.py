"""Answering an attack (N14–N17), and who commands each side (N23)."""

from collections import Counter
from typing import Annotated, ClassVar

from ledger.agreements.verdicts import answer_call
from ledger.core.act import Act
from ledger.core.model import Order, always_stored
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.slots import Choice
from ledger.names import fold
from ledger.rules.nations.armies import check_holds, draw, standing_on, takers_of
from ledger.rules.nations.battle.aftermath import end_battle
from ledger.rules.nations.battle.attack import send, spared_lessors
from ledger.rules.nations.battle.coasts import check_may_stand, touches_sea, without_ships
from ledger.rules.nations.battle.combat import SIDES
from ledger.rules.nations.battle.fight import Fight
from ledger.rules.nations.battle.stages import (
    BattleEvent,
    check_defender,
    check_no_counter_attack,
    unanswered,
)
from ledger.rules.nations.battle.state import Battle, Side
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import still_serving
from ledger.rules.nations.units import (
    CELLS,
    LEVY,
    UNITS,
    CellName,
    Force,
    Group,
    Troops,
    UnitCount,
    add,
    by_type,
    together,
    troops_of,
    troops_text,
    unit_name,
)

ALL_AROUND = Choice({True: ("all", "partout|toutes|tous|tout")})


class BattleEngaged(BattleEvent):
    TYPE = "battle.engaged"
    defender: str
    troops: list[Troops]  # the defender's, without those of allies
    generals: list[str]  # the attacker's first, here and below
    hit_points: list[int]
    answered: list[str]
    ignored: list[str]  # called, with free units, and sent none
    fortification: int | None = None  # what the defender's holdings on the cell add (N43)
    allies: list[str] | None = None  # who joined the defence; older campaigns don't say
    sides: int = always_stored(10)  # of the dice that it is fought with

    def apply(self, state: World) -> None:
        battle = state.battles[self.cell]
        battle.engaged = True
        battle.sides["defender"].fortification = self.fortification or 0
        for part in self.troops:
            group = part.group
            if battle.is_counter_attack:
                add(state.committed, group, -part.count)
            elif not group.levy:
                state.station(group._replace(stood=""), -part.count)
            add(battle.sides["defender"].force, group, part.count)
        for side, general, hit_points in zip(
            battle.sides.values(), self.generals, self.hit_points, strict=True
        ):
            side.general, side.starting_hit_points = general, hit_points
            side.starting_force = dict(side.force)
        for ally in self.answered:
            state.witness("answered", ally, self.defender)
        for ally in self.ignored:
            state.witness("ignored", ally, self.defender)

    def tell(self) -> str:
        allies = self.allies or sorted({*self.answered, self.generals[1]} - {self.defender})
        sentence = (
            N_(
                "{defender} defends {cell} with {units}, alongside {allies}. Generals: {attack_general} "
                "({attack_points} hit points) against {defence_general} ({defence_points})."
            )
            if allies
            else N_(
                "{defender} defends {cell} with {units}. Generals: {attack_general} "
                "({attack_points} hit points) against {defence_general} ({defence_points})."
            )
        )
        text = _(
            sentence,
            allies=listing(allies),
            defender=self.defender,
            cell=self.cell,
            units=troops_text(self.troops, self.defender),
            attack_general=self.generals[0],
            defence_general=self.generals[1],
            attack_points=self.hit_points[0],
            defence_points=self.hit_points[1],
        )
        if self.fortification:
            return _(
                "{text} Its holdings there add {bonus} to the defence.", text=text, bonus=self.fortification
            )
        return text


class _Answer(Order):
    RULE = "N14"
    cell: CellName

    def awaited_from(self, state: World) -> str | None:
        return state.battle_at(self.cell).sides["defender"].nation

    def battle(self, state: World, actor: str) -> Battle:
        battle = unanswered(state, self.cell)
        check_defender(battle, actor)
        return battle


class Abandon(_Answer):
    VERB = "abandon"
    ENGLISH = ("abandon {cell}",)
    FRENCH = ("abandonne|abandonner (la) (case) {cell}",)
    WORDS = (
        "give up, surrender, yield, concede, evacuate, relinquish, refuse battle, decline battle, ~cede, "
        "~leave, ~let have, white flag, walk away",
        "abandon, céder, évacuer, capituler, livrer sans, refuser combat, refuser bataille, "
        "renoncer défendre, rendre armes, ouvrir portes, reddition, drapeau blanc, ~livrer, ~rendre, "
        "~quitter, ~retirer sans combattre, ~laisser, ~lâcher, ~renoncer, déserter, baisser armes, "
        "déposer armes, remettre clés, remettre clefs, faire croix, retirer sans, replier sans, "
        "partir sans, ~sacrifier {cell}, cession, défendre pas, pas défendu, pas défense, "
        "aucune défense, ~sans combat, ~sans combattre",
    )
    IMPLIED = ("cell",)
    HELP = N_("Give an attacked cell up, with no fight and no loss.")
    EXAMPLE = "Brume: abandon B8"

    def decide(self, state: World, act: Act) -> None:
        end_battle(state, act, self.battle(state, act.actor), "abandoned")


class Defend(_Answer):
    VERB = "defend"
    ENGLISH = (
        "defend {cell}",
        "defend {cell} from {all_around}",
        "defend {cell} from {called}",
        "defend {cell} with {units}",
    )
    FRENCH = (
        "défend|défends|défendre (la) (case) {cell}",
        "défend|défends|défendre (la) (case) {cell} depuis|de {all_around} (les cases) (voisines)",
        "défend|défends|défendre (la) (case) {cell} depuis|de ((les|la) cases|case) {called}",
        "défend|défends|défendre (la) (case) {cell} avec {units}",
    )
    WORDS = (
        "defence, defense, resist, accept battle, accept fight, give battle, stand ground, stand firm, "
        "~hold, ~fight, ~protect, hold line, dig in",
        "défense, résister, accepter combat, accepter bataille, livrer bataille, livrer combat, faire face, "
        "~appeler garnison, ~appeler voisin, ~appeler case, tenir bon, relever défi, tenir position, "
        "repousser assaut, repousser attaque, engager combat, ~affronter, ~lutter, ~tenir, ~battre, "
        "~combattre, ~protéger, déf, vendre peau, vendre chèrement, accepter affrontement, relever gant, "
        "faire front, tenir tête, barrer route, accepter défi, ~barricader, ~rameuter, attendre pied ferme",
    )
    IMPLIED = ("cell",)
    HELP = N_(
        "Fight for a cell with its units and those of adjacent cells or, from a second assault, "
        "half your army."
    )
    EXAMPLE = "Brume: defend B8 from B1, B5"
    SPELT_OUT: ClassVar = {
        "all_around": (
            N_("Alone: no unit comes from the neighbouring cells."),
            N_("With the neighbours: their units come to help."),
        ),
        "called": ("", N_("With the units of these cells only: {value}.")),
    }
    all_around: Annotated[bool | None, ALL_AROUND] = None
    called: Annotated[list[str] | None, CELLS] = None
    units: Annotated[list[UnitCount] | None, UNITS] = None

    def decide(self, state: World, act: Act) -> None:
        engage(state, act, self.battle(state, act.actor), self)


def engage(state: World, act: Act, battle: Battle, answer: Defend) -> None:
    attackers, defenders = battle.sides["attacker"], battle.sides["defender"]
    force = defending_force(state, battle, answer)
    if answer.units:
        drawn = send(
            state, act, defenders.nation, half_army(state, battle, answer.units), attackers.nations, None
        )
        force = still_serving(state, force)
        for group, count in drawn.items():
            add(force, group._replace(stood=group.cell), count)
    whole = together(defenders.force, force)
    came = {group.commander for group in whole}
    could = [
        ally for ally in battle.called if ally in came or ally in attackers.nations or state.free_units(ally)
    ]
    # A ledger that predates this house rule also predates `allies`, and the audit must find it as it is.
    names_allies = "spread_by_tier" in state.house_rules.model_fields_set
    act.emit(
        BattleEngaged(
            battle=battle.id,
            cell=battle.cell,
            defender=defenders.nation,
            troops=troops_of(force),
            generals=[general_of(state, attackers, attackers.force), general_of(state, defenders, whole)],
            hit_points=[state.combat.hit_points(by_type(side)) for side in (attackers.force, whole)],
            answered=[ally for ally in could if ally in came],
            ignored=[ally for ally in could if ally not in came],
            fortification=state.cell_defence(battle.cell) or None,
            allies=(sorted(came - {defenders.nation}) or None) if names_allies else None,
            sides=SIDES,
        )
    )
    for ally in could:
        answer_call(
            state, act, state.agreements.open_promises("defend", ally, defenders.nation), came=ally in came
        )
    Fight(state, act, battle).begin()


def defending_force(state: World, battle: Battle, answer: Defend) -> Force:
    """The units that fight without being named: those on the cell, and on the cells called."""
    nation, enemies = battle.sides["defender"].nation, battle.sides["attacker"].nations
    if answer.all_around or answer.called or answer.units:
        check_no_counter_attack(battle)
    if battle.is_counter_attack:
        return _willing(state, takers_of(state, battle.cell), enemies)
    force: Force = {}
    for cell, present in standing_on(
        state, nation, [battle.cell, *_called_cells(state, battle, answer)]
    ).items():
        if cell == battle.cell:
            present |= {group: count for group, count in _stationed(state).items() if group.cell == cell}
        present = _willing(state, present, enemies)
        if not (touches_sea(state.board, cell) and touches_sea(state.board, battle.cell)):
            present = without_ships(state, present)
        if not present and not answer.units:
            present = {Group(nation, nation, LEVY, levy=True): 1}
        force |= {group._replace(stood=cell): count for group, count in present.items()}
    return force


def general_of(state: World, side: Side, force: Force) -> str:
    firepower = Counter({side.nation: 0})
    for group, count in force.items():
        firepower[group.commander] += state.types[group.unit].attack * count
    return min(firepower, key=lambda nation: (-firepower[nation], nation != side.nation, fold(nation)))


def _stationed(state: World) -> Force:
    owners = sorted({loan.owner for loan in state.loans.values() if loan.cell})
    return {
        group: count
        for owner in owners
        for group, count in state.nations[owner].army.items()
        if state.is_stationed(group)
    }


def _willing(state: World, force: Force, enemies: set[str]) -> Force:
    """Units that nobody ordered in stand aside, rather than fight their own nation or a spared lessor."""
    return {
        group: count
        for group, count in force.items()
        if group.commander not in enemies
        and not (group.loan and spared_lessors(state, group.commander, {group: count}, enemies))
    }


def _called_cells(state: World, battle: Battle, answer: Defend) -> list[str]:
    nation, around = battle.sides["defender"].nation, state.board.cells[battle.cell].neighbours
    if answer.all_around:
        return sorted((cell for cell in around if state.holder(cell) == nation), key=fold)
    cells = sorted(set(answer.called or ()) - {battle.cell}, key=lambda cell: (fold(cell), cell))
    for cell in cells:
        if cell not in around:
            raise Refusal(_("Cell {other} doesn't border {cell}.", other=cell, cell=battle.cell), "N15")
        check_holds(state, nation, cell, "N15")
    return cells


def answering_force(state: World, battle: Battle, answer: Defend) -> Force:
    """All that an answer would add to the defence, if it broke no promise."""
    force = defending_force(state, battle, answer)
    return together(force, half_army(state, battle, answer.units)) if answer.units else force


def free_elsewhere(state: World, battle: Battle) -> Force:
    nation = battle.sides["defender"].nation
    elsewhere = state.free_units(nation)
    for group, count in standing_on(state, nation, [battle.cell])[battle.cell].items():
        add(elsewhere, group, -count)
    return elsewhere


def half_army(state: World, battle: Battle, wanted: list[UnitCount]) -> Force:
    nation = battle.sides["defender"].nation
    if battle.assault < 2:
        raise Refusal(
            _("A first assault is a surprise: only units on the cell and on adjacent cells can defend."),
            "N16",
        )
    elsewhere = free_elsewhere(state, battle)
    drawn = draw(elsewhere, wanted, nation, "N16")
    check_may_stand(state, battle.cell, drawn)
    for unit, count in by_type(drawn).items():
        if count > (most := by_type(elsewhere)[unit] // 2):
            message = _(
                "{nation} may bring half its free units from elsewhere: {most} {unit} at most.",
                nation=nation,
                most=most,
                unit=unit_name(unit, most),
            )
            raise Refusal(message, "N16")
    return drawn
