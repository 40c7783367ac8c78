"""The kernel's only way to a rule set. A game is imported when a campaign needs it."""

from importlib import import_module

from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.names import suggesting

# A game's package has this name under both `ledger.rules` and `projections`.
PACKAGES = {"nations": "nations", "operations": "operations", "civil-war": "civil_war"}


def rule_set(name: str) -> RuleSet:
    if name not in PACKAGES:
        message = _(
            "There are no rules named “{name}”: there are {names}.", name=name, names=listing(PACKAGES)
        )
        raise Refusal(suggesting(message, name, PACKAGES), key=["rules"])
    rules: RuleSet = import_module(f"ledger.rules.{PACKAGES[name]}.game").RULES
    return rules
