"""What a referee's sheets call the nations: their names, their players, and any part that fits only one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from ledger.errors import Refusal
from ledger.i18n import N_
from ledger.inputs.sheets.tables import Row
from ledger.names import Lexicon, check_actor_name, fold
from ledger.rules.nations.setup.keys import NationKeys

_ARTICLES = ("", "le ", "la ", "les ", "l'", "the ")
_SMALL_WORDS = {"le", "la", "les", "l", "de", "du", "des", "d", "et", "the", "of", "and"}


def aliases_by_nation(declared: Mapping[str, NationKeys], rows: Iterable[Row]) -> dict[str, list[str]]:
    """A player who has two nations, or a nation's name, or who is the referee, gives no alias."""
    written = {" ".join(row["name"].split()): _players(row) for row in rows if row["name"]}
    aliases = {name: list(keys.aliases) for name, keys in declared.items()}
    taken = [*written, *aliases, *(alias for given in aliases.values() for alias in given)]
    uses = Counter(fold(alias) for given in written.values() for alias in given)
    for name, given in written.items():
        kept = aliases.setdefault(name, [])
        for alias in given:
            with suppress(Refusal):
                check_actor_name(alias, taken)
                kept += [alias] if uses[fold(alias)] == 1 else []
    return aliases


def _players(row: Row) -> list[str]:
    parts = re.split(r"[,;/&\n]", f"{row['player']}\n{row['aliases']}"[:1000])
    names = (" ".join(part.split()).removeprefix("@") for part in parts)
    return list({fold(name): name for name in names if re.search(r"\w", name)}.values())


def nation_lexicon(aliases: Mapping[str, Iterable[str]]) -> Lexicon:
    unknown = N_("There is no nation “{name}”.")
    declared = [(alias, name) for name, given in aliases.items() for alias in given]
    exact = Lexicon(unknown, aliases, declared)
    parts = [(part, name) for name in aliases for part in _parts(name) if not exact.knows(part)]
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
