"""Finding the word that heads a clause, its tense or mood there, and its subject."""

from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.grammar import Call, Grammar
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.tokens import Token
from ledger.intake.reading.vocabulary import DETERMINERS, ROLES

_OFFERS = ("proposition", "proposal")  # « la proposition » is one that was made already


def calls_in(piece: list[Token], sentence: list[Token], grammar: Grammar) -> list[Call]:
    start = sentence.index(piece[0])
    return [
        call
        for index, token in enumerate(piece, start=start)
        if not any(before.has("against", "without") for before in sentence[max(index - 2, start) : index])
        if not (
            token.has("troops")
            and any(t.has("of", "from") and not t.has("some") for t in sentence[max(index - 2, 0) : index])
        )
        if not (token.has("fallen", "hired") and index and _is_troops(sentence[index - 1]))
        if not (token.has("fallen") and index > 1 and _is_place_said_to_be(sentence[index - 2 : index]))
        if not (token.has("as") and "é" in token.text[-3:] and index and not sentence[index - 1].has("be"))
        if not (token.key in _OFFERS and index and sentence[index - 1].key in ("la", "votre", "ta", "your"))
        for call in grammar.calls(sentence, index)
    ]


def _is_troops(token: Token) -> bool:
    return bool(token.count) or token.kind == "army" or token.has("troops")


def _is_place_said_to_be(before: list[Token]) -> bool:
    """« C5 est perdue » names no losses."""
    return before[0].kind == "cell" and not before[0].role and before[1].has("be")


class _Head(NamedTuple):
    token: Token
    calls: list[Call]
    form: VerbForm
    passive: bool


def find_head(
    clause: Clause,
    sentence: list[Token],
    grammar: Grammar,
    taken: set[Token],
    agents: list[Token],
    *,
    of_terms: bool,
) -> None:
    """`taken` has the words that an earlier clause's cue runs on to, and `agents` the units after a “by”."""
    piece, calls = clause.core, calls_in(clause.core, sentence, grammar)
    heads = []
    for index, token in enumerate(piece):
        own = [call for call in calls if call.tokens[0] is token]
        if token not in taken and (own or token.has("carrier")):
            forms = reduce(or_, (call.form for call in own)) if own else grammar.carrier_form(token.key)
            is_last = all(after.is_small for after in piece[index + 1 :])
            form, passive = _form_in_place(
                VerbForm.NOUN if token.key == "mise" else forms,
                piece[:index],
                token,
                grammar.language,
                is_last,
            )
            is_noun = form in (VerbForm.NOUN, VerbForm.GERUND)
            if of_terms or not (is_noun and _is_complement(piece[:index], piece[0] is sentence[0])):
                heads.append(_Head(token, own, form, passive))
    if not heads:
        return
    head = _foremost(heads, piece)
    clause.head, clause.form, clause.passive = head.token, head.form, head.passive
    clause.calls = [*head.calls, *(call for call in calls if head.token in call.tokens[1:])]
    described = [
        other.token
        for other in heads
        if other.form is VerbForm.PARTICIPLE and other.token in clause.before_head
    ]
    if (
        head.form is VerbForm.NOUN
        or all(t.kind == "cell" or t.is_small for t in clause.before_head)
        or (head.passive and head.form is VerbForm.PRESENT)
    ):
        for token in agents:
            token.role = "with" if token.role == "by" else token.role
        agents.clear()
    for token in clause.before_head if described else ():
        if token.kind == "cell" and token.role == "at":
            token.role = "from"  # “the units posted at G5 go back”
    for units, word, *rest in (piece[at:] for at in range(piece.index(head.token) + 1, len(piece) - 2)):
        cell = next((token for token in rest if token.kind), word)
        if _is_troops(units) and word.has("posted") and (cell.kind, cell.role) == ("cell", "at"):
            cell.role = "from"  # “I recall the units posted at G5”
            described.append(word)
    if clause.is_open:
        phrases = {call.cue.phrase for call in head.calls}
        clause.calls = [
            call
            for call in calls
            if call.tokens[0] not in described
            if head.token.has("carrier") or call.cue.phrase in phrases or not call.tokens[0].has("troops")
        ]
    denials = [call for call in clause.calls if any(token.has("not") for token in call.tokens)]
    if denials and not of_terms:  # « je ne défends pas » is no defence
        clause.calls = denials


def _foremost(heads: list[_Head], piece: list[Token]) -> _Head:
    """The first conjugated verb, or else the first word of any form."""
    if len(heads) > 1 and heads[0].token.has("troops") and piece[0].has("definite", "mine"):
        heads = heads[1:]  # “the garrison” is the subject
    first = heads[0]
    is_paired = [head.token for head in heads[:2]] == piece[:2] and len(heads) > 1
    if is_paired and first.token.has("agreement") and heads[1].form is VerbForm.PARTICIPLE and heads[1].calls:
        return heads[1]  # « offre déclinée »
    conjugated = [head for head in heads if head.form in FINITE]
    if first.form is VerbForm.NOUN and first.calls and first.token is piece[0]:
        conjugated = [
            head for head in conjugated if head.passive
        ]  # what follows such a noun only completes it
    if not conjugated and first.token.has("agreement"):  # « proposition rejetée »
        conjugated = [head for head in heads if head.form is VerbForm.PARTICIPLE and head.calls]
    return conjugated[0] if conjugated else first


def _is_complement(before: list[Token], opens_sentence: bool) -> bool:
    """Whether a noun only completes something else, as “help” does in “with the help of”."""
    lead = next((token for token in before if token.has(*ROLES) and not token.has("filler", "some")), None)
    if lead is None or any(token.count or token.kind == "army" or token.has("some") for token in before):
        return False
    return not opens_sentence or lead is not before[0] or not lead.has("to", "at")


def _form_in_place(
    form: VerbForm, before: list[Token], token: Token, language: str, is_last: bool
) -> tuple[VerbForm, bool]:
    """Which of its forms a word has where it stands, and whether it is passive."""
    near = [t for t in before if not t.has("filler", "not") or t.has("have", "be", "was")]
    previous = near[-1] if near else None
    has_pronoun = any(t.has("self", "they", "you") for t in before) or (
        len(near) > 1 and near[0].has("and") and len(near) == 2
    )
    if previous and previous.has("have", "be", "was") and previous.text != "à":
        if VerbForm.PARTICIPLE in form:
            is_passive = not previous.has("have") and not any(t.key in ("se", "me") for t in before)
            is_past = previous.has("have", "was") or previous.key in ("ete", "been") or not is_passive
            return VerbForm.PAST if is_past else VerbForm.PRESENT, is_passive
        if VerbForm.GERUND in form and language == "en":
            return VerbForm.UNREAL if previous.has("was") else VerbForm.PRESENT, False
    is_clitic = (
        previous is not None
        and previous.has("clitic")
        and (
            has_pronoun
            or VerbForm.INFINITIVE in form
            or not previous.has(*DETERMINERS, *ROLES)
            or (len(near) > 1 and (near[-2].kind == "player" or near[-2].key == "se"))
            or (is_last and previous.key in ("le", "la") and len(near) > 2 and not near[-2].is_plain)
        )
    )
    if previous and previous.has(*DETERMINERS, *ROLES) and not is_clitic:
        is_verb = VerbForm.INFINITIVE in form and (language == "fr" or previous.key == "to")
        return VerbForm.INFINITIVE if is_verb else VerbForm.NOUN, False
    if VerbForm.PARTICIPLE in form and token.text.lower().rstrip("es").endswith("é"):
        return VerbForm.PARTICIPLE, False
    return next(
        one
        for one in (*FINITE, VerbForm.INFINITIVE, VerbForm.NOUN, VerbForm.PARTICIPLE, VerbForm.GERUND)
        if one in form
    ), False


def find_subject(clause: Clause, actor: str) -> None:
    words = [
        token
        for token in clause.before_head
        if not (token.is_separator or token.has("filler", "not", "if", "that"))
    ]
    if any(
        (one.has("mine") and other.key == "part") or (one.key == "from" and other.key in ("us", "me"))
        for one, other in pairwise(clause.core)
    ):
        clause.subject = Subject.SELF  # « X recevra de notre part »
        return
    if not words:
        is_addressed = clause.form is VerbForm.YOU
        clause.subject = Subject.OTHER if is_addressed else Subject.NONE
        return
    if (
        not clause.head
        and len(words) == 1
        and words[0].kind
        and len(clause.core) < 4
        and clause.core[0].key == ","
    ):
        return  # whom the sentence speaks to
    named = next(
        (t for t in words if t.kind == "player" and (t.role in ("", "of", "subject") or t is words[0])), None
    )
    pronoun = next(
        (
            t
            for t in words
            if t.has("self", "you", "they") and not (t.key in ("nous", "vous") and t is not words[0])
            if not (t.key == "vous" and clause.form is VerbForm.PRESENT)
        ),
        None,
    )
    if clause.form is VerbForm.YOU or (pronoun and pronoun.has("you")):
        clause.subject = Subject.OTHER
    elif pronoun and (clause.head or pronoun is words[0] or not named):
        is_impersonal = pronoun.has("they") and clause.passive
        clause.subject = Subject.SELF if pronoun.has("self") or is_impersonal else Subject.THEY
    elif clause.head and clause.form not in FINITE and all(t.is_plain or t.kind for t in words) and not named:
        clause.subject = Subject.NONE
    elif named and not clause.passive and (clause.head or words.index(named) < 2):
        clause.subject, clause.who = Subject.SELF if actor in named.values else Subject.OTHER, named.values[0]
        named.role = "subject" if clause.head else named.role
    elif clause.passive and (any(t.has("agreement") for t in words) or (named and words[0].has("mine"))):
        clause.subject = Subject.UNKNOWN  # “your offer is turned down”
    elif (words[0].key == "leur" and not all(t.is_small for t in words)) or any(
        t.has("foreign") or t.key in ("vos", "votre", "your", "their", "leurs", "tes")
        for t in words[: None if clause.head else 2]
    ):
        clause.subject = Subject.OTHER
    elif (
        words[0].has("mine")
        or (clause.head and all(t.is_plain for t in words) and any(t.has("troops") for t in words))
        or (clause.head and any(t.count or t.kind in ("army", "troop", "unit") for t in words))
    ):
        clause.subject = Subject.SELF
    elif not all(t.is_small or t.has("have", "be") for t in words):
        clause.subject = Subject.UNKNOWN
