"""A table's row as a French reader should see it. JSON, CSV and SQL keep the stored words."""

import re

from ledger.core.model import Json
from ledger.i18n import _, language
from ledger.i18n.keywords import keyword
from projections.view import view_of

_KEYWORD_COLUMNS = frozenset(
    {
        "asset", "cause", "content", "domain", "half", "how", "kind", "outcome", "place", "reach", "role",
        "rules", "side", "source", "status", "stratagem", "terrain", "tier", "unit",
    }
)  # fmt: skip
_BETWEEN_KEYWORDS = re.compile(", | and ")


def readable(rules_name: str, table: str, row: Json) -> Json:
    if language() == "en":
        return row
    if table == "house_rules":
        about = view_of(rules_name).rulebook.HOUSE_RULES.get(row["name"], row["name"])
        return {"name": _(about).rstrip("."), "value": keyword(row["value"])}
    columns = _KEYWORD_COLUMNS | {"name"} if "tier" in row else _KEYWORD_COLUMNS  # a unit type may be a tier
    return {
        key: _words(value) if key in columns and isinstance(value, str) else value
        for key, value in row.items()
    }


def _words(value: str) -> str:
    parts = _BETWEEN_KEYWORDS.split(value)
    words = list(map(keyword, parts))
    return value if words == parts else ", ".join(words)
