"""Whole numbers, flags, words and lists, as spreadsheets write them in French and in English."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.inputs.documents import too_large
from ledger.names import fold, suggesting

_Word = TypeVar("_Word")
TURNS = "tours|tour|turns|turn|T"
PEOPLE = "habitants|hab.|hab|hommes|h|people|men"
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


def whole_number(text: str, unit: str = "") -> int:
    """`unit` may stand by the number, as in "95 %" and "tour 12". Its spellings are parted by "|"."""
    bare = " ".join(text.split()).removeprefix("'")
    if unit:
        words = "|".join(map(re.escape, unit.split("|")))
        bare = re.sub(
            rf"(?i)^({words}) ?| ?({words})?( ?/ ?| par | per )(tour|turn|t)$| ?({words})$", "", bare
        )
    if scientific := re.fullmatch(r"(-?[0-9])(?:[.,]([0-9]+))?[eE]\+?([0-9]{1,2})", bare):
        first, decimals, power = scientific[1], scientific[2] or "", int(scientific[3])
        if power > len(decimals):
            message = _(
                "“{value}” may have been rounded by scientific notation: write all its digits.", value=text
            )
            raise Refusal(message)
        bare = f"{first}{decimals[:power]}.{decimals[power:]}0000"
    found = _NUMBER.fullmatch(bare)
    if not found or (found["mark"] and found["mark"] == found["between"]):
        if text.startswith("="):
            raise Refusal(_("This formula has no result yet. Open the file in a spreadsheet, and save it."))
        raise Refusal(_("“{value}” is not a whole number. Write it in digits, as in 1250.", value=text[:40]))
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", bare[found.start("digits") :]):
        raise Refusal(
            _("“{amount}” can be read two ways: write thousands with a space, or nothing.", amount=text)
        )
    if (found["decimals"] or "").strip("0"):
        raise Refusal(_("“{value}” is not a whole number. Write it in digits, as in 1250.", value=text[:40]))
    value = int(re.sub(r"\D", "", found["digits"]).lstrip("0")[:20] or "0")
    if value > limits.NUMBER:
        raise too_large()
    return value if found["sign"] in "+" else -value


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
