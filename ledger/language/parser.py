"""Parsing a whole file or post into order lines, before any order is decided."""

from contextlib import suppress
from typing import Any, NamedTuple

from ledger.core.act import Command
from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.language.cautions import Caution, Doubts
from ledger.language.diagnosis import Prose, expectation
from ledger.language.lines import checked, parse_line, reads_as_order
from ledger.language.markup import without_smileys
from ledger.language.matching import END
from ledger.language.order_lines import OrderLine, bound, find_actor
from ledger.language.pastes import PostLine, Voice
from ledger.language.patterns import Reader, Slot
from ledger.language.posts import sorted_lines
from ledger.language.tokens import tokenize, without_comment
from ledger.language.wrapping import OrderSoFar, continued

_MOST_FAULTS = 200
_MOST_REMEMBERED = 1000
_MOST_EXAMINED = 2000  # lines that are passed over; a post has far fewer
_MOST_STARTS = 4


class ParsedPost(NamedTuple):
    order_lines: list[OrderLine]
    warnings: list[Caution]


def parse_orders(
    text: str, rules: RuleSet, state: GameState | None, *, actor: str | None = None
) -> list[OrderLine]:
    """Every order of a file, or all its syntax errors at once. With `actor`, all orders are theirs."""
    return parse_post(text, rules, state, actor=actor).order_lines


def parse_post(
    text: str, rules: RuleSet, state: GameState | None, *, actor: str | None = None, file: str | None = None
) -> ParsedPost:
    """As `parse_orders`, with warnings about what a reader might take otherwise."""
    parser = _Parser(rules, state, actor and find_actor(actor, state), file)
    try:
        for line, is_due in sorted_lines(
            text, lambda word: bool(state and state.lexicon("player").knows(word))
        ):
            (parser.take if is_due else parser.pass_over)(line)
    except Refusal as fault:
        parser.faults.append(fault.at(file, fault.line))
    if parser.faults:
        raise Refusals(parser.faults)
    warnings = parser.doubts.cautions()
    if not parser.order_lines:
        notes = [_("There is no order in this text."), *(warning.text for warning in warnings)]
        raise Refusal("\n".join(notes)).at(file)
    return ParsedPost(parser.order_lines, warnings)


def command_in(line: str, rules: RuleSet, state: GameState, actor: str) -> Command | None:
    """The one order of a line, if it holds one. Where the state lacks one of its names, all are as typed."""
    try:
        order_line, *others = parse_orders(line, rules, state, actor=actor)
        with suppress(Refusal):
            return None if others else order_line.bind(state)
        return order_line.bind(None)
    except Refusal:
        return None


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


class _Parser:
    def __init__(self, rules: RuleSet, state: GameState | None, actor: str | None, file: str | None) -> None:
        self._rules, self._state, self._actor, self._file = rules, state, actor, file
        self.order_lines: list[OrderLine] = []
        self.faults: list[Refusal] = []
        self.doubts = Doubts()
        self._new_names: set[str] = set()
        # A line that comes back is read once, until a name is made.
        self._read: dict[tuple[str, int], OrderLine] = {}
        self._starts: list[OrderSoFar] = []
        self._above = 0  # the number of the last line that was taken
        self._examined = 0

    def take(self, line: PostLine) -> None:
        text, before = without_comment(line.text), (len(self.order_lines), len(self.faults))
        result = self._attempt(line.number, text)
        if isinstance(result, Refusal) and (bare := without_smileys(text)) != text.strip():
            result = self._attempt(line.number, text := bare)
        if isinstance(result, Refusal) and not text.strip(" .!;…"):
            return
        if line.doubt:
            self.doubts.played.setdefault(line.doubt, []).append(line.number)
        starts = self._starts if line.number - self._above <= 1 else []
        self._above = line.number
        self._starts = [OrderSoFar(line.number, text, isinstance(result, OrderLine), before)]
        if isinstance(result, OrderLine):
            self.order_lines.append(result)
        elif not self._continue(starts, line._replace(text=text.strip())):
            above = starts[0].text.rstrip() if starts else ""
            if isinstance(result, Prose) and above.endswith((",", ";")):  # it was meant to go on
                together = self._attempt(line.number, f"{above} {text}")
                result = together if isinstance(together, Refusal) else result
            self.faults.append(result.at(self._file, line.number))
            if len(self.faults) == _MOST_FAULTS:
                raise Refusal(_("The reading stops after {count} errors.", count=_MOST_FAULTS))

    def pass_over(self, line: PostLine) -> None:
        if line.voice is Voice.SIGNATURE:
            self._signature(line)
        elif line.voice is Voice.IMAGE:
            self.doubts.images.append(line.number)
        elif (line.voice is Voice.OWN or line.doubt) and self._reads_as_order(line.text):
            why = line.doubt if line.voice is not Voice.OWN else None
            why = why or _("In a post with a code block, only what is in code blocks counts.")
            self.doubts.unplayed.setdefault(why, []).append(line.number)

    def _signature(self, line: PostLine) -> None:
        """Under a mere rule, what could be an order must be one."""
        if line.doubt and (any(map(str.isdigit, line.text)) or self._reads_as_order(line.text)):
            self.take(line._replace(doubt=None))
        elif self._is_order(line):
            message = _("This order is in a signature. Move it above the signature, or delete it.")
            self.faults.append(Refusal(message).at(self._file, line.number))
        else:
            self.doubts.signature.append(line.number)

    def _is_order(self, line: PostLine) -> bool:
        if not (
            self._reads_as_order(line.text)
            and isinstance(order_line := self._attempt(0, line.text), OrderLine)
        ):
            return False
        try:
            order_line.bind(self._state)
        except Refusal:  # a motto, such as "Defend the weak"
            return False
        return True

    def _continue(self, starts: list[OrderSoFar], line: PostLine) -> bool:
        """Whether the line completes an order that began above, whose faults are then none."""
        for start in starts:
            for longer, order_line in continued(start, line, self._attempt, self._state):
                if order_line:
                    self.order_lines[start.before[0] :] = [order_line]
                    del self.faults[start.before[1] :]
                    self._starts = [longer]
                    return True
                if len(self._starts) < _MOST_STARTS:
                    self._starts.insert(-1, longer)
        return False

    def _attempt(self, number: int, text: str) -> OrderLine | Refusal:
        if same := self._read.get(key := (text, len(self._new_names))):
            return OrderLine(number, *same[1:])
        try:
            reader = self._reader(text, self._new_names)
            order_line = parse_line(
                number, reader, self._rules, self._actor, is_first=not self.order_lines and not self.faults
            )
        except Refusal as fault:
            return fault
        if self.order_lines and len(self._read) < _MOST_REMEMBERED:
            self._read[key] = order_line
        return order_line

    def _reads_as_order(self, text: str) -> bool:
        self._examined += 1
        try:
            return self._examined <= _MOST_EXAMINED and reads_as_order(
                self._reader(without_smileys(text), set()), self._rules
            )
        except Refusal:
            return False

    def _reader(self, text: str, new_names: set[str]) -> Reader:
        return Reader(text := checked(text), tokenize(text), self._state, new_names)
