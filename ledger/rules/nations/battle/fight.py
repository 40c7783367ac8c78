"""The course of an engaged battle: initiative, strikes, retreat and the end (N5, N6, N9–N12)."""

from dataclasses import dataclass

from ledger.core.act import Act
from ledger.rules.nations.battle.aftermath import end_battle, end_beaten
from ledger.rules.nations.battle.initiative import roll_initiative
from ledger.rules.nations.battle.losses import settle
from ledger.rules.nations.battle.retreat import plans_retreat, retreat
from ledger.rules.nations.battle.state import OTHER, Battle, Role
from ledger.rules.nations.battle.strike import combat_at, strike
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Domain

# Where hits are rare and units very tough, one `resolve` stops here and the next goes on.
MOST_STRIKES = 5_000


@dataclass
class Fight:
    state: World
    act: Act
    battle: Battle
    may_wait: bool = True  # False while the referee resolves it

    @property
    def is_open(self) -> bool:
        return self.state.battles.get(self.battle.cell) is self.battle

    def begin(self) -> None:
        if not combat_at(self.state, self.battle.cell).is_beaten(self.battle.sides["defender"].army):
            roll_initiative(self.state, self.act, self.battle)
        self._end_if_decided()

    def strike(self, domain: Domain | None = None) -> None:
        """The side whose turn it is strikes, or passes."""
        role = self.battle.to_strike
        living = sum(self.battle.sides[OTHER[role]].force.values())
        strike(self.state, self.act, self.battle, role, domain, may_wait=self.may_wait)
        fell = sum(self.battle.sides[OTHER[role]].force.values()) < living
        self.go_on(OTHER[role] if fell else None)

    def retreat(self, role: Role) -> None:
        retreat(self.state, self.act, self.battle, role, may_wait=self.may_wait)
        self.go_on(None)

    def resolve(self) -> None:
        if self.battle.owed:
            role, domain = self.battle.owed
            settle(self.state, self.act, self.battle, role, domain, may_wait=False)
            self.go_on(role)
        for role in OTHER:
            if self.is_open and plans_retreat(self.state, self.act, self.battle, role):
                self.retreat(role)
        for _strike in range(MOST_STRIKES):
            if not self.is_open:
                return
            self.strike()

    def go_on(self, bled: Role | None) -> None:
        """All that follows a strike, once its losses are known. `bled` is the side that took some."""
        battle = self.battle
        if battle.owed or self._end_if_decided():
            return
        # With table dice a retreat waits for dice of its own: a refusal would give the plan away.
        if bled and not self.act.out_of_table_dice and plans_retreat(self.state, self.act, self.battle, bled):
            self.retreat(bled)
        elif self.state.house_rules.initiative_each_round and battle.strikes_since_initiative >= 2:
            roll_initiative(self.state, self.act, self.battle)

    def _end_if_decided(self) -> bool:
        state, battle, combat = self.state, self.battle, combat_at(self.state, self.battle.cell)
        attackers, defenders = battle.sides["attacker"], battle.sides["defender"]
        for role, side in battle.sides.items():
            if battle.retreating == role or combat.is_beaten(side.army):
                end_beaten(state, self.act, battle, role)
                return True
        if combat.is_stalemate(attackers.army, defenders.army, defenders.fortification):
            end_battle(state, self.act, battle, "stalemate")
        return not self.is_open


def next_to_strike(state: World, battle: Battle) -> Role:
    """The side that is awaited: one with nothing in reach is not."""
    role = battle.to_strike
    return role if state.targets(battle, role) else OTHER[role]
