"""Changing a house rule, from the next turn (N39)."""

from typing import Annotated

from ledger.core import amend
from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import N_, _
from ledger.rules.nations.house_rules import house_rule_name
from ledger.rules.nations.state import World

_FRENCH = {
    "initiative_each_round": "initiative à chaque passe",
    "scaled_die": "dé proportionnel",
    "adjacent_attacks_only": "attaques limitrophes",
    "spread_by_tier": "répartition par rang",
    "combined_arms": "armes combinées",
    "coasts": "côtes",
    "sealed_attacks": "attaques scellées",
    "rebuy_cost": "coût du rachat",
    "rebuy_men": "hommes du rachat",
    "occupation_cost": "coût d'occupation",
    "cession_happiness": "malus de cession",
    "redevelop_cost": "coût du réaménagement",
    "redevelop_happiness": "bonheur du réaménagement",
    "govern_happiness": "bonheur du gouvernement",
    "police_happiness": "bonheur de la police",
    "minimum_loan_turns": "durée minimale de location",
    "growth_percent": "taux de croissance",
    "happiness_scales_income": "revenu selon le bonheur",
}


class HouseRuleAmended(Event):
    TYPE = "house_rule.amended"
    house_rule: str
    value: bool | int
    from_turn: int
    because: str

    def apply(self, state: World) -> None:
        state.amendments[self.house_rule] = self.value

    def tell(self) -> str:
        if not isinstance(self.value, bool):
            sentence = N_("From turn {turn}, the house rule {rule} is {value}: “{because}”")
        elif self.value:
            sentence = N_("From turn {turn}, the house rule {rule} is on: “{because}”")
        else:
            sentence = N_("From turn {turn}, the house rule {rule} is off: “{because}”")
        rule = house_rule_name(self.house_rule)
        return _(sentence, turn=self.from_turn, rule=rule, value=self.value, because=self.because)


class Amend(amend.Amend):
    HELP = N_("Turn a house rule on or off, or change its figure, from the next turn.")
    EXAMPLE = 'referee: amend scaled_die to true because "large battles are too certain"'
    house_rule: Annotated[str, amend.HouseRuleName(_FRENCH)]

    def decide(self, state: World, act: Act) -> None:
        self.amended(state.house_rules)
        act.emit(
            HouseRuleAmended(
                house_rule=self.house_rule, value=self.value, from_turn=state.turn + 1, because=self.because
            )
        )
