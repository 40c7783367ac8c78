"""Turns of phrase, put in the plain form that the grammar reads. The tokens keep the post's own text."""

from itertools import dropwhile, takewhile

from ledger.intake.reading.tokens import ALL, Token, counts, has, naming, says
from ledger.intake.reading.vocabulary import DETERMINERS

_OTHERS = "autres others more"


def reword(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        before, after = tokens[:index], tokens[index + 1 :]
        if token.kind == "army":
            _exception(token, after)
        elif token.key == "," and naming(before[-1:], "player"):
            _apposition(token, after)
        elif token.key in ("entre", "between") and has(before[-1:], "agreement") and has(after[:1], "me"):
            _put([token, after[0]], "aussi", "filler")  # “peace between us” names its parties
        elif token.has("escorted"):
            _escort(before, token, after)
        elif token.kind == "number" or token.has("likewise"):
            _ellipsis(before, token, after)
        elif token.key in ("autres", "others") and counts(before[:1]) and before[-1].has("definite"):
            _put([token], "survivants", "troops")  # “4 archers fall, and the others retreat”
        elif token.has("heading") and naming(after[:1], "number") and says(after[1:2], ": - ."):
            _put([token, after[0]], "aussi", "filler")  # « Article 2 : »


def _put(tokens: list[Token], key: str, *classes: str) -> None:
    for token in tokens:
        token.key, token.kind, token.count, token.classes = key, "", None, frozenset(classes)


def _exception(army: Token, after: list[Token]) -> None:
    """“All my units except the elites”."""
    words = list(
        takewhile(lambda t: t.kind == "unit" or t.is_separator or t.has("except", *DETERMINERS), after)
    )
    units = [word for word in words if word.kind]
    if units and has(words[:2], "except") and all(t.is_stop or t.is_small for t in after[len(words) :][:1]):
        army.excepted = {name: unit.count or ALL for unit in units for name in unit.values}
        _put(words[: words.index(units[-1]) + 1], "aussi", "filler")


def _apposition(comma: Token, after: list[Token]) -> None:
    """In “we ask Ys, our ally, to come”, the ally is nobody new."""
    end = next((at for at, word in enumerate(after[:5]) if word.key == ","), 0)
    if end and after[0].has("mine") and not naming(after[:end]):
        _put([comma, *after[: end + 1]], "aussi", "filler")


def _escort(before: list[Token], token: Token, after: list[Token]) -> None:
    """“4 archers, backed by 2 knights” is a list, and “I defend, backed by H5” says with what."""
    particle, after = (after[:1], after[1:]) if says(after[:1], "up") else ([], after)
    if len(after) < 2 or not after[0].has("by", "of", "with") or not before or before[-1].has("be", "was"):
        return
    previous = next((word for word in reversed(before) if word.key != ","), token)
    is_help = any(word.count or word.kind == "cell" for word in after[1:5])
    is_participle = token.text.rstrip("es").endswith(("é", "i", "u", "d"))
    if previous.count and after[1].count:
        _put([token, *particle, after[0]], "+", "and")
    elif is_help and is_participle and (previous.kind == "cell" or before[-1].key == ","):
        _put([token, *particle, after[0]], "with", "with")


def _ellipsis(before: list[Token], token: Token, after: list[Token]) -> None:
    """“3 archers at C5, 2 more at C6, and the same at C7”."""
    lots = [word for word in before if word.count or word.kind == "money"]
    rest = list(dropwhile(lambda word: word.has("likewise") or says([word], _OTHERS), after))
    target = next((word for word in rest if not word.is_plain), None)
    is_aimed = target and target.kind in ("cell", "player") and rest[0].has("to", "at", "for")
    is_more = token.kind and says(after[:1], _OTHERS) and not (target and target.kind == "unit")
    if not lots or not (is_aimed or is_more) or before[-1].has("likewise"):
        return
    last = lots[-1]
    if len({(lot.kind, lot.values if lot.count else ()) for lot in lots}) > 1:
        token.kind, token.values = "unknown", (token.text,)  # of which?
    elif last.count:
        token.count = token.values[0] if token.kind else last.count
        token.kind, token.values = last.kind, last.values
    else:
        token.kind, token.values = last.kind, token.values or last.values
    token.classes = frozenset()
    _put(after[: len(after) - len(rest)], "aussi", "filler")
