"""A nation's record, and its figures turn by turn with their reasons."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _, listing
from ledger.rules.nations.units import unit_name
from projections.nations import battle_pages, rules_page
from projections.nations.battle_pages import battles_of
from projections.nations.explain import NEWCOMER, charge_name
from projections.site.charts import chart, sampled
from projections.site.debts import debts
from projections.site.page import Missing, Page
from projections.site.pages.promises import AGREEMENT_PAGES, reputations, with_evidence
from projections.site.visit import Visit

FIGURES = {
    "cells": N_("Territory"),
    "happiness": N_("Happiness"),
    "treasury": N_("Treasury"),
    "upkeep": N_("Upkeep"),
    "standing": N_("Standing"),
}
_CHANGES = {"happiness": "happiness", "treasury": "treasury", "upkeep": "upkeep_changes"}
_SCALES = {"standing": (0, 100), "happiness": (90, 100)}
_TURNS_A_PAGE = 12
_MOST_REASONS = 200


def standings(visit: Visit) -> Json:
    nations = visit.rows(
        "SELECT * FROM nations ORDER BY won DESC, left_turn NOTNULL, cells DESC, standing DESC, rowid"
    )
    return {"nations": nations}


def nation(visit: Visit) -> str:
    row = visit.named_row("nations")
    name, now = row["name"], visit.campaign["turn"]
    founding = visit.rows("SELECT * FROM foundings WHERE nation = ?", name)[0]
    first, upto = founding["turn"], visit.number("upto")
    if upto is not None and not first <= upto <= now:
        raise Missing(_("There is no turn {turn}.", turn=upto))

    # Older turns stand in fixed pages, with nothing of the present, so that a published one stays as it is.
    older_than = now - _TURNS_A_PAGE // 2
    settled = max(first - 1, older_than - (older_than + 1 - first) % _TURNS_A_PAGE)

    def page_of(turn: int) -> str:
        if visit.is_abridged:  # older turns are in the charts, and their reasons in the chronicle
            return ""
        last = turn + (first - 1 - turn) % _TURNS_A_PAGE
        return visit.link("nation", name, upto=last if turn <= settled else None)

    turns = range(now, settled, -1) if upto is None else range(upto, max(first - 1, upto - _TURNS_A_PAGE), -1)
    charted = sampled(first, now)
    ends = visit.rows(
        "SELECT * FROM nation_turns WHERE nation = ? AND turn IN (SELECT value FROM json_each(?))",
        name,
        json.dumps([*charted, *turns]),
    )
    values = {end["turn"]: end for end in ends} | {now: row}
    reasons = {turn: _reasons(visit, founding, turn) for turn in turns}
    figures = [
        {
            "key": key,
            "title": _(title),
            "chart": chart([(turn, values[turn][key]) for turn in charted], *_SCALES.get(key, (0,))),
            "turns": [(turn, values[turn][key], reasons[turn][key]) for turn in turns],
        }
        for key, title in FIGURES.items()
    ]
    history = {
        "figures": figures,
        "newer": page_of(turns[0] + 1) if turns[0] < now else None,
        "older": page_of(turns[-1] - 1) if turns[-1] > first else None,
    }
    if upto is not None:
        return visit.render("nations/earlier_turns.html", nation=row, **history)
    promised = visit.rows("SELECT * FROM promises WHERE debtor = ? ORDER BY rowid DESC LIMIT 8", name)
    return visit.render(
        "nations/nation.html",
        capital=visit.value("SELECT label FROM territory WHERE cell = ?", row["capital"]) or row["capital"],
        nation=next(found for found in reputations(visit) if found["name"] == name),
        **history,
        turn_link=lambda turn: "" if turn in turns else page_of(turn),
        promises=with_evidence(visit, promised),
        battles=battles_of(visit, name, 8),
        armies=visit.rows(
            """SELECT owner, commander, unit, coalesce(cell, '') AS cell, count FROM armies
            WHERE owner = ?1 OR commander = ?1 ORDER BY id""",
            name,
        ),
        unit_name=unit_name,
        debts=debts(visit, party=name),
        upkeep=[
            (charge_name(item), item)
            for item in visit.rows("SELECT * FROM upkeep_items WHERE nation = ?", name)
        ],
        resources=visit.rows("SELECT * FROM resources WHERE holder = ? ORDER BY resource, cell", name),
        holdings=visit.rows("SELECT * FROM holdings WHERE nation = ? ORDER BY name, cell", name),
        unit_types=rules_page.unit_types(visit, name),
        occupying=visit.column("SELECT cell FROM territory WHERE occupier = ?", name),
        occupied=visit.column("SELECT cell FROM territory WHERE owner = ? AND occupier NOTNULL", name),
    )


def _reasons(visit: Visit, founding: Json, turn: int) -> dict[str, list[Json]]:
    """Each figure's changes in a turn. They add up to its change since the turn before."""
    name = founding["nation"]
    reasons = {"cells": list(_land(visit, name, turn)), "standing": list(_standing(visit, name, turn))}
    for key, table in _CHANGES.items():
        sql = f"SELECT entry, change, reason FROM {table} WHERE nation = ? AND turn = ? ORDER BY id"
        reasons[key] = visit.rows(sql, name, turn)
    if turn == founding["turn"]:
        for key, value in (
            ("happiness", founding["happiness"]),
            ("treasury", founding["treasury"]),
            ("standing", NEWCOMER),
        ):
            reasons[key].insert(
                0, {"entry": founding["entry"], "change": value, "reason": _("At the start.")}
            )
    return {key: _capped(changes) for key, changes in reasons.items()}


def _capped(changes: list[Json]) -> list[Json]:
    if len(changes) <= _MOST_REASONS:
        return changes
    rest = changes[_MOST_REASONS - 1 :]
    summed = {
        "change": sum(row["change"] for row in rest),
        "reason": _("{count} more changes.", count=len(rest)),
    }
    return [*changes[: _MOST_REASONS - 1], rest[0] | summed]


def _land(visit: Visit, name: str, turn: int) -> Iterator[Json]:
    moves = visit.rows(
        """SELECT entry, cell, coalesce(occupier, owner) AS holder, (
          SELECT coalesce(occupier, owner) FROM territory_changes
          WHERE cell = changes.cell AND entry <= changes.entry AND id < changes.id
          ORDER BY entry DESC, id DESC LIMIT 1
        ) AS former FROM territory_changes AS changes
        WHERE entry > coalesce((SELECT ended_by FROM turns WHERE turn = ?1 - 1), 0)
          AND entry <= coalesce((SELECT ended_by FROM turns WHERE turn = ?1), ?2) + 0
          AND ?3 IN (holder, former) AND holder IS NOT former ORDER BY entry, id""",
        turn,
        visit.campaign["entries"],
        name,
    )
    cells = defaultdict(list)
    for move in moves:
        gained = move["holder"] == name
        cells[move["entry"], gained, move["former" if gained else "holder"]].append(move["cell"])
    for (entry, gained, other), moved in cells.items():
        if gained:
            sentence = N_("Gained from {nation}: {cells}.") if other else N_("Received: {cells}.")
        else:
            sentence = N_("Lost to {nation}: {cells}.") if other else N_("Given up: {cells}.")
        reason = _(sentence, nation=other, cells=_some(moved))
        yield {"entry": entry, "change": len(moved) if gained else -len(moved), "reason": reason}


def _some(cells: Iterable[str]) -> str:
    names = list(cells)
    return listing(names) if len(names) <= 20 else ", ".join([*names[:20], "…"])


def _standing(visit: Visit, name: str, turn: int) -> Iterator[Json]:
    sql = "SELECT * FROM standing_changes WHERE player = ? AND role = 'overall' AND turn"
    last = visit.row(f"{sql} < ? ORDER BY turn DESC, id DESC LIMIT 1", name, turn)
    standing = last["standing"] if last else NEWCOMER
    for row in visit.rows(f"{sql} = ? ORDER BY id", name, turn):
        reason = _(
            "{agreement}: the count is now {kept} kept, {blame} of blame.",
            agreement=row["agreement"],
            kept=row["kept"],
            blame=row["blame"],
        )
        yield {"entry": row["entry"], "change": row["standing"] - standing, "reason": reason}
        standing = row["standing"]


PAGES = [Page("nation", nation, named=True), *battle_pages.PAGES, *AGREEMENT_PAGES, *rules_page.PAGES]
