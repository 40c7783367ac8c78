"""Why a line is not an order, in words that help to mend it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.errors import Refusal, Refusals
from ledger.i18n import _, language
from ledger.language.matching import readings
from ledger.language.order_lines import names_in
from ledger.language.patterns import Reader, Unbound, usages
from ledger.language.verbs import first_words, forms_at, setup_verbs
from ledger.late_regex import late_regex
from ledger.names import fold, near

# What stands between the start of a sentence and its verb.
_BEFORE_VERB = late_regex(
    "je|nous|on|moi|me|te|se|lui|leur|vous|y|en|ne|pas|vais|allons|va|veux|voulons|souhaite|souhaitons|"
    "voudrais|aimerais|compte|decide|de|ai|avons|et|puis|ensuite|enfin|alors|donc|aussi|[jmnsdl]'|,|"
    "i|we|(i|we)'(ll|d|m|re|ve)|will|shall|would|like|want|to|am|are|going|have|and|then|also|now|hereby|please"
)
_NO_VERB = late_regex(
    "le|la|les|l'|une?|des|du|aux?|a|ces?|cet|cette|mon|ma|mes|notre|nos|ils?|elles?|si|dans|pour|par|sur|"
    "avec|mais|que|qu'|quand|the|an|my|our|this|that|it|he|she|they|you|if|in|for|with|but|when"
)
_FOR_LATER = late_regex(
    r"(\w+ ){0,2}(next (turn|day)|prochain (tour|jour)|(tour|jour) (prochain|suivant)|(turn|tour) \d+)\b"
)
_ELIDED = late_regex(r"^[jmns]['’]", re.IGNORECASE)
_TELLTALES = {
    "fr": late_regex(
        r"\b(?:je|nous|le|la|les|une?|des?|du|aux?|avec|et|sur|pour|en|m[ae]s?|mon)\b|\b[jdl]'|[àéèê]"
    ),
    "en": late_regex(r"\b(?:i|we|the|to|with|and|of|for|from|my|our|at|in)\b"),
}


class Prose(Refusal):
    """A line that is written as a sentence, rather than as an order with a slip in it."""


class Unfinished(Refusal):
    """A line that more words could make an order of."""


def syntax_error(reader: Reader, rules: RuleSet, position: int, *, has_subject: bool) -> Refusal:
    if position == len(reader.tokens):
        return Unfinished(_("There is no order after the name."))
    orders = list(dict.fromkeys(order for order, _pattern in forms_at(reader, rules, position)))
    if not orders:
        return _unknown_verb(reader, rules, position)
    if reader.complaint:
        return reader.complaint
    if misspelt := _misspelt_name(reader, rules, position):
        return misspelt
    forms = _(" or ").join(_cited(usage) for order in orders for usage in usages(order))
    message = _("{message} Write {forms}.", message=expectation(reader), forms=forms)
    kind = Unfinished if reader.furthest >= len(reader.tokens) else Prose if has_subject else Refusal
    return kind(message, orders[0].RULE)


def not_an_order() -> Prose:
    return Prose(_("This line is not an order."))


def pointing_to_read(refusals: Refusals) -> Refusals:
    """Suggest “campaign read” once, at the last line that is prose."""
    for fault in [fault for fault in refusals.faults if isinstance(fault, Prose)][-1:]:
        fault.message += " " + _("To have a post read as it was written, use “campaign read”.")
    return refusals


def expectation(reader: Reader) -> str:
    expected = _(" or ").join(
        _cited(what[1:-1]) if what.startswith("“") else _(what) for what in reader.suggestions()[:6]
    )
    if reader.furthest >= len(reader.tokens):
        return _("The order stops short: expected {expected}.", expected=expected)
    found, code = reader.tokens[reader.furthest].text, _language_of(reader)
    words = [
        what[1:-1]
        for what in reader.expected
        if what.startswith("“") and (not code or code in (getattr(what, "languages", ()) or (code,)))
    ]
    message = _("Expected {expected}, not “{found}”.", expected=expected, found=found)
    return _suggesting(message, slip_for(found, words))


def slip_for(typed: str, words: Iterable[str]) -> str | None:
    """The word that this one is a slip or another form of. Merely looking alike isn't enough."""
    key = fold(typed)
    likeness = {word: _likeness(key, fold(word)) for word in words}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= 0.8 else None


def _likeness(typed: str, word: str) -> float:
    if typed[:1] != word[:1]:
        return 0
    ratio = SequenceMatcher(None, typed, word).ratio() if abs(len(typed) - len(word)) <= 2 else 0
    differing = [(one, other) for one, other in zip(typed, word, strict=False) if one != other]
    swapped = len(differing) == 2 and differing[0] == differing[1][::-1]
    one_slip = len(typed) == len(word) and (swapped or (len(differing) == 1 and len(word) > 3))
    same_stem = len(stem := word.removesuffix("e")) >= 5 and typed.startswith(stem)
    return max(ratio, 0.8 * (one_slip or same_stem))


def _unknown_verb(reader: Reader, rules: RuleSet, position: int) -> Refusal:
    start, last = position, len(reader.tokens) - 1
    if _FOR_LATER.match(" ".join(token.key for token in reader.tokens[start : start + 4])):
        return Prose(_("For a later turn, write “next turn: ORDER” or “on turn 7: ORDER”, with the colon."))
    while position < last and _BEFORE_VERB.fullmatch(_ELIDED.sub("", reader.tokens[position].key) or "?"):
        position += 1
    verb = _ELIDED.sub("", reader.tokens[position].text)
    if _NO_VERB.fullmatch(fold(verb)):
        return not_an_order()
    code = _language_of(reader)
    codes = [code] if code else sorted(_TELLTALES, key=lambda code: code != language())
    words = [word for code in codes for order in rules.orders.values() for word in first_words(order, code)]
    words += [word for _form, lexicon in setup_verbs(reader, rules) for word in lexicon.spellings]
    meant = slip_for(verb, words)
    if meant and fold(meant) == fold(verb):
        return Prose(_("An order starts with its verb, here “{verb}”.", verb=meant))
    message = _suggesting(_("There is no order “{verb}”.", verb=verb), meant)
    return Refusal(message) if meant and position == start else Prose(message)


def _language_of(reader: Reader) -> str | None:
    """The language of a line's small words, if they tell."""
    text = " ".join(token.text for token in reader.tokens if not token.quoted).lower().replace("’", "'")
    french, english = (len(telltale.findall(text)) for telltale in _TELLTALES.values())
    return None if french == english else "fr" if french > english else "en"


def _suggesting(message: str, word: str | None) -> str:
    return _("{message} Did you mean “{name}”?", message=message, name=word) if word else message


def _cited(text: str) -> str:
    return _("“{text}”", text=text)


def _misspelt_name(reader: Reader, rules: RuleSet, position: int) -> Refusal | None:
    """An unquoted name of several words, when misspelt, looks at first like stray words."""
    if (state := reader.state) is None or len(reader.tokens) > 60:
        return None
    for order, _anyway, _dice in readings(
        Reader(reader.line, reader.tokens, state, any_names=True), rules, position
    ):
        for name in names_in(order):
            if " " in name.text and (refusal := _refusal_of(name, state)):
                match = near(name.text, state.lexicon(name.kind).spellings, cutoff=0.85)
                if match and " " in match:
                    return refusal
        break
    return None


def _refusal_of(name: Unbound, state: GameState) -> Refusal | None:
    try:
        state.canonical(*name)
    except Refusal as refusal:
        return refusal
    return None
