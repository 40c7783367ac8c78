"""Lines to drafts (syntax, for the whole file first), and drafts to commands (names, one at a time)."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from ledger import limits
from ledger.core.act import Command
from ledger.core.model import Order
from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.errors import Refusal, Refusals
from ledger.i18n import N_, _
from ledger.language.patterns import Parsed, Reader, Slot, Unbound, match_pattern, usages
from ledger.language.posts import order_lines
from ledger.language.slots import PLAYER
from ledger.language.tokens import tokenize
from ledger.names import REFEREE, REFEREE_NAMES, fold, near, suggesting

_MOST_FAULTS = 200
_MOST_REMEMBERED = 1000
_FRENCH_ANYWAY = (["quand", "meme"], ["malgre", "tout"])
_END = N_("the end of the line")


class Draft(NamedTuple):
    line: int
    actor: str  # as typed
    absent: str | None
    order: Parsed
    anyway: bool
    dice: tuple[int, ...] | None

    def bind(self, state: GameState | None) -> Command:
        """Look its names up. With no state they are taken as typed."""
        absent = self.absent and _bound(Unbound("player", self.absent), state)
        return Command(
            find_actor(self.actor, state), _bound(self.order, state), self.anyway, self.dice, absent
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
                elif tokens := tokenize(line := _checked(line)):
                    drafts.append(_parse(number, Reader(line, tokens, state, new_names), rules, actor))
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
            return _bound(value, state)
        reader.expect(end, _END)
    raise reader.complaint or Refusal(
        _("In “{text}”: {message}", text=text[:80], message=_expectation(reader))
    )


def _checked(line: str) -> str:
    if len(line) > limits.LINE_CHARACTERS:
        raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
    return line if line.isascii() else unicodedata.normalize("NFC", line.encode(errors="replace").decode())


def _parse(number: int, reader: Reader, rules: RuleSet, signed_in: str | None) -> Draft:
    actor, position = _actor(reader, rules, signed_in)
    absent = None
    if reader.key(position) in ("for", "pour"):
        for name, end in PLAYER.match(reader, position + 1):
            if reader.key(end) == ":":
                absent, position = name.text, end + 1
                break
    position = _without_subject(reader, rules, position)
    for order, anyway, dice in _readings(reader, rules, position):
        return Draft(number, actor, absent, order, anyway, dice)
    raise _syntax_error(reader, rules, position)


def _actor(reader: Reader, rules: RuleSet, signed_in: str | None) -> tuple[str, int]:
    """Who gives the order, and where it starts. A prefix is an actor only if it names one."""
    colon = next((index for index, token in enumerate(reader.tokens) if token.key == ":"), 0)
    prefix = (reader.tokens[0].text if colon == 1 else reader.span(0, colon)) if colon else ""
    state = reader.state
    is_actor = fold(prefix) in REFEREE_NAMES or bool(state and state.lexicon("player").knows(prefix))
    starts_with_verb = reader.key(0) in ("for", "pour") or _verb_at(reader, rules, 0) is not None
    if not is_actor and (
        not colon or (starts_with_verb and colon > 1 and fold(prefix) not in reader.new_names)
    ):
        if signed_in:
            return signed_in, 0
        raise Refusal(
            _("An order starts with who gives it, as in “NAME: …”. For a player's post, use --as NAME.")
        )
    if signed_in and (named := find_actor(prefix, state)) != signed_in:
        raise Refusal(
            _(
                "These are the orders of {actor}, but this one is given by {other}.",
                actor=signed_in,
                other=named,
            )
        )
    return prefix, colon + 1


def _verb_at(reader: Reader, rules: RuleSet, position: int) -> tuple[int, str] | None:
    """Where the verb is and the word that patterns know, also in "j'attaque" and "nous attaquons"."""
    word, verbs = reader.key(position) or "", _verbs(rules)
    if word in verbs:
        return position, word
    if word in ("je", "nous"):
        position += 1
        word = reader.key(position) or ""
    elif word.startswith("j'"):
        word = word[2:]
    else:
        return None
    stem = word.removesuffix("ons")
    return next(((position, form) for form in (word, f"{stem}e", f"{stem}er", stem) if form in verbs), None)


def _without_subject(reader: Reader, rules: RuleSet, position: int) -> int:
    if reader.key(position) not in _verbs(rules) and (verb := _verb_at(reader, rules, position)):
        position, key = verb
        reader.tokens[position] = reader.tokens[position]._replace(key=key)
    return position


def _readings(
    reader: Reader, rules: RuleSet, position: int
) -> Iterator[tuple[Parsed, bool, tuple[int, ...] | None]]:
    for order, pattern in _verbs(rules).get(reader.key(position) or "", ()):
        for parsed, end in match_pattern(order, pattern, reader, position):
            keys = [token.key for token in reader.tokens[end:]]
            anyway = 1 if keys[:1] == ["anyway"] else 2 if keys[:2] in _FRENCH_ANYWAY else 0
            rest = keys[anyway:]
            if not rest:
                yield parsed, bool(anyway), None
            elif rest[0] in ("dice", "die", "des", "de") and len(rest) > 1:
                values = [key for key in rest[1:] if key != ","]
                if values and all(key.isascii() and key.isdigit() and len(key) < 5 for key in values):
                    yield parsed, bool(anyway), tuple(map(int, values))
                reader.expect(end + anyway + 1, N_("the dice, as numbers"))
            else:
                reader.expect(end + anyway, _END)


@cache
def _verbs(rules: RuleSet) -> dict[str, list[tuple[type[Order], str]]]:
    """The patterns that start with each word."""
    index: dict[str, list[tuple[type[Order], str]]] = {}
    for order in rules.orders.values():
        for pattern in dict.fromkeys((*order.ENGLISH, *order.FRENCH)):
            for word in dict.fromkeys(map(fold, pattern.split()[0].split("|"))):
                index.setdefault(word, []).append((order, pattern))
    return index


def first_words(order: type[Order]) -> list[str]:
    return [word for pattern in (*order.ENGLISH, *order.FRENCH) for word in pattern.split()[0].split("|")]


def _syntax_error(reader: Reader, rules: RuleSet, position: int) -> Refusal:
    if position == len(reader.tokens):
        return Refusal(_("There is no order after the name."))
    candidates = _verbs(rules).get(reader.key(position) or "")
    if not candidates:
        verb = reader.tokens[position].text
        words = [word for order in rules.orders.values() for word in first_words(order)]
        return Refusal(suggesting(_("There is no order “{verb}”.", verb=verb), verb, words))
    if reader.complaint:
        return reader.complaint
    if misspelt := _misspelt_name(reader, rules, position):
        return misspelt
    message = _expectation(reader)
    orders = list(dict.fromkeys(order for order, _pattern in candidates))
    forms = _(" or ").join(_cited(usage) for order in orders for usage in usages(order))
    return Refusal(_("{message} Write {forms}.", message=message, forms=forms), orders[0].RULE)


def _cited(text: str) -> str:
    return _("“{text}”", text=text)


def _expectation(reader: Reader) -> str:
    expected = _(" or ").join(
        _cited(what[1:-1]) if what.startswith("“") else _(what) for what in reader.suggestions()[:6]
    )
    if reader.furthest < len(reader.tokens):
        found = reader.tokens[reader.furthest].text
        message = _("Expected {expected}, not “{found}”.", expected=expected, found=found)
        message = suggesting(message, found, [what[1:-1] for what in reader.expected if what.startswith("“")])
    else:
        message = _("The order stops short: expected {expected}.", expected=expected)
    return message


def _misspelt_name(reader: Reader, rules: RuleSet, position: int) -> Refusal | None:
    """An unquoted name of several words, when misspelt, looks at first like stray words."""
    if (state := reader.state) is None or len(reader.tokens) > 60:
        return None
    for order, _anyway, _dice in _readings(
        Reader(reader.line, reader.tokens, state, any_names=True), rules, position
    ):
        for name in _names_in(order):
            if " " in name.text and (refusal := _refusal_of(name, state)):
                match = near(name.text, state.lexicon(name.kind).spellings, cutoff=0.85)
                if match and " " in match:
                    return refusal
        break
    return None


def _refusal_of(name: Unbound, state: GameState) -> Refusal | None:
    try:
        state.canonical(*name)
    except Refusal as refusal:
        return refusal
    return None


def _names_in(value: Any) -> Iterator[Unbound]:
    if isinstance(value, Unbound):
        yield value
    elif isinstance(value, Parsed | list):
        for item in value.fields.values() if isinstance(value, Parsed) else value:
            yield from _names_in(item)


def _bound(value: Any, state: GameState | None) -> Any:
    if isinstance(value, Unbound):
        return state.canonical(*value) if state else value.text
    if isinstance(value, Parsed):
        try:
            return value.phrase(**{name: _bound(item, state) for name, item in value.fields.items()})
        except ValidationError as invalid:
            raise Refusal(
                _("The value “{value}” doesn't fit in this order.", value=invalid.errors()[0]["input"])
            ) from None
    return [_bound(item, state) for item in value] if isinstance(value, list) else value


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
    if isinstance(value, Parsed):
        name = getattr(value.phrase, "VERB", None) or getattr(value.phrase, "KIND", "")
        return name, sorted((field, _plain(item, state, made)) for field, item in value.fields.items())
    if isinstance(value, str):
        return " ".join(value.split())  # a forum may turn spaces into no-break ones
    return [_plain(item, state, made) for item in value] if isinstance(value, list) else value
