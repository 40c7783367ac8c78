"""Entries as the site tells them."""

import json
from collections.abc import Sequence
from operator import itemgetter

from ledger import limits
from ledger.core.corrections import EntriesCorrected, EntryAdjusted
from ledger.core.history import VOIDS
from ledger.core.model import Json
from ledger.core.state import EntriesVoided
from projections.database.agreements import present_name
from projections.reports.places import told_by_name
from projections.site.visit import Visit

# What a reader skims: left out of summaries, and set small elsewhere.
ROUTINE = frozenset(
    {
        "dice.committed", "dice.revealed", "secret.sealed", "seal.opened", "turn.started",
        "standing.marked", "promise.voided", "promise.untested", "order.written",
    }
)  # fmt: skip
_TONES = {
    "promise.broken": "bad",
    "promise.kept": "good",
    "promise.repaired": "good",
    "promise.honoured": "good",
    "verdict.disputed": "warn",
}
_RULING_ENDINGS = (
    ".adjusted",
    ".amended",
    ".granted",
    ".revised",
    "adjustment.made",
    ".settled",
    ".renamed",
    ".arrived",
    "ruling.given",
    "entries.voided",
    ".corrected",
    ".reopened",
    "correction.abandoned",
)
_DISCLOSED_BREACH = """SELECT summary, entry AS deed FROM agreement_events
WHERE disclosed_in = ? AND agreement = ? AND promise = ?"""
_ADJUSTMENTS = """SELECT entry FROM events JOIN entries ON n = entry
WHERE type = ?2 AND corrects = ?1 AND NOT entries.voided"""
_FATE = """SELECT entry, type, json_extract(data, '$.because') AS because, at,
  (SELECT n FROM entries WHERE n > entry AND ?1 IN (repeats, corrects) AND n <= entry + ?2
    + json_extract(data, '$.last') - json_extract(data, '$.first')) AS heir,
  EXISTS (SELECT 1 FROM json_each(data, '$.entries') WHERE value = ?1) AS is_wrong,
  EXISTS (SELECT 1 FROM json_each(data, '$.dropped') WHERE value = ?1) AS is_dropped
FROM events JOIN entries ON n = entry
WHERE type IN (?3, ?4, ?5) AND entry > ?1 AND json_extract(data, '$.first') <= ?1 ORDER BY id LIMIT 1"""
_LAST_EVENT = "SELECT id FROM events WHERE entry <= ? ORDER BY entry DESC, id DESC LIMIT 1"
_NEWEST = """SELECT id, entry, turn, summary, data FROM events
WHERE type = ? AND id > ? AND id <= ? AND NOT voided ORDER BY id DESC LIMIT ?"""
_MOST_DICE = 24
_FROM_ONE_ENTRY = 4


def is_routine(visit: Visit, kind: str) -> bool:
    return kind in ROUTINE or kind in visit.view.routine


def is_ruling(kind: str) -> bool:
    return kind.endswith(_RULING_ENDINGS)


def events_of(
    visit: Visit, entry: int, limit: int, offset: int = 0, *, last_first: bool = False
) -> list[Json]:
    events = visit.rows(
        f"""SELECT type, summary, iif(type = 'campaign.opened', '{{}}', data) AS data FROM events
        WHERE entry = ? ORDER BY id {"DESC" * last_first} LIMIT ? OFFSET ?""",
        entry,
        limit,
        offset,
    )
    for event in events:
        kind = event["type"]
        data = event["data"] = json.loads(event["data"])
        if kind == "promise.broken":
            agreement = present_name(visit.connection, data["agreement"])
            event |= visit.row(_DISCLOSED_BREACH, entry, agreement, data["promise"]) or {}
        event["tone"] = (
            "routine" if is_routine(visit, kind) else "warn" if is_ruling(kind) else _TONES.get(kind, "")
        )
    return events


def secret_breaches(visit: Visit, entry: int) -> list[Json]:
    """What an entry did against agreements that were secret then, and are disclosed by now."""
    # With a bare `id`, SQLite would read the whole table in that order, and leave the index aside.
    sql = "SELECT * FROM agreement_events WHERE disclosed_in > ?1 AND entry = ?1 ORDER BY +id"
    return visit.rows(sql, entry) if visit.has("agreement_events") else []


def fate_of(visit: Visit, n: int) -> Json | None:
    """The void or correction that struck an entry, and the first entry to stand for it."""
    if fate := visit.row(_FATE, n, limits.CORRECTING_ORDERS + 1, *VOIDS):
        fate["is_repeated"] = fate["type"] == EntriesCorrected.TYPE and not (
            fate["is_wrong"] or fate["is_dropped"]
        )
        fate["is_void"] = fate["type"] == EntriesVoided.TYPE
    return fate


def passages(visit: Visit, entries: Sequence[Json], most_events: int = 25) -> list[Json]:
    """Rows of `entries`, each with its events, its dice, what its seals held and the pages it concerns."""
    told = []
    for entry in entries:
        n = entry["n"]
        events = events_of(visit, n, most_events + 1)
        dice = visit.rows("SELECT * FROM rolls WHERE entry = ? ORDER BY id LIMIT ?", n, _MOST_DICE + 1)
        subjects = [] if entry["voided"] else _subjects(visit, events)
        told.append(
            entry
            | {
                "events": events[:most_events],
                "dice": dice[:_MOST_DICE],
                "is_cut": len(events) > most_events or len(dice) > _MOST_DICE,
                "is_ruling": any(is_ruling(event["type"]) for event in events),
                "openings": visit.rows("SELECT * FROM openings WHERE entry = ? ORDER BY id", n),
                "secret_breaches": secret_breaches(visit, n),
                "fate": fate_of(visit, n) if entry["voided"] else None,
                "adjusted_in": visit.column(_ADJUSTMENTS, n, EntryAdjusted.TYPE),
                "words": _words(visit, entry),
                "subjects": subjects,
                "dropped": {
                    name: _superseded(visit, name, n) for page, name in subjects if page == "agreement"
                },
            }
        )
    return told


def _words(visit: Visit, entry: Json) -> str | None:
    """Of its post, with the first of that post's entries in a row."""
    if entry["voided"] or not entry["source"] or visit.site.may_be_behind:
        return None
    sql = "SELECT 1 FROM entries WHERE n = ? AND source = ? AND NOT voided"
    return None if visit.row(sql, entry["n"] - 1, entry["source"]) else visit.site.words_at(entry["source"])


def event_ids(visit: Visit, *entries: int) -> list[int]:
    """The last event up to each entry. The index of types can be searched by these, and not by entries."""
    return [visit.value(_LAST_EVENT, entry) or 0 for entry in entries]


def great_events(visit: Visit, after: int, upto: int, count: int) -> list[Json]:
    """These entries' headlines, newest first. Of each entry, the one whose type the game lists first."""
    by_entry: dict[int, Json] = {}
    first, last = event_ids(visit, after, upto)
    for kind in visit.view.great_events:
        for event in visit.rows(_NEWEST, kind, first, last, count):
            by_entry.setdefault(event["entry"], event)
    newest = sorted(by_entry.values(), key=itemgetter("id"), reverse=True)[:count]
    for event in newest:
        event["summary"] = told_by_name(visit, json.loads(event.pop("data"))) or event["summary"]
    return newest


def latest_events(visit: Visit, upto: int, count: int) -> list[Json]:
    """The newest events worth telling, up to an entry."""
    found: list[Json] = []
    for entry in visit.rows("SELECT * FROM entries WHERE n <= ? ORDER BY n DESC LIMIT ?", upto, 4 * count):
        events = [] if entry["voided"] else events_of(visit, entry["n"], 200, last_first=True)
        told = [event for event in events if event["tone"] != "routine"]
        # One long entry must not crowd out the others: its verdicts and rulings go first.
        chosen = sorted(told, key=lambda event: not event["tone"])[:_FROM_ONE_ENTRY]
        found += [entry | event for event in told if event in chosen]
        if len(found) >= count:
            break
    return found[:count]


def _subjects(visit: Visit, events: Sequence[Json]) -> list[tuple[str, object]]:
    named: dict[tuple[str, object], None] = {}
    for event in events:
        data = event["data"]
        if (name := data.get("agreement") or data.get("terms", {}).get("name")) and visit.has("former_names"):
            named["agreement", present_name(visit.connection, name)] = None
        named["battle", data.get("battle")] = None
    pages, tables = {page.path for page in visit.site.pages}, {"agreement": "name", "battle": "id"}
    return [
        (page, name)
        for page, name in named
        if isinstance(name, str | int) and page in pages
        if visit.value(f"SELECT 1 FROM {page}s WHERE {tables[page]} = ?", name)
    ]


def _superseded(visit: Visit, name: object, entry: int) -> int | None:
    """The entry that made the proposal, if another agreement has taken its name since."""
    proposed_in: int | None = visit.value(
        """SELECT dropped.proposed_in FROM dropped_proposals AS dropped JOIN agreements USING (name)
        WHERE name = ? AND ? BETWEEN dropped.proposed_in AND dropped_in
          AND dropped.proposed_in != agreements.proposed_in""",
        name,
        entry,
    )
    return proposed_in
