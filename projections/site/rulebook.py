"""In short, what each house rule does, and how each rule set settles what its original text leaves open."""

from ledger.i18n import N_

HOUSE_RULES = {
    "initiative_each_round": N_("Initiative is rolled again after every pair of strikes."),
    "scaled_die": N_("Dice grow with the armies, which keeps large battles uncertain."),
    "adjacent_attacks_only": N_("A nation may attack only a cell that it borders."),
    "literal_stealth": N_(
        "Stealth follows the original text, in which more enemy towers make hiding easier."
    ),
    "rounds": N_("How many rounds the game lasts."),
    "measured": N_("Tokens and units have positions, and the ledger measures the distances."),
    "rescued_only": N_("Civilians score for the attacker only once they are rescued."),
}

RULINGS = {
    "nations": [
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
        ("N16", N_("From a second assault, the defender may add half of his free units, rounded down.")),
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
    ],
    "operations": [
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
    ],
    "civil-war": [
        ("C2", N_("A game lasts five rounds unless the setup says otherwise, or until the referee ends it.")),
        ("C3", N_("Scenery blocks sight. A unit is a point, checked along its whole move.")),
        ("C4", N_("On an unmeasured table, players state what they spot and whom they rescue.")),
        ("C5", N_("A unit may shoot at a hidden token once a turn, within its range.")),
        ("C10", N_("A unit of civilians has ten models.")),
        ("C11", N_("Leadership lost by killing civilians adds up over the game.")),
        ("C12", N_("Civilians in the open are rescued from 12 inches at most, and then can't be hurt.")),
        ("C13", N_("First blood and last blood are worth one point each.")),
        ("C14", N_("A trap costs no Leadership. The satellite is the attacker's, once a game.")),
    ],
}
