"""Filling an order's fields with what a clause mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any, NamedTuple

from ledger.core.model import Phrase
from ledger.intake.reading.clauses import Clause
from ledger.intake.reading.grammar import Cue, Field, field_sets, fields_of, words_of_order
from ledger.intake.reading.inflection import forms, french_infinitive
from ledger.intake.reading.scene import Fields, Lot, Scene
from ledger.intake.reading.tokens import ALL, Token, counts, naming, says
from ledger.intake.reading.vocabulary import LOADED

_MOST_UNUSED = 4
_MOST_WAYS = 24
_PLACES = {"to", "at"}
_PASSING = ("money", "figure", "player")  # a list goes on after one of these

Shares = dict[str, list[Token]]


class Filling(NamedTuple):
    phrase: type[Phrase]
    fields: Fields
    unused: list[Token]
    score: int
    implied: tuple[str, ...]  # the fields that the situation gave

    def built(self) -> Phrase:
        return self.phrase(**self.fields)


@dataclass
class Filler:
    scene: Scene
    language: str
    recalled: dict[str, list[Token]] = field(default_factory=dict)  # by kind, what a pronoun stands for
    given: Fields = field(default_factory=dict)  # what fills a field that nothing else does

    def fillings(self, cue: Cue, tokens: list[Token]) -> list[Filling]:
        """Every way to make a whole order of the clause, the best first."""
        parts = fields_of(cue.phrase, self.language)
        chosen = self._choices(parts, tokens, cue)
        if any("new" in part.kinds for part in parts):
            tokens = [_as_new_name(token) if index else token for index, token in enumerate(tokens)]
        found = []
        for shares, unused, score in self._shares(cue, tokens):
            for fields, implied in self._values(cue, parts, shares, unused, tokens):
                for choice in chosen:
                    for whole in self.scene.complete(cue.phrase, {**choice, **fields}, tokens):
                        if fitted := _fitted(cue.phrase, parts, whole, choice.keys() - cue.preset.keys()):
                            rank = score - 2 * len(implied)
                            found.append(Filling(cue.phrase, fitted[0], list(unused), rank, implied))
        return sorted(found, key=lambda filling: -filling.score)

    def understood(self, cue: Cue, tokens: list[Token]) -> Fields:
        """The fields that the clause gives, where they make no whole order."""
        parts = fields_of(cue.phrase, self.language)
        shares, unused, _score = max(self._shares(cue, tokens), key=lambda way: way[2], default=({}, [], 0))
        for kept in (shares, {part.name: shares.get(part.name, []) for part in parts if not part.lot}):
            for fields, _implied in self._values(cue, parts, kept, unused, tokens):
                return {**self._choices(parts, tokens, cue)[0], **fields}
        return {}

    def words_used(self, filling: Filling, clause: Clause) -> Iterator[Token]:
        """Those that say the order, or a choice that it makes."""
        own, tokens = words_of_order(filling.phrase, self.language), clause.tokens
        for call in clause.calls:
            if call.cue.phrase is filling.phrase or (call.cue.weak and call.tokens[0] is clause.head):
                yield from call.tokens
        choices = (
            part.choices.get(filling.fields.get(part.name), ())
            for part in fields_of(filling.phrase, self.language)
            if part.choices
        )
        chosen = [[word] for spellings in choices for spelling in spellings for word in spelling]
        extra = self.scene.words_used(filling.phrase, filling.fields)
        for token in tokens:
            is_own = token.key in own and not (token.is_small or token.has(*LOADED))
            if is_own or token.has("secret", *extra) or any(self._says([token.key], word) for word in chosen):
                yield token

    def room_for(self, cue: Cue, tokens: list[Token]) -> int:
        """How many kinds of mention its order has a field for."""
        kinds = {kind for part in fields_of(cue.phrase, self.language) for kind in part.kinds}
        return len(kinds & {token.kind for token in tokens})

    def _choices(self, parts: list[Field], tokens: list[Token], cue: Cue) -> list[Fields]:
        words, muted = [], False
        for token in tokens:
            goes_on = muted and not token.is_separator and not token.has("with")
            muted = goes_on or token.has("without", "against", "not")
            if not muted and not token.kind:
                words.append(token.key)
        options: dict[str, list[Any]] = {name: [value] for name, value in cue.preset.items()}
        for part in parts:
            said = [value for value, each in part.choices.items() if any(self._says(words, s) for s in each)]
            if said and part.name not in options:
                options[part.name] = said
        return [dict(zip(options, values, strict=True)) for values in product(*options.values())]

    def _says(self, words: list[str], spelling: list[str]) -> bool:
        lemmas = ({word, french_infinitive(word)} if self.language == "fr" else {word} for word in spelling)
        return all(
            any(word in forms(lemma, self.language) for lemma in alike for word in words) for alike in lemmas
        )

    def _shares(self, cue: Cue, tokens: list[Token]) -> Iterator[tuple[Shares, list[Token], int]]:
        """Each way to share the mentions out among the fields, with those left over and a score."""
        parts, mentions = fields_of(cue.phrase, self.language), [token for token in tokens if token.kind]

        def ways(at: int, shares: Shares, unused: list[Token], last: str, score: int) -> Iterator[Any]:
            if at == len(mentions):
                yield shares, unused, score
                return
            mention, is_needed = mentions[at], False
            for part in () if mention.aside else parts:
                held = shares.get(part.name, [])
                is_listed = part.many and last == part.name and _are_listed(tokens, held[-1], mention)
                has_room = not held or is_listed or (part.lot and mention.role == "with" and not held[0].role)
                if has_room and (fit := self._fit(cue, part, mention, tokens)) is not None:
                    is_needed |= mention.count is not None and not mention.bracketed and not mention.role
                    more = {**shares, part.name: [*held, mention]}
                    yield from ways(at + 1, more, unused, part.name, score + fit)
            if not is_needed and sum(not token.aside for token in unused) < _MOST_UNUSED:
                goes_on = mention.bracketed or mention.role == "from" or mention.kind in _PASSING
                yield from ways(at + 1, shares, [*unused, mention], last * goes_on, score - 4)

        return islice(ways(0, {}, [], "", 0), 400)

    def _fit(self, cue: Cue, part: Field, mention: Token, tokens: list[Token]) -> int | None:
        """How well a mention suits a field, if it does at all."""
        kinds = [self.scene.SAME_KIND.get(kind, kind) for kind in part.kinds]
        is_cell = mention.kind == "number" and "cell" in kinds and self.scene.cell(mention.text)
        is_other_slot = part.slot and mention.owner != type(part.slot).__name__
        if is_other_slot or not (mention.kind in kinds or is_cell):
            return None
        if mention.kind in self.scene.COUNTED and not part.lot and mention.count not in (None, ALL):
            return None
        role, roles, index = mention.role, part.roles, tokens.index(mention)
        before = tokens[max(index - 2, 0) : index]
        is_announced = any(token.key in part.keywords for token in before if not token.kind)
        if is_announced and len(part.kinds) > 1 and not part.lot and not role:
            return 2
        if kinds[0] == "number" and not part.required and part.keywords:
            return 2 if is_announced else None
        is_doer = role == "subject" and not cue.phrase.ENGLISH[0].startswith("{" + part.name)
        if is_doer or mention.kind == "date":
            return None
        if role in roles or (role == "of" and "from" in roles):
            return 2
        if role in _PLACES and roles and roles <= {"from", "of"}:
            at_hand = self.scene.at_hand(mention.kind, cue.phrase)
            return 0 if role == "at" and mention.values[0] in at_hand else None
        if role == "of" and any(t.key in forms(w, self.language) for w in cue.words[1:] for t in before):
            return 1  # « je demande l'aide de X »
        is_whence = role == "from" and not part.lot and ("of" not in roles or counts(before))
        is_beside = mention.kind == "player" and (role == "of" or (role == "for" and "to" not in roles))
        is_foe = role in ("against", "by") and (mention.count or mention.kind in ("player", "army"))
        is_other_count = mention.kind == "number" and "money" in kinds
        is_other_count &= not all(token.is_small or token.kind for token in tokens[index + 1 :][:1])
        if is_whence or is_beside or is_foe or is_other_count or role == "without":
            return None
        is_aimed = role in _PLACES or (mention.kind, role) == ("cell", "for")  # “they leave for C5”
        return int(bool(roles & _PLACES) if is_aimed else not role and part.required)

    def _values(
        self, cue: Cue, parts: list[Field], shares: Shares, unused: list[Token], tokens: list[Token]
    ) -> Iterator[tuple[Fields, tuple[str, ...]]]:
        options: dict[str, Sequence[Any]] = {}
        implied, lots = [], {}
        for part in parts:
            mentions = shares.get(part.name)
            if not mentions and part.kinds and part.name not in cue.preset:
                if part.name in self.given:
                    options[part.name] = [self.given[part.name]]
                    continue
                is_implied = part.name in cue.phrase.IMPLIED
                if part.required or is_implied or part.name in self.scene.needs(cue.preset):
                    mentions = self.recalled.get(self.scene.SAME_KIND.get(part.kinds[0], part.kinds[0]))
                    free = [t for t in unused if not t.aside and t.role in ("", "to", "at")]
                    is_implied = is_implied and not (mentions or naming(free, part.kinds[0]))
                    if is_implied and (at_hand := self.scene.at_hand(part.kinds[0], cue.phrase)):
                        options[part.name] = at_hand
                    if mentions or part.name in options:
                        implied.append(part.name)
            if mentions and part.lot:
                lots[part.name] = part.lot, mentions
            elif mentions:
                each = [self._named(part, mention) for mention in mentions]
                options[part.name] = [list(values) for values in product(*each)] if part.many else each[-1]
        sources = (token.values[0] for token in unused if token.kind == "cell" and token.role == "from")
        source = next(sources, "" if says(tokens, "reserve") else None)
        for values in islice(product(*options.values()), _MOST_WAYS):
            fields = dict(zip(options, values, strict=True))
            if not lots:
                yield fields, tuple(implied)
            for name, (lot, mentions) in lots.items():
                stock = self.scene.stock(cue.phrase, fields, source)
                for way in islice(product(*(self._lots(mention, stock) for mention in mentions)), _MOST_WAYS):
                    if listed := [_lot_phrase(lot, one) for some in way for one in some]:
                        yield {**fields, name: listed}, tuple(implied)

    def _named(self, part: Field, mention: Token) -> Sequence[Any]:
        if mention.kind == "number" and part.kinds == ("cell",):
            return [self.scene.cell(mention.text)]
        return self.scene.likeliest(mention.kind, mention.values)

    def _lots(self, mention: Token, stock: list[Lot]) -> Iterator[list[Lot]]:
        if mention.kind == "army":
            kept = mention.excepted or {}
            left = (lot._replace(count=lot.count - kept.get(lot.name, 0)) for lot in stock)
            yield [lot for lot in left if lot.count > 0 and kept.get(lot.name) != ALL]
            return
        for name in self.scene.likeliest(mention.kind, mention.values):
            owned = (lot for lot in stock if mention.owner in (None, lot.owner or self.scene.actor))
            alike = [lot for lot in owned if lot.name == name]
            owner = None if mention.owner == self.scene.actor else mention.owner
            if mention.count == ALL or (mention.count is None and self.scene.COUNTS_ARE_OPTIONAL):
                is_plural = any(word.endswith(("s", "x", "men")) for word in mention.text.lower().split())
                is_plural |= self.language == "en" or self.scene.COUNTS_ARE_OPTIONAL
                if alike and (is_plural or sum(lot.count for lot in alike) == 1):
                    yield [lot._replace(count=lot.count // (1 + mention.has("half")) or 1) for lot in alike]
            elif mention.count:
                hired = [lot for lot in alike if lot.owner]
                if hired and not owner and (mention.has("hired") or len(hired) == len(alike)):
                    yield from ([Lot(mention.count, name, lot.owner)] for lot in hired)
                else:
                    yield [Lot(mention.count, name, owner)]


def _as_new_name(token: Token) -> Token:
    is_name = not token.kind and not token.is_common and token.text[:1].isupper()
    return replace(token, kind="new", values=(token.text,)) if is_name else token


def _lot_phrase(phrase: type[Phrase], lot: Lot) -> Fields:
    return {name: value for name, value in zip(phrase.model_fields, lot, strict=False) if value is not None}


def _are_listed(tokens: list[Token], one: Token, other: Token) -> bool:
    """Whether only a comma or an “and” leads from one to the other, rather than some other verb."""
    between = tokens[tokens.index(one) + 1 : tokens.index(other)]
    last = max((index for index, token in enumerate(between) if token.is_separator), default=-1)
    return all(token.is_plain or token.bracketed for token in between[last + 1 :])


def _fitted(phrase: type[Phrase], parts: list[Field], fields: Fields, hinted: set[str]) -> list[Fields]:
    """The fields if one pattern can say them all, if need be without the choices that were only hinted at."""
    if all(part.name in fields for part in parts if part.required):
        for kept in (fields, {name: value for name, value in fields.items() if name not in hinted}):
            if any(needed <= kept.keys() <= held for needed, held in field_sets(phrase)):
                return [kept]
    return []
