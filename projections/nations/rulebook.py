"""In short: what each house rule does, and how the rules settle what the original text leaves open."""

from ledger.i18n import N_

HOUSE_RULES = {
    "initiative_each_round": N_("Initiative is rolled again after every pair of strikes."),
    "scaled_die": N_("Dice grow with the armies, which keeps large battles uncertain."),
    "adjacent_attacks_only": N_("A nation may attack only a cell that it borders."),
    "spread_by_tier": N_("The reserve is spread over the cells by tier, not by type of unit."),
    "combined_arms": N_(
        "A strike sums the scores of all arms, and the side that is struck picks its losses."
    ),
    "coasts": N_("Ships stand and fight only at sea or on a coast, and alone take no land."),
    "sealed_attacks": N_("Attacks are given in secret, and all opened together."),
    "rebuy_cost": N_("UM to buy back a fallen unit."),
    "rebuy_men": N_("Men to buy back a fallen unit."),
    "occupation_cost": N_("UM a turn for each occupied cell."),
    "cession_happiness": N_("Happiness lost for each cell gained by a peace treaty."),
    "redevelop_cost": N_("UM to redevelop such a cell."),
    "redevelop_happiness": N_("Happiness gained by redeveloping it."),
    "govern_happiness": N_("Happiness gained by governing it."),
    "police_happiness": N_("Happiness gained by policing it."),
    "minimum_loan_turns": N_("The fewest turns for which units are lent."),
    "growth_percent": N_("Growth of each population, in percent a turn."),
    "happiness_scales_income": N_("Income is multiplied by happiness ÷ 100."),
}

RULINGS = [
    ("N2", N_("A métropole can be neither invaded nor ceded.")),
    (
        "N3",
        N_("The reserve is spread evenly over the cells held, and the remainder stands in the capital."),
    ),
    ("N4", N_("Attack, defence and initiative shrink as units fall.")),
    ("N5", N_("A tie for initiative is rolled again.")),
    ("N7", N_("Damage adds to a tally, and what fells nobody waits for the next hit.")),
    ("N8", N_("Unless their general chooses, the weakest units fall first.")),
    ("N9", N_("A strike aims at one domain: land, naval or air.")),
    ("N10", N_("A battle in which nobody can do damage is a stalemate.")),
    ("N11", N_("A garrison that loses its cell falls back to the nearest one that its nation holds.")),
    ("N12", N_("A sealed plan can pick losses and order a retreat, so a battle takes one post a side.")),
    ("N15", N_("Improvised units serve for one battle only.")),
    ("N16", N_("From a second assault, the defender may add half of its free units, rounded down.")),
    ("N17", N_("Against a counter-attack, only the survivors who took the cell defend it.")),
    ("N22", N_("A turn can't end during a battle. The referee may answer for an absent player.")),
    ("N25", N_("Hired units can't be sublet.")),
    ("N27", N_("An agreement binds once everyone has signed it.")),
    ("N30", N_("A promise can be broken, by ending the order with “anyway”. The ledger records it.")),
    ("N31", N_("A party may dispute a verdict once. It stands until the referee rules.")),
    (
        "N32",
        N_("Standing counts at most two kept agreements for each partner, so friends can't inflate it."),
    ),
    ("N34", N_("A secret agreement is judged when it is disclosed, or when the campaign ends.")),
    ("N40", N_("What a revision adds holds at once; what it changes, from the next turn.")),
    ("N45", N_("An attack can be cancelled until someone answers it. Its units stay committed.")),
    ("N46", N_("A nation that leaves frees its land, and its promises are void. Its record stays.")),
    ("N47", N_("A battle fought elsewhere is recorded on the referee's word.")),
    ("N49", N_("A nation may leave a standing answer to attacks, so that nobody waits for it.")),
    ("N50", N_("Sealed attacks open in an order drawn by lot. Those on one cell are fought one at a time.")),
]
