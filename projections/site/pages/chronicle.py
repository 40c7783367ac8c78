"""The history as a story, one entry in full, and the feed."""

import json
import re
import unicodedata
from itertools import islice

from ledger.i18n import N_, _
from ledger.names import REFEREE, REFEREE_NAMES, fold
from projections.drawing.svg import xml_text
from projections.site.atlas import packed
from projections.site.page import Missing, Page
from projections.site.pages.replay import map_link
from projections.site.paging import PageOfRows, page_of_rows
from projections.site.story import events_of, passages
from projections.site.visit import CHRONICLE_PAGE, Visit, whole_number
from projections.story import shortened

_SEARCHED_AT_ONCE = 10_000
_ENTRY_PAGE = 200
_INDEX_PAGE = 100
_FEED_ENTRIES = 50
_UNSEEN = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff]")  # accents, and invisible marks
_SPELLED_OUT = {"œ": "oe", "æ": "ae", "’": "'", "ʼ": "'", "‐": "-", "–": "-", "−": "-"}


def chronicle(visit: Visit) -> str:
    actor, words = _actor(visit), set(_searchable(visit.argument("q")).split())
    searched, is_index = None, bool(actor) and visit.is_abridged  # the story itself is written once
    if words:
        found, searched = _search(visit, actor, words)
    elif actor:
        found = page_of_rows(visit, "entries", {"actor": actor}, _INDEX_PAGE if is_index else CHRONICLE_PAGE)
    else:
        found = _everything(visit)
    return visit.render(
        "chronicle.html",
        passages=found.rows if is_index else passages(visit, found.rows, 60),
        is_index=is_index,
        paging=found,
        actor=actor,
        actors=[*visit.banners, REFEREE],
        searched=searched,
        searchable=_SEARCHED_AT_ONCE,
    )


def _actor(visit: Visit) -> str:
    name = visit.argument("actor")
    return REFEREE if fold(name) in REFEREE_NAMES else name and visit.named_player(name)


def _everything(visit: Visit) -> PageOfRows:
    """Pages start at round numbers, so that links stay good. The newest takes in the one before it."""
    newest, upto = visit.campaign["entries"], visit.number("upto")
    top = min(upto or newest, newest)
    floor = (
        max(0, top // CHRONICLE_PAGE - 1 if upto is None else (top - 1) // CHRONICLE_PAGE) * CHRONICLE_PAGE
    )
    above = floor + 2 * CHRONICLE_PAGE
    return PageOfRows(
        visit.rows("SELECT * FROM entries WHERE n > ? AND n <= ? ORDER BY n DESC", floor, top),
        visit.link("chronicle", upto=above if above < newest else None) if top < newest else None,
        visit.link("chronicle", upto=floor) if floor else None,
    )


def _search(visit: Visit, actor: str, words: set[str]) -> tuple[PageOfRows, tuple[int, int] | None]:
    """The matches, and the entries that were read if older ones remain unread."""
    newest = visit.campaign["entries"]
    top = min(visit.number("upto") or newest, newest)
    floor = max(0, top - _SEARCHED_AT_ONCE)
    written = visit.connection.execute(
        """SELECT n, text, (SELECT group_concat(summary, ' ') FROM events WHERE entry = n),
          (SELECT group_concat(summary, ' ') FROM openings WHERE entry = n)
        FROM entries WHERE n > ? AND n <= ? AND ? IN ('', actor) ORDER BY n DESC""",
        [floor, top, actor],
    )
    texts = ((n, _searchable(" ".join(filter(None, parts)))) for n, *parts in written)
    matches = islice((n for n, text in texts if all(word in text for word in words)), CHRONICLE_PAGE + 1)
    rows = [visit.rows("SELECT * FROM entries WHERE n = ?", n)[0] for n in matches]
    is_full = len(rows) > CHRONICLE_PAGE
    rest, same = rows[-1]["n"] if is_full else floor, {"q": visit.argument("q"), "actor": actor}
    found = PageOfRows(
        rows[:CHRONICLE_PAGE],
        visit.link("chronicle", **same) if top < newest else None,
        visit.link("chronicle", **same, upto=rest) if rest else None,
    )
    return found, (floor + 1, top) if floor and not is_full else None


def _searchable(text: str) -> str:
    """Text as the pages show it, without case, accents or ligatures. `static/search.js` does the same."""
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKD", shortened(text)).casefold())
    for sign, letters in _SPELLED_OUT.items():
        plain = plain.replace(sign, letters)
    return plain


def search_index(visit: Visit) -> str:
    """What a published site searches."""
    entries = visit.rows(
        """SELECT n, turn, actor, text, voided,
          (SELECT json_group_array(summary) FROM events WHERE entry = n) AS events,
          (SELECT json_group_array(summary) FROM openings WHERE entry = n) AS openings
        FROM entries ORDER BY n DESC LIMIT ?""",
        _SEARCHED_AT_ONCE if visit.static else 0,
    )
    index = [
        {
            "n": row["n"],
            "actor": row["actor"],
            "when": f"{visit.turn_name(row['turn'])}, {_('entry {n}', n=row['n'])}",
            "link": visit.entry_link(row["n"]),
            "order": row["text"],
            "events": [shortened(told) for key in ("events", "openings") for told in json.loads(row[key])],
            "voided": row["voided"],
        }
        for row in entries
    ]
    return packed(index)


def entry(visit: Visit) -> str:
    n, newest = whole_number(visit.address.name or ""), visit.campaign["entries"]
    if not 1 <= n <= newest:
        raise Missing(_("There is no entry {n}: the ledger has {count}.", n=n, count=newest))
    skipped = visit.number("skip") or 0
    (passage,) = passages(visit, visit.rows("SELECT * FROM entries WHERE n = ?", n), _ENTRY_PAGE)
    events = events_of(visit, n, _ENTRY_PAGE + 1, skipped)
    dice = visit.rows(
        "SELECT * FROM rolls WHERE entry = ? ORDER BY id LIMIT ? OFFSET ?", n, _ENTRY_PAGE + 1, skipped
    )
    has_more = max(len(events), len(dice)) > _ENTRY_PAGE
    return visit.render(
        "entry.html",
        passage=passage | {"events": events[:_ENTRY_PAGE], "dice": dice[:_ENTRY_PAGE], "is_cut": False},
        more=visit.link("entry", n, skip=skipped + _ENTRY_PAGE) if has_more else None,
        line=visit.value("SELECT line FROM lines WHERE n = ? AND length(line) < 20000", n),
        on_map=map_link(visit, n),
    )


def feed(visit: Visit) -> str:
    def absolute(link: str) -> str:
        return f"{visit.origin}/{link.removeprefix('/')}" if visit.origin else link

    entries = visit.rows("SELECT * FROM entries ORDER BY n DESC LIMIT ?", _FEED_ENTRIES)
    return visit.render(
        "feed.xml",
        passages=passages(visit, entries),
        first_hash=visit.value("SELECT hash FROM entries WHERE n = 1"),
        absolute=absolute,
        xml_text=xml_text,
        voided=_("voided"),
    )


PAGES = [
    Page("chronicle", chronicle, N_("Chronicle"), rank=30),
    Page("chronicle.js", search_index, content_type="text/javascript"),
    Page("entry", entry, named=True),
    Page("feed.atom", feed, content_type="application/atom+xml; charset=utf-8"),
]
