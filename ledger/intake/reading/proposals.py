"""Reading a proposal: its kind, its name, its parties and its term."""

import re
from functools import cache
from itertools import pairwise, takewhile

from pydantic import ValidationError

from ledger.agreements.forming import Propose
from ledger.i18n import _
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.grammar import Grammar, fields_of
from ledger.intake.reading.scene import Fields, Scene
from ledger.intake.reading.splitting import split
from ledger.intake.reading.terms import TermsReader
from ledger.intake.reading.tokens import Token, counts, has, measures, naming, says
from ledger.language.slots import Listed, OneOf

_CAPITALS = r"[A-ZÀ-ÖØ-ÞŒ][\w-]*"
_TITLE = re.compile(rf"{_CAPITALS}(?:\s+(?:(?:de|du|des|la|et|of|the|and)\s+|[dl]['’])*{_CAPITALS})*")


@cache
def _grammar(order: type[Propose], language: str) -> Grammar:
    slot = next(item for item in order.model_fields["clauses"].metadata if isinstance(item, Listed))
    assert isinstance(slot.item, OneOf)
    return Grammar(slot.item.phrases, language)


def proposed_in(clause: Clause, scene: Scene) -> type[Propose] | None:
    """The game's order for proposals, if the clause makes one. What is new and has a term can only be one."""
    tokens = clause.tokens
    kinds = {token.kind for token in tokens if scene.actor not in token.values}
    is_deal = "turn" in kinds and (has(tokens, "agreement") or "rate" in kinds)
    is_deal |= {"player", "resource"} <= kinds
    is_deal |= has(tokens[:1], "agreement") and naming(tokens[1:2], "quoted")
    is_new = any(lead.has("one") and word.has("agreement") for lead, word in pairwise(tokens))
    is_new &= all(call.cue.weak for call in clause.calls) and not measures(tokens)
    is_deal |= is_new and "player" in kinds
    is_old = "agreement" in kinds or has((token for token in tokens if token.key != "a"), "have", "was")
    if is_said_in(clause) or (is_deal and not is_old and not _is_answer(clause)):
        return next((phrase for phrase in scene.phrases() if issubclass(phrase, Propose)), None)
    return None


def is_said_in(clause: Clause) -> bool:
    """“I offer” may as well be followed by money, and “the loan” is one that was made."""
    tokens, is_carried = clause.tokens, clause.head is not None and clause.head.has("carrier")
    for call in () if is_carried and _is_answer(clause) else clause.calls:
        word, cue = call.tokens[0], call.cue
        if not issubclass(cue.phrase, Propose) or not (word is clause.head or (is_carried and not cue.weak)):
            continue
        if word.has("lending", "borrowing"):
            is_old = has(tokens[: tokens.index(word)][-1:], "definite", "mine", "theirs")
            return measures(tokens) and not is_old and not has(tokens, "help")
        objects = takewhile(lambda token: token.kind != "money", clause.after_head[:9])
        has_terms = has(tokens, "agreement", "lending") or (counts(tokens) and has(tokens, "him"))
        has_terms |= naming(tokens, "agreement", "turn", "rate", "quoted")
        if has(objects, "agreement") if cue.weak else has_terms:
            return True
    return False


def _is_answer(clause: Clause) -> bool:
    return any("name" in call.cue.phrase.IMPLIED and not call.cue.weak for call in clause.calls)


class ProposalReader:
    def __init__(self, order: type[Propose], scene: Scene, language: str, above: list[Token]) -> None:
        """`above` are the words that lead up to it, which may give its name."""
        self.order, self.scene, self.language, self.above = order, scene, language, above
        self.grammar = _grammar(order, language)
        self.doubt = ""
        self.others: list[str] = []
        self.understood: Fields = {}

    def goes_on(self, sentence: list[Token]) -> bool:
        """Whether a sentence gives more terms of the proposal before it."""
        if naming(sentence, "turn", "rate") or has(sentence, "repaying") or has(sentence[:3], "clause"):
            return True
        if has(sentence[:2], "agreement") and (says(sentence[:5], ":") or naming(sentence[:3], "quoted")):
            return True
        if has(sentence, "naming") and (has(sentence, "agreement", "they") or naming(sentence, "quoted")):
            return True
        first = split(sentence, self.grammar, self.scene.actor, of_terms=True)[0]
        is_term = first.subject in (Subject.OTHER, Subject.THEY) if first.mentions else len(sentence) < 4
        return bool(first.calls) and is_term

    def read(self, tokens: list[Token], head: Token, recalled: list[str]) -> list[Propose]:
        """The likeliest first. Sets `doubt` unless that one is certain."""
        for token in tokens:
            token.aside = False
        name, tokens = self._name(tokens, head)
        self.others = self._others(tokens) or recalled or self.scene.at_hand("player", self.order)
        terms = [token.values[0] for token in tokens if token.kind == "turn"]
        if len(set(terms)) > 1:
            self.doubt = _("It can be read in more than one way.")
        fields = self._choices(tokens)
        start = tokens.index(head)
        is_offer = head.key.startswith(("offr", "offer")) and not counts(tokens)
        start += is_offer or not self.grammar.calls(tokens, start)  # “I lease …” is a term
        rest = [token for token in tokens[start:] if token.kind != "turn" and not token.is_stop]
        reader = TermsReader(self.order, self.grammar, self.scene, self.others)
        if self.others and has(tokens, "lending", "borrowing") and not counts(tokens):
            found, terms, fields["kind"] = reader.read_loan(tokens), [], "contract"
        else:
            found = reader.read(rest) if self.others else []
        self.doubt = self.doubt or reader.doubt
        found = self.scene.terms(found, fields.get("kind"), name)
        said = {**fields, "name": name, "others": self.others, "turns": terms[0] if terms else None}
        self.understood = {key: value for key, value in said.items() if value}
        if not found or not self.others:
            return []
        kinds = {getattr(clause, "KIND", "") for clause in found}
        is_alliance = not kinds.isdisjoint(("mutual defence", "defend"))
        fields.setdefault("kind", "treaty" if "peace" in kinds else "alliance" if is_alliance else "contract")
        if not name:
            name = _("Agreement {turn}-{n}", turn=self.scene.state.turn, n=len(self.scene.agreements()) + 1)
            name = self._name([*self.above, head], head)[0] or name
            self.doubt = self.doubt or _("An agreement needs a name.")
        try:
            fields |= {"name": name, "others": self.others, "clauses": found}
            lengths = [None] * has(tokens, "notice") + terms or [None]
            return [self.order(turns=turns, **fields) for turns in lengths]
        except ValidationError:
            return []

    def _name(self, tokens: list[Token], head: Token) -> tuple[str, list[Token]]:
        """In quotes, or else in capitals. The words that bring it in go with it."""
        spans = [(t, t.values[0], t.end) for t in tokens if t.kind == "quoted" and not _is_oath(tokens, t)]
        for index, (before, token) in enumerate(pairwise(tokens), start=1):
            is_called = has(tokens[max(index - 4, 0) : index], "naming") or before.has("agreement", "as")
            is_brought = not before.kind and (is_called or before.has("definite") or before.key == ",")
            title = _TITLE.match(token.source, token.start) if is_brought and token is not head else None
            if title and not (token.kind and title.end() <= token.end) and not token.has("self", "you"):
                inside = [t for t in tokens[index:] if t.line == token.line and t.start < title.end()]
                is_title = (
                    is_called or token.has("agreement") or (len(inside) > 1 and index > tokens.index(head))
                )
                is_title |= head in tokens[:index] and has(tokens[index + len(inside) :][:1], "agreement")
                if is_title and not all(t.is_plain or t.kind == "player" for t in inside):
                    spans.append((token, title[0], title.end()))
        if not spans:
            return "", tokens
        first, name, end = spans[0]
        start = index = tokens.index(first)
        for back in reversed(range(max(index - 6, 0), index)):
            is_joined = start == back + 1 < index and tokens[back].has(
                "self", "that", "under", "definite", "be", "will", "they"
            )
            if is_joined or (tokens[back].has("naming") and not naming(tokens[back:index])):
                start = back
        gone = {token for token in tokens[start:] if token.line == first.line and token.start < end}
        return name.strip(), [token for token in tokens if token not in gone or token is head]

    def _others(self, tokens: list[Token]) -> list[str]:
        named = [token for token in tokens if token.kind == "player" and self.scene.actor not in token.values]
        if any(len(token.values) > 1 for token in named):
            self.doubt = _("It can be read in more than one way.")
        addressed = [token for token in named if token.role in ("to", "with")][:1] or named[:1]
        for token in named:
            gap = tokens[tokens.index(addressed[-1]) + 1 : tokens.index(token)]
            if token.role and all(t.is_small for t in gap) and any(t.is_separator for t in gap):
                addressed.append(token)
        return list(dict.fromkeys(token.values[0] for token in addressed))

    def _choices(self, tokens: list[Token]) -> Fields:
        return {
            part.name: value
            for part in fields_of(self.order, self.language)
            for token in reversed(tokens)
            for value, spellings in part.choices.items()
            if not token.kind and [token.key] in spellings and part.name != "secret"
        }


def _is_oath(tokens: list[Token], quoted: Token) -> bool:
    return any(token.key.startswith(("jur", "swear")) for token in tokens[: tokens.index(quoted)][-5:])
