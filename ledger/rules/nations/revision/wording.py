"""A revision's edits in words."""

from typing import Any

from ledger.i18n import N_, _, listing
from ledger.rules.nations.actions.definitions import Action
from ledger.rules.nations.actions.wording import action_text
from ledger.rules.nations.house_rules import house_rule_name
from ledger.rules.nations.revision.edit import Edit
from ledger.rules.nations.units import DOMAIN_WORDS, people_text, unit_name

_SUBJECTS = {
    "resources": N_("resource {name}"),
    "holdings": N_("holding {name}"),
    "units": N_("unit type {name}"),
    "actions": N_("action “{name}”"),
    "house_rules": N_("house rule {name}"),
    "population": N_("population of {name}"),
    "sea": N_("{name} is sea"),
    "label": N_("the name of {name}"),
    "landscape": N_("the terrain of {name}"),
    "deposits": N_("{item} on {name}"),
    "borders": N_("border between {name} and {item}"),
    "aliases": N_("“{item}” as another name for {name}"),
    "called": N_("French wording for {name}"),
    "clock": N_("the clock"),
}
_FIELDS = {
    "nation": N_("nation"),
    "tier": N_("tier"),
    "attack": N_("attack"),
    "defence": N_("defence"),
    "initiative": N_("initiative"),
    "domain": N_("domain"),
    "reach": N_("reach"),
    "cost": N_("cost"),
    "men": N_("men"),
    "upkeep": N_("upkeep"),
    "requires": N_("requires"),
    "plural": N_("plural"),
    "built": N_("built"),
    "income": N_("income"),
}


def subject_of(edit: Edit) -> str:
    name = edit.name
    if edit.table == "units":
        name = unit_name(name)
    elif edit.table == "house_rules":
        name = house_rule_name(name)
    return _(_SUBJECTS[edit.table], name=name, item=edit.item)


def edit_text(edit: Edit, before: Any, people: int | None) -> str:
    after: Any = edit.value
    if edit.table == "cells":
        words = N_("new sea cell {cell}") if after.get("sea") else N_("new cell {cell}")
        return _(words, cell=edit.name)
    subject = subject_of(edit)
    if after is None:
        return _("removal of {what}", what=subject)
    if edit.table == "resources":
        before, after = None if before is None else {"income": before}, {"income": after}
    if edit.table == "units" and before and (nation := after.get("nation")):
        subject = f"{subject} ({nation})"
    if edit.table == "actions":
        details = _action_change(before, after)
    elif isinstance(after, dict):
        details = ", ".join(
            f"{_(word)} {_change(field, before, after)}"
            for field, word in _FIELDS.items()
            if (before.get(field) != after.get(field) if before else after.get(field) not in (None, 0, []))
        )
    elif edit.item:
        details = ""
    else:
        details = _value("", after) if before is None else f"{_value('', before)} → {_value('', after)}"
    if people:
        details = _("{text}, which adds {people} to its holder", text=details, people=people_text(people))
    text = subject
    if details:
        text += f" ({details})" if before is None else f", {details}"
    return _("new {what}", what=text) if before is None and edit.table != "population" else text


def _action_change(before: Any, after: Any) -> str:
    """Only the terms that differ, old and new."""

    def terms(fields: Any) -> list[str]:
        action = Action.model_validate(fields)
        said = [_("also said {verbs}", verbs=listing(_("“{text}”", text=verb) for verb in action.verbs))]
        return action_text(action).split(_("; ")) + said * bool(action.verbs)

    old, new = terms(before) if before else [], terms(after)
    gone = _("; ").join(term for term in old if term not in new)
    come = _("; ").join(term for term in new if term not in old)
    return f"{gone or '—'} → {come or '—'}" if before else come


def _change(field: str, before: Any, after: Any) -> str:
    new = _value(field, after.get(field))
    return f"{_value(field, before.get(field))} → {new}" if before else new


def _value(field: str, value: Any) -> str:
    if isinstance(value, list):
        return "/".join(_value(field, item) for item in value) or "—"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if field in ("domain", "reach"):
        return _(DOMAIN_WORDS[value])
    return "—" if value is None else unit_name(value) if field == "tier" else str(value)
