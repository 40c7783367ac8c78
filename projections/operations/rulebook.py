"""In short: what each house rule does, and how the rules settle what the original text leaves open."""

from ledger.i18n import N_

HOUSE_RULES = {
    "literal_stealth": N_(
        "Stealth follows the original text, in which more enemy towers make hiding easier."
    ),
}

RULINGS = [
    ("O2", N_("A part split from a troop keeps its penalties. A merged troop keeps the worse of each.")),
    ("O3", N_("A test is a D100 at or under the score. In an opposed test the higher margin wins.")),
    ("O4", N_("A forge's bonus lasts until the same half of the next day, and never adds up.")),
    ("O5", N_("Horses help in combat only when the whole troop is mounted.")),
    ("O7", N_("When the sides have as many units, a die settles who chooses the order of play.")),
    ("O10", N_("An urban move stays hidden if the die is at most 4 minus the enemy's towers.")),
    ("O13", N_("A troop eats only if it can feed all its units, and grain before cattle.")),
    ("O17", N_("Archers who pass their test fell a tenth of their own number.")),
    (
        "O18",
        N_("The loser of a round loses a hit point, or two on a critical. Half of the fallen are dead."),
    ),
    ("O19", N_("An army that fails its morale test is routed, and loses all its assets.")),
    ("O20", N_("A troop may withdraw even if it has moved. It leaves its food and half of its assets.")),
    ("O21", N_("The setup may name a victory condition, and the referee may always end the campaign.")),
    ("O22", N_("A move rolls for stealth by itself. A plan may make a side's choice at encounters.")),
    ("O23", N_("The referee may bring a new troop onto the map, in public and with a reason.")),
]
