"""The words that orders start with, and finding them behind a subject."""

from collections.abc import Iterator
from functools import cache

from ledger.core.model import Order
from ledger.core.ruleset import RuleSet
from ledger.language.patterns import Reader, first_slot, patterns_in
from ledger.language.slots import Name
from ledger.names import Lexicon, fold

Form = tuple[type[Order], str]  # an order, and one of its patterns


def first_words(order: type[Order], code: str | None = None) -> list[str]:
    """In one language, or in both."""
    patterns = patterns_in(order, code) if code else (*order.ENGLISH, *order.FRENCH)
    return [word for pattern in patterns if pattern[0] != "{" for word in pattern.split()[0].split("|")]


@cache
def forms_by_verb(rules: RuleSet) -> dict[str, list[Form]]:
    index: dict[str, list[Form]] = {}
    for order in rules.orders.values():
        for pattern in dict.fromkeys((*order.ENGLISH, *order.FRENCH)):
            for word in dict.fromkeys(map(fold, pattern.split()[0].split("|"))) if pattern[0] != "{" else ():
                index.setdefault(word, []).append((order, pattern))
    return index


def forms_at(reader: Reader, rules: RuleSet, position: int) -> Iterator[Form]:
    """Those whose verb the setup gives come first: "found a colony" must not be read as "found NATION"."""
    for form, lexicon in setup_verbs(reader, rules):
        ends = range(position + 1, min(position + lexicon.most_words, len(reader.tokens)) + 1)
        if any(lexicon.knows(reader.span(position, end)) for end in ends):
            yield form
    yield from forms_by_verb(rules).get(reader.key(position) or "", ())


def setup_verbs(reader: Reader, rules: RuleSet) -> list[tuple[Form, Lexicon]]:
    """The patterns that start with a name, as "{action} on {cell}" does, and the names that fit."""
    state = reader.state
    return [(form, state.lexicon(kind)) for form, kind in _open_forms(rules)] if state else []


def verb_at(reader: Reader, rules: RuleSet, position: int) -> tuple[int, str] | None:
    """Where the verb is and the word that patterns know, also in "j'attaque" and "nous attaquons"."""
    word = reader.key(position) or ""
    if word in forms_by_verb(rules):
        return position, word
    spellings: tuple[str, ...] = (word,)
    if word in ("je", "nous", "i", "we") or word.startswith("j'"):
        position += "'" not in word
        word = (reader.key(position) or "").removeprefix("j'")
        stem = word.removesuffix("ons")
        spellings = (word, f"{stem}e", f"{stem}er", stem, f"{stem}s")
    from_setup = {
        fold(verb).split()[0] for _form, lexicon in setup_verbs(reader, rules) for verb in lexicon.spellings
    }
    known = (form for form in spellings if form in forms_by_verb(rules) or form in from_setup)
    return next(((position, form) for form in known), None)


def without_subject(reader: Reader, rules: RuleSet, position: int) -> int:
    """The verb's position. The reader is left with the verb as patterns and lexicons know it."""
    position, key = verb_at(reader, rules, position) or (position, "")
    if key and key != (token := reader.tokens[position]).key:
        written = key.rjust(token.end - token.start)
        shift = len(written) - (token.end - token.start)
        reader.line = reader.line[: token.start] + written + reader.line[token.end :]
        reader.tokens[position:] = [
            token._replace(text=key, key=key, start=token.end + shift - len(key), end=token.end + shift),
            *(
                later._replace(start=later.start + shift, end=later.end + shift)
                for later in reader.tokens[position + 1 :]
            ),
        ]
    return position


@cache
def _open_forms(rules: RuleSet) -> list[tuple[Form, str]]:
    return [
        ((order, pattern), slot.kind)
        for order in rules.orders.values()
        for pattern in dict.fromkeys((*order.ENGLISH, *order.FRENCH))
        if pattern[0] == "{" and isinstance(slot := first_slot(order, pattern), Name)
    ]
