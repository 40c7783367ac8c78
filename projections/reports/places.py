"""Places by their names, in sentences that were written for cells."""

import re
from collections import Counter
from collections.abc import Mapping

from ledger.core.model import Json
from ledger.i18n import language
from ledger.i18n.naming import marked

# A name stands between two control codes until its sentence is whole, and can lose its "cell".
_NAMED = {
    "en": re.compile("(?P<before>)(?:\\b[Cc]ells? )?\x01(?P<name>[^\x02]*)\x02"),
    "fr": re.compile("(?:\\b(?P<before>de|à|en) )?(?:\\b(?:(?:la|les) )?cases? )?\x01(?P<name>[^\x02]*)\x02"),
}
_WORD = re.compile(r"[^\W\d]{3}")  # which "G4" and "AB12" lack


class Places:
    def __init__(self, labels: Mapping[str, str | None]) -> None:
        """`labels` are by cell. One that several cells share doesn't say which is meant."""
        uses = Counter(labels.values())
        self._names = {
            cell: f"{label} ({cell})" if label and uses[label] > 1 else label or cell
            for cell, label in labels.items()
            if _WORD.search(label or cell)
        }

    def name(self, cell: str) -> str:
        return f"\x01{self._names[cell]}\x02" if cell in self._names else cell

    def put_in(self, fields: Json) -> Json:
        """The fields of an event or a clause, with names for their cells."""
        named: Json = {key: self.name(fields[key]) for key in ("cell", "to") if key in fields}
        return fields | named | {key: list(map(self.name, fields[key])) for key in fields.keys() & {"cells"}}


def with_grammar(text: str) -> str:
    """As in "takes Highford", "prend la Vallée des Mélèzes" and "au Col du Loup"."""

    def worded(found: re.Match[str]) -> str:
        marker = {"en": "à", None: "le"}.get(found["before"], found["before"])
        return marked(found["name"], marker) if marker else found["name"]

    return _NAMED[language()].sub(worded, text)
