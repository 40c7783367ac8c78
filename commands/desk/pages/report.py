"""The report to copy into the forum, with its map."""

from contextlib import closing
from functools import partial

from starlette.responses import Response

from commands.desk.visit import Page, Visit
from ledger.errors import Refusal
from ledger.i18n import N_, _, speaking
from projections.database.lookup import turn_end
from projections.database.reader import Reader
from projections.drawing.poster import poster_png

# Each with its markup, and the longest message that it takes.
_PLACES = {
    "bbcode": (N_("A forum in BBCode (phpBB, Forumactif)"), "bbcode", None),
    "markdown": (N_("A forum in Markdown (Discourse, Reddit)"), "markdown", None),
    "discord": (N_("Discord, in several messages"), "markdown", 2_000),
}
_LONGEST_POST = 60_000  # phpBB's default


def show(visit: Visit) -> Response:
    if (place := visit.query.get("for", "bbcode")) not in _PLACES:
        raise Refusal(_("The desk has no such page."))
    _label, markup, limit = _PLACES[place]
    turn, since, opened = visit.number("turn"), visit.number("from"), visit.ledger.opened
    full = "full" in visit.query
    if turn and since and since >= turn:  # left in its menu while an earlier turn was chosen
        since = None
    write = partial(visit.service.report, turn=turn, since=since, markup=markup, full=full)
    with speaking(opened.language):  # it is for the players
        post = write(limit=limit)
        if limit is None and len(post.text) > _LONGEST_POST:
            post = write(limit=_LONGEST_POST)
    return visit.render(
        "report",
        post=post,
        place=place,
        places={name: _(label) for name, (label, _markup, _limit) in _PLACES.items()},
        full=full,
        since=since,
        turns=range(visit.game.state.turn, opened.turn - 1, -1),
    )


def show_map(visit: Visit) -> Response:
    with closing(visit.service.tables()) as db, speaking(visit.ledger.opened.language):
        reader, turn = Reader(db.conn, visit.service.drawn), visit.number("turn")
        entry = reader.campaign["entries"] if turn is None else turn_end(db, turn)
        return Response(poster_png(reader, entry, turn), media_type="image/png")


PAGES = [Page("report", show), Page("map.png", show_map)]
