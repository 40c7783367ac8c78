"""Reading a proposal: its kind, its name, its parties and its term."""

import re
from functools import cache
from itertools import takewhile

from pydantic import ValidationError

from ledger.agreements.forming import Propose
from ledger.i18n import _
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.grammar import Grammar, fields_of
from ledger.intake.reading.scene import Fields, Scene
from ledger.intake.reading.splitting import split
from ledger.intake.reading.terms import GOING_ON, TermsReader
from ledger.intake.reading.tokens import Token
from ledger.language.slots import Listed, OneOf

_CAPITALS = r"[A-ZÀ-ÖØ-ÞŒ][\w-]*"
_TITLE = re.compile(rf"{_CAPITALS}(?:\s+(?:(?:de|du|des|la|et|of|the|and)\s+|[dl]['’])*{_CAPITALS})*")
_NAMING = re.compile(r"(?:nomm|appel|baptis|intitul|titre|name|call|titled|known|dub).*|nom|dite?")


@cache
def _grammar(order: type[Propose], language: str) -> Grammar:
    slot = next(item for item in order.model_fields["clauses"].metadata if isinstance(item, Listed))
    assert isinstance(slot.item, OneOf)
    return Grammar(slot.item.phrases, language)


def proposed_in(clause: Clause) -> type[Propose] | None:
    """The game's order for proposals, if the clause makes one: “I offer” may as well be followed by money."""
    others = [
        call.cue for call in clause.calls if not (issubclass(call.cue.phrase, Propose) or call.cue.weak)
    ]
    is_answer = any("name" in cue.phrase.IMPLIED for cue in others)
    for call in () if is_answer and clause.head and clause.head.has("carrier") else clause.calls:
        is_carried = clause.head is not None and clause.head.has("carrier") and not call.cue.weak
        if issubclass(call.cue.phrase, Propose) and (call.tokens[0] is clause.head or is_carried):
            if call.cue.weak:
                objects = takewhile(lambda token: token.kind != "money", clause.after_head[:9])
                is_proposal = any(token.has("agreement") for token in objects) or (
                    not clause.before_head
                    and not any(token.kind == "money" for token in clause.core)
                    and call.tokens[0].has("agreement")
                )
            else:
                is_proposal = any(
                    t.has("agreement") or t.kind in ("agreement", "turn", "rate", "quoted")
                    for t in clause.tokens
                )
            if is_proposal:
                return call.cue.phrase
    return None


def described_in(clause: Clause, scene: Scene) -> type[Propose] | None:
    """With no word for it, an agreement that is new and has a term and a party can only be proposed."""
    tokens = clause.tokens
    kinds = {token.kind for token in tokens if scene.actor not in token.values}
    is_answer = any("name" in call.cue.phrase.IMPLIED and not call.cue.weak for call in clause.calls)
    if is_answer or "agreement" in kinds or not {"turn", "player"} <= kinds or not clause.is_own:
        return None
    if not any(token.has("agreement") for token in tokens) or any(
        t.has("have", "was") and t.text != "à" for t in tokens
    ):
        return None
    return next((phrase for phrase in scene.phrases() if issubclass(phrase, Propose)), None)


class ProposalReader:
    def __init__(self, order: type[Propose], scene: Scene, language: str) -> None:
        self.order, self.scene, self.language = order, scene, language
        self.grammar = _grammar(order, language)
        self.doubt = ""
        self.others: list[str] = []
        self.understood: Fields = {}

    def goes_on(self, sentence: list[Token]) -> bool:
        """Whether a sentence gives more terms of the proposal before it."""
        words = [token.key for token in sentence if not token.kind]
        if any(token.kind in ("turn", "rate") for token in sentence) or any(
            map(GOING_ON.fullmatch, words[:3])
        ):
            return True
        if any(map(_NAMING.fullmatch, words)) and any(
            t.has("agreement", "they") or t.kind == "quoted" for t in sentence
        ):
            return True
        first = split(sentence, self.grammar, self.scene.actor, of_terms=True)[0]
        is_term = first.subject in (Subject.OTHER, Subject.THEY) if first.mentions else len(sentence) < 4
        return bool(first.calls) and is_term

    def read(self, tokens: list[Token], head: Token, recalled: str | None) -> Propose | None:
        """Sets `doubt` if the proposal that it returns is only a likely one."""
        for token in tokens:
            token.aside = False
        name, tokens = self._name(tokens, head)
        self.others = self._others(tokens) or (
            [recalled] if recalled else self.scene.at_hand("player", self.order)
        )
        terms = [token.values[0] for token in tokens if token.kind == "turn"]
        if len(set(terms)) > 1:
            self.doubt = _("It can be read in more than one way.")
        fields = self._choices(tokens)
        start = tokens.index(head)
        start += not self.grammar.calls(tokens, start) or head.key.startswith(
            ("offr", "offer")
        )  # “I lease …” is a term
        rest = [token for token in tokens[start:] if token.kind != "turn" and not token.is_stop]
        reader = TermsReader(self.grammar, self.scene, self.others)
        found = reader.read(rest) if self.others else []
        self.doubt = self.doubt or reader.doubt
        found = self.scene.terms(found, fields.get("kind"), name)
        said = {**fields, "name": name, "others": self.others, "turns": terms[0] if terms else None}
        self.understood = {key: value for key, value in said.items() if value}
        if not found or not self.others:
            return None
        kinds = {getattr(clause, "KIND", "") for clause in found}
        fields.setdefault(
            "kind",
            "treaty"
            if "peace" in kinds
            else "alliance"
            if kinds & {"mutual defence", "defend"}
            else "contract",
        )
        if not name:
            name = _("Agreement {turn}-{n}", turn=self.scene.state.turn, n=len(self.scene.agreements()) + 1)
            self.doubt = self.doubt or _("An agreement needs a name.")
        try:
            fields |= {"name": name, "others": self.others, "clauses": found}
            return self.order(turns=terms[0] if terms else None, **fields)
        except ValidationError:
            return None

    def _name(self, tokens: list[Token], head: Token) -> tuple[str, list[Token]]:
        """In quotes, or else in capitals. The words that bring it in go with it."""
        spans = [
            (token, token.values[0], token.end)
            for token in tokens
            if token.kind == "quoted" and not self._is_oath(tokens, token)
        ]
        for index, token in enumerate(tokens):
            before = tokens[index - 1] if index else token
            is_brought = not before.kind and (
                _NAMING.fullmatch(before.key)
                or before.has("agreement", "definite", "as")
                or any(_NAMING.fullmatch(t.key) for t in tokens[max(index - 3, 0) : index])
                or before.key == ","
            )
            title = (
                _TITLE.match(token.source, token.start)
                if index and token is not head and is_brought
                else None
            )
            if title and not (token.kind and title.end() <= token.end) and not token.has("self", "you"):
                inside = [t for t in tokens[index:] if t.line == token.line and t.start < title.end()]
                if not all(t.is_plain or t.kind == "player" for t in inside) and (
                    (before.key != "," and not before.has("definite"))
                    or token.has("agreement")
                    or len(inside) > 1
                ):
                    spans.append((token, title[0], title.end()))
        if not spans:
            return "", tokens
        first, name, end = spans[0]
        index = tokens.index(first)
        start = index
        for back in range(max(index - 6, 0), index):
            if (
                not tokens[back].kind
                and _NAMING.fullmatch(tokens[back].key)
                and not any(t.kind for t in tokens[back:index])
            ):
                start = back
                while start and tokens[start - 1].has(
                    "self", "that", "under", "definite", "be", "will", "they"
                ):
                    start -= 1
                break
        gone = {token for token in tokens[start:] if token.line == first.line and token.start < end}
        return name.strip(), [token for token in tokens if token not in gone or token is head]

    def _is_oath(self, tokens: list[Token], quoted: Token) -> bool:
        before = tokens[: tokens.index(quoted)][-5:]
        return any(token.key.startswith(("jur", "swear")) for token in before)

    def _others(self, tokens: list[Token]) -> list[str]:
        named = [token for token in tokens if token.kind == "player" and self.scene.actor not in token.values]
        if any(len(token.values) > 1 for token in named):
            self.doubt = _("It can be read in more than one way.")
        addressed = [token for token in named if token.role in ("to", "with")][:1] or named[:1]
        for token in named:
            gap = tokens[tokens.index(addressed[-1]) + 1 : tokens.index(token)]
            if (
                gap
                and all(t.is_small for t in gap)
                and any(t.has("and") or t.key == "," for t in gap)
                and token.role
            ):
                addressed.append(token)
        return list(dict.fromkeys(token.values[0] for token in addressed))

    def _choices(self, tokens: list[Token]) -> Fields:
        fields = {}
        for part in fields_of(self.order, self.language):
            for token in reversed(tokens):
                for value, spellings in part.choices.items():
                    if not token.kind and [token.key] in spellings:
                        fields[part.name] = value
        return fields
