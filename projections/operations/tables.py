"""The operations game's tables and ready queries."""

from ledger.i18n import N_
from projections.database import agreements
from projections.database.record import BATTLE_ENTRIES
from projections.database.tables import ENTRY, Query, Table

_SIDE = ("sides", "name")
_CELL = ("cells", "cell")
_BATTLE = ("battles", "id")
_WHEN = {"entry": int, "turn": int, "half": str}
_FIGURES = {"soldiers": int, "wounded": int, "units": int, "combat": int, "morale": int}
_REASONS = {"combat_reasons": str, "morale_reasons": str}
_TEST = {"score": int, "reasons": str, "die": int, "margin": int}

TABLES = (
    Table(
        "cells",
        N_("The map: x counts columns and y rows, from 0 at the top left."),
        {"cell": str, "x": int, "y": int, "terrain": str, "place": str},
        key=("cell",),
    ),
    Table(
        "sides",
        N_("Each side, with the towers that it holds and its standing."),
        {"name": str, "towers": int, "standing": int, "partners": int, "winner": int}
        | {"silent_turns": int, "silent_since": int},
        key=("name",),
        shown=("name", "towers", "standing", "partners", "winner", "silent_turns"),
    ),
    Table(
        "troops",
        N_("Each troop as it was last seen. A hidden one may be elsewhere by now."),
        {
            **{"side": str, "name": str, "cell": str, "hidden": int, **_FIGURES, "dead": int},
            **{"commander": str, "strategist": int, "archers": int, **_REASONS, "seen_in": int},
        },
        key=("side", "name"),
        links={"side": _SIDE, "cell": _CELL, "seen_in": ENTRY},
        shown=("side", "name", "cell", "hidden", *_FIGURES),
    ),
    Table(
        "places",
        N_(
            "Each place. The holder of a tower is always known; that of another place, only while it is seen."
        ),
        {"cell": str, "place": str, "holder": str},
        key=("cell",),
        links={"cell": _CELL},
    ),
    Table(
        "assets",
        N_(
            "Each asset as it was last seen, carried or on the ground, "
            "with the units it can still feed or treat."
        ),
        {"asset": str, "side": str, "troop": str, "cell": str, "units_left": int, "hidden": int},
        links={"side": _SIDE, "cell": _CELL},
    ),
    Table(
        "sightings",
        N_("Each time a troop was seen somewhere else, or changed."),
        {**_WHEN, "side": str, "troop": str, "cell": str, **_FIGURES, **_REASONS},
        links={"entry": ENTRY, "side": _SIDE, "cell": _CELL},
        indexes=[("side", "troop", "entry"), ("entry",)],
        shown=(*_WHEN, "side", "troop", "cell", *_FIGURES),
    ),
    Table(
        "positions",
        N_("The public map, change by change. A troop that has merged into another has no cell."),
        {**_WHEN, "side": str, "troop": str, "cell": str, "hidden": int, "soldiers": int},
        links={"entry": ENTRY, "side": _SIDE, "cell": _CELL},
        indexes=[("side", "troop", "entry"), ("entry",)],
    ),
    Table(
        "movements",
        N_("The true movements. Those that were sealed appear when the campaign ends."),
        {**_WHEN, "side": str, "troop": str, "origin": str, "cell": str, "how": str, "sealed": int},
        links={"entry": ENTRY, "side": _SIDE, "origin": _CELL, "cell": _CELL},
        indexes=[("side", "troop", "entry"), ("entry",)],
    ),
    Table(
        "battles",
        N_("Each battle. Its outcome is open, taken, repelled, truce or annihilation."),
        {
            **{"id": int, "turn": int, "half": str, "cell": str, "attacker": str, "defender": str},
            **{
                "outcome": str,
                "winner": str,
                "rounds": int,
                "hit_point": int,
                "declared_in": int,
                "ended_in": int,
            },
        },
        key=("id",),
        links={"cell": _CELL, "attacker": _SIDE, "defender": _SIDE, "declared_in": ENTRY, "ended_in": ENTRY},
        indexes=[("turn",), ("outcome",)],
        shown=("id", "turn", "half", "cell", "attacker", "defender", "outcome", "rounds"),
    ),
    Table(
        "battle_troops",
        N_("The troops that began each battle."),
        {"battle": int, "role": str, "side": str, "troop": str, "engaged": int},
        links={"battle": _BATTLE, "side": _SIDE},
        indexes=[("battle",)],
    ),
    Table(
        "rounds",
        N_("Each round's opposed test, with the reasons for both scores."),
        {
            **{"battle": int, "round": int, "entry": int},
            **{f"{role}_{name}": kind for role in ("attacker", "defender") for name, kind in _TEST.items()},
            **{"loser": str, "hit_points": int},
        },
        key=("battle", "round"),
        links={"battle": _BATTLE, "entry": ENTRY},
        shown=(
            "battle",
            "round",
            "attacker_reasons",
            "attacker_die",
            "defender_reasons",
            "defender_die",
            "loser",
        ),
    ),
    Table(
        "tests",
        N_("Every other test: of strategists, of archers, of morale and of withdrawals."),
        {"entry": int, "battle": int, "kind": str, "side": str, "troop": str, **_TEST, "passed": int},
        links={"battle": _BATTLE, "entry": ENTRY, "side": _SIDE},
        indexes=[("battle",)],
    ),
    Table(
        "losses",
        N_("The dead and the wounded, and the day on which the wounded return."),
        {
            "entry": int,
            "turn": int,
            "battle": int,
            "side": str,
            "troop": str,
            "cause": str,
            "dead": int,
            "wounded": int,
            "back_on": int,
        },
        links={"battle": _BATTLE, "entry": ENTRY, "side": _SIDE},
        indexes=[("battle",), ("turn",)],
    ),
    BATTLE_ENTRIES,
    Table(
        "supply",
        N_("Who ate at each dusk. The meals of hidden troops appear when the campaign ends."),
        {
            "entry": int,
            "turn": int,
            "side": str,
            "troop": str,
            "units": int,
            "fed": int,
            "source": str,
            "days_hungry": int,
            "sealed": int,
        },
        links={"entry": ENTRY, "side": _SIDE},
        indexes=[("side", "troop", "turn"), ("turn",)],
    ),
    *agreements.TABLES,
)

QUERIES = (
    agreements.BROKEN_PROMISES,
    Query(
        "hidden_troops",
        N_("Hidden troops, as last seen"),
        """SELECT side, name, cell AS last_seen_at, turn AS last_seen_on, soldiers, combat, morale
FROM troops JOIN entries ON entries.n = seen_in WHERE hidden ORDER BY side, name""",
    ),
    Query(
        "battle_losses",
        N_("Losses by battle"),
        """SELECT battle, battles.turn, cell, outcome, side, sum(dead) AS dead, sum(wounded) AS wounded
FROM losses JOIN battles ON battles.id = battle GROUP BY battle, side ORDER BY battle DESC, side""",
    ),
    Query(
        "troop_trail",
        N_("One troop's trail"),
        """SELECT entry, turn, half, side, cell, hidden, soldiers
FROM positions WHERE troop = :troop COLLATE NOCASE ORDER BY id DESC""",
        names={"troop": "SELECT DISTINCT troop FROM positions"},
    ),
    Query(
        "true_movements",
        N_("True movements"),
        "SELECT entry, turn, half, side, troop, origin, cell, how, sealed FROM movements ORDER BY entry, id",
    ),
)
