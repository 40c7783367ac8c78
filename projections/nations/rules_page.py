"""What the nation game adds to the page of rules."""

from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.i18n.naming import shown
from ledger.rules.nations.actions.definitions import Action
from ledger.rules.nations.actions.wording import action_text, chances, effects_text
from ledger.rules.nations.units import DOMAIN_WORDS, DOMAINS, unit_name
from projections.nations.definitions import defined
from projections.site.page import Page
from projections.site.pages.rules import rules as shared_rules
from projections.site.templating import number
from projections.site.visit import Visit


def rules(visit: Visit) -> str:
    now = visit.campaign["entries"]
    return shared_rules(
        visit,
        defined(visit, "house_rules", now)[""],
        units=unit_types(visit),
        actions={name: Action.model_validate(data) for name, data in defined(visit, "action", now).items()},
        terms_of=lambda action: action_text(action.model_copy(update={"roll": None})),
        chances=chances,
        effects_text=effects_text,
        resources=defined(visit, "resource", now),
        holdings=defined(visit, "holding", now),
    )


def unit_types(visit: Visit, nation: str | None = None) -> list[Json]:
    """With a nation: its own types, the common ones that it can buy, and whatever else it commands."""
    rows = visit.rows(
        """SELECT * FROM unit_types
        WHERE ?1 ISNULL OR nation = ?1 OR nation ISNULL AND cost NOTNULL OR EXISTS (
          SELECT 1 FROM armies
          WHERE unit = name AND ?1 IN (owner, commander) AND coalesce(nation, owner) = owner
        ) ORDER BY id""",
        nation,
    )
    return [row | {"name": unit_name(row["name"]), "traits": list(_traits(row))} for row in rows]


def _traits(unit: Json) -> Iterator[str]:
    if unit["nation"]:
        yield shown(unit["nation"])
    if unit["tier"] != unit["name"]:
        yield unit_name(unit["tier"])
    yield _(DOMAIN_WORDS[unit["domain"]])
    if reach := [
        _(DOMAIN_WORDS[domain])
        for domain in DOMAINS
        if domain in (unit["reach"] or "") and domain != unit["domain"]
    ]:
        yield _("also reaches: {domains}", domains=", ".join(reach))
    if unit["men"]:
        yield _("men: {value}", value=number(unit["men"]))
    if unit["requires"]:
        yield _("requires: {things}", things=unit["requires"])


PAGES = [Page("rules", rules, N_("Rules"), rank=40)]
