"""Whether a clause is meant, is story, or is for the referee to ask about."""

from itertools import pairwise, takewhile
from typing import NamedTuple

from ledger.i18n import N_, _
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.sentences import Sentence
from ledger.intake.reading.tokens import Token, counts, has, is_speech_tag, measures, naming, says
from ledger.intake.reading.vocabulary import ROLES

CONDITIONAL = N_("It hangs on a condition, which an order can't hold.")
UNSURE = N_("It isn't clear that this is done now.")
WHO = N_("It isn't clear who does this.")
CHOICE = N_("It leaves a choice open.")

_LONGEST_HEADING = 10
_UNREAL_ENDINGS = ("rais", "rait", "rions", "raient")
_POLITE = "voudrais voudrions aimerais aimerions souhaiterais souhaiterions like"
_STRUCK = N_("Part of this line is struck out, or shown as an example.")
_NOT_NOW = ("later", "earlier", "hearsay", "unreal", "perhaps", "stating", "foreign", "undone", "habit")


class Stance(NamedTuple):
    is_story: bool = False
    why: str = ""  # if it is in doubt; untranslated


MEANT, STORY = Stance(), Stance(is_story=True)


def of_place(sentence: Sentence, actor: str, turn: int) -> Stance:
    """What its markup, and the line that leads to it, make of a sentence."""
    if sentence.line.doubt or sentence.line.standing:
        return Stance(why=sentence.line.doubt or _(_STRUCK))
    above = sentence.frame.tokens if sentence.frame else []
    if has(above, "if") and (naming(above) or has(above, "not", "self", "you", "they")):
        return Stance(why=CONDITIONAL)
    above = above if len(above) <= _LONGEST_HEADING else above[-4:]
    is_foreign = any(t.kind == "player" and actor not in t.values and t.role in ("", "of") for t in above)
    return (
        Stance(why=UNSURE)
        if is_foreign or has(above, "speech", *_NOT_NOW) or is_earlier(above, turn)
        else MEANT
    )


def of_clause(clause: Clause, sentence: Sentence, turn: int, *, looks_back: bool) -> Stance:
    """`looks_back`: the sentence before told of an earlier turn."""
    tokens = sentence.tokens
    upto = tokens[: tokens.index(clause.core[-1]) + 1]
    is_kept = has(clause.core, "kept") and says(clause.core, "reserve") and not naming(clause.tokens, "cell")
    is_supposed = has(upto[:6], "supposing") and not says(upto, "exemple")
    if is_kept or is_supposed or is_denied(clause) or clause.subject is Subject.OTHER:
        return STORY
    if tokens[-1].key == "?":  # “I recruit 3 archers, all right?” may be an order
        has_tag = clause.form is VerbForm.PRESENT and says(tokens[len(upto) :][:1], ",")
        is_exact = clause.form is not VerbForm.UNREAL and measures(clause.core)
        is_meant = (has_tag or is_exact) and not has(tokens, "if", "asking", "hearsay")
        return Stance(why=UNSURE) if is_meant else STORY
    is_polite = says(clause.core, _POLITE)
    if _is_another_time(clause, upto, turn, looks_back) or (not is_polite and _is_unreal(clause, tokens)):
        return STORY
    is_by_others = has(clause.after_head, "by") and not counts(clause.after_head)
    if clause.passive and (is_by_others or has(clause.before_head, "self")):
        return STORY
    if clause.leader and clause.led is None:
        clause.led = of_clause(clause.leader, sentence, turn, looks_back=looks_back)
    if clause.leader and (led := clause.led) != MEANT:
        is_shared = clause.leader.form is not VerbForm.PRESENT or is_denied(clause.leader)
        return STORY if led == STORY and is_shared else Stance(why=led.why or UNSURE)
    if _is_conditional(clause, tokens):
        return Stance(why=CONDITIONAL)
    if sum(token.key == "soit" for token in tokens) > 1 or has(upto + clause.tokens, "or"):
        return Stance(why=CHOICE)
    is_wistful = is_polite and says(tokens, "bien mais but")
    return Stance(why=UNSURE) if is_wistful or _is_hedged(clause, tokens) else MEANT


def of_proposal(clause: Clause, sentence: Sentence, worth: Stance) -> Stance:
    """A condition is one of its terms, and it is often put as a question: “Would you like an alliance?”."""
    is_soft = sentence.tokens[-1].key == "?" or clause.form is VerbForm.UNREAL or has(clause.core, "unreal")
    if worth == STORY and is_soft and not is_denied(clause):
        return Stance(why=UNSURE)
    return MEANT if worth.why in (CONDITIONAL, CHOICE) else worth


def may_answer(clause: Clause, sentence: list[Token]) -> bool:
    """What one won't do about an offer or an attack may be one's answer."""
    is_firm = not has(sentence, "if", "later", "earlier", "unreal") and sentence[-1].key != "?"
    return is_firm and clause.form is not VerbForm.PAST


def is_earlier(tokens: list[Token], turn: int) -> bool:
    return any(token.has("earlier") or (token.kind == "date" and token.values[0] < turn) for token in tokens)


def is_denied(clause: Clause) -> bool:
    if clause.head is None:
        near = list(takewhile(lambda token: not (token.kind or token.is_separator), clause.core))
    else:
        near = clause.before_head + ([] if naming(clause.after_head[:1]) else clause.after_head[:2])
    denials = [token.key for token in near if token.has("not")]
    is_only = denials == ["ne"] and says(clause.after_head, "que")
    return bool(denials) and not is_only and not has(clause.cued, "not")


def _is_addressed(words: list[Token]) -> bool:
    is_command = any(
        t.key.partition("-")[0].endswith("ez") and not t.has("telling", "idle", "at") for t in words[:1]
    )
    return is_command or has((token for token in words[:3] if not token.has("self")), "you")


def _is_another_time(clause: Clause, upto: list[Token], turn: int, looks_back: bool) -> bool:
    opening = [token for token in (*clause.fronted, *clause.core) if token not in clause.cued]
    if has(opening, "later"):
        return True
    if clause.head is None or clause.form in (VerbForm.PAST, VerbForm.PARTICIPLE):
        return looks_back or is_earlier([*upto, *clause.tokens], turn)
    is_reminder = is_earlier(clause.tokens, turn) and has(clause.tokens, "self")
    is_reminder = is_reminder and not has(clause.tokens, "fallen")
    return clause.form is VerbForm.NOUN and (is_reminder or has(clause.after_head, "was"))


def _is_unreal(clause: Clause, sentence: list[Token]) -> bool:
    if clause.form is VerbForm.UNREAL or has(clause.before_head, "unreal"):
        return True
    is_topic = clause.form is VerbForm.INFINITIVE and not clause.before_head
    if is_topic and any(map(_is_supposed, sentence)):
        return True  # « Signer, ce serait tout perdre »
    return clause.form not in FINITE and any(_is_supposed(t) for t in clause.core if t is not clause.head)


def _is_supposed(token: Token) -> bool:
    has_ending = token.key.endswith(_UNREAL_ENDINGS) and token.key not in ("retrait", "frais")
    return not token.kind and (token.has("unreal") or has_ending)


def _is_conditional(clause: Clause, sentence: list[Token]) -> bool:
    start = sentence.index(clause.core[0])
    is_last = all(token in clause.tokens or token.is_stop for token in sentence[start:])
    for index, token in enumerate(sentence):
        if token.has("if"):
            opens_another = index > start and sentence[index - 1].key in ("et", "mais", "and", "but", ";")
            is_for_a_plan = token not in clause.tokens and naming(sentence[index:], "percent")
            if not is_for_a_plan and (is_last or not opens_another):
                return True
    return False


def _is_hedged(clause: Clause, sentence: list[Token]) -> bool:
    """By words that are idle alone, or that belong to another clause."""
    cued = clause.cued
    is_dialogue = any(not sign.key.isalpha() and is_speech_tag(word) for sign, word in pairwise(sentence))
    if is_dialogue or has((token for token in sentence if token not in cued), "hearsay", "habit"):
        return True
    doer = [token for token in clause.before_head if not (token.is_separator or token.has("filler"))]
    is_urged = clause.head and clause.head.has("urging") and not (clause.who or has(doer, "self"))
    is_anybody = has(doer[:1], "one") and has(doer, "title") and not clause.passive
    if doer and (is_urged or is_anybody):
        return True  # “My generals want to attack”, “A wise king garrisons B5”
    before = sentence[: sentence.index(clause.core[0])]
    link = before[-1:] + clause.core[:1]
    is_cited = has(before, "foreign") and has(before, "telling", "speech")
    is_dare = has(before[:2], "one") and says(link, "et and") and not measures(before)
    if has(before, "later") or (is_cited if says(link, ":") else _is_addressed(before) or is_dare):
        return True  # “The jester says: I attack”, “You move, I attack”
    if clause.form is VerbForm.PAST:  # one that says where or when is a tale, unless it says “this turn”
        opening = [*clause.fronted, *clause.before_head][:1]
        return not has(clause.tokens, "now") and has(opening, *ROLES) and not has(opening, "filler")
    is_priced = clause.form is VerbForm.INFINITIVE and has(clause.after_head, "stating")
    is_stated = is_priced or has(set(clause.after_head + clause.trailing[:3]) - cued, "be", "was")
    return is_stated and clause.form not in FINITE
