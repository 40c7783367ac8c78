"""The likeliest readings of words that give no order for certain."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ledger.core.model import Phrase
from ledger.intake.reading.choosing import Chooser, Option
from ledger.intake.reading.filling import Filler
from ledger.intake.reading.grammar import Call, Cue
from ledger.intake.reading.inflection import VerbForm
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.tokens import ALL, Token, counts


def guesses(chooser: Chooser, hints: list[Call], tokens: list[Token], filler: Filler) -> list[Option]:
    """The orders that some word hints at, with what was last named; then those that the names fit."""
    scene, tokens, plain = chooser.scene, all_usable(tokens), replace(filler, recalled={})
    anyone = replace(tokens[0], kind="player", values=tuple(scene.others()))
    cues = {repr(call.cue[1:3]): call.cue for call in with_standing(hints, scene)}.values()
    found = list(
        _allowed(chooser, cues, tokens, replace(filler, recalled={"player": [anyone], **filler.recalled}))
    )
    is_named = any(not cue.weak and not f.unused for cue in cues for f in plain.fillings(cue, tokens))
    usual = [] if is_named else [Cue((), *shape) for shape in scene.usual()]
    found += [*chooser.answers(tokens), *_allowed(chooser, usual, tokens, plain)]
    if not any(option.is_whole for option in found):  # a preposition may be used in a way of its own
        loose = [token if token.kind == "cell" else replace(token, role="") for token in tokens]
        loose = [replace(t, count=t.count or ALL) if t.kind in scene.COUNTED else t for t in loose]
        found += _allowed(chooser, [*cues, *usual], loose, plain)
    return sorted(found, key=lambda option: len(option.stray))


def _allowed(chooser: Chooser, cues: Iterable[Cue], tokens: list[Token], filler: Filler) -> Iterator[Option]:
    """With no word for it, an order must use something that is named, and leave no units out."""
    for cue in cues:
        fillings = filler.fillings(cue, tokens)
        for filling in (filling for filling in fillings[:5] if filling.score == fillings[0].score):
            if cue.words or any(token.kind and token not in filling.unused for token in tokens):
                tried = (option for option in chooser.tried(filling) if not option.trial.refusal)
                yield from (option for option in tried if cue.words or not counts(option.stray))


def with_standing(calls: list[Call], scene: Scene) -> list[Call]:
    """The words of an answer may also call for the order that leaves it for later."""
    orders = ((call, scene.STANDING.get(call.cue.phrase)) for call in calls)
    return calls + [call._replace(cue=call.cue._replace(phrase=order)) for call, order in orders if order]


def calls_to(phrases: Iterable[type[Phrase]]) -> list[Call]:
    return [Call(Cue((), phrase, {}), (), VerbForm.NOUN) for phrase in phrases]


def all_usable(tokens: list[Token]) -> list[Token]:
    return [replace(token, aside=False) if token.aside else token for token in tokens]
