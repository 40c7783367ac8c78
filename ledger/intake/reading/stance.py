"""Whether a clause is meant, is story, or is for the referee to ask about."""

from itertools import pairwise
from typing import NamedTuple

from ledger.i18n import N_, _
from ledger.intake.reading.clauses import Clause, Subject, is_infinitive
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.sentences import Sentence
from ledger.intake.reading.tokens import Token, is_speech_tag
from ledger.intake.reading.vocabulary import OR_ELSE, ROLES

CONDITIONAL = N_("It hangs on a condition, which an order can't hold.")
UNSURE = N_("It isn't clear that this is done now.")
WHO = N_("It isn't clear who does this.")
CHOICE = N_("It leaves a choice open.")

_LONGEST_HEADING = 10
_UNREAL_ENDINGS = ("rais", "rait", "rions", "raient")
_FUTURE_ENDINGS = ("rai", "rons")
_POLITE = ("voudrais", "voudrions", "aimerais", "aimerions", "souhaiterais", "souhaiterions", "like")
_WISTFUL = ("bien", "tant", "tellement", "mais", "but")
_CORRECTING = ("non", "enfin", "pardon", "finalement", "no", "sorry", "actually")
_RECITING = ("vu", "considerant", "attendu", "whereas")  # the grounds of a decree
_DECREEING = ("arrete", "arretons", "pouvant")
_NOT_NOW = ("later", "earlier", "hearsay", "unreal", "perhaps", "stating", "foreign", "undone", "habit")


class Stance(NamedTuple):
    is_story: bool = False
    why: str = ""  # if it is in doubt; untranslated


MEANT, STORY = Stance(), Stance(is_story=True)


def of_place(sentence: Sentence, actor: str, turn: int) -> Stance:
    """What its markup, and the line that leads to it, make of a sentence."""
    if sentence.line.doubt or sentence.line.standing:
        return Stance(
            why=sentence.line.doubt or _("Part of this line is struck out, or shown as an example.")
        )
    above = sentence.frame.tokens if sentence.frame else []
    if above and above[0].key in _RECITING:
        return MEANT
    if _any(above, "if") and any(token.kind or token.has("not", "self", "you", "they") for token in above):
        return Stance(why=CONDITIONAL)
    if _any(above[-2:], "speech") or (_any(above, "hearsay") and sentence.tokens[-1].key == "!"):
        return Stance(why=UNSURE)
    above = above if len(above) <= _LONGEST_HEADING else above[-4:]
    above = [token for token in above if token.key not in _DECREEING]
    is_foreign = any(
        t.kind == "player" and actor not in t.values and t.role in ("", "of", "subject") for t in above
    )
    return Stance(why=UNSURE) if is_foreign or _any(above, *_NOT_NOW) or is_earlier(above, turn) else MEANT


def of_clause(clause: Clause, sentence: Sentence, turn: int, *, looks_back: bool) -> Stance:
    """`looks_back`: the sentence before told of an earlier turn."""
    tokens = sentence.tokens
    upto = tokens[: tokens.index(clause.core[-1]) + 1]
    if clause.form is VerbForm.YOU and _any(tokens, "referee") and not _any(tokens, "not"):
        return STORY if tokens[-1].key == "?" else Stance(why=UNSURE)  # they may be asked to give the order
    if _is_left_in_reserve(clause):
        return STORY
    if is_denied(clause) or _is_threat(clause, upto, sentence.language):
        return STORY
    if clause.subject is Subject.OTHER:
        return Stance(why=WHO) if _may_be_his_own(clause) and tokens[-1].key != "?" else STORY
    if _any([token for token in tokens if not token.has("filler", "and")][:1], "asking") and ":" not in (
        t.key for t in upto
    ):
        return STORY
    if tokens[-1].key == "?":  # “I recruit 3 archers, all right?” may be an order
        has_tag = clause.form is VerbForm.PRESENT and [token.key for token in tokens[len(upto) :][:1]] == [
            ","
        ]
        return Stance(why=UNSURE) if has_tag and all(token.key != "est-ce" for token in upto) else STORY
    is_polite = any(token.key in _POLITE for token in (*clause.before_head, clause.head) if token)
    if is_polite and any(token.key in _WISTFUL for token in tokens):
        return Stance(why=UNSURE)
    if _is_another_time(clause, upto, turn, looks_back) or (not is_polite and _is_unreal(clause, tokens)):
        return STORY
    is_by_others = _any(clause.after_head, "by") and not any(token.count for token in clause.after_head)
    if clause.passive and (is_by_others or _any(clause.before_head, "self")):
        return STORY
    if clause.leader and clause.led is None:
        clause.led = of_clause(clause.leader, sentence, turn, looks_back=looks_back)
    if clause.leader and (led := clause.led) != MEANT:
        is_shared = clause.leader.form is not VerbForm.PRESENT or is_denied(clause.leader)
        return STORY if led == STORY and is_shared else Stance(why=led.why or UNSURE)
    if _is_conditional(clause, tokens) or _answers_a_move(clause, upto):
        return Stance(why=CONDITIONAL)
    is_either = [token.key for token in upto].count("soit") > 1 or _any(
        clause.fronted[-1:] or upto[: -len(clause.core)][-1:], "or"
    )
    if is_either or any(token.has("or") for token in clause.tokens if not token.bracketed):
        return Stance(why=CHOICE)
    if clause.subject is Subject.UNKNOWN and _is_anybody(clause):
        return Stance(why=WHO)
    if _is_hedged(clause, tokens, turn) or _may_be_governed(clause, sentence.language):
        return Stance(why=UNSURE)
    return MEANT


def takes_back(sentence: list[Token]) -> bool:
    """“Just kidding”, “EDIT: 15”, “Or rather 4”."""
    words = [token for token in sentence if token.key[0].isalnum()]
    if words and words[0].has("or"):
        return True
    has_figure = any(token.kind in ("number", "money") or token.count for token in words)
    if has_figure and words[0].key in _CORRECTING and len(words) < 8 and not _any(words, "self"):
        return True
    if len(words) < 7 and _any(words, "scoffing") and not any(token.kind for token in words):
        return True
    said = [index for index, token in enumerate(words) if token.has("unsaid")]
    return bool(said) and all(
        token.key not in ("ne", "not", "sans") for token in words[max(said[0] - 2, 0) : said[0]]
    )


def is_earlier(tokens: list[Token], turn: int) -> bool:
    return any(token.has("earlier") or (token.kind == "date" and token.values[0] < turn) for token in tokens)


def _any(tokens: list[Token], *classes: str) -> bool:
    return any(token.has(*classes) for token in tokens)


def _may_be_his_own(clause: Clause) -> bool:
    """“Ys will get 30 UM”, and “Ys is arming, so 4 archers to C5”, where Ys may not be the doer."""
    if clause.who and _any(clause.core, "receiving"):
        return any(token.kind == "money" for token in clause.core)
    has_no_subject = all(token.is_small or token.count for token in clause.before_head)
    is_listed = clause.head is not None and clause.form is VerbForm.NOUN and clause.core[0].key == ","
    return is_listed and has_no_subject and any(token.count for token in clause.core)


def _is_left_in_reserve(clause: Clause) -> bool:
    """“The rest stays in reserve” changes nothing."""
    tokens = clause.tokens
    is_kept = clause.head.has("kept") if clause.head else _any(tokens, "kept")
    has_place = any(token.kind == "cell" for token in tokens)
    return is_kept and not has_place and any(token.key == "reserve" for token in clause.core)


def is_denied(clause: Clause) -> bool:
    if _any(list(clause.cued), "not"):
        return False
    if clause.head is None:
        ends = (
            index for index, token in enumerate(clause.core) if token.kind or (index and token.is_separator)
        )
        near = clause.core[: next(ends, None)]
    else:
        has_object = any(token.kind for token in clause.after_head[:1])
        near = clause.before_head + ([] if has_object else clause.after_head[:2])
    denials = [token.key for token in near if token.has("not")]
    is_only = denials == ["ne"] and any(token.key == "que" for token in clause.after_head)
    return bool(denials) and not is_only


def _is_threat(clause: Clause, upto: list[Token], language: str) -> bool:
    """“Pay us, or we attack”, and “One more word and I declare war”."""
    first = next((token for token in upto if token.has("threat") or not token.has("filler")), upto[0])
    is_addressed = not first.kind and first.key.partition("-")[0].endswith("ez")
    is_addressed = is_addressed and first.key not in ("chez", "assez", "sachez", "veuillez")
    if clause.head is None:
        return is_addressed
    if (
        language == "en"
        and clause.subject is Subject.NONE
        and clause.head.key != "let"
        and _any(clause.after_head[:1], "me")
    ):
        return True
    before = upto[: upto.index(clause.head)]
    if any(token.has("or") or (token.has("if") and token.key in OR_ELSE) for token in before):
        return is_addressed or any(token.has("you", "me") for token in before[:3] if token not in clause.core)
    is_dared = is_addressed or (first.has("threat") and first in clause.fronted)
    return is_dared and any(token.key in ("et", "and") for token in clause.core[:2])


def _is_another_time(clause: Clause, upto: list[Token], turn: int, looks_back: bool) -> bool:
    opening = [token for token in (*clause.fronted, *clause.core) if token not in clause.cued]
    is_put_off = any(word.key in ("dans", "in") and after.kind == "turn" for word, after in pairwise(opening))
    if is_put_off or _any(opening, "later"):
        return True
    if clause.head is None or clause.form in (VerbForm.PAST, VerbForm.PARTICIPLE):
        return looks_back or is_earlier([*upto, *clause.tokens], turn)
    is_reminder = is_earlier(clause.tokens, turn) and _any(clause.tokens, "self")
    is_reminder = is_reminder and not _any(clause.tokens, "fallen")
    return clause.form is VerbForm.NOUN and (is_reminder or _any(clause.after_head, "was"))


def _is_unreal(clause: Clause, sentence: list[Token]) -> bool:
    if clause.form is VerbForm.UNREAL or _any(clause.before_head, "unreal"):
        return True
    is_topic = clause.form is VerbForm.INFINITIVE and not clause.before_head
    if is_topic and any(map(_is_supposed, sentence)):
        return True  # « Signer, ce serait tout perdre »
    if any(token.has("unreal") and token.key in ("place", "were") for token in clause.fronted):
        return True
    return clause.form not in FINITE and any(
        _is_supposed(token) for token in clause.core if token is not clause.head
    )


def _is_supposed(token: Token) -> bool:
    has_ending = token.key.endswith(_UNREAL_ENDINGS) and token.key not in ("retrait", "frais")
    return not token.kind and (token.has("unreal") or has_ending)


def _is_conditional(clause: Clause, sentence: list[Token]) -> bool:
    start = sentence.index(clause.core[0])
    is_last = all(token in clause.tokens or token.is_stop for token in sentence[start:])
    for index, token in enumerate(sentence):
        if token.has("if"):
            is_idle = all(
                t.has("if") or t.is_small or t.key in ("où", "possible", "besoin") for t in sentence[index:]
            )
            opens_another = index > start and sentence[index - 1].key in ("et", "mais", "and", "but", ";")
            is_for_a_plan = token not in clause.tokens and any(t.kind == "percent" for t in sentence[index:])
            if not (is_idle or is_for_a_plan) and (is_last or not opens_another):
                return True
    return False


def _answers_a_move(clause: Clause, upto: list[Token]) -> bool:
    """“You move, I attack” is a condition with no “if”."""
    before = upto[: -len(clause.core)]
    is_joined = any(token.key in ("et", "and") for token in (*before[-1:], clause.core[0]))
    if (
        is_joined
        and before == clause.fronted
        and _any(before[:1], "one")
        and not any(t.count for t in clause.before_head)
    ):
        return True  # “One wrong look and we declare war”
    start = next((at for at, token in enumerate(before) if not (token.kind or token.is_separator)), None)
    if start is None or not before[start].has("you") or clause.core[0].key == ":":
        return False
    verb = next((token.key for token in before[start + 1 :] if not token.has("clitic")), "")
    return verb not in (
        "as",
        "avez",
        "auras",
        "aurez",
        "es",
        "etes",
        "have",
        "are",
        "were",
    ) and not verb.endswith("ed")


def _is_shown(clause: Clause, before: list[Token]) -> bool:
    """A bare verb after a sentence and a colon, as in “the wording is: recruit 2 archers”."""
    is_bare = clause.form is VerbForm.PRESENT and [token.key for token in clause.before_head] == [":"]
    is_noun = _any(clause.after_head[:1], "of", "at", "with") and not _any(clause.after_head[:1], "some")
    is_told = _any(before, "be", "that", "you", "theirs", "they", "obliged", "perhaps")
    return is_bare and is_told and not is_noun


def _is_dialogue(clause: Clause, sentence: list[Token]) -> bool:
    """« J'attaque C5 ! braille l'acteur »."""
    after = sentence[sentence.index(clause.core[0]) :]
    return any(
        (sign.is_stop or sign.key == ",")
        and is_speech_tag(word)
        and not any(token.kind not in ("", "player") for token in rest[:1])
        and not (word.key == "dit" and rest and rest[0].text.istitle() and _any(after, "agreement"))
        for sign, word, *rest in (after[at : at + 3] for at in range(len(after) - 1))
    )


def _is_urged(clause: Clause) -> bool:
    """“My generals want to attack”, which is no decision yet."""
    is_by_others = not clause.who and not any(token.has("self") for token in clause.before_head)
    is_wished = clause.head is not None and clause.head.has("urging") and clause.is_open
    has_verb = any(call.form is VerbForm.INFINITIVE for call in clause.calls)
    return is_wished and has_verb and is_by_others and not all(t.is_small for t in clause.before_head)


def _is_anybody(clause: Clause) -> bool:
    """“A wise king garrisons B5”."""
    words = [token for token in clause.before_head if not (token.is_separator or token.has("filler", "and"))]
    return (
        _any(words[:1], "one")
        and len(words) > 1
        and not clause.passive
        and not any(t.kind or t.has("troops") or t in clause.cued for t in words)
    )


def _is_hedged(clause: Clause, sentence: list[Token], turn: int) -> bool:
    cued = clause.cued
    before = sentence[: sentence.index(clause.core[0])]
    core = [token for token in clause.core if token not in cued]
    remarks = [token for token in clause.tokens if token not in clause.core]
    if any(token.has("hearsay", "habit") for token in sentence if token not in cued):
        return True
    if _is_dialogue(clause, sentence) or _is_urged(clause):
        return True
    if any(token.has("threat") and token.key != "que" for token in before) or _any(before[:4], "later"):
        return True
    if _any(before, "foreign") and ":" in (before[-1].key, clause.core[0].key) and len(before) < 6:
        return True  # “The jester cries: I attack”
    if _is_shown(clause, before):
        return True
    if clause.head and clause.head.key.endswith(_FUTURE_ENDINGS) and _any(core, "someday"):
        return True
    has_own_subject = _any(remarks, "self", "you", "they", "that") or any(t.key == "rien" for t in remarks)
    if _any(
        [*core, *(token for token in remarks if token.bracketed or not has_own_subject)], "perhaps", "later"
    ):
        return True
    if (
        not has_own_subject
        and _any(clause.trailing, "not")
        and any(t.key in ("mais", "but") for t in clause.trailing)
    ):
        return True
    if any(token.kind == "date" and token.values[0] > turn for token in core):
        return True
    if not _any(list(cued), "not") and any(
        t.has("undone", "not") and t.key not in ("ne", "attendant") for t in core
    ):
        return True
    opening = [*clause.fronted, *clause.before_head]
    if clause.subject is Subject.UNKNOWN and clause.fronted and opening[0].key in ("dans", "in"):
        return True  # “In the play, the hero attacks”
    if clause.form is VerbForm.PAST:  # one that says where or when is a tale, unless it says “this turn”
        is_now = any(token.has("turn") and token.has("filler") for token in clause.tokens)
        return not is_now and any(token.has(*ROLES) and not token.has("filler") for token in opening[:1])
    return is_earlier(
        [
            token
            for token in (clause.before_head if clause.form in FINITE else opening)
            if token.key != "deja"
        ],
        turn,
    )


def _may_be_governed(clause: Clause, language: str) -> bool:
    """Whether a word that isn't known could govern the order, as “hesitate” does in “I hesitate to sign”."""
    if clause.head is None:
        return False
    if clause.is_open and _carries_another_verb(clause, language):
        return True
    cued = clause.cued
    known = ("have", "be", "was", "not", "that")
    strangers = [
        t
        for t in clause.before_head
        if not (t.kind or t.is_plain or t in cued or t.has(*known) or t.key in _POLITE)
    ]
    if clause.form in FINITE:
        pronoun = next(
            (at for at, token in enumerate(strangers) if token.has("self", "they")), len(strangers)
        )
        return not all(token.has("self") or token.key.endswith("ly") for token in strangers[pronoun + 1 :])
    if clause.form is VerbForm.GERUND and language == "fr":
        return True
    if clause.form is VerbForm.INFINITIVE:
        is_bound = _any(clause.before_head, "obliged") and not any(
            token.is_quantity for token in clause.tokens
        )
        if is_bound or any(token.has("gladly") or token.key in _POLITE for token in clause.before_head):
            if clause.subject is Subject.UNKNOWN and _any(strangers[-1:], "gladly"):
                return False
            return not all(token.has("self", "obliged", "gladly", "unreal") for token in strangers)
        if not clause.leader and any(not (t.kind or t.is_plain or t.bracketed) for t in clause.trailing):
            return True
    is_entrusted = any(t.count and t.role == "to" for t in clause.after_head)  # « sa garde est confiée à »
    if is_entrusted and not _any(clause.after_head, "was") and not strangers:
        return False
    is_stated = any(t.has("be", "was", "have") and t.key not in ("a", "soit") for t in clause.after_head)
    is_stated = is_stated or (clause.form is VerbForm.INFINITIVE and _any(clause.after_head, "stating"))
    has_article = _any(clause.before_head, "definite", "mine", "theirs") and not clause.leader
    is_stated = is_stated or (has_article and _any(clause.trailing[:3], "be", "was"))
    says_more = any(not (token.kind or token.is_plain or token in cued) for token in clause.after_head)
    may_have_adjective = clause.form is VerbForm.NOUN and not has_article and not _any(strangers, "self")
    return len(strangers) > may_have_adjective or is_stated or (has_article and says_more)


def _carries_another_verb(clause: Clause, language: str) -> bool:
    """As in “I send 2 ships to explore”, where “explore” is no order here."""
    tokens, cued = clause.tokens, clause.cued
    if {"money", "player"} <= {token.kind for token in clause.core} and language == "en":
        return False  # “to keep them quiet” only says why
    start = len(clause.fronted) + len(clause.before_head)
    strong = [
        tokens.index(call.tokens[0])
        for call in clause.calls
        if not call.cue.weak and call.tokens[0] in tokens
    ]
    purposes = [index for index, token in enumerate(tokens) if index > start and token.key == "pour"]
    end = min(strong) if strong else min([*purposes, len(clause.fronted) + len(clause.core)])
    return any(
        is_infinitive(tokens, index, language)
        and tokens[index] not in cued
        and not tokens[index].has("carrier")
        for index in range(start + 1, end)
    )
