"""The map, at any moment of the campaign."""

import json
from hashlib import sha256

from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.poster import moment_of
from projections.site.atlas import atlas_of
from projections.site.charts import sampled
from projections.site.figure import Figure, figure
from projections.site.page import Missing, Page
from projections.site.story import great_events, passages
from projections.site.visit import Visit
from projections.site.voices import voices

# A published replay is a file for each moment. Past so many, it has fewer, and goes by turns before those.
_MOST_FILES, _NEWEST_FILES = 300, 60
_VOICES, _HEADLINES = 6, 6
_RECENT_TURNS = 60  # the picker offers each of these, and a sample of the older ones
_ENDED_BY = "SELECT ended_by FROM turns WHERE turn = ?"


def replay(visit: Visit) -> str:
    entry, is_step = entry_asked(visit), bool(visit.argument("at"))
    earlier, later = _neighbours(visit, entry)
    # One step shows what its entry did; a turn, or the present, all that the turn has done.
    since = entry - 1 if is_step else visit.value(_ENDED_BY, visit.turn_of(entry) - 1) or 1
    # What was said on the way here, this entry's own post included.
    heard = voices(visit, (earlier or 0) if is_step else min(since, entry - 1), entry, _VOICES)
    return visit.shared_page(_moment, entry, since, earlier, later, json.dumps(heard))


def _moment(visit: Visit, entry: int, since: int, earlier: int | None, later: int | None, heard: str) -> str:
    turn, how = moment_of(visit, entry, visit.number("turn"))
    (moment,) = passages(visit, visit.rows("SELECT * FROM entries WHERE n = ?", entry), 40)
    drawn, is_last = figure(visit, entry, since), entry == visit.campaign["entries"]
    return visit.render(
        "map.html",
        map=drawn,
        atlas=_in_atlas(visit, drawn, moment["turn"]) if visit.static and drawn.is_large else None,
        turn=turn,
        how=how,
        # A published moment says nothing of the present, so that it stays as it is.
        turns=[] if visit.static and visit.address.query else _turns(visit),
        moment=moment | {"words": None},
        great_events=great_events(visit, since, entry - 1, _HEADLINES)[::-1],
        voices=json.loads(heard),
        steps={
            "first": entry > 1 and _link(visit, 1),
            "earlier": earlier and _link(visit, earlier),
            "later": later and _link(visit, later),
            "last": not is_last and visit.link("map"),
        },
    )


def _neighbours(visit: Visit, entry: int) -> tuple[int | None, int | None]:
    if not visit.static:
        return cartographer(visit).step(entry, later=False), cartographer(visit).step(entry, later=True)
    stops = visit.once(_published_moments)
    before, after = (stop for stop in stops if stop < entry), (stop for stop in stops if stop > entry)
    return max(before, default=None), min(after, default=None)


def _link(visit: Visit, entry: int) -> str:
    return visit.link("map", **visit.once(_published_moments)[entry] if visit.static else {"at": entry})


def _in_atlas(visit: Visit, drawn: Figure, turn: int) -> str:
    """Its address changes with the turn's maps, so that no browser fills a new page from an old file."""
    file = visit.once(atlas_of).keep(turn, visit.address.file, drawn.pieces | {"map-legend": drawn.legend})
    ended_by = visit.value(_ENDED_BY, turn) or visit.campaign["entries"]
    facts = [visit.value("SELECT hash FROM entries WHERE n = ?", ended_by), visit.picture]
    facts += [visit.campaign[key] for key in ("built_by", "names", "language")]
    return f"{visit.file(file)}?{sha256(repr(facts).encode()).hexdigest()[:8]}"


def _turns(reader: Reader) -> list[int]:
    first, now = reader.turn_of(1), reader.campaign["turn"]
    recent = max(first, now - _RECENT_TURNS)
    return sorted({*sampled(first, recent), *range(recent, now + 1)})


def map_link(visit: Visit, entry: int) -> str | None:
    """The map just after an entry, if there is such a page."""
    return None if visit.static and entry not in visit.once(_published_moments) else _link(visit, entry)


def entry_asked(visit: Visit) -> int:
    newest: int = visit.campaign["entries"]
    entry, turn = visit.number("at"), visit.number("turn")
    if turn is not None and turn != visit.campaign["turn"]:
        entry = visit.value(_ENDED_BY, turn)
        if entry is None:
            raise Missing(_("There is no turn {turn}.", turn=turn))
    if entry is not None and not 1 <= entry <= newest:
        raise Missing(_("There is no entry {n}: the ledger has {count}.", n=entry, count=newest))
    return entry or newest


def _published_moments(reader: Reader) -> dict[int, Json]:
    """The entries that get a map, in order, with their addresses. For `once`: the tables don't change."""
    drawer, steps = cartographer(reader), [reader.campaign["entries"]]
    while len(steps) < _MOST_FILES and (entry := drawer.step(steps[-1], later=False)):
        steps.append(entry)
    if steps[-1] > 1:
        del steps[_NEWEST_FILES:]
    ends = {reader.value(_ENDED_BY, turn): {"turn": turn} for turn in _turns(reader)}
    older = {end: turn for end, turn in ends.items() if end and end < steps[-1]}
    return dict(sorted((older | {step: {"at": step} for step in (1, *steps)}).items()))


def moments(visit: Visit) -> str:
    """Where a published replay's slider may stop."""
    stops = [(stop, _link(visit, stop)) for stop in (visit.once(_published_moments) if visit.static else ())]
    return f"window.moments = {json.dumps(stops, separators=(',', ':'))};\n"


PAGES = [
    Page("map", replay, N_("Map"), rank=10),
    Page("moments.js", moments, content_type="text/javascript"),
]
