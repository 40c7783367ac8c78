"""How positions, tokens and units are written, in orders and in sentences."""

import re
from typing import Annotated

from pydantic import Field

from ledger.errors import Refusal
from ledger.i18n import N_, _, language
from ledger.language.patterns import Matches, Reader, Slot
from ledger.language.slots import Name, Number, match_text
from ledger.rules.civil_war.geometry import INCH, Point

CIVILIANS = "civilians"
DECOY = "decoy"
CONTENT_SPELLINGS = {
    CIVILIANS: ("civils", "civil", "civilian"),
    DECOY: ("leurre", "decoys", "leurres"),
}
MOST_TOKENS = 999

_TOKEN_WORDS = ("token", "jeton", "pion")


def figure(tenths: int) -> str:
    whole, tenth = divmod(abs(tenths), INCH)
    digits = f"{whole}{',' if language() == 'fr' else '.'}{tenth}" if tenth else str(whole)
    return f"-{digits}" if tenths < 0 else digits


def inches(tenths: int) -> str:
    return _('{length}"', length=figure(tenths))


def place_text(point: Point) -> str:
    return f"({figure(point.x)}{' ; ' if language() == 'fr' else ', '}{figure(point.y)})"


def content_text(content: str) -> str:
    return _("civilians") if content == CIVILIANS else _("a decoy") if content == DECOY else content


def content_label(content: str) -> str:
    """Standing alone, on a button or a map."""
    return _("Civilians") if content == CIVILIANS else _("Decoy") if content == DECOY else content


class _Position(Slot):
    """Two lengths in inches. A comma is decimal wherever something else parts the two."""

    _FORMS = tuple(
        re.compile(rf"\(?\s*(?P<x>{length}){between}(?P<y>{length})(?:\s*\))?")
        for length, between in (
            (r"-?[0-9]{1,9}(?:[.,][0-9]{1,9})?", r"(?:\s*[;/x×]\s*|\s*,\s+|\s+,?)"),
            (r"-?[0-9]{1,9}(?:\.[0-9]{1,9})?", ","),
        )
    )

    def match(self, reader: Reader, position: int) -> Matches:
        matched = next(filter(None, (match_text(form, reader, position) for form in self._FORMS)), None)
        if matched is None:
            reader.expect(position, N_("a position in inches, such as 12 30.5"))
            return
        found, end = matched
        x, y = (_tenths(found[axis]) for axis in "xy")
        if x is None or y is None:
            reader.complain(end, Refusal(_("Positions are measured to a tenth of an inch, and no finer.")))
        else:
            yield Point(x, y), end

    def write(self, value: Point) -> str:
        return f"{figure(value.x)} {figure(value.y)}"

    def placeholder(self) -> str:
        return "X Y"


def _tenths(text: str) -> int | None:
    whole, _mark, decimals = text.replace(",", ".").partition(".")
    return None if decimals[1:].strip("0") else int(whole + (decimals[:1] or "0"))


class _TokenNumber(Number):
    def __init__(self) -> None:
        super().__init__(1, MOST_TOKENS)

    def match(self, reader: Reader, position: int) -> Matches:
        after_article = position + (reader.key(position) in ("the", "le"))
        named = reader.key(after_article) in _TOKEN_WORDS
        yield from super().match(reader, after_article + 1 if named else position)

    def placeholder(self) -> str:
        return N_("TOKEN")


class TokenOrName(Name):
    """A token's number, or else a name."""

    only_known = False

    def match(self, reader: Reader, position: int) -> Matches:
        yield from _TokenNumber().match(reader, position)
        yield from super().match(reader, position)

    def write(self, value: int | str) -> str:
        return str(value) if isinstance(value, int) else super().write(value)


class _Content(Name):
    def match(self, reader: Reader, position: int) -> Matches:
        yield from super().match(reader, position)
        if reader.key(position) in ("a", "un", "des"):
            yield from super().match(reader, position + 1)

    def write(self, value: str) -> str:
        is_translated = value in CONTENT_SPELLINGS and language() == "fr"
        return CONTENT_SPELLINGS[value][0] if is_translated else super().write(value)


_UNIT = Name("unit", N_("UNIT"))

Position = Annotated[Point | None, _Position()]
TokenNumber = Annotated[int, Field(ge=1, le=MOST_TOKENS), _TokenNumber()]
SomeToken = Annotated[int | None, _TokenNumber()]
UnitName = Annotated[str, _UNIT]
SomeUnit = Annotated[str | None, _UNIT]
Piece = Annotated[int | str, TokenOrName("unit", N_("TOKEN|UNIT"))]
Target = Annotated[int | str, TokenOrName("target", N_("TOKEN|UNIT"))]
Content = Annotated[str, _Content("content", N_("UNIT|civilians|decoy"))]
