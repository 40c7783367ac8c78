"""Declaring an attack, and the promises that it breaks (N13, N26)."""

from collections.abc import Iterable

from ledger.agreements.book import Deed
from ledger.agreements.verdicts import Pledge, breach
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.nations.armies import draw
from ledger.rules.nations.battle.event import BattleEvent
from ledger.rules.nations.state import Battle, Role, Side, World
from ledger.rules.nations.treaties.loans import end_loan, still_serving
from ledger.rules.nations.units import CellName, Force, Troops, Units, add, troops_of, troops_text


def enlist(state: World, side: Side, role: Role, troops: list[Troops]) -> None:
    """Attackers leave their garrisons for good; defenders will go back to them."""
    for part in troops:
        group = part.group
        state.station(group, -part.count)
        add(
            side.force,
            group._replace(cell="") if role == "attacker" else group._replace(stood=group.cell),
            part.count,
        )


class AttackDeclared(BattleEvent):
    TYPE = "attack.declared"
    attacker: str
    defender: str
    troops: list[Troops]
    assault: int
    counter_attack: bool
    war_declared: bool

    def apply(self, state: World) -> None:
        sides: dict[Role, Side] = {
            "attacker": Side(self.attacker, self.attacker),
            "defender": Side(self.defender, self.defender),
        }
        state.battles[self.cell] = Battle(
            self.battle, self.cell, self.assault, self.counter_attack, sides, state.entry, self.war_declared
        )
        state.battles_declared = self.battle
        state.assaults[self.attacker, self.defender] = self.assault
        enlist(state, sides["attacker"], "attacker", self.troops)
        state.agreements.witness(Deed("attacked", self.attacker, self.defender, state.turn))

    def tell(self) -> str:
        sentence = (
            N_("{attacker} counter-attacks {defender} at {cell} with {units}.")
            if self.counter_attack
            else N_("{attacker} attacks {defender} at {cell} with {units}.")
        )
        units = troops_text(self.troops, self.attacker)
        text = _(sentence, attacker=self.attacker, defender=self.defender, cell=self.cell, units=units)
        return text if self.war_declared else _("{text} No war had been declared.", text=text)


class AttackDropped(Event):
    TYPE = "attack.dropped"
    nation: str
    cell: str

    def tell(self) -> str:
        return _("{nation} has no unit left to send to {cell}.", nation=self.nation, cell=self.cell)


def spared_lessors(state: World, nation: str, force: Force, enemies: Iterable[str]) -> list[Pledge]:
    """The promises that sending these units against these enemies would break (N26)."""
    lessors = sorted({group.owner for group in force if group.owner != nation}.intersection(enemies))
    return [
        pledge for lessor in lessors for pledge in state.agreements.open_promises("spare", nation, lessor)
    ]


def send(
    state: World, act: Act, nation: str, force: Force, enemies: Iterable[str], attacked: str | None
) -> Force:
    """Break what sending these units breaks, or refuse (N30). Returns the units that still go."""
    spares = spared_lessors(state, nation, force, enemies)
    peaces = state.agreements.open_promises("peace", nation, attacked) if attacked else []
    breach(state, act, [*peaces, *spares], "attacked" if peaces else "turned")
    turned_on = {promise.beneficiary for _agreement, promise in spares}
    for loan in sorted({group.loan for group in force if group.owner in turned_on}.intersection(state.loans)):
        end_loan(state, act, loan)
    return still_serving(state, force)


def unanswered(state: World, cell: str) -> Battle:
    battle = state.battle_at(cell)
    if battle.engaged:
        raise Refusal(
            _("The battle at {cell} is engaged: nobody adds units or leaves without a retreat.", cell=cell),
            "N14",
        )
    return battle


def check_defender(battle: Battle, nation: str) -> None:
    defender = battle.sides["defender"].nation
    if nation != defender:
        raise Refusal(
            _("It is for {nation} to answer the attack on {cell}.", nation=defender, cell=battle.cell), "N14"
        )


def check_no_counter_attack(battle: Battle) -> None:
    if battle.is_counter_attack:
        raise Refusal(
            _("This is a counter-attack: only the survivors who took {cell} defend it.", cell=battle.cell),
            "N17",
        )


class Attack(Order):
    VERB = "attack"
    ENGLISH = ("attack (cell) {cell} with {units}",)
    FRENCH = (
        "attaque|attaquer|contre-attaque|contre-attaquer|envahit|envahir (en|sur) (la) (case) {cell} avec "
        "{units}",
    )
    HELP = N_("Attack a cell that another nation holds. The units are away until the turn ends.")
    EXAMPLE = "Avalon: attack B8 with 6 elite, 4 medium of Corsairs"
    RULE = "N13"
    cell: CellName
    units: Units

    def decide(self, state: World, act: Act) -> None:
        attacker, defender = act.actor, self._defender(state, act.actor)
        force = draw(state.free_units(attacker), self.units, attacker, "N13")
        force = send(state, act, attacker, force, [defender], defender)
        if not force:
            act.emit(AttackDropped(nation=attacker, cell=self.cell))
            return
        act.emit(
            AttackDeclared(
                battle=state.battles_declared + 1,
                cell=self.cell,
                attacker=attacker,
                defender=defender,
                troops=troops_of(force),
                assault=state.assaults.get((attacker, defender), 0) + 1,
                counter_attack=attacker in state.lost_this_turn.get(self.cell, ()),
                war_declared=frozenset((attacker, defender)) in state.wars,
            )
        )

    def _defender(self, state: World, attacker: str) -> str:
        cell, land = self.cell, state.land.get(self.cell)
        if land is None:
            raise Refusal(_("Nobody holds cell {cell}. Only the referee grants unowned cells.", cell=cell))
        if land.holder == attacker:
            raise Refusal(_("{nation} holds cell {cell} already.", nation=attacker, cell=cell))
        if land.metropole:
            raise Refusal(
                _(
                    "Cell {cell} is in the métropole of {nation}, which can't be invaded.",
                    cell=cell,
                    nation=land.owner,
                ),
                "N2",
            )
        if cell in state.battles:
            raise Refusal(_("There is already an open battle at {cell}.", cell=cell), "N14")
        if state.house_rules.adjacent_attacks_only and state.nations[attacker].held.isdisjoint(
            state.board.cells[cell].neighbours
        ):
            raise Refusal(
                _(
                    "No cell of {nation} borders {cell}, as adjacent_attacks_only requires.",
                    nation=attacker,
                    cell=cell,
                )
            )
        return land.holder
