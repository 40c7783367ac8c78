"""The likeliest readings of words that give no order for certain."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, islice

from ledger.core.model import Phrase
from ledger.intake.reading.choosing import Chooser, Option
from ledger.intake.reading.filling import Filler
from ledger.intake.reading.grammar import Call, Cue
from ledger.intake.reading.inflection import VerbForm
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.tokens import ALL, Token, counts, measures

_MOST_PAIRED = 8


def guesses(chooser: Chooser, hints: list[Call], tokens: list[Token], filler: Filler) -> list[Option]:
    """The orders that some word hints at, with what was last named; then those that the names fit."""
    scene, tokens, plain = chooser.scene, all_usable(tokens), replace(filler, recalled={})
    anyone = replace(tokens[0], kind="player", values=tuple(scene.others()))
    calls = list({repr(call.cue[1:3]): call for call in with_standing(hints, scene)}.values())
    filler = replace(filler, recalled={"player": [anyone], **filler.recalled})
    found = list(_allowed(chooser, calls, tokens, filler))
    is_named = any(not c.cue.weak and not f.unused for c in calls for f in plain.fillings(c.cue, tokens))
    is_named &= measures(tokens) or any(type(o.orders[0]) not in scene.STANDING.values() for o in found)
    usual = [] if is_named else [Call(Cue((), *shape), (), VerbForm.NOUN) for shape in scene.usual()]
    found += [*chooser.answers(tokens), *islice(_allowed(chooser, usual, tokens, plain), _MOST_PAIRED)]
    if not any(option.is_whole for option in found):  # a preposition may be used in a way of its own
        loose = [token if token.kind == "cell" else replace(token, role="") for token in tokens]
        loose = [replace(t, count=t.count or ALL) if t.kind in scene.COUNTED else t for t in loose]
        found += _allowed(chooser, [*calls, *usual], loose, plain)
    return sorted([*islice(_pairs(chooser, found, tokens), 2), *found], key=lambda option: len(option.stray))


def _allowed(chooser: Chooser, calls: list[Call], tokens: list[Token], filler: Filler) -> Iterator[Option]:
    """With no word for it, an order must use something that is named, and leave no units out."""
    for cue, words, _form in calls:
        fillings, firm = filler.fillings(cue, tokens), words[:1] if cue.preset or not cue.weak else ()
        for filling in (filling for filling in fillings[:5] if filling.score == fillings[0].score):
            is_fit = not counts(filling.unused) and any(t.kind and t not in filling.unused for t in tokens)
            if words or is_fit:
                yield from (o._replace(words=firm) for o in chooser.tried(filling) if not o.trial.refusal)


def _pairs(chooser: Chooser, found: list[Option], tokens: list[Token]) -> Iterator[Option]:
    """Two orders in one breath: each has a word or a figure of its own, and they share neither."""
    figures = {token.start for token in tokens if token.is_quantity}
    made = [option for option in found if option.filling and not option.replaces][:_MOST_PAIRED]
    own = [(figures - {t.start for t in o.unused} | {t.start for t in o.words}, o) for o in made]
    for (marks, one), (others, other) in combinations(own, 2):
        if marks and others and marks.isdisjoint(others) and figures <= marks | others:
            first, second = (one, other) if min(marks) < min(others) else (other, one)
            if not (both := chooser.option([*first.orders, *second.orders])).trial.refusal:
                yield both._replace(stray=tuple(token for token in one.stray if token in other.stray))


def with_standing(calls: list[Call], scene: Scene) -> list[Call]:
    """The words of an answer may also call for the order that leaves it for later."""
    orders = ((call, scene.STANDING.get(call.cue.phrase)) for call in calls)
    return calls + [call._replace(cue=call.cue._replace(phrase=order)) for call, order in orders if order]


def calls_to(phrases: Iterable[type[Phrase]]) -> list[Call]:
    return [Call(Cue((), phrase, {}), (), VerbForm.NOUN) for phrase in phrases]


def all_usable(tokens: list[Token]) -> list[Token]:
    return [replace(token, aside=False) if token.aside else token for token in tokens]
