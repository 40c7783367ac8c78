"""The operations game's pages: sides, troops and battles."""

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.names import fold
from ledger.rules.operations.kinds import kind_name
from projections.site.battles import battle_events, numbered_battle, paged_steps
from projections.site.charts import chart
from projections.site.page import Missing, Page
from projections.site.pages.promises import AGREEMENT_PAGES, latest_breaches, reputations
from projections.site.pages.replay import map_link
from projections.site.paging import leaf
from projections.site.visit import Visit

_RECENT = 40
_OUTCOMES = {
    "open": N_("under way"),
    "taken": N_("won by the attacker"),
    "repelled": N_("won by the defender"),
    "truce": N_("a truce ends it"),
    "annihilation": N_("neither side is left standing"),
}
_HALVES = {"morning": N_("morning"), "afternoon": N_("afternoon")}
_FIGURES = {"soldiers": N_("Soldiers"), "combat": N_("Combat"), "morale": N_("Morale")}
_TOLL = """SELECT total(dead), total(iif(back_on > ?2, wounded, 0)), (
  SELECT total(json_extract(data, '$.muster.soldiers'))
    + total(json_extract(data, '$.after') - json_extract(data, '$.before'))
  FROM events
  WHERE type IN ('troop.arrived', 'figure.adjusted') AND NOT voided
    AND json_extract(data, '$.side') = ?1
    AND coalesce(json_extract(data, '$.figure'), 'soldiers') = 'soldiers'
) FROM losses WHERE side = ?1"""
_ADJUSTED_IN_SECRET = """SELECT 1 FROM events AS made
WHERE type = 'adjustment.made' AND NOT voided AND json_extract(data, '$.side') = ?
  AND EXISTS (SELECT 1 FROM events WHERE entry = made.entry AND type = 'secret.sealed') LIMIT 1"""


def standings(visit: Visit) -> Json:
    sides = [side | _strength(visit, side["name"]) for side in visit.rows("SELECT * FROM sides")]
    sides.sort(key=lambda side: (-side["winner"], -side["soldiers"]))
    return {"sides": sides, "breaches": latest_breaches(visit, 2), "battles": _latest_battles(visit, 4)}


def _strength(visit: Visit, side: str) -> Json:
    """Sightings can't be added up: a part split from a troop may have been seen since the troop was."""
    troops = _troops_of(visit, side)

    def summed(troops: list[Json]) -> dict[str, int]:
        return {key: sum(troop[key] for troop in troops) for key in ("soldiers", "wounded", "dead")}

    figures = summed([troop for troop in troops if not troop["hidden"]])
    is_unseen = any(troop["hidden"] for troop in troops)
    is_reckonable = not visit.value(_ADJUSTED_IN_SECRET, side)
    if not visit.campaign["ended"] and (is_reckonable or is_unseen):
        mustered = sum(troop["soldiers"] for troop in visit.setup["sides"][side])
        dead, wounded, adjusted = visit.connection.execute(_TOLL, [side, visit.campaign["turn"]]).fetchone()
        reckoned = {"soldiers": mustered + adjusted - dead - wounded, "wounded": wounded, "dead": dead}
        figures = {key: max(0 if is_reckonable else figures[key], int(reckoned[key])) for key in figures}
    return figures | {"troops": len(troops)}


def _described(battle: Json) -> Json:
    return battle | {"result": _(_OUTCOMES[battle["outcome"]])}


def _latest_battles(visit: Visit, count: int) -> list[Json]:
    return [*map(_described, visit.rows("SELECT * FROM battles ORDER BY id DESC LIMIT ?", count))]


def _troops_of(visit: Visit, side: str) -> list[Json]:
    return visit.rows("SELECT * FROM troops WHERE side = ? ORDER BY soldiers DESC, name", side)


def troops(visit: Visit) -> str:
    return visit.render(
        "operations/troops.html", sides={name: _troops_of(visit, name) for name in visit.banners}
    )


def side(visit: Visit) -> str:
    name = visit.named_row("sides")["name"]
    return visit.render(
        "operations/side.html",
        side=next(found for found in reputations(visit) if found["name"] == name),
        troops=_troops_of(visit, name),
        strength=_strength(visit, name),
    )


def troop(visit: Visit) -> str:
    side, name = _named_troop(visit)

    def recent(table: str, order: str = "entry") -> list[Json]:
        sql = f"SELECT * FROM {table} WHERE side = ? AND troop = ? ORDER BY {order} DESC, id DESC LIMIT ?"
        return visit.rows(sql, side, name, _RECENT)

    sightings = recent("sightings")
    by_entry = {row["entry"]: row for row in reversed(sightings)}
    return visit.render(
        "operations/troop.html",
        side=side,
        name=name,
        troop=visit.row("SELECT * FROM troops WHERE side = ? AND name = ?", side, name),
        assets=visit.rows("SELECT * FROM assets WHERE side = ? AND troop = ?", side, name),
        asset_name=kind_name,
        sightings=sightings,
        charts=[
            (_(title), chart([(entry, row[key]) for entry, row in by_entry.items()], 0))
            for key, title in _FIGURES.items()
            if len(by_entry) > 1
        ],
        entry_name=lambda n: _("entry {n}", n=n),
        movements=recent("movements"),
        meals=recent("supply", "turn"),
        halves={half: _(word) for half, word in _HALVES.items()},
    )


def _named_troop(visit: Visit) -> tuple[str, str]:
    """A troop that has merged into another keeps its page."""
    name = visit.address.name or ""
    sides = [visit.named_player(visit.argument("side"))] if visit.argument("side") else list(visit.banners)
    for side in sides:
        for table in ("positions", "movements"):
            if visit.value(f"SELECT 1 FROM {table} WHERE side = ? AND troop = ? LIMIT 1", side, name):
                return side, name
    for row in visit.rows("SELECT DISTINCT side, troop AS name FROM positions"):
        if row["side"] in sides and fold(row["name"]) == fold(name):
            return row["side"], row["name"]
    raise Missing(_("Nothing here is named “{name}”.", name=name))


def battles(visit: Visit) -> str:
    found = leaf(visit, "battles", {}, 40)
    return visit.render("battles.html", leaf=found, battles=[*map(_described, found.rows)])


def battle(visit: Visit) -> str:
    row = numbered_battle(visit)
    number = row["id"]
    rounds = {found["round"]: found for found in visit.rows("SELECT * FROM rounds WHERE battle = ?", number)}
    steps = [
        event | {"round": rounds.get(event["data"]["round"]) if event["type"] == "round.fought" else None}
        for event in battle_events(visit, number)
        if event["data"].get("battle") == number or event["data"].get("cell") == row["cell"]
    ]
    return visit.render(
        "operations/battle.html",
        battle=_described(row),
        troops=visit.rows(
            """SELECT role, side, troop, engaged, total(dead) AS dead, total(wounded) AS wounded
            FROM battle_troops LEFT JOIN losses USING (battle, side, troop) WHERE battle = ?
            GROUP BY battle_troops.id""",
            number,
        ),
        **paged_steps(visit, number, steps),
        on_map=map_link(visit, row["ended_in"] or row["declared_in"]),
    )


PAGES = [
    *AGREEMENT_PAGES,
    Page("troops", troops, N_("Troops"), rank=15),
    Page("troop", troop, named=True),
    Page("side", side, named=True),
    Page("battles", battles, N_("Battles"), rank=25),
    Page("battle", battle, named=True),
]
