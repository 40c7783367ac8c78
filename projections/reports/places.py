"""Places by their names, in sentences that were written for cells."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ledger.core.model import Json
from ledger.i18n import language
from ledger.i18n.french import place_noun
from ledger.registry import rule_set
from projections.database.reader import Reader

# A name stands between two control codes until its sentence is whole, and can lose its "cell".
_NAMED = {
    "en": re.compile(r"(?:\b[Cc]ells? )?\x01(?P<name>[^\x02]*)\x02"),
    "fr": re.compile(
        r"(?:\b(?P<before>de|à|en) )?(?:\b(?:[Ll](?:a|es) )?cases? )?\x01(?P<name>[^\x02]*)\x02"
    ),
}
_WORD = re.compile(r"[^\W\d]{3}")  # which "G4" and "AB12" lack


class Places:
    def __init__(self, labels: Mapping[str, str | None], contested: Iterable[str] = ()) -> None:
        """`labels` are by cell. One that several cells share doesn't say which is meant."""
        self._contested, uses = set(contested), Counter(labels.values())
        self._names = {
            cell: f"\x01{label or cell}\x02" + (f" ({cell})" if label and uses[label] > 1 else "")
            for cell, label in labels.items()
            if _WORD.search(label or cell)
        }

    def name(self, cell: str) -> str:
        return self._names.get(cell, cell)

    def in_awaited(self, text: str) -> str:
        """An answer that the rules await, with a name for its battle's cell."""
        cell = next((word for word in re.findall(r"[\w-]+", text) if word in self._contested), None)
        return with_grammar(text.replace(cell, self.name(cell), 1)) if cell else text

    def put_in(self, fields: Json) -> Json:
        """The fields of an event or a clause, with names for their cells."""
        if not self._names:  # another game's fields may hold anything
            return fields
        named: Json = {key: self.name(fields[key]) for key in ("cell", "to") if key in fields}
        return fields | named | {key: list(map(self.name, fields[key])) for key in fields.keys() & {"cells"}}


def place_in(tables: Reader, cell: str) -> str:
    """One cell's name, for a sentence that `with_grammar` finishes."""
    if not (table := tables.view.places_table):
        return cell
    label = tables.value(f"SELECT label FROM {table} WHERE cell = ?", cell)
    namesakes = tables.column(f"SELECT cell FROM {table} WHERE label = ? LIMIT 2", label) if label else []
    return Places(dict.fromkeys([cell, *namesakes], label)).name(cell)


def told_by_name(tables: Reader, event: Json) -> str | None:
    """A stored event's sentence, if its cell has a name."""
    if not isinstance(cell := event.get("cell"), str) or (place := place_in(tables, cell)) == cell:
        return None
    return with_grammar(rule_set(tables.campaign["rules"]).event(event | {"cell": place}).tell())


def with_grammar(text: str) -> str:
    """As in "takes Highford", "prend la Vallée des Mélèzes" and "au Col du Loup"."""
    return _NAMED[language()].sub(_in_french if language() == "fr" else r"\g<name>", text)


def _in_french(found: re.Match[str]) -> str:
    noun, before = place_noun(found["name"]), found["before"] or ""
    if before == "en" and noun.feminine and not noun.plural and " " not in found["name"]:
        return f"en {noun.words}"  # as a country
    article = noun.introduced("à" if before == "en" else before)
    return (article.capitalize() if found[0].startswith("L") else article) + noun.words
