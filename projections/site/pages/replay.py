"""The map, at any moment of the campaign."""

from bisect import bisect_left, bisect_right

from ledger.i18n import N_, _
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.poster import moment_of
from projections.site.atlas import atlas_of
from projections.site.charts import sampled
from projections.site.figure import figure
from projections.site.page import Missing, Page
from projections.site.story import passages
from projections.site.visit import Visit
from projections.site.voices import voices

# A published replay is a file for each moment: the newest ones, and older ones spread over the campaign.
_NEWEST_FILES = 200
_OLDER_FILES = 100
_VOICES = 6
_RECENT_TURNS = 60  # the picker offers each of these, and a sample of the older ones


def replay(visit: Visit) -> str:
    newest, entry = visit.campaign["entries"], entry_asked(visit)
    if atlas := visit.once(atlas_of) if visit.static else None:
        stops = visit.once(_published_moments)
        if not atlas.stops:
            atlas.stops = [(stop, visit.link("map", at=stop).removeprefix(visit.file(""))) for stop in stops]
        earlier = next(reversed(stops[: bisect_left(stops, entry)]), None)
        later = next(iter(stops[bisect_right(stops, entry) :]), None)
    else:
        earlier, later = (cartographer(visit).step(entry, later=later) for later in (False, True))
    turn, how = moment_of(visit, entry, visit.number("turn"))
    # One step shows what its entry did; a turn, or the present, all that the turn has done.
    since = entry - 1
    if not visit.argument("at"):
        since = visit.value("SELECT ended_by FROM turns WHERE turn = ?", visit.turn_of(entry) - 1) or 1
    first, now = visit.turn_of(1), visit.campaign["turn"]
    recent = max(first, now - _RECENT_TURNS)
    # What was said on the way here, this entry's own post included.
    heard = voices(visit, (earlier or 0) if visit.argument("at") else min(since, entry - 1), entry, _VOICES)
    (moment,) = passages(visit, visit.rows("SELECT * FROM entries WHERE n = ?", entry), 40)
    return visit.render(
        "map.html",
        map=figure(visit, entry, since),
        atlas=atlas,
        turn=turn,
        how=how,
        turns=sorted({*sampled(first, recent), *range(recent, now + 1)}),
        moment=moment | {"words": None},
        voices=heard,
        newest=newest,
        earlier=earlier,
        later=later,
    )


def map_link(visit: Visit, entry: int) -> str | None:
    """The map just after an entry, if there is such a page."""
    if visit.static and entry not in visit.once(_published_moments):
        return None
    return visit.link("map", at=entry)


def entry_asked(visit: Visit) -> int:
    newest: int = visit.campaign["entries"]
    entry, turn = visit.number("at"), visit.number("turn")
    if turn is not None and turn != visit.campaign["turn"]:
        entry = visit.value("SELECT ended_by FROM turns WHERE turn = ?", turn)
        if entry is None:
            raise Missing(_("There is no turn {turn}.", turn=turn))
    if entry is not None and not 1 <= entry <= newest:
        raise Missing(_("There is no entry {n}: the ledger has {count}.", n=entry, count=newest))
    return entry or newest


def _published_moments(reader: Reader) -> list[int]:
    """The entries that get a map when published. For `once`: the tables don't change meanwhile."""
    drawer, moments = cartographer(reader), [reader.campaign["entries"]]
    while len(moments) < _NEWEST_FILES + _OLDER_FILES and (entry := drawer.step(moments[-1], later=False)):
        moments.append(entry)
    if moments[-1] > 1:
        del moments[_NEWEST_FILES:]
        moments += [drawer.step(entry, later=False) or 1 for entry in sampled(1, moments[-1], _OLDER_FILES)]
    return sorted(set(moments))


PAGES = [Page("map", replay, N_("Map"), rank=10)]
