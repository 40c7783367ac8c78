"""Who is bound to whom in a turn, and who has broken faith: the facts of the promises' picture."""

import json
from collections import defaultdict
from collections.abc import Container
from itertools import combinations, groupby
from operator import eq, itemgetter, lt

from ledger.agreements.terms import BREACHES, WORDS
from ledger.core.model import Json
from ledger.i18n import _
from ledger.i18n.naming import shown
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
_AGREEMENTS = "SELECT name, kind, parties, signed_turn, last_turn, was_secret FROM agreements"
_IN_FORCE = f"{_AGREEMENTS} WHERE status = 'active' ORDER BY rowid"
_ONCE_IN_FORCE = f"""{_AGREEMENTS}
WHERE ?1 BETWEEN signed_turn AND coalesce(last_turn - (status = 'broken'), ?1) ORDER BY rowid"""
_AROUND = f"""{_AGREEMENTS}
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


def picture(visit: Visit, turn: int, player: str | None = None) -> Json:
    """The ring of a turn. With a player, it has only their own ties, which a crowded ring hides."""
    now, deeds = visit.campaign["turn"], visit.shared(_deeds)
    binding = visit.rows(_IN_FORCE) if turn == now else visit.rows(_ONCE_IN_FORCE, turn)
    deeds = [deed for deed in deeds if player in (None, deed["debtor"], deed["beneficiary"])]
    done, before = ([deed for deed in deeds if test(deed["turn"], turn)] for test in (eq, lt))
    strands = _strands(visit, turn, binding, done + before[:_EARLIER_DEEDS])
    strands = [strand for strand in strands if player in (None, strand.start, strand.end)]
    return {
        "turn": turn,
        "earlier": turn - 1 if turn > visit.turn_of(1) else None,
        "later": turn + 1 if turn < now else None,
        "ring": ring(tuple((name, shown(name)) for name in visit.banners), tuple(strands)),
        "binding": {row["name"] for row in binding},
        "done": done,
        "has_older": len(before) > _EARLIER_DEEDS,
    }


def timeline(visit: Visit, turn: int, binding: Container[str]) -> Json:
    """The agreements of the turns around one, each with its breaches."""
    first = visit.turn_of(1)
    last = min(visit.campaign["turn"], max(turn + _TURNS // 3, first + _TURNS - 1))
    turns = range(max(first, last - _TURNS + 1), last + 1)
    marks = defaultdict[str, dict[int, Json]](dict)  # of several in one turn, one that still stands
    for deed in sorted(visit.shared(_deeds), key=lambda deed: deed["status"] == "broken"):
        if deed["turn"] in turns:
            marks[deed["agreement"]][deed["turn"]] = deed | {"words": _in_words(deed)}
    agreements = visit.rows(_AROUND, last, turns[0], json.dumps(list(marks)))

    def weight(name: str) -> tuple[bool, ...]:
        return turn in marks.get(name, ()), name in binding, name in marks

    ranked = sorted((row["name"] for row in reversed(agreements)), key=weight, reverse=True)[:_MOST_ROWS]
    listed = {name for rank, name in enumerate(ranked) if rank < _USUAL_ROWS or any(weight(name))}
    rows = [row for row in agreements if row["name"] in listed]
    for row in rows:
        row["players"] = parties_of(row["parties"], visit.banners)
        row["binds"], row["marks"] = row["name"] in binding, marks[row["name"]]
    return {"turn": turn, "turns": turns, "rows": rows, "unlisted": len(agreements) - len(rows)}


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
