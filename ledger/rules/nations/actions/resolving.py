"""Checking the actions that a setup or a revision defines, and looking up the names in them (N41, N42)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from ledger.core.rolls import Formula
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.setup import under
from ledger.language.verbs import forms_by_verb
from ledger.names import Lexicon, check_name, fold
from ledger.registry import rule_set
from ledger.rules.nations.actions.definitions import Action, Effects, HoldingType
from ledger.rules.nations.units import UnitType, unit_lexicon

_Effects = TypeVar("_Effects", bound=Effects)
_OPTIONAL = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@dataclass
class _Names:
    holdings: Lexicon
    resources: Lexicon
    requirements: Lexicon
    units: Lexicon


def resolve_actions(
    declared: Mapping[str, Action],
    holdings: Mapping[str, HoldingType],
    resources: Lexicon,
    types: Mapping[str, UnitType],
) -> dict[str, Action]:
    names = _Names(
        Lexicon(N_("There is no holding “{name}”: give it a table, [holdings.{name}]."), holdings),
        resources,
        Lexicon(N_("There is no resource or holding “{name}”."), [*resources.spellings, *holdings]),
        unit_lexicon(types),
    )
    said: dict[str, str] = {}
    actions = {}
    for name, action in declared.items():
        try:
            for verb in (name, *action.verbs):
                with under("actions", name, *["verbs"] * (verb != name)):
                    _check_verb(verb, name, said)
            _check_target(name, action)
            actions[name] = _resolved(name, action, names)
        except Refusal as refusal:
            refusal.rule = "N41"
            raise
    return actions


def _check_verb(verb: str, action: str, said: dict[str, str]) -> None:
    words = fold(check_name(verb)).split()
    if (other := said.setdefault(fold(verb), action)) != action:
        raise Refusal(_("“{name}” already means the action “{other}”.", name=verb, other=other))
    for _order, pattern in forms_by_verb(rule_set("nations")).get(words[0], ()):
        keywords = _OPTIONAL.sub("", _OPTIONAL.sub("", pattern)).partition("{")[0].split()
        spelt = all(word in fold(keyword).split("|") for word, keyword in zip(words, keywords, strict=False))
        if spelt and len(words) <= len(keywords):
            raise Refusal(_("“{name}” is how a built-in order starts: choose other words.", name=verb))


def _check_target(name: str, action: Action) -> None:
    if action.near and not action.target:
        raise Refusal(_("“near” needs a “target”: own, unowned or any."), key=["actions", name, "near"])
    if action.terrain and not action.target:
        raise Refusal(_("“terrain” needs a “target”: own, unowned or any."), key=["actions", name, "terrain"])
    if action.target in (None, "own") and any(part.takes_cell for part in (action, *action.outcomes)):
        message = _("An action that takes a cell needs the “target” unowned, or any.")
        raise Refusal(message, key=["actions", name, "takes_cell"])


def _resolved(name: str, action: Action, names: _Names) -> Action:
    with under("actions", name, "requires"):
        requires = list(map(names.requirements.find, action.requires))
    with under("actions", name, "roll"):
        formula = Formula.read(action.roll) if action.roll is not None else None
    with under("actions", name, "outcomes"):
        _check_outcomes(name, action, formula)
    outcomes = [_effects(outcome, names, "actions", name, "outcomes") for outcome in action.outcomes]
    found = {"requires": requires, "roll": formula and str(formula), "outcomes": outcomes}
    return _effects(action, names, "actions", name).model_copy(update=found)


def _check_outcomes(name: str, action: Action, formula: Formula | None) -> None:
    """Every total has an outcome, and no outcome hides another. A roll alone is for the referee to read."""
    if not action.outcomes:
        return
    if formula is None:
        raise Refusal(_('The outcomes of “{name}” need a “roll”, such as "1d100".', name=name))
    tops = [outcome.upto for outcome in action.outcomes]
    if tops != sorted(set(tops)):
        raise Refusal(_("The outcomes of “{name}” must come in rising order of “upto”.", name=name))
    if tops[-1] < formula.most:
        message = N_(
            "The outcomes of “{name}” leave a gap: they stop at {last}, and {dice} goes up to {most}."
        )
        raise Refusal(_(message, name=name, last=tops[-1], dice=formula, most=formula.most))


def _effects(effects: _Effects, names: _Names, *key: str) -> _Effects:
    with under(*key, "holding"):
        holding = names.holdings.find(effects.holding) if effects.holding else None
    with under(*key, "resource"):
        resource = names.resources.find(effects.resource) if effects.resource else None
    with under(*key, "units"):
        units = {names.units.find(unit): count for unit, count in effects.units.items()}
    return effects.model_copy(update={"holding": holding, "resource": resource, "units": units})
