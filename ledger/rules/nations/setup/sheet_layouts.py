"""The tables that a campaign already under way is read from."""

from ledger.inputs.sheets.layouts import Layout

_PEOPLE = "peuple|people|faction|état|state|royaume|kingdom|empire|civilisation"
_NATION = f"nation|nation|pays|owner|propriétaire||{_PEOPLE}|country|joueur|player"
_GARRISON = "cell|case|cellule|garrison|garnison||position|emplacement|lieu|location|hex"

NATIONS = Layout(
    "nations|pays|countries|peuples|peoples|factions|états|states",
    required=(
        f"name|nation|nom|pays|country|nation name|nom de la nation||nom du peuple|nom du pays|{_PEOPLE}",
        "capital|capitale",
    ),
    usual=(
        "treasury|trésor|trésorerie|argent|money||um|or|gold",
        "population|population|pop|habitants||total population|population totale",
        "happiness|bonheur",
        "income|revenu||revenu par tour|income per turn|revenue",
    ),
    extra=(
        "player|joueur||joueuse|pseudo|joué par|played by",
        "aliases|alias||surnom|nickname|full name|nom complet",
        "called|appellation",
        "id|id",
        "metropole|métropole",
        "cells|cases||autres cases|other cells|territoire|territory|colonies|provinces",
        # What Azgaar's generator says of a state, and the game has no use for.
        "about||form|culture|type|expansionism|burgs|area|area mi2|area km2|"
        "rural population|urban population",
    ),
)
TERRITORY = Layout(
    "territory|territoire|territories|cases|cells",
    required=(
        "cell|case|cellule||autres cases|other cells|hex|hexagone|coordonnées",
        f"owner|propriétaire||nation|pays|{_PEOPLE}",
    ),
    usual=("metropole|métropole||homeland", "occupier|occupant|occupée par|occupé par|occupied by"),
    extra=("population|population|pop|habitants", "resources|ressources|resource|ressource"),
)
ARMIES = Layout(
    "armies|armées|army|units|unités|troops|troupes",
    required=(
        _NATION,
        "unit|unité|unit type|type d'unité||troupe|nom|name|type",
        "count|nombre|nb|effectif|quantité|number|quantity||qté|qty",
    ),
    usual=(_GARRISON,),
)
ARMIES_BY_TYPE = Layout(
    f"{ARMIES.titles}|military",
    required=(_NATION,),
    extra=(_GARRISON, "about||id|total|population|rate|war alert"),
    signs="elite|medium|moyenne|basic|basique|militia|milice|improvised|improvisee|"
    "infantry|archer|cavalry|artillery|fleet",
    unlike="capital|capitale",
)
UNITS = Layout(
    "units|unités|unit types|types d'unités|types|troupes|troops",
    required=(
        "name|unité|unit|nom|nom de l'unité|unit name||troupe|unit type|type d'unité",
        "attack|attaque||att|atq|atk|attaque de base",
        "defence|défense|defense||déf|def",
    ),
    usual=(
        _NATION,
        "tier|type||catégorie|category|rang|rank|classe|class|niveau|level|qualité|quality",
        "initiative|initiative||init|ini",
        "domain|domaine||milieu|arme",
        "reach|distance||à distance|portée|range|ranged|tir|atteint",
        "cost|coût||prix|price|coût en um",
        "men|hommes||coût en hommes|manpower|soldats|population",
        "upkeep|entretien||solde|maintenance",
        "requires|ressources|ressource|resources|resource||ressources requises|ressource requise|"
        "requis|requiert|prérequis|nécessite|requirement",
    ),
    extra=(
        "plural|pluriel",
        "hit_points|points de vie||pv|hp",
        "about||capacité|capacité spéciale|spécial|special|ability",
    ),
    shares_with=ARMIES,
)
AGREEMENTS = Layout(
    "agreements|accords|treaties|traités|diplomatie|diplomacy",
    required=(
        "name|nom|agreement|accord||traité|treaty",
        "kind|type|nature",
        "parties|parties|signataires||membres|entre|members|between|"
        "nation 1|nation a|partie 1|partie a|peuple 1|signataire 1|party 1|party a",
        "signed_turn|tour de signature|signed|signé|signé au tour|signature||début|depuis|start|tour|turn",
        "clauses|clauses|clause||termes|terms|conditions",
    ),
    usual=("last_turn|dernier tour|fin|end||tour de fin|échéance|jusqu'au tour|until",),
    extra=(
        "turns|durée|tours|duration|term",
        "other_party|nation 2||nation b|partie 2|partie b|peuple 2|signataire 2|party 2|party b",
    ),
    runs_on="clauses",
)
VERDICTS = Layout(
    "verdicts|verdicts|promises|promesses",
    required=("agreement|accord|name|nom", "clause|clause", "status|verdict|statut"),
    usual=("debtor|débiteur", "arrears|arriérés|arriéré"),
    extra=("beneficiary|bénéficiaire", "turn|tour"),
)
LAYOUTS = (NATIONS, TERRITORY, ARMIES, AGREEMENTS, VERDICTS, UNITS, ARMIES_BY_TYPE)
TABLES = ("nations", "territory", "units", "armies", "agreements", "verdicts")
