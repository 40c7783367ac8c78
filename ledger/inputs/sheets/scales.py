"""Scales, as in “Population (millions)”, “Trésor ×1000” and “3,5 M”."""

import re
from functools import lru_cache

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import fold

_FACTORS = {
    word: factor
    for factor, words in {
        10: "tens dizaines",
        100: "hundred hundreds centaine centaines",
        10**3: "k thousand thousands mille millier milliers",
        10**6: "m mn mio mln million millions",
        10**9: "md mds mrd bn billion billions milliard milliards",
    }.items()
    for word in words.split()
}
SCALE = re.compile(
    rf"""(?<![^\W\d])(?:(?:en|in|by|par)\ )?(?:
        (?P<word>{"|".join(_FACTORS)})(?:UM|hab)?(?![\w'’])\.?(?:\ (?:of\b|de\b|d['’]))?
        | (?<![0-9])(?:[x×*]\ ?)?(?:
            10\^(?P<power>[0-9])
            | (?<![0-9/-])(?P<digits>(?:1|['’])?0{{0,2}}(?:[\ ,.'’]?000){{1,3}}
                | (?<=[x×*])10+ | (?<=[x×*]\ )10+)s?
        )(?![0-9])
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_ANNOUNCED = re.compile(
    r"(?i)(^\(?|\b(en|in) )(milliers|millions|milliards|thousands|billions)\b|[x×] ?1[ ,.]?000"
)
_POWERS = str.maketrans({"³": "^3", "⁶": "^6", "⁹": "^9"})
_DOUBTFUL = re.compile(r"(?i)(?!(1[1-9]|20)[0-9]{2}$).*[\d%‰²⁴⁵]|mil|thou")  # but a year is no scale
_HARMLESS = re.compile(r"(?i)\b(tour|turn|t) ?[0-9]+|(/ ?|\b(par|per) )(tour|turn|t)\b")
_HUNDRED = re.compile(r"(?i)(/|sur|out of|0 ?(-|–|à|to)) ?100\b")


def factor_of(scale: re.Match[str]) -> int:
    if scale["word"]:
        return _FACTORS[fold(scale["word"])]
    return int(10 ** int(scale["power"] or scale["digits"].count("0")))


def scale_word(shown: str) -> str:
    """The scale that a cell's format writes after its number, if any."""
    return next((f" {found['word']}" for found in SCALE.finditer(shown[:100]) if found["word"]), "")


def announces_scale(text: str) -> bool:
    """Whether a title gives a scale for a whole table."""
    return bool(_ANNOUNCED.search(text))


@lru_cache(maxsize=256)
def header_scale(header: str, unit: str) -> tuple[int, str]:
    """What a column's figures are multiplied by, and the words of its header that aren't understood."""
    rest, factor = _HARMLESS.sub("", re.sub(r"_|(?<![0-9])-", " ", header[:100]).translate(_POWERS)), 1
    if unit == "%":
        rest = _HUNDRED.sub("", rest)
    for scale in SCALE.finditer(rest):
        factor *= factor_of(scale)
    rest = "".join(re.split(r"([(\[%‰*:/])", SCALE.sub("", rest), maxsplit=1)[1:])
    units = {"en", "in", *fold(unit).split("|")}
    words = [word for word in re.findall(r"\w+|[%‰]", rest) if fold(word) not in units]
    if any(map(_DOUBTFUL.match, words)) or (factor > 1 and not takes_scale(unit)):
        raise Refusal(
            _("This header gives a scale that can't be applied. Write the figures in full, and leave it out.")
        )
    return factor, " ".join(words)


def takes_scale(unit: str) -> bool:
    """Whether a unit can be scaled. Money, people and troops can; scores, turns and per cents can't."""
    return unit not in ("", "%") and "turn" not in unit
