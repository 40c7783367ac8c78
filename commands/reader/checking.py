"""From what a model suggests to a `Reading`. Each order is parsed and tried from its author's seat."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from commands.reader.answers import Suggestion
from ledger.core.act import Command
from ledger.core.later import Later
from ledger.core.model import Order
from ledger.core.trial import Trial, try_orders
from ledger.errors import NeedsAnyway, Refusal
from ledger.i18n import LANGUAGES, _
from ledger.intake.reading.framing import hidden_lines
from ledger.intake.reading.reader import scene_of
from ledger.intake.reading.result import Passage, Proposed, Question, Reading
from ledger.intake.reading.tokens import tokenize
from ledger.intake.reading.vocabulary import vocabulary
from ledger.language.parser import parse_orders
from ledger.language.pastes import PostLine, Voice
from ledger.language.writer import order_text
from ledger.names import REFEREE, fold
from ledger.options.seat import Seat


class _Tried(NamedTuple):
    commands: list[Command]  # empty unless it is all orders that the author may give
    trial: Trial

    @property
    def text(self) -> str:
        return "\n".join(map(order_text, self.commands))

    @property
    def is_sealed(self) -> bool:
        is_said = any(getattr(_inner(command.order), "secret", False) for command in self.commands)
        return is_said or any(act.order_is_sealed for act in self.trial.acts)


@dataclass
class Checker:
    seat: Seat[Any]
    post: str
    lines: list[PostLine]
    by_grammar: Reading
    refusals: list[str] = field(default_factory=list)  # those that the model may be able to mend

    def reading(self, suggestions: list[Suggestion], model: str) -> Reading:
        reading = Reading(self.seat.actor, for_referee=self.by_grammar.for_referee, reader=model)
        placed = self._in_the_posts_order([self._placed(each) for each in suggestions])
        state, outcomes = self.seat.state, []
        for each in placed:
            options = [self._tried(text, state) for text in each.readings]
            if each.why is None and not (options[0].trial.refusal or options[0].trial.waits_for):
                state, before = options[0].trial.state, state
            else:
                before = state
            outcomes.append((each, options, before))
        heeded = sum(
            options[0].is_sealed if each.why is None else _secrecy_in(each.words)
            for each, options, _state in outcomes
        )
        is_secrecy_left = (_secrecy_in(self._own_text()) or any(hidden_lines(self.post))) > heeded
        for each, options, before in outcomes:
            self._add(reading, each, options, before, is_secrecy_left)
        self._add_the_rest(reading, placed)
        if not reading.questions and not any(
            options[0].trial.by_chance for _each, options, _state in outcomes
        ):
            reading.warnings += [
                Passage(None, _("Still awaited after this post: {what}.", what=owed.what))
                for owed in self.seat.rules.awaited(state)
                if owed.actor == reading.actor and (owed.turn or 0) <= state.turn
            ]
        return reading

    def _add(
        self, reading: Reading, each: Suggestion, options: list[_Tried], state: Any, is_secrecy_left: bool
    ) -> None:
        why, line = each.why, each.line or 1
        if why is None and (refusal := options[0].trial.refusal):
            why = _("The rules would refuse it: {reason}", reason=str(refusal))
            if not isinstance(refusal, NeedsAnyway):
                self.refusals.append(f"{each.readings[0]} -- {refusal}")
        elif why is None and not any(self._is_own(shown) for shown in self.lines if shown.number == line):
            why = _("These words are quoted or struck out, and may not be the author's order.")
        elif why is None and self._is_unconfirmed(options[0]):
            why = _("This is a weighty order, and only the model is sure of it.")
        if why is not None and not any(option.commands for option in options):
            options = [self._tried(text, state) for text in self._grammars_readings(each)]
        public = [option for option in options if option.commands and not option.is_sealed]
        if public and (_secrecy_in(each.words) or (is_secrecy_left and each.why is None)):
            options = [*filter(None, (self._in_secret(option, state) for option in public)), *options]
            caution = _("The post speaks of a secret, and “{name}” would be public.", name=public[0].text)
            why = f"{why or ''} {caution}"
        if why is None:
            reading.orders.append(Proposed(line, options[0].text, each.words))
            return
        offered = [option for option in options if option.commands]
        reading.questions.append(
            Question(
                len(reading.questions) + 1,
                line,
                each.words,
                why.strip() or _("It can be read in more than one way."),
                list(dict.fromkeys(option.text for option in offered)),
                len(reading.orders),
                offered[0].commands[0].order.stored() if offered else {},
            )
        )

    def _is_unconfirmed(self, option: _Tried) -> bool:
        """Whether it signs or gives something up, and the grammar isn't sure of the same."""
        weighty = scene_of(self.seat.rules, self.seat.state, self.seat.actor).WEIGHTY
        sure = {order.text for order in self.by_grammar.orders}
        orders = [_inner(each.order) for each in option.commands if order_text(each) not in sure]
        clauses = [clause for order in orders for clause in getattr(order, "clauses", ())]
        return any(isinstance(phrase, weighty) for phrase in (*orders, *clauses))

    def _grammars_readings(self, each: Suggestion) -> list[str]:
        """Of the same words, so that a question has something to pick or to change."""

        def is_same(words: str) -> bool:
            return fold(words) in fold(each.words) or fold(each.words) in fold(words)

        orders = [order.text for order in self.by_grammar.orders if is_same(order.words)]
        asked = (question.readings for question in self.by_grammar.questions if is_same(question.text))
        return ["\n".join(orders)] if orders else next(asked, [])

    def _add_the_rest(self, reading: Reading, placed: list[Suggestion]) -> None:
        """The lines that the model made nothing of."""
        used = {each.line for each in placed} | {each.line for each in reading.for_referee}
        cited = fold(" ".join(each.words for each in placed))
        reading.story = [
            Passage(line.number, line.text)
            for line in self.lines
            if line.number not in used and fold(line.text) not in cited
        ]
        unread = {passage.line for passage in reading.story}
        given = {order.text for order in reading.orders}
        reading.warnings = [
            Passage(
                order.line, _("The model finds no order where the grammar reads “{name}”.", name=order.text)
            )
            for order in self.by_grammar.orders
            if order.line in unread and order.text not in given
        ]

    def _tried(self, text: str, state: Any) -> _Tried:
        rules, actor = self.seat.rules, self.seat.actor
        try:
            commands = [
                self._as_written(order_line.bind(state))
                for line in filter(str.strip, text.splitlines())
                for order_line in parse_orders(line, rules, state, actor=actor)
            ]
        except Refusal as refusal:
            return _Tried([], Trial(state, refusal=refusal))
        trial = try_orders(rules, state, commands)
        is_anothers = any(each.absent or _inner(each.order).GIVEN_BY == "referee" for each in commands)
        return _Tried([] if is_anothers and actor != REFEREE else commands, trial)

    def _as_written(self, command: Command) -> Command:
        """Only its author breaks a promise or gives dice: by writing so, as the grammar reads it."""
        is_authors = any(order.text == order_text(command) for order in self.by_grammar.orders)
        return command if is_authors else command._replace(anyway=False, dice=None)

    def _in_secret(self, option: _Tried, state: Any) -> _Tried | None:
        commands = [each._replace(order=_made_secret(each.order)) for each in option.commands]
        secret = _Tried(commands, try_orders(self.seat.rules, state, commands))
        return secret if secret.is_sealed and not secret.trial.refusal else None

    def _placed(self, each: Suggestion) -> Suggestion:
        """On a line of the post, and with words of the post: never with those that the model made up."""
        lines = sorted(self.lines, key=lambda line: (not self._is_own(line), line.number != each.line))
        start = fold(each.words.partition("\n")[0])
        named = next((line for line in lines if line.number == each.line), None)
        line = next((line for line in lines if start and start in fold(line.text)), named or lines[0])
        is_cited = start and fold(each.words) in fold(
            "\n".join([self.post, *(line.text for line in self.lines)])
        )
        return each._replace(line=line.number, words=each.words if is_cited else line.text)

    def _in_the_posts_order(self, placed: list[Suggestion]) -> list[Suggestion]:
        """The orders stay as the model ranked them, and each question goes before those of later lines."""
        ranked = [each for each in placed if each.why is None]
        for asked in (each for each in placed if each.why is not None):
            later = (index for index, each in enumerate(ranked) if (each.line or 0) > (asked.line or 0))
            ranked.insert(next(later, len(ranked)), asked)
        return ranked

    def _own_text(self) -> str:
        """With its tags, since a spoiler's title may be all that asks for secrecy."""
        others = {line.number for line in self.lines} - {
            line.number for line in self.lines if self._is_own(line)
        }
        return "\n".join(line for number, line in enumerate(self.post.split("\n"), 1) if number not in others)

    @staticmethod
    def _is_own(line: PostLine) -> bool:
        return line.voice in (Voice.OWN, Voice.COMMENT) or bool(line.standing)


def _secrecy_in(text: str) -> int:
    """How many times it speaks of secrecy, by the grammar's own words for that."""
    keys = [token.key for token in tokenize(text)]
    by_language = zip(*(vocabulary(code).classes(keys) for code in LANGUAGES), strict=True)
    marks = (any("secret" in classes for classes in each) for each in by_language)
    return sum(is_secret for is_secret, _words in groupby(marks))


def _inner(order: Order) -> Order:
    return order.order if isinstance(order, Later) else order


def _made_secret(order: Order) -> Order:
    if isinstance(order, Later):
        return order.model_copy(update={"order": _made_secret(order.order)})
    return order.model_copy(update={"secret": True}) if "secret" in type(order).model_fields else order
