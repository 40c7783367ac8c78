"""An answer that is given in the very words that asked for it, such as a bare "retreat"."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, speaking
from ledger.language.matching import Reading, readings
from ledger.language.order_lines import find_actor, names_in
from ledger.language.patterns import Reader, Unbound
from ledger.language.tokens import tokenize
from ledger.names import REFEREE

_MOST_NAME_WORDS = 6
_MOST_REQUESTS = 20


def awaited_answer(reader: Reader, rules: RuleSet, position: int, typed_actor: str) -> Reading | None:
    """The order that the line stands for, if its verb is one that its author is being asked for."""
    requests = [
        text for text in _requests(reader, rules, typed_actor) if _asks_for(text, reader.key(position))
    ]
    if not requests:
        return None
    for reading in readings(replace(reader, expected=[]), rules, position, asked_first=True):
        return reading
    completed = {
        name: reading
        for text in requests[:_MOST_REQUESTS]
        for name, reading in _completed(reader, rules, position, text)
    }
    return completed.popitem()[1] if len(completed) == 1 and len(requests) <= _MOST_REQUESTS else None


def _requests(reader: Reader, rules: RuleSet, typed_actor: str) -> Iterator[str]:
    try:
        actor = find_actor(typed_actor, reader.state)
    except Refusal:
        return
    for code in LANGUAGES:
        with speaking(code):
            awaited = rules.awaited(reader.state)
        yield from (owed.what for owed in awaited if actor in (owed.actor, REFEREE) and owed.turn is None)


def _asks_for(request: str, verb: str | None) -> bool:
    return bool(verb and len(verb) > 3 and any(word.startswith(verb) for word in _words(request)))


def _words(request: str) -> list[str]:
    try:
        return [token.key for token in tokenize(request)]
    except Refusal:
        return []


def _completed(reader: Reader, rules: RuleSet, position: int, request: str) -> Iterator[tuple[str, Reading]]:
    """With the one name that it lacks, taken from the request. An agreement is always named."""
    assert reader.state is not None
    words = request.replace(",", " ,").split()
    start = reader.line[: reader.tokens[-1].end]
    for first in range(len(words)):
        for name in (" ".join(words[first : first + count]) for count in range(1, _MOST_NAME_WORDS + 1)):
            for line in (f'{start} "{name}"', f'{start} de "{name}"') if name.isprintable() else ():
                try:
                    longer = Reader(
                        line, [*reader.tokens, *tokenize(line)[len(reader.tokens) :]], reader.state
                    )
                except Refusal:
                    continue
                for reading in readings(longer, rules, position):
                    (kind, text), *others = [*names_in(reading[0])] or [Unbound("agreement", "")]
                    is_only_name = text == name and not others and kind != "agreement"
                    if is_only_name and name in reader.state.lexicon(kind).spellings:
                        yield name, reading
