"""Who is bound to whom in a turn, and who has broken faith: the facts of the promises' picture."""

import json
from collections import defaultdict
from collections.abc import Container
from itertools import combinations, groupby
from operator import itemgetter

from ledger.agreements.terms import BREACHES, WORDS
from ledger.core.model import Json
from ledger.i18n import _
from projections.site.ring import Strand, ring
from projections.site.visit import Visit

_TURNS = 12  # the columns of the timeline
_USUAL_ROWS, _MOST_ROWS = 14, 40  # past the first, only what binds in the turn itself, or was broken
_EARLIER_DEEDS = 8  # on the ring, beside those of the turn itself
_VERDICTS = """SELECT promises.rowid AS place, promises.agreement, debtor, beneficiary, type, entry, verb,
  entries.turn
FROM promises JOIN agreement_events AS told ON told.agreement = promises.agreement AND promise = number
JOIN entries ON n = entry
WHERE status IN ('broken', 'repaired', 'forgiven') AND type LIKE 'promise.%' AND type != 'promise.honoured'
ORDER BY place, told.id"""
_SIGNED = """SELECT name, kind, parties, signed_turn, last_turn, status, was_secret FROM agreements
WHERE signed_turn <= ? AND (coalesce(last_turn >= ?, 1) OR name IN (SELECT value FROM json_each(?)))
ORDER BY signed_turn, rowid"""


def parties_of(joined: str, known: Container[str]) -> list[str]:
    """The names in a list that was joined with commas, which names may hold too."""
    names, name = [], ""
    for part in joined.split(", "):
        name = f"{name}, {part}" if name else part
        if name in known:
            names.append(name)
            name = ""
    return [joined] if name else names


def picture(visit: Visit, turn: int) -> Json:
    """The ring of a turn, and the timeline of the turns around it."""
    first, now = visit.turn_of(1), visit.campaign["turn"]
    last = min(now, max(turn + _TURNS // 3, first + _TURNS - 1))
    turns = range(max(first, last - _TURNS + 1), last + 1)
    deeds = visit.shared(_deeds)
    marks = defaultdict[str, dict[int, Json]](dict)  # of several in one turn, one that still stands
    for deed in sorted(deeds, key=lambda deed: deed["status"] == "broken"):
        if deed["turn"] in turns:
            marks[deed["agreement"]][deed["turn"]] = deed | {"words": _in_words(deed)}
    agreements = visit.rows(_SIGNED, last, turns[0], json.dumps(list(marks)))
    for row in agreements:
        row |= {"binds": _binds(row, turn, now), "marks": marks.get(row["name"], {})}
    binding = [row for row in agreements if row["binds"]]
    done = [deed for deed in deeds if deed["turn"] == turn]
    shown = done + [deed for deed in deeds if deed["turn"] < turn][:_EARLIER_DEEDS]
    ranked = sorted(agreements, key=lambda row: (turn in row["marks"], row["binds"], bool(row["marks"])))[
        ::-1
    ]
    count = sum(row["binds"] or bool(row["marks"]) for row in agreements)
    listed = {row["name"] for row in ranked[: min(max(count, _USUAL_ROWS), _MOST_ROWS)]}
    return {
        "turn": turn,
        "earlier": turn - 1 if turn > first else None,
        "later": turn + 1 if turn < now else None,
        "ring": ring(list(visit.banners), _strands(visit, turn, binding, shown)),
        "binding": len(binding),
        "done": done,
        "has_older": sum(deed["turn"] <= turn for deed in deeds) > len(shown),
        "turns": turns,
        "rows": [
            row | {"players": parties_of(row["parties"], visit.banners)}
            for row in agreements
            if row["name"] in listed
        ],
        "unlisted": len(agreements) - len(listed),
    }


def _binds(agreement: Json, turn: int, now: int) -> bool:
    if turn == now:
        return bool(agreement["status"] == "active")
    last = now if agreement["last_turn"] is None else agreement["last_turn"]
    return bool(agreement["signed_turn"] <= turn <= last - (agreement["status"] == "broken"))


def _deeds(visit: Visit) -> list[Json]:
    """Each time that a promise was broken, the newest first, with what has become of that breach since."""
    found: list[Json] = []
    for _promise, verdicts in groupby(visit.rows(_VERDICTS), itemgetter("place")):
        deeds: list[Json] = []
        for verdict in verdicts:
            status = verdict["type"].removeprefix("promise.")
            if status not in BREACHES:
                deeds.clear()
            elif not deeds or (status == "broken" and verdict["verb"] != "rule"):  # a ruling is no new deed
                deeds.append(verdict | {"status": status})
            else:
                for deed in deeds:
                    if deed["status"] == "broken" or deed is deeds[-1]:
                        deed["status"] = status
        found += deeds
    return sorted(found, key=lambda deed: (-deed["entry"], deed["status"] != "broken"))


def _in_words(deed: Json) -> str:
    sentence = _("{debtor} broke a promise to {beneficiary} in turn {turn}", **deed)
    return sentence if deed["status"] == "broken" else f"{sentence} ({_(WORDS[deed['status']])})"


def _strands(visit: Visit, turn: int, agreements: list[Json], deeds: list[Json]) -> list[Strand]:
    """One for each kind of tie between two players, which leads to its newest agreement or deed."""
    strands: dict[tuple[str, ...], Strand] = {}
    for row in agreements:
        address = visit.link("agreement", row["name"])
        for pair in combinations(sorted(parties_of(row["parties"], visit.banners)), 2):
            strands[*pair, row["kind"]] = Strand(*pair, row["kind"], row["name"], address)
    for deed in deeds:
        key = deed["debtor"], deed["beneficiary"], "broken" if deed["status"] == "broken" else "mended"
        if key not in strands:
            proof = visit.entry_link(deed["entry"])
            strands[key] = Strand(*key, _in_words(deed), proof, is_deed=True, is_old=deed["turn"] < turn)
    return list(strands.values())
