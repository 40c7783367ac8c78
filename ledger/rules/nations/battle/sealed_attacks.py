"""Attacks that are sealed when given, and opened together in a drawn order (N50)."""

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.rules.nations.armies import draw
from ledger.rules.nations.battle.aftermath import end_deserted_attacks
from ledger.rules.nations.battle.attack import SEALED_ATTACK, at_stake, break_and_send, declare
from ledger.rules.nations.battle.obstacles import Obstacle, obstacle_to_target, obstacle_to_units
from ledger.rules.nations.battle.state import WaitingAttack
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import still_serving
from ledger.rules.nations.units import Force, Troops, add, troops_of, troops_text


class SealedAttackWithdrawn(Event):
    """Only ever in a seal."""

    TYPE = "sealed_attack.withdrawn"
    nation: str
    cell: str

    def apply(self, state: World) -> None:
        state.sealed_attacks = [
            attack
            for attack in state.sealed_attacks
            if (attack.nation, attack.cell) != (self.nation, self.cell)
        ]

    def tell(self) -> str:
        return _("{nation} takes back the sealed attack on {cell}.", nation=self.nation, cell=self.cell)


class AttacksOpened(Event):
    TYPE = "attacks.opened"
    nations: list[str]  # in the order drawn, here and below
    cells: list[str]

    def apply(self, state: World) -> None:
        state.attacks_opened, state.sealed_attacks = True, []

    def tell(self) -> str:
        attacks = [
            _("{nation} on {cell}", nation=nation, cell=cell)
            for nation, cell in zip(self.nations, self.cells, strict=True)
        ]
        if not attacks:
            return _("No attack was sealed. Until the turn ends, attacks are given openly.")
        return ngettext(
            "{count} sealed attack is opened: {attacks}.",
            "{count} sealed attacks are opened, in the order drawn: {attacks}.",
            len(attacks),
            attacks=_("; ").join(attacks),
        )


class SealedAttackDropped(Event):
    TYPE = "sealed_attack.dropped"
    nation: str
    cell: str
    obstacle: Obstacle

    def tell(self) -> str:
        return _(
            "The attack of {nation} on {cell} is dropped. {reason}",
            nation=self.nation,
            cell=self.cell,
            reason=self.obstacle.text(self.cell),
        )


class AttackQueued(Event):
    TYPE = "attack.queued"
    nation: str
    cell: str
    troops: list[Troops]
    anyway: bool

    def apply(self, state: World) -> None:
        force: Force = {}
        for part in self.troops:
            state.station(part.group, -part.count)
            for away in (force, state.committed):
                add(away, part.group._replace(cell=""), part.count)
        state.waiting_attacks.append(WaitingAttack(self.nation, self.cell, force, self.anyway))

    def tell(self) -> str:
        return _(
            "The attack of {nation} on {cell}, with {units}, waits for the battle there to end.",
            nation=self.nation,
            cell=self.cell,
            units=troops_text(self.troops, self.nation),
        )


class AttackResumed(Event):
    """Its units are back in the reserve, from which it is declared unless it is dropped."""

    TYPE = "attack.resumed"
    nation: str
    cell: str
    troops: list[Troops]

    def apply(self, state: World) -> None:
        state.waiting_attacks.remove(next(one for one in state.waiting_attacks if one.cell == self.cell))
        for part in self.troops:
            add(state.committed, part.group, -part.count)
            state.station(part.group, part.count)

    def tell(self) -> str:
        return _("The attack of {nation} on {cell} is next.", nation=self.nation, cell=self.cell)


def withdraw_sealed(state: World, act: Act, cell: str) -> None:
    act.consult(state.seals.select(SEALED_ATTACK, act.actor))
    if all((attack.nation, attack.cell) != (act.actor, cell) for attack in state.sealed_attacks):
        raise Refusal(_("{nation} has sealed no attack on {cell}.", nation=act.actor, cell=cell), "N50")
    act.seal(SEALED_ATTACK, SealedAttackWithdrawn(nation=act.actor, cell=cell), with_order=True)


def check_none_sealed(state: World) -> None:
    """Refuse to end a turn with sealed attacks. One that waits is behind an open battle."""
    if state.seals.select(SEALED_ATTACK):
        raise Refusal(_("The turn can't end while attacks are sealed: give “open attacks” first."), "N50")


def move_attacks_on(state: World, act: Act) -> None:
    """After every order: end the attacks that have no units left, and begin those whose cell is free."""
    end_deserted_attacks(state, act)
    while waiting := next((one for one in state.waiting_attacks if one.cell not in state.battles), None):
        nation, cell, force, anyway = waiting
        force = still_serving(state, force)
        act.emit(AttackResumed(nation=nation, cell=cell, troops=troops_of(force)))
        _launch(state, act, nation, cell, force, anyway)
        end_deserted_attacks(state, act)


def _launch(state: World, act: Act, nation: str, cell: str, force: Force, anyway: bool) -> None:
    obstacle = obstacle_to_target(state, nation, cell) or obstacle_to_units(state, nation, cell, force)
    if obstacle is None:
        defender = state.land[cell].holder
        stake = at_stake(state, nation, force, [defender], defender)
        if anyway or not stake.pledges:
            declare(state, act, nation, cell, break_and_send(state, act, stake, force))
            return
        obstacle = Obstacle(reason="promise", nation=nation, agreements=stake.agreements)
    act.emit(SealedAttackDropped(nation=nation, cell=cell, obstacle=obstacle))


class OpenAttacks(Order):
    VERB = "open attacks"
    ENGLISH = ("open (the) (sealed) attacks",)
    FRENCH = ("ouvre|ouvrir [les] attaques (scellées)", "ouverture des attaques (scellées)")
    HELP = N_("Open all the sealed attacks, in an order drawn on the dice. Later ones this turn are open.")
    EXAMPLE = "referee: open attacks"
    RULE = "N50"
    GIVEN_BY = "referee"

    def decide(self, state: World, act: Act) -> None:
        if not state.house_rules.sealed_attacks:
            raise Refusal(_("No attack is sealed in this campaign: the house rule sealed_attacks is off."))
        if state.attacks_opened:
            raise Refusal(_("The attacks of this turn have been opened already."))
        seals = state.seals.select(SEALED_ATTACK)
        act.open(seals)
        act.consult(seals)
        left, drawn = list(state.sealed_attacks), []
        while left:
            drawn.append(left.pop(act.roll(f"attacks/{state.turn}", len(left)) - 1 if len(left) > 1 else 0))
        act.emit(AttacksOpened(nations=[one.nation for one in drawn], cells=[one.cell for one in drawn]))
        for attack in drawn:
            nation, cell = attack.nation, attack.cell
            try:
                force = draw(state.free_units(nation), attack.units, nation)
            except Refusal:
                force = {}
            if force and cell in state.battles:
                act.emit(
                    AttackQueued(nation=nation, cell=cell, troops=troops_of(force), anyway=attack.anyway)
                )
            else:
                _launch(state, act, nation, cell, force, attack.anyway)
