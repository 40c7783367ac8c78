"""From a clause to the one reading that uses all it mentions and that the rules allow."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import ValidationError

from ledger.core.act import Command
from ledger.core.model import Json, Order, Phrase
from ledger.core.trial import Trial, try_orders
from ledger.i18n import _
from ledger.intake.reading.filling import Filler, Filling
from ledger.intake.reading.grammar import Call
from ledger.intake.reading.scene import Scene, values_in
from ledger.intake.reading.tokens import ALL, Token, has, naming, words_of
from ledger.language.patterns import usages, write_phrase
from ledger.language.writer import command_text

_MOST_TRIALS = 40
_LOOSE = ("player", "agreement", "resource", "quoted", "figure")  # harmless in a remark


class Option(NamedTuple):
    """A reading of a clause."""

    orders: list[Order]
    trial: Trial
    filling: Filling | None = None
    replaces: bool = False  # its order takes in the one before
    stray: tuple[Token, ...] = ()  # what it doesn't account for
    words: tuple[Token, ...] = ()  # of a guess, those that plainly call for it
    command: Command | None = None  # if it came with dice, an “anyway” or an absent player

    @property
    def unused(self) -> list[Token]:
        return self.filling.unused if self.filling else []

    @property
    def text(self) -> str:
        if self.command:
            return command_text(self.command)
        return "\n".join(map(write_phrase, self.orders))

    @property
    def is_whole(self) -> bool:
        return not any(token.count or token.kind in ("cell", "money", "army") for token in self.stray)

    def with_orders(self, orders: Iterable[Order]) -> "Option":
        return self._replace(orders=list(orders), command=None)


@dataclass
class Verdict:
    chosen: Option | None = None
    why: str = ""
    likely: list[Option] = field(default_factory=list)
    understood: Json = field(default_factory=dict)  # where there is no option

    @property
    def options(self) -> list[Option]:
        return [self.chosen] if self.chosen else self.likely

    @property
    def is_refused(self) -> bool:
        """Whether it is understood whole, and the rules are in its way."""
        return any(option.trial.refusal and not option.unused for option in self.options)

    @property
    def is_possible(self) -> bool:
        return self.chosen is not None or any(not option.trial.refusal for option in self.likely)


class Chooser:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.last: tuple[Order, Any] | None = None  # the newest order, and the state before it
        self.by_chance = False  # whether dice or a secret have come into the orders so far

    @property
    def last_order(self) -> Order | None:
        return self.last[0] if self.last else None

    def saved(self) -> tuple[Any, ...]:
        return self.scene.state, self.last, self.by_chance

    def restore(self, saved: tuple[Any, ...]) -> None:
        self.scene.state, self.last, self.by_chance = saved

    def as_given(self, command: Command) -> Option:
        if not (command.anyway or command.dice or command.absent):
            return self.option([command.order])
        return Option([command.order], self._try(self.scene.state, [command]), command=command)

    def accept(self, option: Option) -> None:
        before = self.last[1] if option.replaces and self.last else self.scene.state
        if len(option.orders) > 1:
            before = self._attempt(before, option.orders[:-1]).state
        self.last, self.scene.state = (option.orders[-1], before), option.trial.state
        self.by_chance = self.by_chance or option.trial.by_chance

    def choose(self, calls: list[Call], tokens: list[Token], filler: Filler) -> Verdict:
        """The longest cue is tried first, and a weak one last."""
        tried: list[Option] = []
        weak: list[Option] = []
        seen: list[tuple[type[Phrase], Any]] = []
        ranked = sorted(calls, key=_strength)
        for (is_weak, _length), alike in groupby(ranked, key=_strength):
            fillings = [f for call in alike for f in filler.fillings(call.cue, tokens)]
            fillings.sort(key=lambda filling: -filling.score)
            for _score, equals in groupby(fillings[:_MOST_TRIALS], key=lambda filling: filling.score):
                options = []
                for filling in equals:
                    if (key := (filling.phrase, (filling.fields, filling.unused))) not in seen:
                        seen.append(key)
                        options += self.tried(filling)
                sound = _distinct([o for o in options if not o.trial.refusal and not o.stray])
                if len(sound) == 1:
                    return Verdict(sound[0])
                if sound:
                    return Verdict(why=_("It can be read in more than one way."), likely=sound)
                (weak if is_weak else tried).extend(options)
        if not ranked:
            return Verdict()
        if tried or (weak and ranked[0].cue.weak) or any(not option.trial.refusal for option in weak):
            return _failure(tried + weak)
        cue = max(ranked, key=lambda call: filler.room_for(call.cue, tokens)).cue
        why = _("Something is missing or unknown. The order is “{form}”.", form=usages(cue.phrase)[0])
        verb = getattr(cue.phrase, "VERB", None)
        return Verdict(why=why, understood={"verb": verb, **filler.understood(cue, tokens)} if verb else {})

    def answers(self, tokens: list[Token]) -> list[Option]:
        """To the offers and attacks that wait for the poster, if the words touch on them."""
        named = {value for token in tokens for value in token.values} - {self.scene.actor}
        is_reply = has(tokens, "agreement", "cell", "troops", "replying") or naming(tokens, "cell")
        orders = (o for o in self.scene.answers() if is_reply or not named.isdisjoint(self.scene.related(o)))
        return [option for order in orders if not (option := self.option([order])).trial.refusal]

    def option(self, orders: list[Order], filling: Filling | None = None) -> Option:
        if self.last and len(orders) == 1 and (whole := self.scene.merged(self.last[0], orders[0])):
            return Option([whole], self._attempt(self.last[1], [whole]), filling, replaces=True)
        return Option(orders, self._attempt(self.scene.state, orders), filling)

    def _attempt(self, state: Any, orders: list[Order]) -> Trial:
        return self._try(state, [Command(self.scene.actor, order) for order in orders])

    def _try(self, state: Any, commands: list[Command]) -> Trial:
        """A trial that doesn't reach its end leaves the state as it was."""
        trial = try_orders(self.scene.rules, state, commands)
        if trial.refusal or trial.waits_for:
            trial.state = state
        return trial

    def tried(self, filling: Filling) -> list[Option]:
        unused = list(filling.unused)
        try:
            said = filling.built()
            orders = self.scene.orders(said, unused, self.last_order)
        except ValidationError:
            return []
        option = self.option(orders, filling)
        related = self.scene.related(said) if unused else set()
        happened = related | values_in(option.trial.events) if unused else related
        stray = tuple(token for token in unused if not _is_explained(token, related, happened, self.scene))
        return [option._replace(stray=stray)]


def _strength(call: Call) -> tuple[bool, int]:
    return call.cue.weak, -len(call.cue.words)


def _is_explained(token: Token, related: set[Any], happened: set[Any], scene: Scene) -> bool:
    """Whether it only repeats what the order does anyway, as a price or the enemy's name does."""
    is_pending = token.kind == "agreement" and scene.awaits_answer(token.kind, token.values[0])
    if token.kind in _LOOSE and (token.aside or token.bracketed) and not is_pending:
        return True
    if token.kind == "army":
        return "army" in related
    if token.kind in scene.COUNTED:
        return any(
            (name if token.count in (None, ALL) else (token.count, name)) in related for name in token.values
        )
    if token.kind == "number":
        return token.bracketed
    if token.kind == "date":
        return bool(token.values[0] <= scene.state.turn)
    if token.kind == "cell" and token.role == "from" and ("from", token.values[0]) in related:
        return True
    return (token.kind in ("rate", "turn") and token.values[0] in related) or (
        token.kind not in ("unknown", "rate", "turn") and not happened.isdisjoint(token.values)
    )


def _distinct(options: list[Option]) -> list[Option]:
    return list({option.text: option for option in reversed(options)}.values())[::-1]


def _failure(tried: list[Option]) -> Verdict:
    whole = [option for option in tried if option.filling and not option.filling.unused]
    allowed = [option for option in tried if not option.trial.refusal]
    if whole or not allowed:
        option = min(whole or tried, key=lambda option: len(option.stray))
        return Verdict(why=refusal_text(option), likely=[option])
    fewest = min(len(option.stray) for option in allowed)
    best = [option for option in allowed if len(option.stray) == fewest]
    return Verdict(why=stray_text([best[0].stray[0]]), likely=_distinct(best))


def stray_text(tokens: list[Token]) -> str:
    return _("No order accounts for “{words}”.", words=words_of(tokens))


def refusal_text(option: Option) -> str:
    refusal = option.trial.refusal
    return _("The rules would refuse it: {reason}", reason=str(refusal)) if refusal else ""
