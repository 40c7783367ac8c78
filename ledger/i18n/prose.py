"""Orders and clauses for a reader rather than the parser: no quotes round names, and French grammar."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from ledger.i18n import _, language
from ledger.i18n.naming import marked, shown

_Value = TypeVar("_Value")

# The players named in the phrase being told. In French each leaves a number, until the text is whole.
_players: ContextVar[list[str] | None] = ContextVar("players", default=None)
_PLAYER = re.compile(r"(?:\b(?P<preposition>à|de) )?\0(?P<index>[0-9]+)\0")
_SUBJECT = re.compile(r"(?:^|(?<=[:;] ))\0(?P<index>[0-9]+)\0 \w+[ed]\b")


def in_prose() -> bool:
    return _players.get() is not None


def name_in_prose(kind: str, name: str) -> str:
    players = _players.get()
    if kind != "player" or players is None:
        return name
    if language() != "fr":
        return shown(name)
    players.append(shown(name))
    return f"\0{len(players) - 1}\0"


def cited(text: str) -> str:
    return _("“{text}”", text=text.replace("\0", ""))


def prose(write: Callable[[_Value], str], value: _Value) -> str:
    """What `write` gives, with its slots writing for a reader."""
    players: list[str] = []
    token = _players.set(players)
    try:
        text = write(value)
    finally:
        _players.reset(token)
    if language() != "fr":
        return text

    def agreed(found: re.Match[str]) -> str:
        ending = "|nt" if found[0].endswith("e") else "|ent"
        return found[0] + marked(players[int(found["index"])], ending)

    text = re.sub(r" (?=[:;] )", "\xa0", _SUBJECT.sub(agreed, text))
    return _PLAYER.sub(lambda found: marked(players[int(found["index"])], found["preposition"] or "le"), text)
