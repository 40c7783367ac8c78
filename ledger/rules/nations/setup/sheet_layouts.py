"""The tables that a campaign already under way is read from."""

from ledger.inputs.sheets.tables import Layout

NATIONS = Layout(
    "nations|pays|countries",
    required=("name|nation|nom|pays|country|nation name|nom de la nation", "capital|capitale"),
    usual=(
        "treasury|trésor|trésorerie|argent|money",
        "population|population|pop|habitants",
        "happiness|bonheur",
        "income|revenu",
    ),
)
TERRITORY = Layout(
    "territory|territoire|territories|cases|cells",
    required=("cell|case|cellule", "owner|propriétaire", "metropole|métropole"),
    usual=("occupier|occupant|occupée par|occupé par|occupied by",),
    extra=("population|population|pop|habitants", "resources|ressources|resource|ressource"),
)
ARMIES = Layout(
    "armies|armées|army|units|unités|troops|troupes",
    required=(
        "nation|nation|pays|owner|propriétaire",
        "unit|unité|type|unit type|type d'unité",
        "count|nombre|nb|effectif|quantité|number|quantity",
    ),
    usual=("cell|case|cellule|garrison|garnison",),
)
AGREEMENTS = Layout(
    "agreements|accords|treaties|traités",
    required=(
        "name|nom|agreement|accord",
        "kind|type|nature",
        "parties|parties|signataires",
        "signed_turn|tour de signature|signed|signé|signé au tour|signature",
        "clauses|clauses|clause",
    ),
    usual=("last_turn|dernier tour|fin|end",),
    extra=("turns|durée|tours|duration|term",),
)
VERDICTS = Layout(
    "verdicts|verdicts|promises|promesses",
    required=("agreement|accord|name|nom", "clause|clause", "status|verdict|statut"),
    usual=("debtor|débiteur", "arrears|arriérés|arriéré"),
    extra=("beneficiary|bénéficiaire", "turn|tour"),
)
LAYOUTS = (NATIONS, TERRITORY, ARMIES, AGREEMENTS, VERDICTS)
