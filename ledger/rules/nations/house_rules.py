"""The choices and figures that a campaign may change (N39)."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from ledger import limits
from ledger.core.model import Model
from ledger.i18n import N_, _, language
from ledger.inputs.setup import Natural


class HouseRules(Model):
    """Each default is what a first entry means by leaving the rule out, so none may ever change."""

    initiative_each_round: StrictBool = False
    scaled_die: StrictBool = False
    adjacent_attacks_only: StrictBool = False
    spread_by_tier: StrictBool = False
    combined_arms: StrictBool = False
    coasts: StrictBool = False
    sealed_attacks: StrictBool = False
    rebuy_cost: Natural = 10
    rebuy_men: Natural = 200
    occupation_cost: Natural = 1
    cession_happiness: Natural = 5
    redevelop_cost: Natural = 5
    redevelop_happiness: Natural = 2
    govern_happiness: Natural = 1
    police_happiness: Natural = 1
    minimum_loan_turns: Annotated[StrictInt, Field(ge=0, le=limits.TERM_TURNS)] = 2
    growth_percent: Annotated[StrictInt, Field(ge=0, le=100)] = 0
    happiness_scales_income: StrictBool = False


class NewHouseRules(HouseRules):
    """As a setup file gives them today."""

    spread_by_tier: StrictBool = True


HOUSE_RULE_WORDS = {
    "initiative_each_round": N_("initiative each round"),
    "scaled_die": N_("scaled die"),
    "adjacent_attacks_only": N_("adjacent attacks only"),
    "spread_by_tier": N_("spread by tier"),
    "combined_arms": N_("combined arms"),
    "coasts": N_("coasts"),
    "sealed_attacks": N_("sealed attacks"),
    "rebuy_cost": N_("rebuy cost"),
    "rebuy_men": N_("rebuy men"),
    "occupation_cost": N_("occupation cost"),
    "cession_happiness": N_("cession happiness"),
    "redevelop_cost": N_("redevelop cost"),
    "redevelop_happiness": N_("redevelop happiness"),
    "govern_happiness": N_("govern happiness"),
    "police_happiness": N_("police happiness"),
    "minimum_loan_turns": N_("minimum loan turns"),
    "growth_percent": N_("growth percent"),
    "happiness_scales_income": N_("happiness scales income"),
}


def house_rule_name(key: str) -> str:
    """In English the key itself, which is what a setup and `amend` take."""
    return _(HOUSE_RULE_WORDS.get(key, key)) if language() == "fr" else key
