"""Entries in words."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass

from ledger.core.corrections import Abandon
from ledger.core.entry import Entry, digest, read_entry
from ledger.core.history import CORRECTED_MARK, is_void, openings_in, voided_by
from ledger.core.model import Event, Json
from ledger.core.replay import adjustment_in
from ledger.core.ruleset import RuleSet
from ledger.core.seals import SealOpened, SecretSealed
from ledger.core.void import as_voided
from ledger.language.writer import entry_text

_SEAL = re.compile(r" \(\w+ [0-9a-f]{64}\)")
_DIGEST = re.compile(r"\b([0-9a-f]{12})[0-9a-f]{52}\b")


@dataclass
class Passage:
    """One entry, told."""

    entry: Entry
    hash: str
    text: str
    events: list[str]
    voided: bool = False

    @property
    def is_an_order(self) -> bool:
        """One that counts, and so can be corrected."""
        entry = self.entry
        return entry.n > 1 and not (self.voided or is_void(entry) or entry.order["verb"] == Abandon.VERB)

    def as_json(self) -> Json:
        entry = self.entry
        return {
            "n": entry.n,
            "turn": entry.turn,
            "actor": entry.actor,
            "verb": entry.order["verb"],
            "text": self.text,
            "events": self.events,
            "rolls": entry.rolls,
            "source": entry.source,
            "voided": self.voided,
            "repeats": entry.repeats,
            "corrects": entry.corrects or (adjusted.entry if (adjusted := adjustment_in(entry)) else None),
            "hash": self.hash,
        }


def shortened(text: str) -> str:
    """The text with only the start of each hash."""
    return _DIGEST.sub(r"\1…", text)


def without_hashes(text: str) -> str:
    """For a page, where the whole seal is one tap away."""
    return shortened(_SEAL.sub("", text))


def summary(event: Event, rules: RuleSet, voided: Container[int] = ()) -> str:
    """The campaign's end opens the seals of `voided` entries too."""
    if type(event) is SealOpened and not event.carried_by:
        held = rules.tell_sealed(event.preimage)
        return " ".join([event.tell(), *(map(as_voided, held) if event.entry in voided else held)])
    return event.tell()


def tell(
    line: bytes, rules: RuleSet, opened: Mapping[str, bytes] | None = None, voided: Container[int] = ()
) -> Passage:
    """With `opened`, a seal that was opened later is told by what it held."""
    entry = read_entry(line)
    told = []
    for event in map(rules.event, entry.events):
        if opened and type(event) is SecretSealed and event.seal in opened:
            told += rules.tell_sealed(opened[event.seal])
        else:
            told.append(event.tell() if opened else summary(event, rules, voided))
    if is_voided := entry.n in voided:
        told = list(map(as_voided, told))
    return Passage(entry, digest(line), entry_text(entry, rules, opened), told, is_voided)


class Hindsight:
    """What later entries say of earlier ones: which were voided, and what their seals held."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self.opened: dict[str, bytes] = {}
        self.repeated: set[int] = set()  # struck, and given again as they were: the story leaves them out
        self.voided = voided_by(self._noting_openings(lines))

    def _noting_openings(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for line in lines:
            self.opened.update(openings_in(line))
            if line.startswith(CORRECTED_MARK) and (original := read_entry(line).repeats):
                self.repeated.add(original)
            yield line

    def tell(self, line: bytes, rules: RuleSet) -> Passage:
        return tell(line, rules, self.opened, self.voided)
