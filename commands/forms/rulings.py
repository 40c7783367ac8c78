"""The form of any order of the referee's. It has a single step."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from commands.forms.slot_forms import slot_form
from ledger.core.engine import Game
from ledger.core.model import Order
from ledger.i18n import N_, _
from ledger.language.parser import parse_orders
from ledger.language.patterns import usages
from ledger.options.offers import Form

_TITLES = {
    "adjust": N_("Adjust a figure"),
    "adjust assets": N_("Give or take assets"),
    "adjust cell": N_("Put a troop on another cell"),
    "adjust cells": N_("Give or take cells"),
    "adjust holdings": N_("Give or take holdings"),
    "adjust units": N_("Give or take units"),
    "alias": N_("Give a player another name"),
    "amend": N_("Change a house rule"),
    "cancel attack": N_("Cancel an attack"),
    "declare": N_("Make an announcement"),
    "end campaign": N_("End the campaign"),
    "found": N_("Bring in a new player"),
    "grant": N_("Grant free land"),
    "open attacks": N_("Open the sealed attacks"),
    "reinforce": N_("Bring in reinforcements"),
    "remove": N_("Remove a player"),
    "rename": N_("Rename a player"),
    "rename agreement": N_("Rename an agreement"),
    "resolve": N_("Resolve a battle"),
    "roll": N_("Roll dice in public"),
    "rule": N_("Rule on a promise"),
    "settle": N_("Settle a battle by hand"),
    "successor": N_("End a vacancy without a link"),
    "vacate": N_("Make a seat vacant"),
}


def title_of(order: type[Order]) -> str:
    return _(_TITLES[order.VERB]) if order.VERB in _TITLES else usages(order)[0]


def ruling_form(order: type[Order], game: Game, given: Mapping[str, Any]) -> Form:
    """`given` has the values, by field, that the form holds when it opens."""
    example = parse_orders(order.EXAMPLE, game.rules, None)[0].bind(None).order
    given = {name: value for name, value in given.items() if name in order.model_fields}
    return replace(slot_form(order, game.state, given, example), label=title_of(order))
