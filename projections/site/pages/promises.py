"""The audit: who promised what to whom, and who kept their word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from operator import itemgetter

from ledger.agreements.terms import BREACHES, WORDS
from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.names import spelled
from projections.database.agreements import STATUSES
from projections.site.bonds import parties_of, picture, timeline
from projections.site.debts import debts
from projections.site.page import Missing, Page
from projections.site.paging import filters, page_of_rows
from projections.site.visit import Visit, unknown

_PAGE, _FIRST_PAGE = 30, 8
_MOST_IN_GRID = 12  # players
_STANDING = ("name", "partners", "standing", "made", "roles")
_SUMS = ", ".join(f"coalesce(sum({status}), 0) AS {status}" for status in STATUSES)
_STAGES = {
    "proposed": N_("awaiting signatures"),
    "active": N_("in force"),
    "ended": N_("run to its term"),
    "broken": N_("ended by a breach"),
    "declined": N_("turned down"),
    "withdrawn": N_("proposal withdrawn"),
}
_CITED = "SELECT n, turn, source FROM entries WHERE n = ?"
_DISCLOSURE = """SELECT n, turn, source FROM agreements JOIN entries ON n = disclosed_in
WHERE n > ? AND name = ?"""
_MENDED_CONTRACTS = """SELECT debtor, role FROM (
  SELECT DISTINCT made.agreement, made.debtor, iif(lease.debtor = made.debtor, 'supplier', 'employer') AS role
  FROM promises AS made CROSS JOIN promises AS lease ON lease.agreement = made.agreement
  WHERE made.status IN ('repaired', 'forgiven') AND lease.kind = 'lease'
    AND made.debtor IN (lease.debtor, lease.beneficiary) AND NOT EXISTS (
      SELECT 1 FROM promises WHERE agreement = made.agreement AND +debtor = made.debtor AND +status = 'broken'
    )
)"""


def with_evidence(visit: Visit, promises: Iterable[Json]) -> list[Json]:
    """Each promise with its verdict in words, and the entries that broke it and decided it."""
    return [
        promise
        | {
            "verdict": _(WORDS[promise["status"]]),
            "deciding": visit.row(_CITED, promise["decided_by"]),
            "breaking": visit.row(_CITED, promise["broken_in"]),
            "disclosure": promise["broken_in"]
            and visit.row(_DISCLOSURE, promise["broken_in"], promise["agreement"]),
            "why": visit.value(
                """SELECT summary FROM events WHERE entry = ?1 AND type LIKE 'promise.%'
                AND json_extract(data, '$.promise') = ?3 AND json_extract(data, '$.agreement')
                  IN (SELECT ?2 UNION SELECT name FROM former_names WHERE agreement = ?2)
                ORDER BY id DESC LIMIT 1""",
                promise["decided_by"],
                promise["agreement"],
                promise["number"],
            )
            if promise["status"] in (*BREACHES, "void")
            else None,
        }
        for promise in promises
    ]


def latest_breaches(visit: Visit, count: int) -> list[Json]:
    """The newest broken promises: those that still stand come before those that were mended."""
    sql = "SELECT * FROM promises WHERE status = ? ORDER BY broken_in DESC, rowid DESC LIMIT ?"
    found = [row for status in BREACHES for row in visit.rows(sql, status, count)]
    return with_evidence(
        visit, sorted(found, key=lambda row: (row["status"] != "broken", -(row["broken_in"] or 0)))[:count]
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
    return visit.shared(_reputations)


def _reputations(visit: Visit) -> list[Json]:
    made, roles = defaultdict(list), defaultdict[str, Json](dict)
    for row in visit.rows(f"SELECT debtor, {_SUMS} FROM promise_counts GROUP BY debtor"):
        made[row["debtor"]].append(row)
    mended = Counter(map(tuple, visit.connection.execute(_MENDED_CONTRACTS)))
    for row in visit.rows("SELECT * FROM mercenary_standing") if visit.has("mercenary_standing") else ():
        # The table counts every contract that had a breach, even one that is mended since.
        count = mended[row["nation"], row["role"]]
        roles[row["nation"]][row["role"]] = row | {"broken": row["broken"] - count, "mended": count, "all": 1}
    return [
        player | {"made": tally(made[player["name"]]), "roles": roles[player["name"]]}
        for player in visit.rows(f"SELECT * FROM {visit.view.players_table} ORDER BY standing DESC, rowid")
    ]


def _status(visit: Visit, words: Mapping[str, str]) -> dict[str, str]:
    if not (text := visit.argument("status")):
        return {}
    spellings = {_(word): status for status, word in words.items()} | {status: status for status in words}
    if (found := spelled(text, spellings)) is None:
        raise unknown(text, spellings)
    return {"status": spellings[found]}


def promises(visit: Visit) -> str:
    return visit.shared_page(_promises)


def _promises(visit: Visit) -> str:
    where = {key: visit.named_player(name) for key, name in filters(visit, "debtor", "beneficiary").items()}
    where |= _status(visit, {status: WORDS[status] for status in STATUSES})
    if not where and (turn := visit.number("turn")) is not None:
        return _turn(visit, turn)
    found = page_of_rows(
        visit, "promises", where, _PAGE if visit.address.query or visit.static else _FIRST_PAGE
    )
    total = visit.shared(_total)
    is_front = not where and not found.newer
    return visit.render(
        "promises/audit.html",
        where=where,
        paging=found,
        promises=with_evidence(visit, found.rows),
        debts=[]
        if found.newer
        else debts(visit, debtor=where.get("debtor"), creditor=where.get("beneficiary")),
        total=total,
        verdicts=[(status, _(WORDS[status]), total[status]) for status in STATUSES if total[status]],
        is_front=is_front,
        ties=picture(visit, visit.campaign["turn"], where["debtor"])["ring"]
        if [*where] == ["debtor"] and not found.newer
        else None,
        **_front(visit) if is_front else {},
    )


def _total(visit: Visit) -> Counter[str]:
    return tally(visit.rows(f"SELECT {_SUMS} FROM promise_counts"))


def _front(visit: Visit) -> Json:
    involved = set(
        visit.column("SELECT debtor FROM promise_counts UNION SELECT beneficiary FROM promise_counts")
    )
    counts = visit.rows("SELECT * FROM promise_counts") if len(involved) <= _MOST_IN_GRID else []
    return {
        **_pictured(visit, visit.campaign["turn"]),
        "breaches": latest_breaches(visit, 4),
        "standings": [{key: player[key] for key in _STANDING} for player in reputations(visit)],
        "grid": {(row["debtor"], row["beneficiary"]): tally([row]) for row in counts},
        "players": [name for name in visit.banners if counts and name in involved],
    }


def _pictured(visit: Visit, turn: int) -> Json:
    drawn = picture(visit, turn)
    return {"picture": drawn, "timeline": timeline(visit, turn, drawn["binding"])}


def _turn(visit: Visit, turn: int) -> str:
    if not visit.turn_of(1) <= turn <= visit.campaign["turn"]:
        raise Missing(_("There is no turn {turn}.", turn=turn))
    drawn = _pictured(visit, turn)
    places = list(dict.fromkeys(deed["place"] for deed in drawn["picture"]["done"]))[:_PAGE]
    broken = [visit.rows("SELECT * FROM promises WHERE rowid = ?", place)[0] for place in places]
    return visit.render("promises/turn.html", **drawn, breaches=with_evidence(visit, broken))


def all_debts(visit: Visit) -> str:
    return visit.render("promises/debts.html", debts=debts(visit))


def no_promises(visit: Visit) -> str:
    """Links to the audit are shared from one campaign to another, so every game answers them."""
    return visit.render("promises/none.html")


def _described(agreement: Json) -> Json:
    return agreement | {"kind": _(WORDS[agreement["kind"]]), "stage": _(_STAGES[agreement["status"]])}


def agreements(visit: Visit) -> str:
    found = page_of_rows(visit, "agreements", _status(visit, _STAGES), _PAGE)
    listed = [_described(row) | {"players": parties_of(row["parties"], visit.banners)} for row in found.rows]
    return visit.render("promises/agreements.html", paging=found, agreements=listed)


def agreement(visit: Visit) -> str:
    former = dict(visit.connection.execute("SELECT name, agreement FROM former_names").fetchall())
    row = visit.named_row("agreements", name=former.get(spelled(visit.address.name or "", former)))
    name, asked, since, until = row["name"], visit.number("proposed"), 0, 2**62
    dropped = visit.rows("SELECT * FROM dropped_proposals WHERE name = ? ORDER BY id", name)
    namesakes = [*(other for other in dropped if other["proposed_in"] != row["proposed_in"]), row]
    if asked not in (None, row["proposed_in"]):
        earlier = next((other for other in namesakes if other["proposed_in"] == asked), None)
        if earlier is None:
            raise unknown(name, ())
        row = earlier | {"was_secret": False, "signed_turn": None}
        since, until = row["proposed_in"] - 1, row["dropped_in"]
    elif namesakes[:-1]:
        since = min(namesakes[-2]["dropped_in"], row["proposed_in"] - 1)
    is_latest = row is namesakes[-1]
    clauses = defaultdict(list)
    made = visit.rows("SELECT * FROM promises WHERE agreement = ? AND ? ORDER BY number", name, is_latest)
    for promise in with_evidence(visit, made):
        clauses[promise["clause"]].append(promise)
    timeline = visit.rows(
        """SELECT id, entry, entries.turn, type, summary, source, disclosed_in FROM agreement_events
        JOIN entries ON n = entry WHERE agreement = ? AND id <= ? AND entry > ? AND entry <= ?
        ORDER BY id DESC LIMIT 101""",
        name,
        visit.number("upto") or 2**62,
        since,
        until,
    )
    return visit.render(
        "promises/agreement.html",
        agreement=_described(row),
        parties=parties_of(row["parties"], visit.banners),
        former_names=[old for old, now in former.items() if now == name],
        clauses=clauses,
        debts=debts(visit, agreement=name) if is_latest else [],
        namesakes=[_described(other) for other in namesakes if other["proposed_in"] != row["proposed_in"]],
        timeline=sorted(timeline[:100], key=itemgetter("entry", "id")),
        earlier=visit.link("agreement", name, upto=timeline[100]["id"]) if timeline[100:] else None,
    )


PAGES = [Page("promises", no_promises)]
# A game that has agreements lists these among its own.
AGREEMENT_PAGES = [
    Page("promises", promises, N_("Promises"), rank=20),
    Page("debts", all_debts),
    Page("agreements", agreements),
    Page("agreement", agreement, named=True),
]
