"""The words of a clause that its order doesn't use, and that aren't known to be idle."""

from collections.abc import Collection, Iterator

from ledger.intake.reading.clauses import Clause, is_infinitive
from ledger.intake.reading.inflection import FINITE
from ledger.intake.reading.tokens import Token, counts, has, naming, says
from ledger.intake.reading.vocabulary import CHANGING, DETERMINERS, IDLE, LOADED

_NEED_AN_OBJECT = ("without", "against", "under")
_OF_THE_GAME = ("troops", "agreement", "money", "not", "every")


def unaccounted(clause: Clause, used: set[Token], language: str, *, is_weighty: bool = False) -> list[Token]:
    """`used` are its order's own words. A subject, a reason or a piece of story may say almost anything."""
    tokens, is_bare = clause.tokens, not (naming(clause.tokens) or has(clause.core, "agreement"))
    free = {
        *_subject(clause),
        *(() if is_weighty and is_bare else (*_reasons(clause, language), *_story(clause))),
    }
    # With nothing of the game to bear on, any object counts, as in “I accept your compliments”.
    objects = [
        t for t in clause.after_head if is_bare and t.has("idle", "referee") and not has(tokens[:1], "to")
    ]
    objects = [t for t in objects if not t.is_plain and used.isdisjoint(tokens[tokens.index(t) :][:2])]
    return [
        token
        for index, token in enumerate(tokens)
        if not (token.kind or token in used)
        if (token.has(*CHANGING) if token in free else token in objects or not _is_idle(tokens, index, used))
    ]


def strangers(tokens: list[Token]) -> list[Token]:
    return [token for index, token in enumerate(tokens) if not (token.kind or _is_idle(tokens, index, ()))]


def _is_idle(tokens: list[Token], index: int, used: Collection[Token]) -> bool:
    token, before, after = tokens[index], tokens[max(index - 3, 0) : index], tokens[index + 1 : index + 5]
    if token.has(*LOADED):
        is_only = token.key == "ne" and any(word.key == "que" or word in used for word in after)
        return is_only or (token.has("vague") and naming(after[:2], "cell", "notation"))
    if token.has(*_NEED_AN_OBJECT) and not token.has("idle", "filler"):
        return any(word.kind or word in used or word.has("idle") for word in after)
    if token.has("troops", "every") and not naming(after[:3]):  # “3 archers and the rest”
        lead = [word for word in before if not word.has(*DETERMINERS)][-2:]
        if len(lead) == 2 and lead[0].count and lead[1].has("and"):
            return False
    is_name = token.text.istitle() and (has(before, "title") or has(after[:2], "title"))
    return token.is_plain or token.has(*IDLE) or is_name


def _subject(clause: Clause) -> list[Token]:
    """Who does it, as in “the old king”, has no bearing on what is done."""
    words = [token for token in clause.before_head if not (token.is_separator or token.has("filler"))]
    if not (words and clause.head and clause.form in FINITE) or has(words, "self", "they"):
        return []
    is_named = words[0].kind or words[0].has("definite", "mine") or words[0].text.istitle()
    return [t for t in words if not t.key.endswith(("ly", "ment"))] if is_named else []


def _reasons(clause: Clause, language: str) -> Iterator[Token]:
    """“Because winter is near”, “to keep them quiet”."""
    tokens, is_reason = clause.tokens, False
    for index, token in enumerate(tokens):
        verb = next((at for at in range(index + 1, len(tokens)) if not tokens[at].has("clitic")), index)
        is_purpose = token.key in ("pour", "to") and is_infinitive(tokens, verb, language)
        is_purpose |= token.key in ("pour", "for") and has(tokens[index + 1 :][:1], *DETERMINERS - {"one"})
        is_reason = token.has("because") or is_purpose or (is_reason and not token.is_separator)
        if is_reason:
            yield token


def _story(clause: Clause) -> Iterator[Token]:
    """A part that sets the scene or has a subject of its own, with nothing of the game in it, is story."""
    lead = [*clause.fronted[-1:], *clause.core[:2]]
    is_own = (clause.is_own or has(clause.before_head, "title")) and not says(lead, ":")
    for hanging in (clause.fronted * is_own, clause.trailing):
        sets_scene = bool(hanging) and hanging[0] is clause.tokens[0] and not has(lead, "and")
        starts = [index for index, token in enumerate(hanging) if not index or token.is_separator]
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            words = [t for t in hanging[start:end] if not (t.is_separator or t.is_stop or t.has("filler"))]
            subjects = ("definite", "mine") if counts(clause.tokens) else ("definite", "mine", "they")
            is_tale = has(words[:1], *subjects) and not has(words, *_OF_THE_GAME)
            if len(words) > 2 and (is_tale or (sets_scene and has(words, *DETERMINERS))):
                yield from words
