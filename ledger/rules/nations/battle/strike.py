"""One strike (N6, N9, N36)."""

from ledger.core.act import Act
from ledger.i18n import _, ngettext
from ledger.rules.nations.battle.combat import Blow, Combat
from ledger.rules.nations.battle.initiative import roll_pair
from ledger.rules.nations.battle.losses import settle
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import OTHER, Battle, Role
from ledger.rules.nations.state import World
from ledger.rules.nations.units import DOMAIN_WORDS, Domain, Front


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
    domain: Front
    attack: int
    defence: int
    dice: list[int]  # the striker's first, here and below
    factors: list[int]
    damage: int
    tally: int
    parting: bool
    capped: bool | None = None  # whether the dice gave more than `damage` (N36)

    def apply(self, state: World) -> None:
        super().apply(state)
        state.battles[self.cell].sides[OTHER[self.side]].tally[self.domain] = self.tally

    def title(self) -> str:
        blow = (
            _("Parting strike of {general}", general=self.general)
            if self.parting
            else _("{general} strikes", general=self.general)
        )
        return blow if self.domain in ("land", "all") else f"{blow} ({_(DOMAIN_WORDS[self.domain])})"

    def tell(self) -> str:
        attack, defence = (
            f"{score} + {die if factor == 1 else f'{die} × {factor}'} = {score + die * factor}"
            for score, die, factor in zip((self.attack, self.defence), self.dice, self.factors, strict=True)
        )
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
        if self.capped:
            result = _("{result}, the most against the units in reach", result=result)
        return _(
            "{blow}, {attack} against {defence}: {result}.",
            blow=self.title(),
            attack=attack,
            defence=defence,
            result=result,
        )


def combat_at(state: World, cell: str) -> Combat:
    rules = state.house_rules
    needs_boots = rules.coasts and not state.board.cells[cell].sea
    return Combat(state.types, rules.scaled_die, rules.combined_arms, needs_boots)


def blow_of(state: World, battle: Battle, role: Role, aim: Domain | None = None) -> Blow | None:
    struck = battle.sides[OTHER[role]]
    return combat_at(state, battle.cell).blow(battle.sides[role].army, struck.army, struck.fortification, aim)


def strike(
    state: World, act: Act, battle: Battle, role: Role, aim: Domain | None = None, *, may_wait: bool
) -> None:
    combat, side, struck = state.combat, battle.sides[role], battle.sides[OTHER[role]]
    blow = blow_of(state, battle, role, aim)
    if blow is None:
        act.emit(StrikePassed(battle=battle.id, cell=battle.cell, side=role, general=side.general))
        return
    domain, attack, defence = blow.domain, blow.attack, blow.defence
    dice = roll_pair(state, act, battle)
    damage = combat.harm(blow, *dice)
    act.emit(
        StrikeMade(
            battle=battle.id,
            cell=battle.cell,
            side=role,
            general=side.general,
            domain=domain,
            attack=attack,
            defence=defence,
            dice=dice,
            factors=[combat.die_factor(attack), combat.die_factor(defence)],
            damage=damage,
            tally=struck.tally.get(domain, 0) + damage,
            parting=battle.retreating is not None,
            capped=damage < combat.damage(attack, defence, *dice) or None,
        )
    )
    if damage:
        settle(state, act, battle, OTHER[role], domain, may_wait=may_wait)
