"""Matching names without regard to case, accents or Unicode form."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _, listing

REFEREE = "referee"
REFEREE_NAMES = frozenset({"referee", "arbitre", "mj"})

_LOOKALIKES = str.maketrans({"’": "'", "ʼ": "'", "œ": "oe", "æ": "ae", "‐": "-", "–": "-", "−": "-"})
_SPACED_PUNCTUATION = re.compile(r" ?([,;:']) ?")
_NAME_PARTS = re.compile(r"[,;:]|[^ ,;:']+")


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which two names are compared."""
    letters = name.casefold()
    if not letters.isascii():
        decomposed = unicodedata.normalize("NFKD", letters).casefold().translate(_LOOKALIKES)
        letters = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    return _SPACED_PUNCTUATION.sub(r"\1", " ".join(letters.split())).rstrip(".")


def near(text: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    spellings = {fold(name): name for name in reversed(list(names))}  # the first spelling wins
    found = get_close_matches(fold(text), spellings, n=1, cutoff=cutoff)
    return spellings[found[0]] if found else None


def suggesting(message: str, text: str, names: Iterable[str], cutoff: float = 0.6) -> str:
    """The message, followed by the name that `text` is closest to, if any is close."""
    match = near(text, names, cutoff)
    return _("{message} Did you mean “{name}”?", message=message, name=match) if match else message


def check_name(name: str) -> str:
    """Refuse a new name that orders could not spell."""
    if len(name) > limits.NAME_CHARACTERS:
        raise Refusal(
            _(
                "A name has at most {limit} characters: “{name}…”.",
                limit=limits.NAME_CHARACTERS,
                name=name[:20],
            )
        )
    if not fold(name) or any(c in '"«»“”„' or unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise Refusal(_("“{name}” can't be a name: it needs a letter or digit, and no quotes.", name=name))
    return name


def check_actor_name(name: str, taken: Iterable[str]) -> None:
    check_name(name)
    if fold(name) in REFEREE_NAMES:
        raise Refusal(_("“{name}” is reserved for the referee.", name=name))
    if fold(name) in map(fold, taken):
        raise Refusal(_("The name “{name}” is already taken.", name=name))


class Lexicon:
    """The names of one kind of thing, and the other spellings that lead to them."""

    def __init__(self, unknown: str, names: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        """`unknown` is the untranslated refusal, with a `{name}`. An alias is (spelling, name)."""
        self.unknown = unknown
        self.spellings = {name: name for name in names}
        self._matches: dict[str, list[str]] = {}
        for spelling, name in [*self.spellings.items(), *aliases]:
            self.spellings.setdefault(spelling, name)
            matches = self._matches.setdefault(fold(spelling), [])
            if name not in matches:
                matches.append(name)
        self.most_words = max((len(_NAME_PARTS.findall(key)) for key in self._matches), default=1)

    def knows(self, text: str) -> bool:
        return fold(text) in self._matches

    def only(self, text: str) -> str | None:
        """The name that the text leads to, if there is just one."""
        matches = self._matches.get(fold(text), ())
        return matches[0] if len(matches) == 1 else None

    def find(self, text: str) -> str:
        matches = self._matches.get(fold(text))
        if not matches:
            raise Refusal(suggesting(_(self.unknown, name=text), text, self.spellings))
        if len(matches) == 1:
            return matches[0]
        if text in matches:  # or neither of two names that fold alike could ever be reached
            return text
        raise Refusal(
            _("“{name}” could mean {matches}: use one of those.", name=text, matches=listing(matches))
        )


@lru_cache(maxsize=64)
def shared_lexicon(
    unknown: str, names: tuple[str, ...], aliases: tuple[tuple[str, str], ...] = ()
) -> Lexicon:
    """For a long list that seldom changes, since the parser asks for it at every word."""
    return Lexicon(unknown, names, aliases)


def spelled(name: str, among: Mapping[str, object]) -> str | None:
    """The key of `among` that `name` stands for."""
    return name if name in among else next((key for key in among if fold(key) == fold(name)), None)
