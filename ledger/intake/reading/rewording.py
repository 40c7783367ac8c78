"""Turns of phrase, put in the plain form that the grammar reads. The tokens keep the post's own text."""

from itertools import dropwhile

from ledger.intake.reading.tokens import Token

_OTHERS = ("autres", "others", "more")
_INVITING = ("invite", "invitons", "invitent", "invites", "convie", "convions")
_FUTURE = ("ra", "ront")
_GOING = ("va", "vont", "part", "partent", "will")


def reword(tokens: list[Token]) -> None:
    for index in range(len(tokens)):
        before, token, after = tokens[:index], tokens[index], tokens[index + 1 :]
        if [word.key for word in (token, *after[:2])] == ["de", "meme", "que"]:
            _put([token, *after[:2]], "et", "and")
        elif token.has("escorted"):
            _escort(before, token, after)
        elif token.key in ("que", "qui", "où", "which", "where", "who"):
            _relative(before, token, after)
        elif token.kind == "number" or token.has("likewise"):
            _ellipsis(before, token, after)
        elif token.key in ("autres", "others") and before and before[0].count and before[-1].has("definite"):
            _put([token], "survivants", "troops")  # “4 archers fall, and the others retreat”
        elif (
            token.key in _INVITING
            and any(t.kind == "turn" for t in after)
            and any(t.has("agreement") for t in after)
        ):
            _put([token], "propose")
        elif [word.key for word in (token, *after[:3])] == ["tant", "que", "a", "faire"] or (
            token.key == "allez" and after and after[0].key in (",", "hop")
        ):
            _put([token, *after[: 3 * (token.key == "tant")]], "aussi", "filler")
        elif token.key == "soit" and after and after[0].kind == "money":
            _put([token], "aussi", "filler")
        elif token.key == "," and before and before[-1].kind == "player":
            _apposition(token, after)
        elif token.key == "ce" and [word.key for word in after[:2]] == ["qui", "reste"]:
            _put([token, *after[:2]], "survivants", "troops")
        elif token.key == "ce":
            _cleft(token, after)
        elif token.has("heading") and [(t.kind or t.key) for t in after[:2]] in (
            ["number", ":"],
            ["number", "-"],
            ["number", "."],
        ):
            _put([token, after[0]], "aussi", "filler")  # « Article 2 : »


def _put(tokens: list[Token], key: str, *classes: str) -> None:
    for token in tokens:
        token.key, token.kind, token.classes = key, "", frozenset(classes)


def _apposition(comma: Token, after: list[Token]) -> None:
    """In “we ask Ys, our ally, to come”, the ally is nobody new."""
    end = next((at for at, word in enumerate(after[:5]) if word.key == ","), 0)
    if end and after[0].has("mine") and not any(word.kind for word in after[:end]):
        _put([comma, *after[: end + 1]], "aussi", "filler")


def _escort(before: list[Token], token: Token, after: list[Token]) -> None:
    """“4 archers, backed by 2 knights” is a list, and “I defend, backed by H5” says with what."""
    if len(after) < 2 or not after[0].has("by", "of") or not before or before[-1].has("be", "was"):
        return
    previous = next((word for word in reversed(before) if word.key != ","), token)
    is_help = any(word.count or word.kind == "cell" for word in after[1:5])
    is_participle = token.text.rstrip("es").endswith(("é", "i", "u", "d"))
    if previous.count and after[1].count:
        _put([token, after[0]], "+", "and")
    elif is_help and is_participle and (previous.kind == "cell" or before[-1].key == ","):
        _put([token, after[0]], "with", "with")


def _relative(before: list[Token], token: Token, after: list[Token]) -> None:
    """« 3 archers que je place en C5 » is an order, and « les archers qui gardent C5 » says whence."""
    thing = next((word for word in reversed(before) if word.key != ","), None)
    words = [word for word in after if not (word.has("clitic") and not word.has("self"))][:3]
    if thing is None or not token.has("that") or len(words) < 2:
        return
    is_doing = words[0].has("self") and not any(w.has("have", "be", "unreal", "not") for w in words[1:])
    if token.key in ("où", "where"):
        if thing.kind == "cell" and is_doing:
            _put([token], "et", "and", "there")
    elif thing.count and words[0].has("posted") and words[0] is after[0]:
        _put([token, after[0]], "from", "from")
    elif thing.count and not any(t.has("definite", "mine") for t in before[: before.index(thing)][-1:]):
        is_coming = token.key != "que" and (words[0].key in _GOING or words[0].key.endswith(_FUTURE))
        is_coming = is_coming or any(word.key in ("voici", "voila") for word in before)
        if thing.count > 0 and (is_doing or is_coming):
            _put([token], "et", "and", "them")


def _ellipsis(before: list[Token], token: Token, after: list[Token]) -> None:
    """“3 archers at C5, 2 more at C6, and the same at C7”."""
    lots = [word for word in before if word.count or word.kind == "money"]
    rest = list(dropwhile(lambda word: word.has("likewise") or word.key in _OTHERS, after))
    target = next((word for word in rest if not word.is_plain), None)
    is_aimed = target and target.kind in ("cell", "player") and rest[0].has("to", "at", "for")
    if not lots or not (
        is_aimed
        or (token.kind and after[:1] and after[0].key in _OTHERS and not (target and target.kind == "unit"))
    ):
        return
    lead = next(word for word in reversed(before) if not word.has("filler", "likewise") or word.kind)
    if before[-1].has("likewise") or (
        token.kind
        and not (lead.is_separator or lead.is_stop or any(word.key == "en" for word in before[-2:]))
    ):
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


def _cleft(token: Token, after: list[Token]) -> None:
    """« C'est H5 que nous attaquons »."""
    if after[:1] and after[0].key in ("est", "sont", "sera", "seront"):
        end = next((word for word in after[1:] if not (word.kind or word.is_small)), token)
        if end.key in ("que", "qui") and any(word.kind for word in after[: after.index(end)]):
            _put([token, after[0], end], "aussi", "filler")
