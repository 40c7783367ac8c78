"""Words that give no order are story only if something shows that they are. The rest is asked about."""

import re
from itertools import pairwise

from ledger.intake.reading.accounting import strangers
from ledger.intake.reading.clauses import Clause
from ledger.intake.reading.grammar import Call
from ledger.intake.reading.tokens import Token, counts, has, measures, naming, says
from ledger.intake.reading.vocabulary import DETERMINERS

_PAST = re.compile(r"fit|dit|told|came|went|(?!fait|plait|red$)\w+(?:ait|aient|[eiu]rent|[^e]ed|\w\w[^r]a)")
_GAPS = (",", ";", ":", "-", "but", "mais", "so", "donc")
_AIMS = ("to", "for", "at")
_AUTHOR = ("self", "me", "mine")
_NOUNS = ("agreement", "money", "due", "troops", "token")
_NAMES = ("player", "unit", "troop", "cell", "agreement", "resource", "rate", "unknown")


def is_narrated(tokens: list[Token]) -> bool:
    return any(not token.kind and _PAST.fullmatch(token.key) for token in tokens)


def may_hold_order(clause: Clause, calls: list[Call], actor: str, *, looks_back: bool) -> bool:
    """Whether a part of it has a figure, a thing of the game or a deed, and no sign of story of its own."""
    tokens = clause.tokens
    is_involved = _involves(tokens, actor) or has(tokens, "receiving", "referee")
    for part in () if has(tokens[:6], "supposing", "ahead") else _parts(tokens):
        is_perfect = any(t.text.endswith("é") for t in part) and says(part, "ai avons ont")
        is_told = is_perfect or has(part, "was") or (is_narrated(part) and not has(part, "will"))
        is_old = is_told and (looks_back or has([*tokens[:4], *part], "earlier"))
        is_foreign = not is_involved and clause.head in part and any(t.role == "subject" for t in part)
        if is_old or is_foreign or says(part[:1], "merci thanks thank") or _is_unmeant(part):
            continue
        is_stated = has((t for t in part[:4] if not t.has("due")), "stating", "kept") and not is_told
        is_stated &= clause.head not in part and not any(t.kind and t.role in _AIMS for t in part)
        is_stated |= len(tokens) == 1 and naming(tokens, "money")
        if _has_figure(part, actor):
            if not (is_stated or (part[-1].key == "?" and has(tokens, "asking", "if"))):
                return True
        elif not (is_told or is_stated or part[-1].key == "?") and _is_of_game(part, clause, calls, actor):
            return True
    return False


def _parts(tokens: list[Token]) -> list[list[Token]]:
    """A list of units is one part."""
    parts: list[list[Token]] = [[]]
    for token, after in pairwise([*tokens, tokens[-1]]):
        is_gap = token.key in _GAPS and not (counts(parts[-1]) and after.count)
        if is_gap or token.has("because") or (token.has("and") and after.has("self")):
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _involves(tokens: list[Token], actor: str) -> bool:
    return has(tokens, *_AUTHOR) or any(actor in token.values for token in tokens)


def _is_unmeant(part: list[Token]) -> bool:
    """By a denial or a supposition that comes before what it names. A wish is meant."""
    lead = part[: next((at for at, token in enumerate(part) if token.is_quantity), 6)]
    is_wish = measures(part) or says(lead, "will like love think aimerais aimerions voudrais voudrions")
    is_undoing = has(lead, "correcting", "asking", "adding") or (has(part, "mine") and has(part, "agreement"))
    is_denied = has((token for token in lead if token.key != "ne"), "not") and not is_undoing
    is_put_off = has(lead if measures(part) else part, "later")
    return is_denied or is_put_off or (has(lead, "unreal", "hearsay") and not is_wish)


def _has_figure(part: list[Token], actor: str) -> bool:
    """Or words that stand for one, as “the same as last time” does. “An elephant trumpets” has none."""
    is_same = (has(part, "likewise") or says(part[:1], "comme")) and has(part, "earlier", "habit")
    is_for_another = any(t.kind == "player" and actor not in t.values for t in part)
    is_sum = is_for_another and (naming(part, "number") or has(part, "money", "due"))
    is_more = naming(part, "number") and (naming(part, "rate") or has(part, "adding"))
    figures = [t for t in part if t.kind != "number" and not (t.count == 1 and t is part[0])]
    return is_same or is_sum or is_more or measures(figures)


def _is_of_game(part: list[Token], clause: Clause, calls: list[Call], actor: str) -> bool:
    """One name alone is scenery: it takes two, or the author, or an aim. The author's deed takes none."""
    if any("action" in call.cue.preset and call.tokens[0] in part for call in calls):
        return True
    things = {t for t in part if (t.kind in _NAMES or t.has(*_NOUNS)) and actor not in t.values}
    things -= {token for token in part if token.key == "reserve"}  # where units go by default
    if (is_narrated(clause.tokens) and not has(part, *_AUTHOR)) or (
        has(clause.tokens, "life") and not things
    ):
        return False
    cued = {c.tokens[0] for c in calls if not c.cue.weak or len(c.tokens) > 1}.intersection(part)
    is_own = clause.is_own and clause.head in part and not has(clause.fronted[:1], "definite")
    is_own |= _involves(part, actor)
    is_aimed = any(t.kind and (t.role in ("to", "against") or t.text[-1].isdigit()) for t in things)
    is_aimed |= bool(cued) and has(part, "there")
    is_doer = has(part, "self") or part[0].has("mine") or actor in part[0].values
    is_deed = is_doer and has(part[1:], *DETERMINERS) and not has(part, "talking", "you")
    signs = len(things | cued) + is_own + is_aimed
    return signs > 1 or naming(part, "agreement") or (is_deed and bool(strangers(part)))
