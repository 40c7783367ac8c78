"""The rows that tell an entry as it was published. They need no state."""

from collections.abc import Container, Sequence

from msgspec.json import encode

from ledger.core.corrections import EntryAdjusted
from ledger.core.entry import Entry, table_dice
from ledger.core.ruleset import RuleSet
from ledger.core.state import PlayerAbsent
from ledger.core.void import as_voided
from ledger.language.writer import entry_text
from projections.database.tables import Rows
from projections.story import summary

ENTRY_COLUMNS = {"entries": "n", "events": "entry", "rolls": "entry", "lines": "n"}  # by table
TABLE_NAMES = tuple(ENTRY_COLUMNS)

_ABSENT, _ADJUSTED = PlayerAbsent.TYPE, EntryAdjusted.TYPE
_MOST_REMEMBERED = 20_000


class EntryRows:
    """Writes each entry's rows. It remembers its sentences, so it is good only while no name changes."""

    def __init__(self, rows: Rows, rules: RuleSet, voided: Container[int]) -> None:
        self._waiting, self._rules, self._voided = rows.waiting, rules, voided
        self._words: dict[object, str] = {}

    def put(
        self, entry: Entry, line: bytes, head: str, told: Sequence[str] | None = None, late: bool = False
    ) -> list[str]:
        """Returns its events' summaries. `told` gives them, if they are known already."""
        n, turn, absent, voided = entry.n, entry.turn, None, int(entry.n in self._voided)
        corrects = entry.corrects
        waiting, words, rules = self._waiting, self._words, self._rules
        if len(words) > _MOST_REMEMBERED:
            words.clear()
        sentences: list[str] = []
        for stored in entry.events:
            kind, data = stored["type"], encode(stored).decode()
            if (sentence := told[len(sentences)] if told else words.get(data)) is None:
                sentence = words[data] = summary(rules.event(stored), rules, self._voided)
            sentences.append(sentence)
            waiting["events"].append(
                (n, turn, kind, as_voided(sentence) if voided else sentence, data, voided)
            )
            if kind == _ABSENT:
                absent = stored["player"]
            elif kind == _ADJUSTED:
                corrects = stored["entry"]
        order = entry.actor, entry.order["verb"], self._text(entry)
        marks = voided, absent, entry.at, int(late), entry.repeats, corrects
        waiting["entries"].append((n, turn, *order, head, entry.source, *marks))
        waiting["lines"].append((n, line.decode()))
        for roll in entry.rolls:
            die = roll["stream"], roll["n"], roll["sides"], roll["value"], roll["source"], roll["luck"]
            waiting["rolls"].append((n, *die, voided))
        return sentences

    def _text(self, entry: Entry) -> str:
        # It may tell of a seal, a turn or table dice.
        if len(entry.order) == 1 or entry.format or (entry.rolls and table_dice(entry)):
            return entry_text(entry, self._rules)
        key = entry.actor, entry.absent, encode(entry.order)
        if (text := self._words.get(key)) is None:
            text = self._words[key] = entry_text(entry, self._rules)
        return text
