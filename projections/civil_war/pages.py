"""The Civil war pages: tokens, units, sides and the score."""

from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.civil_war.map import STATES, content_name
from projections.site.page import Page
from projections.site.pages.replay import map_link
from projections.site.visit import Visit

_RECENT = 50
_STRATAGEMS = {"decoys": N_("Decoys"), "trap": N_("Trap"), "satellite": N_("Satellite")}


def _described(pieces: list[Json]) -> list[Json]:
    return [
        piece | {"state": _(STATES[piece["status"]]), "holds": content_name(piece.get("content"))}
        for piece in pieces
    ]


def _sides(visit: Visit) -> list[Json]:
    sides = visit.rows("SELECT * FROM sides ORDER BY rowid")
    for side in sides:
        name = side["name"]
        side["points"] = visit.rows("SELECT * FROM scores WHERE side = ? ORDER BY id", name)
        side["forces"] = _described(visit.rows("SELECT * FROM forces WHERE side = ? ORDER BY rowid", name))
        side["stratagems"] = [
            row | {"title": _(_STRATAGEMS[row["stratagem"]])}
            for row in visit.rows("SELECT * FROM stratagems WHERE side = ? ORDER BY id", name)
        ]
        side["has_won"] = visit.campaign["ended"] and all(
            other is side or other["score"] < side["score"] for other in sides
        )
    return sides


def _tokens(visit: Visit) -> list[Json]:
    return _described(visit.rows("SELECT * FROM tokens ORDER BY token"))


def standings(visit: Visit) -> Json:
    return {"sides": _sides(visit), "tokens": _tokens(visit)}


def tokens(visit: Visit) -> str:
    return visit.render("civil_war/tokens.html", **standings(visit))


def score(visit: Visit) -> str:
    return visit.render("civil_war/score.html", sides=_sides(visit))


def side(visit: Visit) -> str:
    name = visit.named_row("sides")["name"]
    return visit.render("civil_war/side.html", side=next(row for row in _sides(visit) if row["name"] == name))


def _history(visit: Visit, kind: str, name: object) -> list[Json]:
    """Each change that the public saw, with the order that made it."""
    changes = visit.rows(
        """SELECT positions.*, text, source FROM positions JOIN entries ON n = entry
        WHERE kind = ? AND name = ? ORDER BY entry DESC LIMIT ?""",
        kind,
        str(name),
        _RECENT,
    )
    return [change | {"on_map": map_link(visit, change["entry"])} for change in _described(changes)]


def token(visit: Visit) -> str:
    row = visit.named_row("tokens", "CAST(token AS TEXT)")
    return visit.render(
        "civil_war/token.html",
        token=_described([row])[0],
        history=_history(visit, "token", row["token"]),
        most=_RECENT,
    )


def unit(visit: Visit) -> str:
    row = visit.named_row("forces")
    return visit.render(
        "civil_war/unit.html",
        unit=_described([row])[0],
        history=_history(visit, "unit", row["name"]),
        most=_RECENT,
    )


PAGES = [
    Page("tokens", tokens, N_("Tokens"), rank=15),
    Page("score", score, N_("Score"), rank=20),
    Page("token", token, named=True),
    Page("unit", unit, named=True),
    Page("side", side, named=True),
]
