"""An order as it was typed, and looking its names up when its turn comes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from ledger.core.act import Command
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.language.patterns import Deferred, Parsed, Unbound
from ledger.names import REFEREE, REFEREE_NAMES, fold, near, suggesting


class OrderLine(NamedTuple):
    line: int
    actor: str  # as typed
    absent: str | None
    order: Parsed
    anyway: bool
    dice: tuple[int, ...] | None

    def bind(self, state: GameState | None) -> Command:
        """Look its names up. With no state they are taken as typed."""
        absent = self.absent and bound(Unbound("player", self.absent), state)
        return Command(
            find_actor(self.actor, state), bound(self.order, state), self.anyway, self.dice, absent
        )

    def identity(self, state: GameState, made: set[str]) -> str:
        """The same for the same order, whatever its language and spelling.

        `made` gathers the names that the file makes, which the state knows only once it is taken.
        """
        if isinstance(name := self.order.fields.get("name"), str):
            made.add(fold(name))
        actor = REFEREE if fold(self.actor) in REFEREE_NAMES else fold(self.actor)
        return repr((actor, fold(self.absent or ""), _plain(self.order, state, made), self.anyway, self.dice))


def find_actor(text: str, state: GameState | None) -> str:
    if fold(text) in REFEREE_NAMES:
        return REFEREE
    if state and not state.lexicon("player").knows(text) and near(text, REFEREE_NAMES, cutoff=0.75):
        raise Refusal(suggesting(_("Nobody is named “{name}”.", name=text), text, REFEREE_NAMES))
    return state.canonical("player", text) if state else text


def names_in(value: Any) -> Iterator[Unbound]:
    if isinstance(value, Unbound):
        yield value
    elif isinstance(value, Parsed | list):
        for item in value.fields.values() if isinstance(value, Parsed) else value:
            yield from names_in(item)


def bound(value: Any, state: GameState | None) -> Any:
    if isinstance(value, Unbound):
        return state.canonical(*value) if state else value.text
    if isinstance(value, Deferred):
        return value.complete(value.text, state) if state else value.text
    if isinstance(value, Parsed):
        try:
            return value.phrase(**{name: bound(item, state) for name, item in value.fields.items()})
        except ValidationError as invalid:
            raise Refusal(
                _("The value “{value}” doesn't fit in this order.", value=invalid.errors()[0]["input"])
            ) from None
    return [bound(item, state) for item in value] if isinstance(value, list) else value


def _plain_name(name: Unbound, state: GameState, made: set[str]) -> str:
    try:
        key = fold(state.canonical(*name))
    except Refusal:
        key = fold(name.text)
    if name.kind != "agreement" or " " not in key:
        return key
    # As in "sign the treaty Concord", just after its proposal.
    words = key.split(" ")
    return next((tail for start in range(len(words)) if (tail := " ".join(words[start:])) in made), key)


def _plain(value: Any, state: GameState, made: set[str]) -> Any:
    if isinstance(value, Unbound):
        return _plain_name(value, state, made)
    if isinstance(value, Deferred):
        return value.text
    if isinstance(value, Parsed):
        name = getattr(value.phrase, "VERB", None) or getattr(value.phrase, "KIND", "")
        return name, sorted((field, _plain(item, state, made)) for field, item in value.fields.items())
    if isinstance(value, str):
        return " ".join(value.split())  # a forum may turn spaces into no-break ones
    return [_plain(item, state, made) for item in value] if isinstance(value, list) else value
