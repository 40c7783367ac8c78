"""Cutting a sentence into clauses. A part with no order in it hangs on its neighbour."""

from ledger.intake.reading.clauses import Clause, Subject, is_infinitive
from ledger.intake.reading.grammar import Grammar, fields_of
from ledger.intake.reading.heads import calls_in, find_head, find_subject
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.tokens import Token, has, naming, says
from ledger.intake.reading.vocabulary import OR_ELSE, ROLES


def split(sentence: list[Token], grammar: Grammar, actor: str, *, of_terms: bool = False) -> list[Clause]:
    """`of_terms`: in an agreement's terms, subordinate clauses count like the others."""
    for token in sentence:
        token.aside = False  # it may have been split before, by another grammar
    clauses: list[Clause] = []
    waiting: list[Token] = []  # what comes before the first head
    subject, who = Subject.NONE, None
    taken: set[Token] = set()
    agents = [token for token in sentence if token.count and token.role == "by"]
    for piece in _pieces(sentence, grammar):
        clause = Clause(piece, subordinate=not of_terms and _is_subordinate(piece, sentence, grammar))
        last = clauses[-1] if clauses else None
        is_remark = piece[0].bracketed and not sentence[0].bracketed
        if not clause.subordinate and not is_remark:
            find_head(clause, sentence, grammar, taken, agents, of_terms=of_terms)
            find_subject(clause, actor)
        if of_terms and says(clause.before_head, "qui who which"):
            _take_antecedent(clause, sentence[: sentence.index(piece[0])], actor)
        if last and _spells_out(clause, last, grammar.language):
            last.tokens += piece
            continue
        if last and last.is_open and _goes_on(clause, last):
            last.tokens += piece
            last.calls += calls_in(piece, sentence, grammar)
            continue
        if clause.subject is not Subject.NONE:
            if clause.form is not VerbForm.YOU and (clause.head or clause.subject is not Subject.UNKNOWN):
                subject, who = clause.subject, clause.who
        elif clause.head:
            clause.subject, clause.who = subject, who
            is_joined = piece[0].has("and", "or") or clause.form is VerbForm.INFINITIVE
            if last and is_joined and (clause.form not in FINITE or grammar.language == "en"):
                clause.leader = last
        if clause.head and (clause.calls or (clause.is_open and not last)):
            if last and (subjects := _end_that_is_a_subject(last, clause)):
                waiting = subjects
            if piece[0].has("and") and piece[1] is clause.head and waiting and waiting[0].is_quantity:
                for token in waiting:  # the units or the money that both verbs bear on
                    token.aside = token.aside and not token.is_quantity
            clause.tokens, waiting = waiting + piece, []
            clauses.append(clause)
            taken.update(token for call in clause.calls for token in call.tokens)
        else:
            _set_aside(clause)
            (last.tokens if last else waiting).extend(piece)
    for clause in clauses:
        if not clause.calls:
            clause.head = None
    return clauses or [_headless(waiting, subject, who, actor)]


def _headless(tokens: list[Token], subject: Subject, who: str | None, actor: str) -> Clause:
    clause = Clause(tokens, tokens)
    find_subject(clause, actor)
    if subject is not Subject.NONE:
        clause.subject, clause.who = subject, who
    return clause


def _pieces(sentence: list[Token], grammar: Grammar) -> list[list[Token]]:
    pieces: list[list[Token]] = []
    for index, token in enumerate(sentence):
        piece = pieces[-1] if pieces else []
        opens = token.is_separator or token.has("if", "that") or _is_purpose(sentence, index, grammar)
        opens = opens and not _joins_cells(piece, sentence[index : index + 3])
        has_content = any(not (t.is_separator or t.has("filler", "if", "that")) for t in piece)
        is_subject = token.key in ("je", "i", "we") or (token.key == "nous" and _is_we(sentence[index + 1 :]))
        opens = opens or (is_subject and not says(piece[-1:], "nous"))
        is_troops = has(piece, "troops") and piece[0].has("definite", "mine")
        is_count = is_troops and (token.count or piece[-1].count)  # “the guard (3 archers)”
        is_bracket = piece and token.bracketed != piece[-1].bracketed and not is_count
        if not piece or is_bracket or (has_content and opens):
            pieces.append([])
        pieces[-1].append(token)
    return pieces


def _joins_cells(piece: list[Token], after: list[Token]) -> bool:
    """« les troupes de C6 et de C4 » are one subject."""
    shape = [token.kind or token.key for token in (*piece[-1:], *after)]
    is_subject = has(piece, "troops") and all(t.is_plain or t.kind == "cell" for t in piece)
    return shape == ["cell", "et", "de", "cell"] or (is_subject and shape[:3] == ["cell", "et", "cell"])


def _is_we(after: list[Token]) -> bool:
    verb = next((token for token in after if not token.has("clitic", "not")), None)
    return verb is not None and verb.key.endswith(("ons", "sommes"))


def _is_purpose(sentence: list[Token], index: int, grammar: Grammar) -> bool:
    if sentence[index].key not in ("pour", "sans", "avant", "apres"):
        return False
    after = range(index + 1, min(index + 4, len(sentence)))
    verb = next((at for at in after if not sentence[at].has("clitic", "of")), None)
    return verb is not None and is_infinitive(sentence, verb, grammar.language)


def _is_subordinate(piece: list[Token], sentence: list[Token], grammar: Grammar) -> bool:
    first = next((token for token in piece if not (token.is_separator or token.has("filler"))), piece[0])
    index = sentence.index(first)
    if first.key == "que" and index and _is_announced(sentence[:index]):
        return False
    is_condition = first.has("if") and not says(piece[:4], OR_ELSE)
    return is_condition or first.has("that") or _is_purpose(sentence, index, grammar)


def _is_announced(before: list[Token]) -> bool:
    """“We decree that …” is as good as what follows, whereas “my son wants that …” is not."""
    is_own_wish = before[-1].has("carrier") and has(before[-2:], "self")
    return (is_own_wish or has(before[-5:], "telling")) and not has(before[-5:], "not", "unreal", "you")


def _goes_on(clause: Clause, last: Clause) -> bool:
    """As in “I send 3 archers and 2 knights to the assault” and “… in order to defend it”."""
    first = next((token for token in clause.core if not token.is_separator), clause.core[0])
    if clause.subordinate:
        return first.key == "pour" and not clause.core[0].is_separator
    is_whole = any(call.tokens[0] is last.head and not call.cue.weak for call in last.calls)
    if is_whole and clause.core[0].key == ",":
        return False
    return bool(first.count) and clause.head is not None and clause.form not in FINITE


def _take_antecedent(clause: Clause, before: list[Token], actor: str) -> None:
    """In “we lease them to Avalon, who pays 5 a turn”, Avalon pays."""
    clause.subject, clause.who = Subject.UNKNOWN, None
    if before and before[-1].kind == "player":
        clause.who = before[-1].values[0]
        clause.subject = Subject.SELF if clause.who == actor else Subject.OTHER


def _spells_out(clause: Clause, last: Clause, language: str) -> bool:
    """As in « mon plan : attaquer », where the verb only gives one of the noun's choices."""
    if clause.head and clause.core[0].key == ":" and not has(clause.core, "not"):
        parts = (part for call in last.calls for part in fields_of(call.cue.phrase, language))
        choices = [spelling for part in parts for each in part.choices.values() for spelling in each]
        if last.head and last.head.key == "plan" and [clause.head.key] in choices:
            return True
    is_bare = clause.form is VerbForm.INFINITIVE and [token.key for token in clause.core[:-1]] == [":"]
    return is_bare and last.form not in (VerbForm.PAST, VerbForm.UNREAL) and last.core[-1] is last.head


def _end_that_is_a_subject(last: Clause, clause: Clause) -> list[Token]:
    """In “I recruit 2 archers, 3 knights and 2 pikes attack”, the knights attack too."""
    first = next((token for token in clause.core if not token.is_separator), clause.core[0])
    hanging = last.trailing
    starts = [at for at, token in enumerate(hanging) if token.key in ("et", "and", ":")]
    is_list = clause.core[0].has("and") and first.count and clause.form in FINITE and starts
    if is_list and hanging[-1].count and not any(t.count for t in (*last.core, *hanging[: starts[-1]])):
        del last.tokens[starts[-1] - len(hanging) :]
        for token in hanging[starts[-1] :]:
            token.aside = token.aside and not token.count
        return hanging[starts[-1] :]
    end = last.tokens[-2:]
    if not (clause.core[0].has("and") and len(end) == 2 and end[1] not in last.core):
        return []
    is_alike = end[1].kind == first.kind and (first.count or first.kind == "cell")
    is_new = end[0].key in ",;" or (end[0].has("and") and not naming(last.core, first.kind))
    if not (is_alike and is_new):
        return []
    del last.tokens[-2:]
    return end


def _set_aside(clause: Clause) -> None:
    """A part with no order in it gives its mentions to its neighbour only if it says nothing else."""
    piece = clause.core
    is_other = clause.subordinate
    for index, token in enumerate(piece):
        if token.kind:
            has_verb = any(
                (not t.is_plain and not t.kind and t.key.endswith(("ent", "ont")) and len(t.key) > 5)
                or t.has("be", "will")
                for t in piece[index:]
            )
            token.aside = is_other or has_verb
        elif not token.is_plain and not any(before.kind not in ("", "player") for before in piece[:index]):
            is_other = is_other or not any(
                before.has(*ROLES, "label", "troops")
                for before in piece[:index]
                if before is piece[0] or (piece[0].is_separator and before is piece[1])
            )
