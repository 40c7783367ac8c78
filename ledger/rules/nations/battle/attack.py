"""Declaring an attack, and the promises that it breaks (N13, N26, N50)."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.agreements.verdicts import Pledge, breach, break_promises
from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.rules.nations.armies import draw
from ledger.rules.nations.battle.obstacles import obstacle_to_target, obstacle_to_units, refuse_for
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import Battle, Role, SealedAttack, Side
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import end_loan, still_serving
from ledger.rules.nations.units import CellName, Force, Troops, Units, add, asks_text, troops_of, troops_text

SEALED_ATTACK = "attack"  # the topic of its seal, and the verb that is published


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
        state.witness("attacked", self.attacker, self.defender)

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


class AttackSealed(Event):
    """Only ever in a seal."""

    TYPE = "attack.sealed"
    attack: SealedAttack

    def apply(self, state: World) -> None:
        state.sealed_attacks.append(self.attack)

    def tell(self) -> str:
        return sealed_attack_text(self.attack)


def sealed_attack_text(attack: SealedAttack) -> str:
    text = _(
        "Sealed attack of {nation} on {cell}, with {units}.",
        nation=attack.nation,
        cell=attack.cell,
        units=asks_text(attack.units, attack.nation),
    )
    if not attack.would_break:
        return text
    return _(
        "{text} Without “anyway”, it is dropped if it breaks a promise of {agreements} when opened.",
        text=text,
        agreements=listing(attack.would_break),
    )


def attacks_are_sealed(state: World) -> bool:
    return state.house_rules.sealed_attacks and not state.attacks_opened


class PromisesAtStake(NamedTuple):
    """The promises that sending some units would break."""

    peaces: list[Pledge]
    spares: list[Pledge]

    @property
    def pledges(self) -> list[Pledge]:
        return [*self.peaces, *self.spares]

    @property
    def agreements(self) -> list[str]:
        return sorted({agreement.name for agreement, _promise in self.pledges})


def spared_lessors(state: World, nation: str, force: Force, enemies: Iterable[str]) -> list[Pledge]:
    """The promises that sending these units against these enemies would break (N26)."""
    lessors = sorted({group.owner for group in force if group.owner != nation}.intersection(enemies))
    return [
        pledge for lessor in lessors for pledge in state.agreements.open_promises("spare", nation, lessor)
    ]


def at_stake(
    state: World, nation: str, force: Force, enemies: Iterable[str], attacked: str | None
) -> PromisesAtStake:
    peaces = state.agreements.open_promises("peace", nation, attacked) if attacked else []
    return PromisesAtStake(list(peaces), spared_lessors(state, nation, force, enemies))


def send(
    state: World, act: Act, nation: str, force: Force, enemies: Iterable[str], attacked: str | None
) -> Force:
    """Break what sending these units breaks, or refuse (N30). Returns the units that still go."""
    stake = at_stake(state, nation, force, enemies, attacked)
    if not act.anyway:
        breach(state, act, stake.pledges, "attacked")  # which refuses, if there is any
    return break_and_send(state, act, stake, force)


def break_and_send(state: World, act: Act, stake: PromisesAtStake, force: Force) -> Force:
    break_promises(state, act, stake.pledges, "attacked" if stake.peaces else "turned", state.turn)
    turned_on = {promise.beneficiary for _agreement, promise in stake.spares}
    for loan in sorted({group.loan for group in force if group.owner in turned_on}.intersection(state.loans)):
        end_loan(state, act, loan)
    return still_serving(state, force)


def declare(state: World, act: Act, attacker: str, cell: str, force: Force) -> None:
    if not force:
        act.emit(AttackDropped(nation=attacker, cell=cell))
        return
    defender = state.land[cell].holder
    act.emit(
        AttackDeclared(
            battle=state.battles_declared + 1,
            cell=cell,
            attacker=attacker,
            defender=defender,
            troops=troops_of(force),
            assault=state.assaults.get((attacker, defender), 0) + 1,
            counter_attack=attacker in state.lost_this_turn.get(cell, ()),
            war_declared=frozenset((attacker, defender)) in state.wars,
        )
    )


class Attack(Order):
    VERB = "attack"
    ENGLISH = ("attack (cell) {cell} with {units}",)
    FRENCH = (
        "attaque|attaquer|contre-attaque|contre-attaquer|envahit|envahir (en|sur) (la) (case) {cell} avec "
        "{units}",
    )
    WORDS = (
        "assault, invade, storm, besiege, raid, charge, seize, conquer, capture, counterattack, "
        "counter-attack, offensive, invasion, march on, march against, fall upon, advance on, ~take, "
        "~retake, ~strike, ~hit, ~throw at, ~send against, ~move against, ~target, overrun, descend on, "
        "move on, push into, ~objective",
        "assaut, offensive, invasion, raid, conquête, prise de, assaillir, assiéger, conquérir, "
        "reconquérir, emparer, charger, marcher sur, marcher contre, fondre sur, déferler, foncer, ruer, "
        "~prendre, ~reprendre, ~frapper, ~avancer sur, ~envoyer sur, ~envoyer contre, ~renvoyer sur, "
        "~lancer sur, ~lancer contre, ~jeter sur, ~jeter contre, ~balancer sur, ~lâcher sur, ~débarquer, "
        "~viser, ~cible, mettre siège, siège de, piller, razzia, ravager, annexer, agresser, investir, "
        "abattre sur, tomber sur, ~engager contre, ~engager sur, ~entrer, ~pénétrer, ~occuper, "
        "~lancer vers, ~marcher vers, atk, att, attaq, sus, bombarder, raser, saccager, submerger, "
        "tenter chance, tenter coup, forcer passage, faire main basse, porter guerre, porter fer, "
        "expédition, incursion, percée, chevauchée, ~objectif, ~direction, ~ébranler, ~élancer, "
        "~précipiter, ~pousser, ~percer, ~enfoncer, ~taper, ~cogner, ~rouler sur, ~descendre sur, "
        "~débouler, ~converger, ~arracher, ~enlever, ~libérer, ~progresser, ~diriger sur, ~diriger contre, "
        "~mener contre, ~partir sur, ~aller sur",
    )
    HELP = N_("Attack a cell that another nation holds. The units are away until the turn ends.")
    EXAMPLE = "Avalon: attack B8 with 6 elite, 4 medium of Corsairs"
    RULE = "N13"
    SEALED_AS, SEALED_ALONE = SEALED_ATTACK, True
    STARTS_A_GRACE = True
    cell: CellName
    units: Units

    @classmethod
    def may_be_sealed(cls, state: World) -> bool:
        return attacks_are_sealed(state)

    @classmethod
    def stand_in(cls, state: World, ahead: Ahead) -> Order:
        if not attacks_are_sealed(state):
            raise Refusal(_("Such an order is never sealed."))
        return cls.model_construct(cell="", units=[])

    def decide(self, state: World, act: Act) -> None:
        if act.standing_in:
            act.seal(SEALED_ATTACK, with_order=True)
            return
        attacker, cell = act.actor, self.cell
        refuse_for(obstacle_to_target(state, attacker, cell), cell)
        if cell in state.battles:
            raise Refusal(_("There is already an open battle at {cell}.", cell=cell), "N14")
        force = draw(state.free_units(attacker), self.units, attacker, "N13")
        refuse_for(obstacle_to_units(state, attacker, cell, force), cell)
        defender = state.land[cell].holder
        if attacks_are_sealed(state):
            self._seal(state, act, at_stake(state, attacker, force, [defender], defender))
        else:
            declare(state, act, attacker, cell, send(state, act, attacker, force, [defender], defender))

    def _seal(self, state: World, act: Act, stake: PromisesAtStake) -> None:
        nation = act.actor
        act.consult(state.seals.select(SEALED_ATTACK, nation))
        kinds = {(ask.unit, ask.owner or nation) for ask in self.units}
        earlier = [ask for other in state.sealed_attacks if other.nation == nation for ask in other.units]
        rivals = [ask for ask in earlier if (ask.unit, ask.owner or nation) in kinds]
        try:
            draw(state.free_units(nation), [*rivals, *self.units], nation)
        except Refusal as shortage:
            message = _("{text} That counts the units of its other sealed attacks.", text=shortage.message)
            raise Refusal(message, "N50") from None
        attack = SealedAttack(
            nation=nation,
            cell=self.cell,
            units=self.units,
            anyway=act.anyway,
            would_break=[] if act.anyway else stake.agreements,
        )
        act.seal(SEALED_ATTACK, AttackSealed(attack=attack), with_order=True)
