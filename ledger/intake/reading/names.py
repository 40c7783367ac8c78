"""Finding a game's names in prose: whole, in the plural, or cut down to some of their words."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ledger.intake.reading.tokens import Token, tokenize

_JOINING = frozenset(
    {"de", "du", "des", "le", "la", "les", "a", "au", "aux", "et", "en", "of", "the", "and", "'s"}
)
_LONGEST = 12
_SHORTEST_RESPELT = 7
_words_of_name = lru_cache(maxsize=4096)(tokenize)

Key = tuple[str, ...]


class Found(NamedTuple):
    kind: str
    names: tuple[str, ...]
    end: int
    whole: bool


@lru_cache(maxsize=4096)
def _stems(word: str) -> Key:
    """Alike for the singular and the plural, the masculine and the feminine."""
    return tuple(_stem(part) for part in word.split("-") if part not in _JOINING)


def _stem(word: str) -> str:
    if len(word) < 4:
        return word
    for plural, singular in (("eaux", "eau"), ("aux", "al"), ("men", "man"), ("ies", "y"), ("ves", "f")):
        if word.endswith(plural):
            word = word.removesuffix(plural) + singular
    stem = word[:-1] if word[-1] in "sx" else word
    stem = stem.rstrip("e") if len(stem) > 4 else stem
    return stem[:-1] if stem[-2:] in ("nn", "ll", "tt") else stem.replace("y", "i")


def _is_one_slip(one: str, other: str) -> bool:
    """A letter added, dropped or changed, or two swapped, but for the first."""
    same = next(
        (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]),
        min(len(one), len(other)),
    )
    a, b = one[same:], other[same:]
    return same > 0 and (a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:]))


class Names:
    def __init__(self, spellings: Mapping[str, Mapping[str, str]]) -> None:
        """By kind, each spelling and the name that it stands for."""
        self._whole: dict[Key, dict[str, dict[str, None]]] = {}
        self._short: dict[Key, dict[str, dict[str, None]]] = {}
        for kind, names in spellings.items():
            for spelling, name in names.items():
                key = tuple(stem for token in _words_of_name(spelling) for stem in _stems(token.key))
                self._whole.setdefault(key, {}).setdefault(kind, {})[name] = None
                for start in range(len(key)):
                    for end in range(start + 1, len(key) + 1):
                        self._short.setdefault(key[start:end], {}).setdefault(kind, {})[name] = None

    def respelt(self, word: str) -> str:
        """A long word that is one slip away from a word of one name, as that word."""
        stems = _stems(word)
        if len(stems) != 1 or len(stems[0]) < _SHORTEST_RESPELT or stems in self._short:
            return word
        close = [key[0] for key in self._short if len(key) == 1 and _is_one_slip(key[0], stems[0])]
        return close[0] if len(close) == 1 else word

    def at(self, tokens: Sequence[Token], start: int) -> Iterator[Found]:
        """The longest first, and a whole name before a short one."""
        if not _stems(tokens[start].key):
            return
        keys: list[tuple[Key, int]] = []
        key: Key = ()
        for end, token in enumerate(tokens[start : start + _LONGEST], start=start + 1):
            if stems := _stems(token.key):
                if (key := key + stems) not in self._short:
                    break
                keys.append((key, end))
        for key, end in reversed(keys):
            for index, whole in ((self._whole, True), (self._short, False)):
                for kind, names in index.get(key, {}).items():
                    yield Found(kind, tuple(names), end, whole)
