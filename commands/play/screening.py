"""Which part of a typed line the whole table may see."""

import re
from typing import NamedTuple

from ledger.core.engine import Game
from ledger.language.verbs import first_words
from ledger.names import REFEREE_NAMES, fold

# They print public facts only.
SHARED_COMMANDS = ("status", "show", "log", "orders", "odds", "verify", "void", "correct")
OWN_COMMANDS = {
    **{word: word for word in ("brief", "why", "help", "quit")},
    **{"pourquoi": "why", "aide": "help", "?": "help", "exit": "quit", "quitter": "quit"},
}

_PREFIX = re.compile(r"\s*(?:(?i:for|pour)\s+)?[\"«“]?(?P<name>[^:]*?)[\"»”]?\s*:\s*")
_FIRST_WORD = re.compile(r"\s*(?P<word>[^\s\"«“,;:'’#]*)")


class TypedLine(NamedTuple):
    start: int  # where the order starts, after who gives it
    verb: str  # folded
    shown: int | None  # how many characters may be seen, or None for all of them
    discreet: bool  # its refusal could quote or betray a secret


class Screen:
    """Hides whatever follows a verb, unless that verb is known to be public: a slip may precede a secret."""

    def __init__(self, game: Game) -> None:
        orders = game.rules.orders.values()
        self._actors = {*map(fold, game.state.players()), *REFEREE_NAMES}
        sealed = [one for one in orders if one.SEALED_AS and one.may_be_sealed(game.state)]
        never = {fold(word) for order in orders if order not in sealed for word in first_words(order)}
        # An order that is secret only if it says so doesn't hide a verb that public ones share.
        self._sealed = {
            word
            for order in sealed
            for word in map(fold, first_words(order))
            if not ("secret" in order.model_fields and word in never)
        }
        self._public = {fold(word) for order in orders for word in first_words(order)} - self._sealed

    def read(self, text: str) -> TypedLine:
        start = 0
        while (prefix := _PREFIX.match(text, start)) and fold(prefix["name"]) in self._actors:
            start = prefix.end()
        word = _FIRST_WORD.match(text, start)
        assert word is not None
        verb, rest = fold(word["word"]), text[word.end() :]
        is_command = not start and (verb in SHARED_COMMANDS or verb in OWN_COMMANDS)
        if verb in self._sealed and not self._begins_a_name(text[start:]):
            return TypedLine(start, verb, word.end() if rest else None, discreet=True)
        if verb in self._public or is_command or not rest.strip(" :") or self._begins_a_name(text[start:]):
            return TypedLine(start, verb, None, discreet=False)
        return TypedLine(start, verb, word.end(), discreet=":" in rest)

    def _begins_a_name(self, text: str) -> bool:
        typed = fold(re.sub(r"^\s*(?i:for|pour)\s|[\"«»“”]", "", text))
        return any(actor.startswith(typed) for actor in self._actors)
