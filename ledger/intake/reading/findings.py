"""What has been found so far, and what one sentence makes of another: a title, a repetition, a correction."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ledger.core.model import Json, Order, Phrase
from ledger.i18n import _
from ledger.intake.reading.choosing import Option
from ledger.intake.reading.result import Passage, Proposed, Question, Reading
from ledger.intake.reading.scene import Scene, values_in
from ledger.intake.reading.tokens import Token, words_of

_MOST_READINGS = 4


@dataclass(eq=False)
class _Ordered:
    order: Order
    text: str
    tokens: list[Token]
    in_code: bool

    @cached_property
    def values(self) -> set[Any]:
        return values_in(self.order.fields()) - {None}


@dataclass(eq=False)
class _Asked:
    tokens: list[Token]
    why: str
    readings: list[str]
    unless_covered: bool = False  # it is only a title or a comment, if the post's orders say all that it does
    phrases: Collection[set[type[Phrase]]] = ()
    unanswered: tuple[str, str] | None = None  # it is story, unless the post's orders leave this waiting
    understood: Json = field(default_factory=dict)


@dataclass
class Findings:
    scene: Scene
    has_code: bool = False
    _items: list[_Ordered | _Asked] = field(default_factory=list)
    _story: list[list[Token]] = field(default_factory=list)

    def tell(self, tokens: list[Token]) -> None:
        self._story.append(tokens)

    def ask(
        self,
        tokens: list[Token],
        why: str,
        readings: list[Option],
        *,
        unless_covered: bool = False,
        phrases: Collection[set[type[Phrase]]] = (),
        understood: Json | None = None,
    ) -> None:
        known = readings[0].orders[0].stored() if readings else understood or {}
        self._items.append(
            _Asked(
                tokens, why, [o.text for o in readings[:_MOST_READINGS]], unless_covered, phrases, None, known
            )
        )

    def ask_if_unanswered(self, tokens: list[Token], kind: str, name: str) -> None:
        why = _("It says what isn't done, and leaves the answer open.")
        self._items.append(_Asked(tokens, why, [], unanswered=(kind, name)))

    def forget(self, tokens: list[Token]) -> None:
        """What was made of some words, now that they are found to be part of an order."""
        self._items = [item for item in self._items if item.tokens is not tokens]
        self._story = [told for told in self._story if told is not tokens]

    def order(self, option: Option, tokens: list[Token], in_code: bool) -> None:
        if option.replaces and (ordered := self._ordered()):
            self._items.remove(ordered[-1])
            tokens = [*ordered[-1].tokens, *tokens]
        for order, text in zip(option.orders, option.text.split("\n"), strict=True):
            self._items.append(_Ordered(order, text, tokens, in_code))

    def is_repeated(self, option: Option, tokens: list[Token], in_code: bool) -> bool:
        """Prose often says a thing twice. Where twice would count double, that is asked about."""
        text = option.text
        same = next((item for item in self._items if isinstance(item, _Ordered) and item.text == text), None)
        if same is None or (in_code and same.in_code) or not self.scene.IDLE:
            return False
        if in_code:
            self._items.remove(same)
            self.tell(same.tokens)
            return False
        if any(token.is_quantity for token in tokens) and not same.in_code:
            self.ask(tokens, _("The post has already given this order."), [option])
        else:
            self.tell(tokens)
        return True

    def take_back(self, tokens: list[Token]) -> bool:
        """An edit or a “just kidding” puts in doubt the order that it seems to be about."""
        ordered = self._ordered()
        if not ordered:
            return False
        figures = [token for token in tokens if token.kind in ("money", "number") or token.count]
        said = {value for token in tokens if token.kind for value in (*token.values, token.count)}
        item = next(
            (item for item in reversed(ordered) if not said.isdisjoint(item.values)),
            ordered[-1],
        )
        readings = [item.text]
        old = [
            token
            for token in item.tokens
            if figures
            and token.kind == figures[0].kind
            and (not token.count or token.values == figures[0].values)
        ]
        if len(old) == 1:
            was = old[0].count or old[0].values[0]
            new = next((value for token in figures if (value := token.count or token.values[0]) != was), was)
            readings.insert(
                0, " ".join(str(new) if word == str(was) else word for word in item.text.split(" "))
            )
        why = _("The post seems to take this back or to correct it.")
        self._items[self._items.index(item)] = _Asked(
            [*item.tokens, *tokens], why, list(dict.fromkeys(readings)), understood=item.order.stored()
        )
        return True

    def reading(self) -> Reading:
        reading = Reading(self.scene.actor)
        ordered = self._ordered()
        covered: set[Any] = set().union(
            *(values_in(item.order.fields()) | self.scene.related(item.order) for item in ordered)
        )
        is_busy = any(type(item.order) is not self.scene.IDLE for item in ordered)
        for item in self._items:
            line, words = item.tokens[0].line, words_of(item.tokens)
            if isinstance(item, _Asked):
                is_idle = item.unanswered and not (ordered and self.scene.awaits_answer(*item.unanswered))
                if is_idle or (item.unless_covered and _is_covered(item, covered, ordered)):
                    self.tell(item.tokens)
                else:
                    reading.questions.append(
                        Question(
                            len(reading.questions) + 1,
                            line,
                            words,
                            item.why,
                            item.readings,
                            len(reading.orders),
                            item.understood,
                        )
                    )
            elif is_busy and type(item.order) is self.scene.IDLE:
                self.tell(item.tokens)
            else:
                reading.orders.append(Proposed(line, item.text, words))
                if self.has_code and not item.in_code:
                    reading.warnings.append(Passage(line, _("This order is outside the post's code block.")))
        told = sorted(self._story, key=lambda tokens: (tokens[0].line, tokens[0].start))
        reading.story = [
            Passage(tokens[0].line, words_of(tokens))
            for tokens in told
            if any(t.key[0].isalnum() or t.kind for t in tokens)
        ]
        return reading

    def _ordered(self) -> list[_Ordered]:
        return [item for item in self._items if isinstance(item, _Ordered)]


def _is_covered(asked: _Asked, covered: set[Any], ordered: list[_Ordered]) -> bool:
    mentions = [
        token
        for token in asked.tokens
        if token.kind and token.kind not in ("quoted", "date", "figure", "army")
    ]
    is_done = all(any(type(item.order) in alike for item in ordered) for alike in asked.phrases)
    return bool(ordered) and is_done and all(not covered.isdisjoint(token.values) for token in mentions)
