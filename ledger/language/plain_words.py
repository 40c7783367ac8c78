"""An order for someone who must check it: a sentence, and each weighty choice, whether made or left out."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.core.act import Command
from ledger.core.model import Phrase
from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.i18n import _
from ledger.i18n.prose import prose
from ledger.language.parser import command_in
from ledger.language.patterns import pattern_fields, slot_of, write_phrase


class PlainWords(NamedTuple):
    text: str
    choices: list[str]


def in_plain_words(order: Phrase) -> PlainWords:
    # Only `_` gives a player's name its French article.
    text = _("{order}.", order=prose(write_phrase, order))
    return PlainWords(text[0].upper() + text[1:], list(dict.fromkeys(_choices(order))))


def lines_in_plain_words(rules: RuleSet, state: GameState, actor: str, text: str) -> list[PlainWords]:
    """Each line of the order language. One that is no order stays as it is."""
    lines = [line for line in text.split("\n") if line.strip()]
    commands = (command_in(line, rules, state, actor) for line in lines)
    return [
        _command(each) if each else PlainWords(line, []) for line, each in zip(lines, commands, strict=True)
    ]


def _command(command: Command) -> PlainWords:
    told = in_plain_words(command.order)
    if command.absent:
        told.choices.append(_("Given by the referee, for {player}.", player=command.absent))
    if command.anyway:
        told.choices.append(_("Even if it breaks a promise."))
    if command.dice:
        told.choices.append(_("Dice rolled at the table: {dice}.", dice=" ".join(map(str, command.dice))))
    return told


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
