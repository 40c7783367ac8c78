"""Finding the word that heads a clause, its tense or mood there, and its subject."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.grammar import Call, Grammar
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.tokens import Token, has, naming, says
from ledger.intake.reading.vocabulary import DETERMINERS, ROLES

_OFFERS = ("proposition", "proposal")  # « la proposition » is one that was made already


def calls_in(piece: list[Token], sentence: list[Token], grammar: Grammar) -> list[Call]:
    start = sentence.index(piece[0])
    return [
        call
        for index, token in enumerate(piece, start=start)
        if not has(sentence[max(index - 2, start) : index], "against", "without")
        if not (
            token.has("troops")
            and any(t.has("of", "from") and not t.has("some") for t in sentence[max(index - 2, 0) : index])
        )
        if not (token.has("fallen", "hired") and index and _is_troops(sentence[index - 1]))
        if not (
            token.has("fallen")
            and naming(sentence[index - 2 : index - 1], "cell")
            and sentence[index - 1].has("be")
        )
        if not (token.has("as") and "é" in token.text[-3:] and index and not sentence[index - 1].has("be"))
        if not (token.key in _OFFERS and index and sentence[index - 1].key in ("la", "votre", "ta", "your"))
        for call in grammar.calls(sentence, index)
    ]


def _is_troops(token: Token) -> bool:
    return bool(token.count) or token.kind == "army" or token.has("troops")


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
            forms = VerbForm.NOUN if token.key == "mise" else forms
            form, passive = _form_in_place(forms, piece[:index], token, grammar.language)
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
    denials = [call for call in clause.calls if has(call.tokens, "not")]
    if denials and not of_terms:  # « je ne défends pas » is no defence
        clause.calls = denials


def _foremost(heads: list[_Head], piece: list[Token]) -> _Head:
    """The first conjugated verb, or else the first word of any form."""
    first = heads[0]
    conjugated = [head for head in heads if head.form in FINITE]
    if first.form is VerbForm.NOUN and first.calls and first.token is piece[0]:
        conjugated = [head for head in conjugated if head.passive]  # what else follows only completes it
    return conjugated[0] if conjugated else first


def _is_complement(before: list[Token], opens_sentence: bool) -> bool:
    """Whether a noun only completes something else, as “help” does in “with the help of”."""
    lead = next((token for token in before if token.has(*ROLES) and not token.has("filler", "some")), None)
    if lead is None or any(token.count or token.kind == "army" or token.has("some") for token in before):
        return False
    return not opens_sentence or lead is not before[0] or not lead.has("to", "at")


def _form_in_place(form: VerbForm, before: list[Token], token: Token, language: str) -> tuple[VerbForm, bool]:
    """Which of its forms a word has where it stands, and whether it is passive."""
    near = [t for t in before if not t.has("filler", "not") or t.has("have", "be", "was")]
    previous = near[-1] if near else None
    has_pronoun = has(before, "self", "they", "you") or (len(near) == 2 and near[0].has("and"))
    if previous and previous.has("have", "be", "was") and previous.text != "à":
        if VerbForm.PARTICIPLE in form:
            is_passive = not previous.has("have") and not says(before, "se me")
            is_past = previous.has("have", "was") or previous.key in ("ete", "been") or not is_passive
            return VerbForm.PAST if is_past else VerbForm.PRESENT, is_passive
        if VerbForm.GERUND in form and language == "en":
            return VerbForm.UNREAL if previous.has("was") else VerbForm.PRESENT, False
    is_clitic = has(near[-1:], "clitic") and (has_pronoun or VerbForm.INFINITIVE in form)
    if previous and previous.has(*DETERMINERS, *ROLES) and not is_clitic:
        is_verb = VerbForm.INFINITIVE in form and (language == "fr" or previous.key == "to")
        return VerbForm.INFINITIVE if is_verb else VerbForm.NOUN, False
    if VerbForm.PARTICIPLE in form and token.text.lower().rstrip("es").endswith("é"):
        return VerbForm.PARTICIPLE, False
    likeliest = (*FINITE, VerbForm.INFINITIVE, VerbForm.NOUN, VerbForm.PARTICIPLE, VerbForm.GERUND)
    return next(one for one in likeliest if one in form), False


def find_subject(clause: Clause, actor: str) -> None:
    words = [t for t in clause.before_head if not (t.is_separator or t.has("filler", "not", "if", "that"))]
    if not words:
        # « Ne comptez pas sur nous » speaks to another, but of the writer.
        is_anothers = clause.form is VerbForm.YOU and not any(t.key in ("moi", "nous") for t in clause.cued)
        clause.subject = Subject.OTHER if is_anothers else Subject.NONE
        return
    if not clause.head and len(words) == 1 and words[0].kind and says(clause.core[:1], ","):
        return  # whom the sentence speaks to
    players = (t for t in words if t.kind == "player" and (t.role in ("", "of", "subject") or t is words[0]))
    pronouns = (
        t for t in words if t.has("self", "you", "they") and (t is words[0] or t.key not in ("nous", "vous"))
    )
    named = next(players, None)
    pronoun = next((t for t in pronouns if not (t.key == "vous" and clause.form is VerbForm.PRESENT)), None)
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
    elif clause.passive and (has(words, "agreement") or (named and words[0].has("mine"))):
        clause.subject = Subject.UNKNOWN  # “your offer is turned down”
    elif has(words[: None if clause.head else 2], "foreign") or says(
        words[:1], "vos votre your their leurs tes" + " leur" * (not words[-1].is_small)
    ):
        clause.subject = Subject.OTHER
    elif words[0].has("mine") or (
        clause.head and (naming(words, "army", "troop", "unit") or words[-1].has("troops"))
    ):
        clause.subject = Subject.SELF
    elif not all(t.is_small or t.has("have", "be") for t in words):
        clause.subject = Subject.UNKNOWN
