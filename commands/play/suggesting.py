"""What Tab offers: whatever the order's patterns expect next. Names come from the public state alone."""

import re
from collections.abc import Iterable, Iterator

from commands.play.screening import SHARED_COMMANDS, Screen
from ledger.core.engine import Game
from ledger.core.model import Phrase
from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.language.patterns import Reader, match_pattern, patterns_in
from ledger.language.slots import PLAYER, Listed, Name, OneOf
from ledger.language.tokens import tokenize
from ledger.language.writer import actor_name
from ledger.names import REFEREE, fold
from projections.database.record import tables_of

_LAST_WORD = re.compile(r"[\"«]?[^\s,;:\"«»]*$")
_MOST_OFFERS = 200


def suggestions(game: Game, text: str, actor: str | None = None) -> tuple[int, list[str]]:
    """How many characters to replace, and the words that could take their place."""
    line = Screen(game).read(text)
    last_word = _LAST_WORD.search(text, line.start)
    assert last_word is not None
    before, typed = text[line.start : last_word.start()], last_word[0]
    actors = [PLAYER.write(actor_name(name)) for name in (*game.state.players(), REFEREE)]
    words: Iterable[str]
    if not before.strip():
        giver = _verbs(game) if line.start or actor else [f"{name}:" for name in actors]
        words = giver if line.start else [*giver, *SHARED_COMMANDS, "brief", _("help"), _("quit")]
    elif line.start:
        words = _expected(game, before)
    elif line.verb == "show":
        words = sorted(table.name for table in tables_of(game.rules_name))
    else:
        words = {"brief": actors, "orders": _verbs(game)}.get(line.verb) or _expected(game, before)
    beginning = fold(typed.lstrip('"«'))
    fitting = [word for word in dict.fromkeys(words) if fold(word.lstrip('"«')).startswith(beginning)]
    return len(typed), fitting[:_MOST_OFFERS]


def _verbs(game: Game) -> list[str]:
    patterns = (pattern for order in game.rules.orders.values() for pattern in patterns_in(order, language()))
    return sorted(pattern.split()[0].partition("|")[0] for pattern in patterns if pattern[0] != "{")


def _expected(game: Game, text: str) -> Iterator[str]:
    try:
        tokens = tokenize(text)
    except Refusal:  # inside a quotation
        return
    for order in game.rules.orders.values():
        reader = Reader(text, tokens, game.state)
        for pattern in patterns_in(order, language()):
            for _reading in match_pattern(order, pattern, reader, 0):
                pass  # only what it expects at the end matters
        if reader.furthest == len(tokens):
            yield from (what[1:-1] for what in reader.expected if what.startswith("“"))
            for slot in _name_slots(order):
                if slot.placeholder() in reader.expected:
                    yield from map(slot.write, game.state.lexicon(slot.kind).spellings.values())


def _name_slots(phrase: type[Phrase]) -> Iterator[Name]:
    slots = [slot for field in phrase.model_fields.values() for slot in field.metadata]
    for slot in slots:
        if isinstance(slot, Listed):
            slots.append(slot.item)
        elif isinstance(slot, OneOf):
            yield from (name for part in slot.phrases for name in _name_slots(part))
        elif isinstance(slot, Name) and not slot.any_words:
            yield slot
