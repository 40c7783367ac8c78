"""What the players said in their own words: the posts that gave their orders, and their declarations."""

from ledger.core.common_orders import DeclarationMade
from ledger.core.model import Json
from projections.site.story import event_ids
from projections.site.visit import Visit

_POSTS = """SELECT min(n) AS entry, turn, actor, source FROM entries
WHERE n > ? AND n <= ? AND source != '' AND NOT voided GROUP BY source ORDER BY max(n) DESC LIMIT ?"""
_DECLARATIONS = """SELECT entry, entries.turn, actor, source, json_extract(data, '$.text') AS words
FROM events JOIN entries ON n = entry
WHERE type = ?4 AND events.id > ?1 AND events.id <= ?2 AND NOT events.voided
ORDER BY events.id DESC LIMIT ?3"""


def declarations(visit: Visit, after: int, upto: int, most: int) -> list[Json]:
    """The newest first."""
    return visit.rows(_DECLARATIONS, *event_ids(visit, after, upto), most, DeclarationMade.TYPE)


def voices(visit: Visit, after: int, upto: int, most: int) -> list[Json]:
    """The newest that were heard in these entries, in their order. Never keep them: words can be removed."""
    posts = [] if visit.site.may_be_behind else visit.rows(_POSTS, after, upto, 3 * most)
    heard = [post | {"words": words} for post in posts if (words := visit.site.words_at(post["source"]))]
    quoted = {post["source"] for post in heard}  # a post holds its own declarations
    heard += [said for said in declarations(visit, after, upto, most) if said["source"] not in quoted]
    return sorted(heard, key=lambda voice: voice["entry"])[-most:]
