"""An order for someone who must check it: a sentence, and each weighty choice, whether made or left out."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.core.model import Phrase
from ledger.i18n import _
from ledger.i18n.prose import prose
from ledger.language.patterns import pattern_fields, slot_of, write_phrase


class PlainWords(NamedTuple):
    text: str
    choices: list[str]


def in_plain_words(order: Phrase) -> PlainWords:
    # Only `_` gives a player's name its French article.
    text = _("{order}.", order=prose(write_phrase, order))
    return PlainWords(text[0].upper() + text[1:], list(dict.fromkeys(_choices(order))))


def _choices(value: Phrase) -> Iterator[str]:
    phrase = type(value)
    said = {name for name, info in phrase.model_fields.items() if getattr(value, name) != info.default}
    wordings = [pattern_fields(phrase, pattern).keys() for pattern in phrase.ENGLISH]
    for name, (if_unsaid, if_said) in phrase.SPELT_OUT.items():
        slot, held = slot_of(phrase, name), getattr(value, name)
        assert slot is not None
        is_ruled_out = not any(
            {name, *(each for each in said if slot_of(phrase, each))} <= w for w in wordings
        )
        if sentence := if_said if name in said else "" if is_ruled_out else if_unsaid:
            yield _(sentence, value=prose(slot.write, held) if held else "")
    for _name, held in value:
        for part in held if isinstance(held, list) else [held]:
            if isinstance(part, Phrase):
                yield from _choices(part)
