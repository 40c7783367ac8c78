"""Whole numbers, flags, words and lists, as spreadsheets write them in French and in English."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.inputs.documents import too_large
from ledger.inputs.sheets.scales import SCALE, factor_of, takes_scale
from ledger.names import fold, suggesting

_Word = TypeVar("_Word")
TURNS = "tours|tour|turns|turn|T"
PEOPLE = "habitants|hab.|hab|hommes|h|people|men|inhabitants"
TROOPS = "unités|unité|units|unit"
_NUMBER = re.compile(
    r"""(?P<sign>[-+−–]?)\s?
        (?P<digits>[0-9]+ | [1-9][0-9]{0,2}(?P<between>[ '’.,])[0-9]{3}(?:(?P=between)[0-9]{3})*)
        (?:(?P<mark>[.,])(?P<decimals>[0-9]+))?""",
    re.VERBOSE,
)
_FLAGS = {
    **dict.fromkeys(("yes", "y", "oui", "o", "x", "1", "true", "vrai", "✓", "✔"), True),
    **dict.fromkeys(("no", "n", "non", "", "-", "0", "false", "faux"), False),
}


def whole_number(text: str, unit: str = "", scale: int = 1, *, is_english: bool = False) -> int:
    """`unit` may stand by the number, as in "95 %" and "tour 12". Its spellings are parted by "|".

    `scale` is its column's. Only in an English table is "52,000" sure to be thousands.
    """
    bare = " ".join(text.split()).removeprefix("'")
    if unit:
        words = "|".join(map(re.escape, unit.split("|")))
        bare = re.sub(
            rf"(?i)^({words}) ?| ?({words})?( ?/ ?| par | per )(tour|turn|t)$| ?({words})$", "", bare
        )
    if takes_scale(unit) and (own := SCALE.search(bare[:100])) and own["word"] and own.end() == len(bare):
        if scale not in (1, factor_of(own)):
            raise Refusal(_("“{value}” has one scale, and its header another.", value=text[:40]))
        bare, scale = bare[: own.start()].strip(), factor_of(own)
    if scientific := re.fullmatch(r"-?[0-9](?:[.,]([0-9]+))?[eE]([-+]?[0-9]{1,2})", bare):
        if int(scientific[2]) > len(scientific[1] or ""):
            message = _(
                "“{value}” may have been rounded by scientific notation: write all its digits.", value=text
            )
            raise Refusal(message)
        bare = f"{Decimal(bare.replace(',', '.')):.30f}"
    found = _NUMBER.fullmatch(bare)
    if not found or (found["mark"] and found["mark"] == found["between"]):
        raise _not_whole(text)
    digits, decimals = re.sub(r"\D", "", found["digits"]), (found["decimals"] or "").rstrip("0")
    if doubt := re.fullmatch(r"([1-9][0-9]{0,2})([.,])([0-9]{3})", bare[found.start("digits") :]):
        if not is_english or (doubt[2] == "." and scale == 1):
            raise Refusal(
                _("“{amount}” can be read two ways: write thousands with a space, or nothing.", amount=text)
            )
        digits, decimals = (doubt[1], doubt[3]) if doubt[2] == "." else (doubt[1] + doubt[3], "")
    value = Fraction(f"{digits.lstrip('0')[:20] or 0}.{decimals[:20]}0") * scale
    if value.denominator > 1 or len(decimals) > 20:
        raise _not_whole(text)
    if value > limits.NUMBER:
        raise too_large()
    if value >= 1000 and text.endswith("%"):
        raise Refusal(
            _("“{value}” looks like a number that a per cent format has multiplied by 100.", value=text[:40])
        )
    return int(value if found["sign"] in "+" else -value)


def _not_whole(text: str) -> Refusal:
    return Refusal(_("“{value}” is not a whole number. Write it in digits, as in 1250.", value=text[:40]))


def flag(text: str) -> bool:
    if (value := _FLAGS.get(fold(text))) is None:
        raise Refusal(_("“{value}” is neither yes nor no.", value=text[:40]))
    return value


def one_of(words: Mapping[_Word, str]) -> Callable[[str], _Word]:
    """A reader of the values of `words`, in English or in the spellings given as "french|other…"."""

    def read(text: str) -> _Word:
        for value, french in words.items():
            if _plain(text) in map(_plain, (str(value), *french.split("|"))):
                return value
        choices = [
            french.partition("|")[0] if language() == "fr" else str(value) for value, french in words.items()
        ]
        message = _("“{value}” is none of: {choices}.", value=text[:40], choices=", ".join(choices))
        raise Refusal(suggesting(message, text, choices))

    return read


def listed(text: str) -> list[str]:
    return [name for part in re.split(r"[,;/+\n]", text) if (name := part.strip())]


def _plain(word: str) -> str:
    return fold(word.replace("-", " ")).removesuffix("s")
