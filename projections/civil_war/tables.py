"""The Civil war tables and ready queries. Lengths are in inches."""

from ledger.i18n import N_
from projections.database.tables import ENTRY, Query, Table

_TOKEN = ("tokens", "token")
_SIDE = ("sides", "name")
_UNIT = ("forces", "name")
_WHEN = {"entry": int, "turn": int}

TABLES = (
    Table(
        "sides",
        N_("The two sides, with their command points and their score so far."),
        {
            "name": str,
            "role": str,
            "score": int,
            "command_points": int,
            "units": int,
            "models": int,
            "playing": int,
        },
        key=("name",),
    ),
    Table(
        "tokens",
        N_("The defender's tokens. The content is empty while it is sealed."),
        {
            "token": int,
            "x": float,
            "y": float,
            "content": str,
            "models": int,
            "rescued": int,
            "revealed": int,
            "status": str,
            "scenery": str,
        },
        key=("token",),
    ),
    Table(
        "forces",
        N_("Each military unit today. A hidden one has no position and no token."),
        {
            "side": str,
            "name": str,
            "models": int,
            "leadership": int,
            "range": float,
            "x": float,
            "y": float,
            "status": str,
            "token": int,
            "civilians_killed": int,
        },
        key=("name",),
        links={"side": _SIDE, "token": _TOKEN},
    ),
    Table(
        "reveals",
        N_("Each token that was revealed in play: how, and by which unit."),
        {**_WHEN, "token": int, "content": str, "cause": str, "unit": str},
        links={"entry": ENTRY, "token": _TOKEN, "unit": _UNIT},
    ),
    Table(
        "stratagems",
        N_("Each stratagem that was played, and its cost in command points."),
        {**_WHEN, "side": str, "stratagem": str, "cost": int, "token": int},
        links={"entry": ENTRY, "side": _SIDE, "token": _TOKEN},
    ),
    Table(
        "scores",
        N_("Each point and its reason. Until the game ends, only the points that are secured."),
        {"side": str, "reason": str, "points": int, "kind": str},
        links={"side": _SIDE},
        shown=("side", "reason", "points"),
    ),
    Table(
        "shots",
        N_("Blind, open and hidden shots. A hidden one's unit and token are empty until the game ends."),
        {**_WHEN, "kind": str, "unit": str, "token": int, "target": str},
        key=("entry",),
        links={"entry": ENTRY, "unit": _UNIT, "token": _TOKEN, "target": _UNIT},
    ),
    Table(
        "casualties",
        N_("The models lost by each unit, and by the civilians of each token."),
        {**_WHEN, "unit": str, "token": int, "lost": int, "remaining": int, "caused_by": str, "trap": int},
        links={"entry": ENTRY, "unit": _UNIT, "token": _TOKEN, "caused_by": _UNIT},
    ),
    Table(
        "tabletop",
        N_("The table's size, and whether the game is measured."),
        {"width": float, "depth": float, "measured": int, "rounds": int},
    ),
    Table(
        "scenery",
        N_("Each piece of scenery, by two opposite corners."),
        {"name": str, "kind": str, "x1": float, "y1": float, "x2": float, "y2": float},
        key=("name",),
    ),
    Table(
        "positions",
        N_("Each token and unit as the public saw it, after every entry that changed it."),
        {
            **_WHEN,
            "kind": str,
            "name": str,
            "side": str,
            "x": float,
            "y": float,
            "content": str,
            "models": int,
            "status": str,
        },
        key=("kind", "name", "entry"),
        links={"entry": ENTRY, "side": _SIDE},
        indexes=[("entry",)],
    ),
)

QUERIES = (
    Query(
        "score",
        N_("Where did each side's points come from?"),
        "SELECT side, sum(points) AS points, group_concat(reason, '; ') AS reasons\n"
        "FROM scores GROUP BY side ORDER BY points DESC",
    ),
    Query(
        "hidden_tokens",
        N_("Which tokens have not been revealed?"),
        "SELECT token, x, y, scenery, content FROM tokens WHERE NOT revealed ORDER BY token",
    ),
    Query(
        "civilians",
        N_("What became of the civilians?"),
        "SELECT tokens.token, reveals.turn AS found_in_round, reveals.unit AS found_by, models, status\n"
        "FROM tokens LEFT JOIN reveals USING (token)\n"
        "WHERE tokens.content = 'civilians' ORDER BY tokens.token",
    ),
    Query(
        "hidden_shots",
        N_("Where did the hidden shots come from?"),
        "SELECT entry, turn, target, token, unit FROM shots WHERE kind = 'hidden' ORDER BY entry",
    ),
    Query(
        "losses_by_round",
        N_("Who lost how many models in each round?"),
        "SELECT turn, coalesce(forces.side, 'civilians') AS side, sum(lost) AS lost\n"
        "FROM casualties LEFT JOIN forces ON forces.name = casualties.unit\n"
        "GROUP BY 1, 2 ORDER BY 1, 2",
    ),
)
