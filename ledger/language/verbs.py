"""The words that orders start with, and finding them behind a subject."""

from collections.abc import Iterator
from functools import cache

from ledger.core.model import Order
from ledger.core.ruleset import RuleSet
from ledger.language.patterns import Reader, first_slot, patterns_in
from ledger.language.slots import Choice, Name
from ledger.names import Lexicon, fold

Wording = tuple[type[Order], str]  # an order, and one of its patterns


def first_words(order: type[Order], code: str | None = None) -> list[str]:
    """The words that an order starts with: in one language, or all that are read."""
    patterns = patterns_in(order, code) if code else _patterns(order)
    words = [word for pattern in patterns for word in _starts(order, pattern)]
    return words if code else [*words, *_infinitives(order)]


def is_asked(form: Wording) -> bool:
    return form[1] in form[0].ASKED_AS


@cache
def forms_by_verb(rules: RuleSet) -> dict[str, list[Wording]]:
    forms = [(order, pattern) for order in rules.orders.values() for pattern in _patterns(order)]
    index: dict[str, list[Wording]] = {}
    for form in sorted(forms, key=is_asked):
        for word in dict.fromkeys(map(fold, _starts(*form))):
            index.setdefault(word, []).append(form)
    return index


def forms_at(reader: Reader, rules: RuleSet, position: int) -> Iterator[Wording]:
    """The patterns that may start here. The setup's verbs come first: "found a colony" founds no nation."""
    for form, lexicon in setup_verbs(reader, rules):
        ends = range(position + 1, min(position + lexicon.most_words, len(reader.tokens)) + 1)
        if any(lexicon.knows(reader.span(position, end)) for end in ends):
            yield form
    yield from forms_by_verb(rules).get(reader.key(position) or "", ())


def setup_verbs(reader: Reader, rules: RuleSet) -> list[tuple[Wording, Lexicon]]:
    """The patterns that start with a name, as "{action} on {cell}" does, and the names that fit."""
    state = reader.state
    return [(form, state.lexicon(kind)) for form, kind in _open_forms(rules)] if state else []


def verb_at(reader: Reader, rules: RuleSet, position: int) -> tuple[int, str] | None:
    """Where the verb is and the word that patterns know, also in "j'attaque" and "nous attaquons"."""
    word = reader.key(position) or ""
    if word in forms_by_verb(rules):
        return position, word
    spellings: tuple[str, ...] = (word, _conjugated(rules).get(word, word))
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
def _open_forms(rules: RuleSet) -> list[tuple[Wording, str]]:
    return [
        ((order, pattern), slot.kind)
        for order in rules.orders.values()
        for pattern in dict.fromkeys((*order.ENGLISH, *order.FRENCH))
        if pattern[0] == "{" and isinstance(slot := first_slot(order, pattern), Name)
    ]


@cache
def _conjugated(rules: RuleSet) -> dict[str, str]:
    """The French verbs by their infinitive, in which a prompt asks for them."""
    return {
        fold(asked): fold(word)
        for order in rules.orders.values()
        for asked, word in _infinitives(order).items()
    }


def _infinitives(order: type[Order]) -> dict[str, str]:
    return {
        word + "r" if word[-1] == "e" else word[:-1] + "r": word
        for word in first_words(order, "fr")
        if len(word) > 3 and word.endswith(("e", "it"))
    }


def _patterns(order: type[Order]) -> list[str]:
    return list(dict.fromkeys((*order.ENGLISH, *order.FRENCH, *order.ASKED_AS)))


def _starts(order: type[Order], pattern: str) -> list[str]:
    if pattern[0] != "{":
        return pattern.split()[0].split("|")
    slot = first_slot(order, pattern)
    spellings = ["|".join(both) for both in slot.spellings.values()] if isinstance(slot, Choice) else []
    return [word for both in spellings for word in both.split("|") if word.isalpha()]
