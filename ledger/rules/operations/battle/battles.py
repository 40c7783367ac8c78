"""How battles begin and end, and what is left when an encounter is over (O9, O14, O15, O20)."""

from collections.abc import Sequence
from typing import Literal

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import N_, _, ngettext
from ledger.rules.operations.changes import AssetsTaken, AttackSpent, PlaceServed, TroopEvent
from ledger.rules.operations.ending import judge_last_standing
from ledger.rules.operations.forces import Asset, Forces, Troop, in_units, tenth
from ledger.rules.operations.movement.travel import service
from ledger.rules.operations.reasons import Scored
from ledger.rules.operations.scores import strength
from ledger.rules.operations.sight import look, read_truth
from ledger.rules.operations.state import Battle, Encounter, Theatre
from ledger.rules.operations.truces import at_peace

Outcome = Literal["taken", "repelled", "truce", "annihilation"]

_OUTCOMES = {
    "taken": N_("The battle of {cell} is over: {winner} takes the cell."),
    "repelled": N_("The battle of {cell} is over: {winner} repels the attack."),
    "truce": N_("The battle of {cell} is over: a truce ends it."),
    "annihilation": N_("The battle of {cell} is over: nobody is left standing."),
}


class BattleEvent(Event):
    battle: int
    cell: str


class BattleBegan(BattleEvent):
    TYPE = "battle.began"
    attacker: str
    defender: str
    hit_point: int
    troops: dict[str, dict[str, int]]  # the soldiers of each troop of each side
    favour: dict[str, Scored]

    def apply(self, state: Theatre) -> None:
        encounter, pair = state.encounters[self.cell], (self.attacker, self.defender)
        series = f"battle/{state.turn}/{self.cell}/{self.attacker}/{self.defender}"
        state.today[series] = state.today.get(series, 0) + 1
        state.battles = self.battle
        encounter.fights, encounter.fleeing = encounter.fights[encounter.fights.index(pair) + 1 :], []
        encounter.battle = Battle(
            id=self.battle,
            cell=self.cell,
            attacker=self.attacker,
            defender=self.defender,
            hit_point=self.hit_point,
            engaged={side: sum(troops.values()) for side, troops in self.troops.items()},
            began_in=state.entry,
            stream=f"{series}/{state.today[series]}",
            favour=dict(self.favour),
        )

    def tell(self) -> str:
        attackers, defenders = (sum(self.troops[side].values()) for side in (self.attacker, self.defender))
        return ngettext(
            "Battle {battle}, at {cell}: {attacker} ({attackers} soldiers, "
            "{attack} HP) attacks {defender} ({defenders} soldiers, {defence} HP). "
            "A hit point is {count} soldier.",
            "Battle {battle}, at {cell}: {attacker} ({attackers} soldiers, "
            "{attack} HP) attacks {defender} ({defenders} soldiers, {defence} HP). "
            "A hit point is {count} soldiers.",
            self.hit_point,
            battle=self.battle,
            cell=self.cell,
            attacker=self.attacker,
            defender=self.defender,
            attackers=attackers,
            defenders=defenders,
            attack=in_units(attackers, self.hit_point),
            defence=in_units(defenders, self.hit_point),
        )


class BattleEnded(BattleEvent):
    TYPE = "battle.ended"
    DECISIVE = True
    outcome: Outcome
    winner: str | None = None

    def apply(self, state: Theatre) -> None:
        for side in state.battle_at(self.cell).sides:
            state.plans.pop((side, self.cell), None)
        state.encounters[self.cell].battle = None

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        return _(_OUTCOMES[self.outcome], cell=self.cell, winner=self.winner)


class EquipmentWorn(TroopEvent):
    TYPE = "equipment.worn"
    battle: int

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.worn = True

    def tell(self) -> str:
        return _("The equipment of {troop} is worn: −5 combat until it reaches a forge.", troop=self.troop)


class EncounterEnded(Event):
    TYPE = "encounter.ended"
    cell: str

    def apply(self, state: Theatre) -> None:
        state.asked_in = state.entry
        del state.encounters[self.cell]

    def tell(self) -> str:
        return _("The encounter at {cell} is over.", cell=self.cell)


def settle(state: Theatre, act: Act, encounter: Encounter, departed: Sequence[Troop] = ()) -> None:
    """Carry an encounter on as far as it goes without an order, and show its troops."""
    cell, battle = encounter.cell, encounter.battle
    present = state.truth.sides_at(cell)
    if battle and (not set(battle.sides) <= set(present) or at_peace(state, *battle.sides)):
        _end(state, act, battle)
    if not encounter.battle and not set(encounter.fleeing) & set(present):
        fights = [
            pair for pair in encounter.fights if set(pair) <= set(present) and not at_peace(state, *pair)
        ]
        if fights:
            _begin(state, act, encounter, *fights[0])
        else:
            if len(present) == 1:
                _capture(state, act, cell, present[0])
            act.emit(EncounterEnded(cell=cell))
    look(state, act, departed, [cell])
    if not state.encounters:
        judge_last_standing(state, act)


def honour_truces(state: Theatre, act: Act) -> None:
    for encounter in list(state.encounters.values()):
        if encounter.battle and at_peace(state, *encounter.battle.sides):
            read_truth(state, act)
            settle(state, act, encounter)


def wear(act: Act, battle: Battle, troop: Troop) -> None:
    if hearsay := getattr(act.state, "hearsay", None):
        hearsay.recall_wear(troop)
    if battle.fought and not troop.worn:
        act.emit(EquipmentWorn(side=troop.side, troop=troop.name, battle=battle.id))


def _begin(state: Theatre, act: Act, encounter: Encounter, attacker: str, defender: str) -> None:
    armies = {side: state.truth.at(encounter.cell, side) for side in (attacker, defender)}
    number = state.battles + 1
    act.emit(
        BattleBegan(
            battle=number,
            cell=encounter.cell,
            attacker=attacker,
            defender=defender,
            hit_point=tenth(max(map(strength, armies.values()))),
            troops={side: {troop.name: troop.soldiers for troop in army} for side, army in armies.items()},
            favour={side: favour for side in armies if (favour := encounter.intents[side].favour)},
        )
    )
    for side, enemy in (attacker, defender), (defender, attacker):
        for troop in (
            state.lined_up(armies[side], AttackSpent) if encounter.intents[side].target == enemy else ()
        ):
            act.emit(
                AttackSpent(
                    side=side,
                    troop=troop.name,
                    battle=number,
                    cost="tiring" if troop.has_attacked else "free",
                )
            )


def _end(state: Theatre, act: Act, battle: Battle) -> None:
    left = [side for side in battle.sides if state.truth.at(battle.cell, side)]
    winner = left[0] if len(left) == 1 else None
    outcome: Outcome = "truce" if left else "annihilation"
    if winner:
        outcome = "taken" if winner == battle.attacker else "repelled"
    act.emit(BattleEnded(battle=battle.id, cell=battle.cell, outcome=outcome, winner=winner))
    for troop in state.lined_up(state.truth.at(battle.cell), EquipmentWorn, PlaceServed):
        if troop.side in left:
            wear(act, battle, troop)
            if state.place(battle.cell).repairs:
                act.emit(*service(state, troop, battle.cell))
    if winner:
        _capture(state, act, battle.cell, winner, battle.id)


def _capture(state: Theatre, act: Act, cell: str, side: str, battle: int | None = None) -> None:
    lying: Sequence[Asset] = state.truth.piles.get(cell, ())
    if state.hearsay and (ahead := act.ahead()):  # who left an asset there doesn't show
        lying = taken.assets if (taken := ahead.read(AssetsTaken)) else ()
    if spoils := [asset for asset in lying if asset.left_by in state.setup.sides and asset.left_by != side]:
        largest = max(
            state.lined_up(state.truth.at(cell, side), AssetsTaken), key=lambda troop: troop.soldiers
        )
        act.emit(AssetsTaken(side=side, troop=largest.name, cell=cell, assets=spoils, battle=battle))
