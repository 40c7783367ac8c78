"""What people call a nation: its names, with or without an article, or any part that fits only one."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ledger.i18n import N_
from ledger.names import REFEREE_NAMES, Lexicon, fold

_ARTICLES = ("", "le ", "la ", "les ", "l'", "the ")
_SMALL_WORDS = {"le", "la", "les", "l", "de", "du", "des", "d", "et", "the", "of", "and"}


def nation_lexicon(aliases: Mapping[str, Iterable[str]], renamed: Mapping[str, str] | None = None) -> Lexicon:
    unknown = N_("There is no nation “{name}”.")
    declared = [(alias, name) for name, given in aliases.items() for alias in given]
    exact = Lexicon(unknown, aliases, declared)
    parts = [
        (part, name)
        for name in aliases
        for whole in {name, (renamed or {}).get(name, name)}
        for part in _parts(whole)
        if not (exact.knows(part) or part.isdigit() or fold(part) in REFEREE_NAMES)
    ]
    short = [
        (article + part, name)
        for part, name in (*((name, name) for name in aliases), *declared, *parts)
        for article in _ARTICLES
        if not exact.knows(article + part)
    ]
    lexicon = Lexicon(unknown, aliases, [*declared, *short])
    lexicon.spellings = exact.spellings  # only these are worth suggesting
    return lexicon


def _parts(name: str) -> Iterator[str]:
    """Each run of its words that starts and ends with a word of weight."""
    words = [word for word in re.finditer(r"[^\s'’]+", name[:200]) if fold(word[0]) not in _SMALL_WORDS]
    for index, first in enumerate(words):
        for last in words[index:]:
            yield name[first.start() : last.end()]
