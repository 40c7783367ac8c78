"""The audit: who promised what to whom, and who kept their word."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ledger.agreements.terms import WORDS
from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.database.agreements import STATUSES
from projections.site.page import Page
from projections.site.paging import filters, leaf
from projections.site.visit import Visit

_PAGE = 30
_BREACHES = ("broken", "repaired", "forgiven")
_STAGES = {
    "proposed": N_("awaiting signatures"),
    "active": N_("in force"),
    "ended": N_("run to its term"),
    "broken": N_("ended by a breach"),
    "declined": N_("turned down"),
    "withdrawn": N_("proposal withdrawn"),
}


def with_evidence(visit: Visit, promises: Iterable[Json]) -> list[Json]:
    """Each promise with its verdict in words, and the turn and forum post of the entry that decided it."""
    return [
        promise
        | {
            "verdict": _(WORDS[promise["status"]]),
            "deciding": visit.row("SELECT turn, source FROM entries WHERE n = ?", promise["decided_by"]),
            "why": visit.value(
                """SELECT summary FROM events WHERE entry = ? AND type LIKE 'promise.%'
                AND json_extract(data, '$.agreement') = ? AND json_extract(data, '$.promise') = ?
                ORDER BY id DESC LIMIT 1""",
                promise["decided_by"],
                promise["agreement"],
                promise["number"],
            )
            if promise["status"] in (*_BREACHES, "void")
            else None,
        }
        for promise in promises
    ]


def latest_breaches(visit: Visit, count: int) -> list[Json]:
    """Those that still stand come before those that were mended."""
    sql = "SELECT * FROM promises WHERE status = ? ORDER BY decided_by DESC, rowid DESC LIMIT ?"
    found = [row for status in _BREACHES for row in visit.rows(sql, status, count)]
    return with_evidence(
        visit, sorted(found, key=lambda row: (row["status"] != "broken", -row["decided_by"]))[:count]
    )


def tally(rows: Iterable[Json]) -> Counter[str]:
    """Rows of `promise_counts`, added up. A breach that was repaired or forgiven is "mended"."""
    total: Counter[str] = Counter()
    for row in rows:
        total.update({status: row[status] for status in STATUSES})
    total["all"] = total.total()
    total["mended"] = total["repaired"] + total["forgiven"]
    return total


def reputations(visit: Visit) -> list[Json]:
    made, roles = defaultdict(list), defaultdict[str, Json](dict)
    for row in visit.rows("SELECT * FROM promise_counts"):
        made[row["debtor"]].append(row)
    for row in visit.rows("SELECT * FROM mercenary_standing") if visit.has("mercenary_standing") else ():
        roles[row["nation"]][row["role"]] = row
    return [
        player | {"made": tally(made[player["name"]]), "roles": roles[player["name"]]}
        for player in visit.rows(f"SELECT * FROM {visit.view.players_table} ORDER BY standing DESC, rowid")
    ]


def promises(visit: Visit) -> str:
    where = filters(visit, "debtor", "beneficiary", "status")
    found = leaf(visit, "promises", where, _PAGE)
    counts = visit.rows("SELECT * FROM promise_counts")
    grid = {(row["debtor"], row["beneficiary"]): tally([row]) for row in counts}
    involved, is_front = {name for pair in grid for name in pair}, not where and not found.newer
    total = tally(counts)
    return visit.render(
        "promises/audit.html",
        where=where,
        is_front=is_front,
        leaf=found,
        promises=with_evidence(visit, found.rows),
        breaches=latest_breaches(visit, 5) if is_front else [],
        reputations=reputations(visit),
        grid=grid,
        players=[name for name in visit.banners if name in involved],
        total=total,
        verdicts=[(status, _(WORDS[status]), total[status]) for status in STATUSES if total[status]],
    )


def no_promises(visit: Visit) -> str:
    """Links to the audit are shared from one campaign to another, so every game answers them."""
    return visit.render("promises/none.html")


def _described(agreement: Json) -> Json:
    return agreement | {"kind": _(WORDS[agreement["kind"]]), "stage": _(_STAGES[agreement["status"]])}


def agreements(visit: Visit) -> str:
    found = leaf(visit, "agreements", filters(visit, "status"), _PAGE)
    return visit.render("promises/agreements.html", leaf=found, agreements=map(_described, found.rows))


def agreement(visit: Visit) -> str:
    row = visit.named_row("agreements")
    clauses = defaultdict(list)
    made = visit.rows("SELECT * FROM promises WHERE agreement = ? ORDER BY number", row["name"])
    for promise in with_evidence(visit, made):
        clauses[promise["clause"]].append(promise)
    upto = visit.number("upto")
    timeline = visit.rows(
        """SELECT id, entry, entries.turn, type, summary, source FROM agreement_events
        JOIN entries ON n = entry WHERE agreement = ? AND id <= ? ORDER BY id DESC LIMIT 101""",
        row["name"],
        upto or 2**62,
    )
    return visit.render(
        "promises/agreement.html",
        agreement=_described(row),
        parties=_parties(row["parties"], visit.banners),
        clauses=clauses,
        timeline=timeline[:100][::-1],
        earlier=visit.link("agreement", row["name"], upto=timeline[100]["id"]) if timeline[100:] else None,
    )


def _parties(joined: str, players: Iterable[str]) -> list[str]:
    """Names may hold commas themselves."""
    known, names, name = set(players), [], ""
    for part in joined.split(", "):
        name = f"{name}, {part}" if name else part
        if name in known:
            names.append(name)
            name = ""
    return [joined] if name else names


PAGES = [Page("promises", no_promises)]
# A game that has agreements lists these among its own.
AGREEMENT_PAGES = [
    Page("promises", promises, N_("Promises"), rank=20),
    Page("agreements", agreements),
    Page("agreement", agreement, named=True),
]
