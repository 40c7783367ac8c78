"""The kinds of field that orders are made of."""

import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from ledger import limits
from ledger.core.model import Phrase
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _, language, ngettext
from ledger.i18n.prose import cited, in_prose, name_in_prose
from ledger.language.patterns import Matches, Reader, Slot, Unbound, match_phrase, write_phrase
from ledger.language.tokens import quoted
from ledger.names import check_name, fold
from ledger.options import offers

_BARE_NAME = re.compile(r"[^\s,;:\"«»“”„#]*[^\s,;:\"«»“”„#.!…]")
_MOST_WORDS = 16


def match_text(pattern: re.Pattern[str], reader: Reader, position: int) -> tuple[re.Match[str], int] | None:
    """Match across tokens, as a number with spaces or commas needs. It must end where a token does."""
    if position >= len(reader.tokens) or reader.tokens[position].quoted:
        return None
    found = pattern.match(reader.line, reader.tokens[position].start, reader.tokens[-1].end)
    for end in range(position, len(reader.tokens)) if found else ():
        if found and reader.tokens[end].end == found.end():
            return found, end + 1
    return None


class Name(Slot):
    """A name of some kind, which the state's lexicon of that kind resolves."""

    only_known = True  # so a form may offer the lexicon's names, and nothing else

    def __init__(self, kind: str, placeholder: str, *, any_words: bool = False) -> None:
        """`any_words` suits kinds that have no lexicon to tell where an unquoted name ends."""
        self.kind, self._placeholder, self.any_words = kind, placeholder, any_words

    def match(self, reader: Reader, position: int) -> Matches:
        for text, end in self._spellings(reader, position):
            yield Unbound(self.kind, text), end

    def write(self, value: str) -> str:
        if in_prose():
            return name_in_prose(self.kind, value)
        return value if value.isalnum() or _BARE_NAME.fullmatch(value) else quoted(value)

    def placeholder(self) -> str:
        return self._placeholder

    def form_field(self, state: GameState) -> offers.Field:
        if self.any_words:
            return offers.Words(self.label(), read=check_name)
        names = dict.fromkeys(state.lexicon(self.kind).spellings.values())
        return offers.Pick(self.label(), [offers.Option(name, name, spot=name) for name in names])

    def _spellings(self, reader: Reader, position: int) -> Matches:
        tokens = reader.tokens
        if position >= len(tokens) or tokens[position].is_punctuation:
            reader.expect(position, self._placeholder)
        elif tokens[position].quoted:
            yield tokens[position].text, position + 1
        elif self.any_words or reader.any_names:
            for end in range(position + 1, min(position + _MOST_WORDS, len(tokens)) + 1):
                if tokens[end - 1].quoted or tokens[end - 1].is_punctuation:
                    break
                yield reader.span(position, end), end
        else:
            yield from self._known_phrases(reader, position)
            yield tokens[position].text, position + 1

    def _known_phrases(self, reader: Reader, position: int) -> Matches:
        if reader.state is None:
            return
        lexicon = reader.state.lexicon(self.kind)
        most = _MOST_WORDS if reader.new_names else lexicon.most_words
        for end in range(min(position + most, len(reader.tokens)), position + 1, -1):
            text = reader.span(position, end)
            if lexicon.knows(text) or fold(text) in reader.new_names:
                yield text, end


class NewName(Name):
    """The name of something that the order makes."""

    def __init__(self, placeholder: str, *, is_player: bool = False) -> None:
        super().__init__("", placeholder, any_words=True)
        self.is_player = is_player

    def match(self, reader: Reader, position: int) -> Matches:
        for text, end in self._spellings(reader, position):
            try:
                name = check_name(" ".join(text.split()))
            except Refusal as refusal:
                reader.complain(end, refusal)
                return
            if self.is_player and not _BARE_NAME.fullmatch(name):
                reader.new_names.add(fold(name))
            yield name, end


class Quoted(Slot):
    def match(self, reader: Reader, position: int) -> Matches:
        if position < len(reader.tokens) and reader.tokens[position].quoted and reader.tokens[position].text:
            yield reader.tokens[position].text, position + 1
        else:
            reader.expect(position, N_("a text in quotes"))

    def write(self, value: str) -> str:
        return cited(value) if in_prose() else quoted(value)

    def placeholder(self) -> str:
        return '"…"'

    def form_field(self, state: GameState) -> offers.Field:
        return offers.Words(_("Text"), long=True)


class Number(Slot):
    """A whole number."""

    _DIGITS = re.compile(r"(?P<sign>[-+−–]?)(?P<digits>[0-9]+)")

    def __init__(self, least: int = 1, most: int = limits.NUMBER) -> None:
        self.least, self.most = least, most

    def match(self, reader: Reader, position: int) -> Matches:
        if found := match_text(self._DIGITS, reader, position):
            yield from self._in_range(reader, found[1], found[0]["sign"], found[0]["digits"])
        else:
            reader.expect(position, N_("a number"))

    def placeholder(self) -> str:
        return "N"

    def form_field(self, state: GameState) -> offers.Field:
        return offers.Quantity(self.label(), self.least, self.most)

    def _in_range(self, reader: Reader, end: int, sign: str, digits: str) -> Matches:
        digits = digits.lstrip("0")[:20] or "0"
        value = int(digits) if sign in "+" else -int(digits)
        if self.least <= value <= self.most:
            yield value, end
        else:
            message = _("Here a number must be from {least} to {most}.", least=self.least, most=self.most)
            reader.complain(end, Refusal(message))


class Percent(Number):
    _DIGITS = re.compile(r"(?P<sign>)(?P<digits>[0-9]+)(?:\s*%)?")

    def write(self, value: int) -> str:
        return f"{value} %" if language() == "fr" else f"{value}%"

    def placeholder(self) -> str:
        return "N%"


class Turns(Number):
    _DIGITS = re.compile(r"(?P<sign>)(?P<digits>[0-9]+)\s*(?i:turns?|tours?|days?|jours?)")

    def write(self, value: int) -> str:
        return ngettext("{count} turn", "{count} turns", value)

    def placeholder(self) -> str:
        return N_("N turns")


class Amount(Number):
    """Money or people: "1 250", "10,00 UM". Fractions are refused, and so is the ambiguous "1,250"."""

    _DIGITS = re.compile(
        r"(?P<sign>[-+−–]?)\s?(?P<digits>[0-9]{1,3}(?:[^\S\t][0-9]{3})+(?![0-9])|[0-9]+)"
        r"(?P<decimals>(?:[.,][0-9]+)*)(?:\s*(?i:UMs?)\b|\s*%)?"
    )

    def match(self, reader: Reader, position: int) -> Matches:
        if not (matched := match_text(self._DIGITS, reader, position)):
            reader.expect(position, N_("an amount"))
            return
        found, end = matched
        decimals = found["decimals"][1:]
        if len(decimals) >= 3:
            message = _(
                "“{amount}” can be read two ways: write thousands with a space, or nothing.", amount=found[0]
            )
            reader.complain(end, Refusal(message))
        elif decimals.strip("0"):
            reader.complain(end, Refusal(_("“{amount}” is not a whole amount.", amount=found[0])))
        else:
            yield from self._in_range(reader, end, found["sign"], "".join(found["digits"].split()))

    def write(self, value: int) -> str:
        if self.least < 0:
            return f"{value:+}"
        return f"{value} UM" if self.least and in_prose() else str(value)

    def placeholder(self) -> str:
        return "+N" if self.least < 0 else N_("AMOUNT")


class Choice(Slot):
    """One of a few values. Each has its English and its French spellings, as in "defence|defense"."""

    def __init__(self, spellings: Mapping[Any, tuple[str, str]]) -> None:
        self.spellings = spellings

    def match(self, reader: Reader, position: int) -> Matches:
        for value, languages in self.spellings.items():
            for spelling in dict.fromkeys(map(fold, "|".join(languages).split("|"))):
                words = spelling.replace("'", "' ").split()
                if all(reader.key(position + index) == word for index, word in enumerate(words)):
                    yield value, position + len(words)
            reader.expect(position, f"“{self.write(value)}”")

    def write(self, value: Any) -> str:
        return self.spellings[value][language() == "fr"].partition("|")[0]

    def placeholder(self) -> str:
        return "|".join(map(self.write, self.spellings))

    def form_field(self, state: GameState) -> offers.Field:
        return offers.Pick(_("Choice"), [offers.Option(value, self.write(value)) for value in self.spellings])


class OneOf(Slot):
    """A phrase within the order, such as a clause."""

    def __init__(self, placeholder: str, *phrases: type[Phrase]) -> None:
        self._placeholder, self.phrases = placeholder, phrases

    def match(self, reader: Reader, position: int) -> Matches:
        for phrase in self.phrases:
            yield from match_phrase(phrase, reader, position)

    def write(self, value: Phrase) -> str:
        return write_phrase(value)

    def placeholder(self) -> str:
        return self._placeholder


class Listed(Slot):
    """One or more items, with commas and "and" between them, or with semicolons."""

    def __init__(
        self, item: Slot, placeholder: str, *, semicolons: bool = False, ranked: bool = False
    ) -> None:
        """With `ranked`, it matters which comes first."""
        self.item, self._placeholder, self.semicolons, self.ranked = item, placeholder, semicolons, ranked

    def match(self, reader: Reader, position: int) -> Matches:
        # Each position is reached once, so no line can make the search explode.
        reached: dict[int, tuple[Any, ...]] = {}
        starts: deque[tuple[int, tuple[Any, ...]]] = deque([(position, ())])
        while starts:
            start, items = starts.popleft()
            for item, end in self.item.match(reader, start):
                if end not in reached:
                    reached[end] = (*items, item)
                    if (after := self._after_separator(reader, end)) > end:
                        starts.append((after, reached[end]))
        for end in sorted(reached, reverse=True):
            yield list(reached[end]), end

    def write(self, value: Sequence[Any]) -> str:
        semicolon = " ; " if language() == "fr" else "; "
        return (semicolon if self.semicolons else ", ").join(map(self.item.write, value))

    def placeholder(self) -> str:
        return self._placeholder

    def _after_separator(self, reader: Reader, position: int) -> int:
        if self.semicolons:
            return position + (reader.key(position) == ";")
        position += reader.key(position) == ","
        return position + (reader.key(position) in ("and", "et", "&", "+"))


PLAYER = Name("player", N_("PLAYER"))

Player = Annotated[str, PLAYER]
Text = Annotated[str, Field(min_length=1), Quoted()]
Count = Annotated[int, Field(ge=1, le=limits.NUMBER), Number()]
Money = Annotated[int, Field(ge=1, le=limits.NUMBER), Amount()]


def name_kinds(phrases: Iterable[type[Phrase]]) -> list[str]:
    """The kinds of names that these phrases take, and that a game has lexicons of."""
    slots = (slot for phrase in phrases for field in phrase.model_fields.values() for slot in field.metadata)
    return list(dict.fromkeys(kind for slot in slots for kind in _kinds(slot)))


def _kinds(slot: object) -> list[str]:
    if isinstance(slot, Name) and not slot.any_words:
        return [slot.kind]
    if isinstance(slot, Listed):
        return _kinds(slot.item)
    return name_kinds(slot.phrases) if isinstance(slot, OneOf) else []
