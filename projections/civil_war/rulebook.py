"""In short: what each house rule does, and how the rules settle what the original text leaves open."""

from ledger.i18n import N_

HOUSE_RULES = {
    "rounds": N_("How many rounds the game lasts."),
    "measured": N_("Tokens and units have positions, and the ledger measures the distances."),
    "rescued_only": N_("Civilians score for the attacker only once they are rescued."),
}

RULINGS = [
    ("C2", N_("A game lasts five rounds unless the setup says otherwise, or until the referee ends it.")),
    ("C3", N_("Scenery blocks sight. A unit is a point, checked along its whole move.")),
    ("C4", N_("On an unmeasured table, players state what they spot and whom they rescue.")),
    ("C5", N_("A unit may shoot at a hidden token once a turn, within its range.")),
    ("C10", N_("A unit of civilians has ten models.")),
    ("C11", N_("Leadership lost by killing civilians adds up over the game.")),
    ("C12", N_("Civilians in the open are rescued from 12 inches at most, and then can't be hurt.")),
    ("C13", N_("First blood and last blood are worth one point each.")),
    ("C14", N_("A trap costs no Leadership. The satellite is the attacker's, once a game.")),
]
