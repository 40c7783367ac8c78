"""The events of an engaged battle (N5–N7, N9, N11)."""

from ledger.core.model import Event
from ledger.i18n import _, ngettext
from ledger.rules.nations.state import OTHER, Role, World
from ledger.rules.nations.units import DOMAIN_WORDS, Domain, Troops, add, troops_text


class BattleEvent(Event):
    battle: int
    cell: str


class InitiativeRolled(BattleEvent):
    TYPE = "initiative.rolled"
    generals: list[str]  # the attacker's first, here and below
    dice: list[int]
    scores: list[int]
    first: Role | None = None  # None for a tie

    def apply(self, state: World) -> None:
        if self.first:
            battle = state.battles[self.cell]
            battle.to_strike, battle.strikes_since_initiative = self.first, 0

    def tell(self) -> str:
        attack, defence = (
            f"{score} + {die} = {score + die}" for score, die in zip(self.scores, self.dice, strict=True)
        )
        if self.first is None:
            return _("Initiative, {attack} against {defence}: a tie.", attack=attack, defence=defence)
        first = self.generals[self.first == "defender"]
        return _(
            "Initiative, {attack} against {defence}: {general} strikes first.",
            attack=attack,
            defence=defence,
            general=first,
        )


class _Turn(BattleEvent):
    side: Role
    general: str

    def apply(self, state: World) -> None:
        battle = state.battles[self.cell]
        battle.to_strike = OTHER[self.side]
        battle.strikes_since_initiative += 1


class StrikePassed(_Turn):
    TYPE = "strike.passed"

    def tell(self) -> str:
        return _("{general} has no enemy in reach, and passes.", general=self.general)


class StrikeMade(_Turn):
    TYPE = "strike.made"
    domain: Domain
    attack: int
    defence: int
    dice: list[int]  # the striker's first, here and below
    factors: list[int]
    damage: int
    tally: int
    parting: bool

    def apply(self, state: World) -> None:
        super().apply(state)
        state.battles[self.cell].sides[OTHER[self.side]].tally[self.domain] = self.tally

    def tell(self) -> str:
        attack, defence = (
            f"{score} + {die if factor == 1 else f'{die} × {factor}'} = {score + die * factor}"
            for score, die, factor in zip((self.attack, self.defence), self.dice, self.factors, strict=True)
        )
        blow = (
            _("Parting strike of {general}", general=self.general)
            if self.parting
            else _("{general} strikes", general=self.general)
        )
        if self.domain != "land":
            blow = f"{blow} ({_(DOMAIN_WORDS[self.domain])})"
        result = (
            ngettext(
                "{count} damage (tally {tally})",
                "{count} damage (tally {tally})",
                self.damage,
                tally=self.tally,
            )
            if self.damage
            else _("a miss")
        )
        return _(
            "{blow}, {attack} against {defence}: {result}.",
            blow=blow,
            attack=attack,
            defence=defence,
            result=result,
        )


class LossesOwed(BattleEvent):
    TYPE = "losses.owed"
    side: Role
    general: str
    domain: Domain
    tally: int

    def apply(self, state: World) -> None:
        state.battles[self.cell].owed = self.side, self.domain

    def tell(self) -> str:
        return _("{general} must pick losses for a tally of {tally}.", general=self.general, tally=self.tally)


class UnitsFell(BattleEvent):
    TYPE = "units.fell"
    side: Role
    nation: str
    domain: Domain
    troops: list[Troops]
    hit_points: int
    tally: int  # what stays on it

    def apply(self, state: World) -> None:
        battle = state.battles[self.cell]
        side = battle.sides[self.side]
        battle.owed, side.tally[self.domain] = None, self.tally
        for part in self.troops:
            add(side.force, part.group, -part.count)
            if not part.levy:
                fallen = state.nations[part.owner].fallen
                fallen[part.unit] = fallen.get(part.unit, 0) + part.count

    def tell(self) -> str:
        return _(
            "{nation} loses {units} ({hit_points} hit points; {tally} left on the tally).",
            nation=self.nation,
            units=troops_text(self.troops, self.nation),
            hit_points=self.hit_points,
            tally=self.tally,
        )


class RetreatOrdered(BattleEvent):
    TYPE = "retreat.ordered"
    side: Role
    general: str

    def apply(self, state: World) -> None:
        state.battles[self.cell].retreating = self.side

    def tell(self) -> str:
        return _("{general} retreats from {cell}.", general=self.general, cell=self.cell)
