"""The tables that every game has."""

import json

from sqlite_utils import Database

from ledger.i18n import N_
from ledger.i18n.naming import Names
from projections.database.projector import projector_of
from projections.database.tables import ENTRY, Table

TABLES = (
    Table(
        "entries",
        N_("One row for each order that was accepted. Voided ones stay, marked."),
        {
            "n": int,
            "turn": int,
            "actor": str,
            "verb": str,
            "text": str,
            "hash": str,
            "source": str,
            "voided": int,
            "absent": str,
            "at": str,
            "late": int,
            "repeats": int,
            "corrects": int,
        },
        key=("n",),
        indexes=[("turn", "actor"), ("actor",)],
        shown=("n", "turn", "voided", "text"),
    ),
    Table(
        "events",
        N_("What each entry caused, in words and as data. Voided events stay, marked."),
        {"entry": int, "turn": int, "type": str, "summary": str, "data": str, "voided": int},
        links={"entry": ENTRY},
        indexes=[("entry",), ("type",)],
        shown=("entry", "turn", "type", "summary"),
    ),
    Table(
        "rolls",
        N_("Every die, from the turn's seed or from the table. Voided ones stay, marked."),
        {
            "entry": int,
            "stream": str,
            "n": int,
            "sides": int,
            "value": int,
            "source": str,
            "luck": str,
            "voided": int,
        },
        links={"entry": ENTRY},
        indexes=[("entry",)],
        shown=("entry", "stream", "n", "sides", "value", "source", "voided"),
    ),
    Table(
        "turns",
        N_("Each turn that has ended, with the seed of its dice."),
        {"turn": int, "ended_by": int, "commitment": str, "seed": str},
        key=("turn",),
        links={"ended_by": ENTRY},
    ),
    Table(
        "openings",
        N_("Each seal that has been opened, and what it held."),
        {"entry": int, "opened_in": int, "summary": str, "voided": int},
        links={"entry": ENTRY, "opened_in": ENTRY},
        indexes=[("entry",)],
    ),
    Table(
        "awaited",
        N_("Who owes which answer or payment, and by the end of which turn."),
        {"actor": str, "what": str, "turn": int},
    ),
    Table(
        "late_orders",
        N_("Each order that a player gave after the deadline."),
        {"entry": int, "actor": str, "deadline": str},
        links={"entry": ENTRY},
    ),
    Table("house_rules", N_("The house rules in force."), {"name": str, "value": str}, key=("name",)),
    Table("aliases", N_("The other names by which players are known."), {"alias": str, "player": str}),
    Table("vacancies", N_("The seats that wait for a successor."), {"player": str}, key=("player",)),
    Table(
        "lines",
        N_("The export: each entry's exact line, voided or not, whose SHA-256 is its hash."),
        {"n": int, "line": str},
        key=("n",),
        links={"n": ENTRY},
    ),
    Table(
        "campaign",
        N_("The campaign, and the newest entry that these tables show."),
        {
            "name": str,
            "rules": str,
            "language": str,
            "turn": int,
            "ended": int,
            "deadline": str,
            "commitment": str,
            "entries": int,
            "head": str,
            "built_by": str,
            "names": str,
            "deadline_zone": str,
            "paused": int,
        },
        shown=("name", "rules", "language", "turn", "ended", "deadline", "entries", "head"),
    ),
)

# For a game that has the table `battles`. The reports and the pages of battles read it.
BATTLE_ENTRIES = Table(
    "battle_entries",
    N_("The entries that make up each battle."),
    {"battle": int, "entry": int},
    key=("battle", "entry"),
    links={"battle": ("battles", "id"), "entry": ENTRY},
)


def tables_of(rules_name: str) -> list[Table]:
    return [*TABLES, *projector_of(rules_name).TABLES]


def names_in(db: Database) -> Names:
    """How sentences name the players, as of these tables."""
    return Names(**json.loads(db.execute("SELECT names FROM campaign").fetchone()[0]))
