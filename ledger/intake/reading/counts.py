"""Numbers, in figures or in words, and the words that say how many units."""

import re
from functools import lru_cache

from text_to_num import text2num  # type: ignore[import-untyped]

from ledger.intake.reading.tokens import ALL, Token, has, says

_DOZENS = {"douzaine": 12, "dozen": 12, "demi-douzaine": 6, "half-dozen": 6, "paire": 2, "pair": 2}
_NEGLIGIBLE = ("filler", "troops", "of", "definite", "mine", "hired")


def number_at(words: list[Token], index: int, language: str) -> tuple[int | str, int] | None:
    word = words[index]
    if word.key[0].isdigit() and not any(map(str.isalpha, word.key)):
        digits = re.sub(r"\s|[.,]0{1,2}$", "", word.text)
        return int(digits) if digits.isdecimal() and len(digits) < 16 else word.text, index + 1
    if [token.key for token in words[index : index + 3]] == ["half", "a", "dozen"]:
        return 6, index + 3
    if word.key in _DOZENS and index and words[index - 1].has("one"):
        return _DOZENS[word.key], index + 1
    if (
        word.has("filler")
        or _spelt(word.key, language) is None
        or (word.has("one") and not has(words[index + 1 :][:1], "money"))
    ):
        return None
    for end in range(min(index + 7, len(words)), index, -1):
        value = _spelt(" ".join(token.key for token in words[index:end]), language)
        if (
            value is not None
            and words[end - 1].key.replace("-", "").isalpha()
            and not words[end - 1].has("and")
        ):
            return value, end
    return None


@lru_cache(maxsize=4096)
def _spelt(text: str, language: str) -> int | None:
    try:
        return int(text2num(text, language))
    except ValueError:
        return None


def count_before(done: list[Token], unit: Token) -> tuple[int, int | None]:
    """Where the words that count it start, and the count."""
    start, count = len(done), None
    for index in range(len(done) - 1, max(len(done) - 6, -1), -1):
        token = done[index]
        if token.kind == "number":
            if index > 1 and done[index - 1].key == "des" and done[index - 2].has("one"):
                return index - 2, 1  # « une des deux basiques »
            return index, token.values[0]
        if token.has("one") and not token.has("to"):
            return index, 1
        if token.kind or token.is_separator or token.is_stop:
            break
        if token.has("mine", "theirs", "definite", "every") and not token.has("to", "of"):
            if count is None or start == index + 1:
                start, count = index, ALL
        elif not (token.has(*_NEGLIGIBLE) or token.key == "x"):
            is_adjective = token.classes <= {"foreign"} and index and done[index - 1].kind == "number"
            if not is_adjective or index < len(done) - 1:
                break
    return start, count


def count_after(after: list[Token]) -> int:
    """How many tokens give the count, in “archers x3”, “archers: 3” and “archers (3)”."""
    if len(after) > 1 and after[0].key in ("x", ":", "=") and after[1].kind == "number":
        return 0 if after[2:] and not (after[2].is_small or after[2].is_stop) else 2
    return int(bool(after) and after[0].kind == "number" and (after[0].bracketed or not after[1:]))


def is_whole(done: list[Token], after: list[Token]) -> bool:
    if any(token.count or token.kind == "unit" for token in after[:2]):
        return False
    before = list(reversed(done[-4:]))
    lead = next((token for token in before if not token.has("mine", "theirs", "definite", "of")), None)
    is_fallen = has(after[:1], "fallen") and has(done[-1:], "mine", "definite")
    return is_fallen or bool(lead and lead.has("every") and not says(done[-5:], "qui"))
