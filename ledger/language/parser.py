"""A file or a post to drafts: the syntax of the whole of it, before any order is decided."""

from typing import Any

from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.language.diagnosis import expectation
from ledger.language.drafts import Draft, bound, find_actor
from ledger.language.lines import checked, parse_line
from ledger.language.matching import END
from ledger.language.patterns import Reader, Slot
from ledger.language.posts import order_lines
from ledger.language.tokens import tokenize
from ledger.language.verbs import first_words

__all__ = ["Draft", "find_actor", "first_words", "parse_orders", "read_phrase"]

_MOST_FAULTS = 200
_MOST_REMEMBERED = 1000


def parse_orders(
    text: str, rules: RuleSet, state: GameState | None, *, actor: str | None = None, file: str | None = None
) -> list[Draft]:
    """Every order of a file, or all its syntax errors at once. With `actor`, all orders are his."""
    actor = actor and find_actor(actor, state)
    drafts: list[Draft] = []
    faults: list[Refusal] = []
    new_names: set[str] = set()
    read: dict[tuple[str, int], Draft] = {}  # a line that comes back is read once, until a name is made
    try:
        for number, line in order_lines(
            text, lambda word: bool(state and state.lexicon("player").knows(word))
        ):
            try:
                if same := read.get(key := (line, len(new_names))):
                    drafts.append(Draft(number, *same[1:]))
                elif tokens := tokenize(line := checked(line)):
                    drafts.append(parse_line(number, Reader(line, tokens, state, new_names), rules, actor))
                    if len(read) < _MOST_REMEMBERED:
                        read[key] = drafts[-1]
            except Refusal as fault:
                faults.append(fault.at(file, number))
                if len(faults) == _MOST_FAULTS:
                    raise Refusal(_("The reading stops after {count} errors.", count=_MOST_FAULTS)) from None
    except Refusal as fault:
        faults.append(fault.at(file, fault.line))
    if faults:
        raise Refusals(faults)
    if not drafts:
        raise Refusal(_("There is no order in this text.")).at(file)
    return drafts


def read_phrase(slot: Slot, text: str, state: GameState) -> Any:
    """A part of an order, such as a clause, that stands alone."""
    reader = Reader(text, tokenize(text), state)
    for value, end in slot.match(reader, 0):
        if end == len(reader.tokens):
            return bound(value, state)
        reader.expect(end, END)
    raise reader.complaint or Refusal(
        _("In “{text}”: {message}", text=text[:80], message=expectation(reader))
    )
