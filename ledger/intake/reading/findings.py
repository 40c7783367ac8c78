"""What has been found so far, and what one sentence makes of another: a title, a repetition, a doubt."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

from ledger.core.later import Later
from ledger.core.model import Json, Phrase
from ledger.core.trial import Trial
from ledger.i18n import _
from ledger.intake.reading.choosing import Option
from ledger.intake.reading.framing import Frame
from ledger.intake.reading.result import ForReferee, Passage, Proposed, Question, Reading, RequestKind
from ledger.intake.reading.scene import Scene, values_in
from ledger.intake.reading.tokens import Token, words_of

_MOST_READINGS = 5
_LATEST = 30  # how many orders back a sentence may reach


@dataclass(eq=False)
class Finding:
    """Some words and their orders. With a `why`, it is a question, and they are only likely."""

    tokens: list[Token]
    readings: list[Option]
    why: str = ""
    understood: Json = field(default_factory=dict)  # where there is no reading
    is_given: bool = False  # the rest of the post is read as if its first reading were
    in_code: bool = False
    frame: Frame = field(default_factory=Frame)
    # It is only a title or a comment if the post's orders name all that it does, and one of each of these.
    unless_given: list[set[type[Phrase]]] | None = None
    is_answer: bool = False  # it is story, unless the post leaves an offer or an attack unanswered

    @property
    def phrase(self) -> type[Phrase] | None:
        return type(self.readings[0].orders[0]) if self.readings else None

    @cached_property
    def values(self) -> set[Any]:
        return values_in([order.fields() for option in self.readings[:1] for order in option.orders])


class Findings:
    def __init__(self, scene: Scene, *, has_code: bool) -> None:
        self.scene, self.has_code = scene, has_code
        self.frame = Frame()  # of the words that are being read
        self.items: list[Finding] = []
        self.for_referee: list[ForReferee] = []
        self.requested: set[Token] = set()
        self.last_given: Finding | None = None
        self.recent: list[Finding] = []  # of the last sentence that had any
        self.since = 0  # how many sentences have begun after that one
        self.last_told: list[Token] = []
        self._story: list[list[Token]] = []
        self._given: dict[tuple[str, int | None], Finding] = {}

    def begin_sentence(self, frame: Frame) -> None:
        self.frame, self.since = frame, self.since + 1

    def about(self, tokens: list[Token]) -> list[Finding]:
        """The newest orders that name something that these words do."""
        named = {value for t in tokens if t.kind for value in (*t.values, t.count)} - {None, self.scene.actor}
        given = [item for item in self.items[-_LATEST:] if item.is_given] if named else []
        return [item for item in given if not named.isdisjoint(item.values)][-1:]

    def tell(self, tokens: list[Token]) -> None:
        self.last_told = tokens
        self._story.append(tokens)

    def request(self, tokens: list[Token], kind: RequestKind) -> None:
        self.for_referee.append(ForReferee(tokens[0].line, words_of(tokens), kind))
        self.requested.update(tokens)

    def add(self, item: Finding) -> None:
        item.frame = self.frame
        # Each trial holds a copy of the state, and a long post has hundreds.
        item.readings = [option._replace(trial=Trial(None)) for option in item.readings]
        if self.items and not any(each.is_given or each.is_answer for each in (self.items[-1], item)):
            self._take_in_last_question(item)
        if item.is_given and item.readings[0].replaces:
            earlier = next(e for e in reversed(self.items) if e.is_given and e.frame.turn == item.frame.turn)
            self.items.remove(earlier)
            item.tokens, item.why = [*earlier.tokens, *item.tokens], earlier.why or item.why
            item.readings += earlier.readings[:1]
        if item.is_given:
            self._given[item.readings[0].text, item.frame.turn] = self.last_given = item
        is_aside = item.is_answer or (item.phrase is self.scene.IDLE and not item.is_given)
        if item.readings and not is_aside and item.unless_given is None:
            self.recent, self.since = [item] if self.since else [*self.recent[-_LATEST:], item], 0
        self.items.append(item)

    def _take_in_last_question(self, item: Finding) -> None:
        """Where both make one order, as the halves of a battle plan do."""
        last = self.items[-1]
        for one, other in product(last.readings[:2], item.readings[:2]):
            if last.frame == item.frame and (whole := self.scene.merged(one.orders[0], other.orders[0])):
                item.readings = [other.with_orders([whole]), *last.readings[:2], *item.readings]
                item.tokens = self.items.pop().tokens + item.tokens
                return

    def forget(self, tokens: list[Token]) -> None:
        """What was made of some words, now that they are found to be part of an order."""
        self.items = [item for item in self.items if item.tokens is not tokens]
        self._story = [told for told in self._story if told is not tokens]

    def is_repeated(self, option: Option, tokens: list[Token], in_code: bool) -> bool:
        """Prose often says a thing twice. Where twice would count double, that is asked about."""
        same = self._given.get((option.text, self.frame.turn))
        if same is None or same not in self.items or (in_code and same.in_code) or not self.scene.IDLE:
            return False
        if in_code:
            self.items.remove(same)
            self.tell(same.tokens)
        elif any(token.is_quantity for token in tokens) and not same.in_code:
            self.add(Finding(tokens, [option], _("The post has already given this order.")))
        else:
            self.tell(tokens)
        return not in_code

    def reading(self) -> Reading:
        reading = Reading(self.scene.actor, for_referee=self.for_referee)
        given = [order for item in self.items if item.is_given for order in item.readings[0].orders]
        covered = set[Any]().union(*(values_in(o.fields()) | self.scene.related(o) for o in given))
        kinds, offered = set(map(type, given)), set[str]()
        firm = {option.text for item in self.items if not item.is_answer for option in item.readings}
        for item in self.items:
            line, words = item.tokens[0].line, words_of(item.tokens)
            if item.is_answer:
                owed = {option.text for option in item.readings}
                is_idle = not owed.isdisjoint(offered | firm) or not self.scene.answers()
                offered |= set() if is_idle else owed
            elif item.readings and item.phrase is self.scene.IDLE:
                is_idle = bool(kinds - {self.scene.IDLE})
            else:
                is_idle = bool(given) and _is_covered(item, covered, kinds)
                if item.readings and item.unless_given is not None:  # it may only repeat a question
                    is_idle |= item.readings[0].text in offered
                    offered.add(item.readings[0].text)
            why, readings = self._framed(item)
            if is_idle:
                self.tell(item.tokens)
            elif why:
                if readings and len(orders := readings[0].orders) == 1:
                    readings[3:3] = [readings[0].with_orders([o]) for o in self.scene.variants(orders[0])]
                texts = list(dict.fromkeys(option.text for option in readings))[:_MOST_READINGS]
                known = readings[0].orders[0].stored() if readings else item.understood
                place = len(reading.questions) + 1, line, words
                reading.questions.append(Question(*place, why, texts, len(reading.orders), known))
            else:
                reading.orders += [Proposed(line, text, words) for text in readings[0].text.split("\n")]
                if self.has_code and not item.in_code:
                    reading.warnings.append(Passage(line, _("This order is outside the post's code block.")))
        reading.story = [
            Passage(tokens[0].line, words_of(tokens))
            for tokens in sorted(self._story, key=lambda tokens: (tokens[0].line, tokens[0].start))
            if any(t.key[0].isalnum() or t.kind for t in tokens) and tokens[0] not in self.requested
        ]
        return reading

    def _framed(self, item: Finding) -> tuple[str, list[Option]]:
        """Its doubt and its readings, once they are made secret or left for later."""
        why, readings, frame = item.why, item.readings, item.frame
        if frame.secret is not False and readings:
            orders = readings[0].orders
            if any("secret" in type(order).model_fields for order in orders):
                sealed = [option.with_orders(map(_in_secret, option.orders)) for option in readings]
                readings = sealed if frame.secret and not why else [*sealed[:3], *readings]
                why = why or ("" if frame.secret else _("It isn't clear whether this is secret."))
            elif not all(order.may_be_sealed(self.scene.state) for order in orders):
                why = " ".join((_("This order can't be secret: everyone will see it."), why)).strip()
        if frame.turn and readings:
            turn = frame.turn if frame.turn > self.scene.state.turn + 1 else None
            left = [
                option.with_orders(Later(turn=turn, order=o) for o in option.orders) for option in readings
            ]
            if why or not frame.is_left:
                why = why or _("It may be an order for turn {turn}, or only an intention.", turn=frame.turn)
            readings = [*left[:3], *readings]
        return why, readings


def _in_secret(order: Any) -> Any:
    return order.model_copy(update={"secret": True}) if "secret" in type(order).model_fields else order


def _is_covered(item: Finding, covered: set[Any], given: Collection[type[Phrase]]) -> bool:
    if item.unless_given is None or any(alike.isdisjoint(given) for alike in item.unless_given):
        return False
    named = (token for token in item.tokens if token.kind not in ("", "quoted", "date", "figure", "army"))
    return all(not covered.isdisjoint(token.values) for token in named)
