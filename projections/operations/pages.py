"""The operations game's pages: sides, troops and battles."""

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.names import fold
from ledger.rules.operations.forces import in_units
from ledger.rules.operations.kinds import kind_name
from projections.operations.truth import true_history
from projections.site.battles import battle_events, described, list_page, numbered_battle, paged_steps
from projections.site.charts import chart
from projections.site.page import Missing, Page
from projections.site.pages.promises import AGREEMENT_PAGES, reputations
from projections.site.pages.replay import map_link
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
    return {"sides": sides, "battles": _latest_battles(visit, 4)}


def _strength(visit: Visit, side: str) -> Json:
    """A side's soldiers, wounded and dead. Sightings can't be added up: they may count a split part twice."""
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


def _latest_battles(visit: Visit, count: int) -> list[Json]:
    return [
        described(visit, row, _OUTCOMES)
        for row in visit.rows("SELECT * FROM battles ORDER BY id DESC LIMIT ?", count)
    ]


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
    truth = true_history(visit).get((side, name), [])[-_RECENT:]
    figures = {key: {row["entry"]: row[key] for row in reversed(sightings)} for key in _FIGURES}
    if truth:
        figures["soldiers"] = {moment.entry: moment.soldiers for moment in truth if moment.cell}
    return visit.render(
        "operations/troop.html",
        side=side,
        name=name,
        troop=visit.row("SELECT * FROM troops WHERE side = ? AND name = ?", side, name),
        assets=visit.rows("SELECT * FROM assets WHERE side = ? AND troop = ?", side, name),
        asset_name=kind_name,
        sightings=sightings,
        truth=truth[::-1],
        charts=[
            (_(title), chart([*figures[key].items()], 0), "true" if truth and key == "soldiers" else "seen")
            for key, title in _FIGURES.items()
            if len(figures[key]) > 1
        ],
        entry_name=lambda n: _("entry {n}", n=n),
        movements=recent("movements"),
        meals=recent("supply", "turn"),
        most=_RECENT,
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


def battle(visit: Visit) -> str:
    row = numbered_battle(visit)
    number = row["id"]
    rounds = {found["round"]: found for found in visit.rows("SELECT * FROM rounds WHERE battle = ?", number)}
    steps = [
        event | {"round": rounds.get(event["data"]["round"]) if event["type"] == "round.fought" else None}
        for event in battle_events(visit, number)
        if event["data"].get("battle") == number
        or event["data"].get("cell") == row["cell"]
        or event["type"] in ("promise.broken", "troop.sighted")
    ]
    _count_soldiers(steps, row["cell"])
    return visit.render(
        "operations/battle.html",
        battle=described(visit, row, _OUTCOMES),
        troops=visit.rows(
            """SELECT role, side, troop, engaged, total(dead) AS dead, total(wounded) AS wounded
            FROM battle_troops LEFT JOIN losses USING (battle, side, troop) WHERE battle = ?
            GROUP BY battle_troops.id""",
            number,
        ),
        **paged_steps(visit, number, steps),
        on_map=map_link(visit, row["ended_in"] or row["declared_in"]),
        in_units=in_units,
    )


def _count_soldiers(steps: list[Json], cell: str) -> None:
    """Give each test the fit soldiers that it was made with, by side and troop."""
    sides: dict[str, dict[str, int]] = {}
    is_shooting = False  # all shoot at once, before anyone falls
    for step in steps:
        kind, data = step["type"], step["data"]
        if kind == "battle.began":
            sides = {side: dict(troops) for side, troops in data["troops"].items()}
        elif kind == "troop.sighted":
            troops = sides.get(data["troop"]["side"], {})
            troops |= dict.fromkeys(data.get("absorbed", ()), 0)
            troops[data["troop"]["name"]] = data["troop"]["soldiers"] * (data["troop"]["cell"] == cell)
        elif kind == "soldiers.fell" and data["troop"] in sides.get(data["side"], ()):
            sides[data["side"]][data["troop"]] -= data["dead"] + data["wounded"]
        elif "test" in data or "tests" in data:
            if not (is_shooting and kind == "volley.loosed"):
                step["soldiers"] = {
                    side: {name: count for name, count in troops.items() if count}
                    for side, troops in sides.items()
                }
            is_shooting = kind == "volley.loosed"


PAGES = [
    *AGREEMENT_PAGES,
    Page("troops", troops, N_("Troops"), rank=15),
    Page("troop", troop, named=True),
    Page("side", side, named=True),
    list_page(_OUTCOMES),
    Page("battle", battle, named=True),
]
