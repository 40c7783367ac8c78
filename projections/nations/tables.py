"""The nation game's tables and ready queries."""

from ledger.i18n import N_
from projections.database import agreements
from projections.database.record import BATTLE_ENTRIES
from projections.database.tables import ENTRY, Query, Table

_NATION = ("nations", "name")
_CELL = ("territory", "cell")
_BATTLE = ("battles", "id")
_FIGURES = {
    "treasury": int,
    "population": int,
    "happiness": int,
    "upkeep": int,
    "cells": int,
    "standing": int,
}


def _changes(name: str, about: str, amount: str = "change") -> Table:
    columns = {"entry": int, "turn": int, "nation": str, amount: int, "reason": str}
    return Table(
        name, about, columns, links={"entry": ENTRY, "nation": _NATION}, indexes=[("nation", "turn")]
    )


TABLES = (
    Table(
        "nations",
        N_(
            "Each nation today. Upkeep is what falls due each turn; "
            "partners is how many its standing rests on."
        ),
        {
            **{"name": str, **_FIGURES, "partners": int, "income": int, "capital": str},
            **{"shown_as": str, "left_turn": int, "won": int, "silent_turns": int, "silent_since": int},
        },
        key=("name",),
        shown=(
            "name",
            *_FIGURES,
            "partners",
            "income",
            "capital",
            "shown_as",
            "left_turn",
            "won",
            "silent_turns",
        ),
    ),
    Table(
        "territory",
        N_("Every cell, with its owner and, if it is occupied, its occupier."),
        {
            "cell": str,
            "owner": str,
            "occupier": str,
            "metropole": int,
            "label": str,
            "population": int,
            "resources": str,
        },
        key=("cell",),
        links={"owner": _NATION, "occupier": _NATION},
        indexes=[("owner",), ("occupier",)],
    ),
    Table(
        "armies",
        N_(
            "Living units. Those with no cell are in the reserve; free ones are neither committed, "
            "fighting nor stationed."
        ),
        {"owner": str, "commander": str, "unit": str, "cell": str, "count": int, "free": int},
        links={"owner": _NATION, "commander": _NATION, "cell": _CELL},
        indexes=[("owner",), ("commander",)],
    ),
    Table(
        "unit_types",
        N_("The types of unit today. One that has a nation is recruited by it alone."),
        {
            **{"name": str, "nation": str, "tier": str, "attack": int, "defence": int, "initiative": int},
            **{"hit_points": int, "domain": str, "reach": str, "cost": int, "upkeep": int, "men": int},
            "requires": str,
        },
        links={"nation": _NATION},
    ),
    Table(
        "resources",
        N_("Each resource, who holds it, and what it brings a turn."),
        {"cell": str, "resource": str, "holder": str, "income": int},
        links={"cell": _CELL, "holder": _NATION},
    ),
    Table(
        "holdings",
        N_("What nations have built, surveyed or invented. What is built changes hands with its cell."),
        {"nation": str, "name": str, "cell": str, "built": int, "income": int, "upkeep": int, "defence": int},
        links={"nation": _NATION, "cell": _CELL},
    ),
    Table(
        "upkeep_items",
        N_("What each nation's upkeep is made of today."),
        {"nation": str, "kind": str, "name": str, "count": int, "each": int, "amount": int},
        links={"nation": _NATION},
    ),
    Table(
        "battles",
        N_("Every attack, and how it ended."),
        {
            "id": int,
            "turn": int,
            "cell": str,
            "attacker": str,
            "defender": str,
            "outcome": str,
            "war_declared": int,
            "counter_attack": int,
            "declared_in": int,
            "ended_in": int,
            "attested": int,
        },
        key=("id",),
        links={
            "cell": _CELL,
            "attacker": _NATION,
            "defender": _NATION,
            "declared_in": ENTRY,
            "ended_in": ENTRY,
        },
        indexes=[("turn",), ("attacker",), ("defender",)],
    ),
    Table(
        "battle_units",
        N_("The units on each side of a battle, and how many fell."),
        {"battle": int, "side": str, "owner": str, "unit": str, "engaged": int, "lost": int}
        | {"definition": str},  # its name in `definitions`, since two types may have one name (N38)
        key=("battle", "side", "owner", "definition"),
        shown=("battle", "side", "owner", "unit", "engaged", "lost"),
        ordered_by="battle, side, owner, unit",
        links={"battle": _BATTLE, "owner": _NATION},
    ),
    BATTLE_ENTRIES,
    Table(
        "foundings",
        N_("The figures with which each nation entered the game."),
        {"nation": str, "entry": int, "turn": int, "treasury": int, "happiness": int, "population": int},
        key=("nation",),
        links={"nation": _NATION, "entry": ENTRY},
    ),
    _changes("happiness", N_("Each change of a nation's happiness.")),
    _changes("treasury", N_("Each change of a nation's treasury.")),
    _changes("upkeep", N_("The upkeep paid as each turn ended."), "amount"),
    _changes("upkeep_changes", N_("Each change in the upkeep that a nation owes a turn.")),
    Table(
        "territory_changes",
        N_("Each time a cell changed owner or occupier."),
        {"entry": int, "turn": int, "cell": str, "owner": str, "occupier": str, "metropole": int},
        links={"entry": ENTRY, "cell": _CELL, "owner": _NATION, "occupier": _NATION},
        indexes=[("cell", "entry"), ("entry",)],
    ),
    Table(
        "landmark_changes",
        N_("Each time a capital, a resource or a holding came to a cell, or left it."),
        {"entry": int, "turn": int, "kind": str, "cell": str, "name": str, "nation": str, "stands": int},
        links={"entry": ENTRY, "cell": _CELL, "nation": _NATION},
        indexes=[("entry",)],
    ),
    Table(
        "army_changes",
        N_(
            "A nation's units after each entry that changed them: type, cell (none in the reserve) and "
            "count, then their owner and duty where these matter."
        ),
        {"entry": int, "nation": str, "units": str},
        links={"entry": ENTRY, "nation": _NATION},
        indexes=[("nation", "entry")],
    ),
    Table(
        "definitions",
        N_("Each version of a unit type, holding, action or resource, of the house rules and of the map."),
        {"entry": int, "turn": int, "kind": str, "name": str, "data": str},
        links={"entry": ENTRY},
        indexes=[("kind", "entry")],
        shown=("entry", "turn", "kind", "name"),
    ),
    Table(
        "nation_turns",
        N_("Each nation as each turn ended."),
        {"turn": int, "nation": str, **_FIGURES},
        key=("turn", "nation"),
        links={"nation": _NATION},
        indexes=[("nation", "turn")],
    ),
    *agreements.TABLES,
    Table(
        "debts",
        N_("What is owed under agreements: each instalment in arrears, and the next to fall due."),
        {
            **{"debtor": str, "creditor": str, "agreement": str, "amount": int, "due_turn": int},
            **{"overdue": int, "promise": int},
        },
        key=("agreement", "promise", "due_turn"),
        links={"debtor": _NATION, "creditor": _NATION, "agreement": ("agreements", "name")},
        shown=("debtor", "creditor", "agreement", "amount", "due_turn", "overdue"),
        ordered_by="debtor, creditor, due_turn, agreement, promise",
    ),
    Table(
        "mercenary_standing",
        N_("Standing as a supplier of units and as an employer, with the contracts kept and broken."),
        {
            "nation": str,
            "role": str,
            "standing": int,
            "kept": int,
            "broken": int,
            "blame": int,
            "partners": int,
        },
        key=("nation", "role"),
        links={"nation": _NATION},
    ),
)

QUERIES = (
    agreements.BROKEN_PROMISES,
    Query(
        "nation_record",
        N_("One nation's record"),
        """SELECT agreement, text AS clause, debtor, beneficiary, status, disputed, decided_by
FROM promises WHERE debtor = :nation COLLATE NOCASE ORDER BY rowid DESC""",
        names={"nation": None},
    ),
    Query(
        "territory_by_turn",
        N_("Territory by turn"),
        "SELECT turn, nation, cells, population FROM nation_turns ORDER BY turn, nation",
    ),
)
