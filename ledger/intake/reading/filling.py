"""Filling an order's fields with what a clause mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any, NamedTuple

from ledger.core.model import Phrase
from ledger.intake.reading.grammar import Cue, Field, field_sets, fields_of
from ledger.intake.reading.inflection import forms, french_infinitive
from ledger.intake.reading.scene import Fields, Lot, Scene
from ledger.intake.reading.tokens import ALL, Token

_MOST_UNUSED = 4
_MOST_WAYS = 24
_PLACES = {"to", "at"}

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
        mentions = [token for token in tokens if token.kind]
        found = []
        for shares, unused, score in islice(self._shares(cue, parts, tokens, mentions, {}, [], None), 400):
            for fields, implied in self._values(cue, parts, shares, unused, tokens):
                for choice in chosen:
                    for whole in self.scene.complete(cue.phrase, {**choice, **fields}, tokens):
                        if fitted := _fitted(cue.phrase, parts, whole, choice.keys() - cue.preset.keys()):
                            rank = score - 4 * len(unused) - 2 * len(implied)
                            found.append(Filling(cue.phrase, fitted[0], list(unused), rank, implied))
        return sorted(found, key=lambda filling: -filling.score)

    def understood(self, cue: Cue, tokens: list[Token]) -> Fields:
        """The fields that the clause gives, where they make no whole order."""
        parts = fields_of(cue.phrase, self.language)
        ways = islice(self._shares(cue, parts, tokens, [t for t in tokens if t.kind], {}, [], None), 400)
        shares, unused, _score = max(ways, key=lambda way: way[2] - 4 * len(way[1]), default=({}, [], 0))
        for kept in (shares, {part.name: shares.get(part.name, []) for part in parts if not part.lot}):
            for fields, _implied in self._values(cue, parts, kept, unused, tokens):
                return {**self._choices(parts, tokens, cue)[0], **fields}
        return {}

    def room_for(self, cue: Cue, tokens: list[Token]) -> int:
        """How many kinds of mention its order has a field for."""
        kinds = {kind for part in fields_of(cue.phrase, self.language) for kind in part.kinds}
        return len(kinds & {token.kind for token in tokens})

    def _choices(self, parts: list[Field], tokens: list[Token], cue: Cue) -> list[Fields]:
        words, muted = [], False
        for token in tokens:
            muted = token.has("without", "against", "not") or (
                muted and not token.is_separator and not token.has("with")
            )
            if not muted and not token.kind:
                words.append(token.key)
        options: dict[str, list[Any]] = {name: [value] for name, value in cue.preset.items()}
        for part in parts:
            if part.name not in options and part.choices:
                said = [
                    value
                    for value, spellings in part.choices.items()
                    if any(self._says(words, s) for s in spellings)
                ]
                if said:
                    options[part.name] = said
        return [dict(zip(options, values, strict=True)) for values in product(*options.values())]

    def _says(self, words: list[str], spelling: list[str]) -> bool:
        lemmas = ({word, french_infinitive(word)} if self.language == "fr" else {word} for word in spelling)
        return all(
            any(word in forms(lemma, self.language) for lemma in alike for word in words) for alike in lemmas
        )

    def _shares(
        self,
        cue: Cue,
        parts: list[Field],
        tokens: list[Token],
        left: list[Token],
        shares: Shares,
        unused: list[Token],
        last: str | None,
    ) -> Iterator[tuple[Shares, list[Token], int]]:
        """Each way to share the mentions out among the fields, with those left over and a score."""
        if not left:
            yield shares, unused, 0
            return
        mention, is_needed = left[0], False
        for part in () if mention.aside else parts:
            held = shares.get(part.name, [])
            is_added = bool(part.lot and held and mention.role == "with" and not held[0].role)
            if (
                held
                and not is_added
                and not (part.many and last == part.name and _are_listed(tokens, held[-1], mention))
            ):
                continue
            if (fit := self._fit(cue, part, mention, tokens)) is not None:
                is_needed = is_needed or (
                    mention.count is not None and not mention.bracketed and not mention.role
                )
                more = {**shares, part.name: [*held, mention]}
                for whole, rest, score in self._shares(cue, parts, tokens, left[1:], more, unused, part.name):
                    yield whole, rest, score + fit
        if not is_needed and sum(not token.aside for token in unused) < _MOST_UNUSED:
            yield from self._shares(
                cue,
                parts,
                tokens,
                left[1:],
                shares,
                [*unused, mention],
                last
                if mention.bracketed
                or mention.kind in ("money", "figure", "player")
                or mention.role == "from"
                else None,
            )

    def _fit(self, cue: Cue, part: Field, mention: Token, tokens: list[Token]) -> int | None:
        """How well a mention suits a field, if it does at all."""
        kinds = [self.scene.SAME_KIND.get(kind, kind) for kind in part.kinds]
        if mention.kind not in kinds and not (
            mention.kind == "number" and "cell" in kinds and self.scene.cell(mention.text)
        ):
            return None
        if part.slot and mention.owner != type(part.slot).__name__:
            return None
        if mention.kind in self.scene.COUNTED and not part.lot and mention.count not in (None, ALL):
            return None
        role, roles = mention.role, part.roles
        if (mention.kind, role) == ("cell", "for") and not any(
            "cell" in other.kinds and "for" in other.roles for other in fields_of(cue.phrase, self.language)
        ):
            role = "to"  # “they leave for C5”
        index = tokens.index(mention)
        if (
            part.keywords
            and any(
                token.key in part.keywords for token in tokens[max(index - 2, 0) : index] if not token.kind
            )
            and len(part.kinds) > 1
            and not part.lot
            and role == ""
        ):
            return 2
        if (
            mention.kind in ("number", "date", "figure")
            and kinds[0] == "number"
            and not part.required
            and part.keywords
        ):
            return (
                2 if any(token.key in part.keywords for token in tokens[max(index - 2, 0) : index]) else None
            )
        if mention.kind == "date" or (
            role == "subject" and not cue.phrase.ENGLISH[0].startswith("{" + part.name)
        ):
            return None
        if role in roles or (role == "of" and "from" in roles):
            return 2
        is_source = bool(roles) and roles <= {"from", "of"}
        if is_source and not role and mention.bracketed:
            return None
        if role in _PLACES and is_source:
            return (
                0
                if role == "at" and mention.values[0] in self.scene.at_hand(mention.kind, cue.phrase)
                else None
            )
        is_whence = any(token.count for token in tokens[max(index - 2, 0) : index])  # “the 3 archers of C5”
        if role in ("from", "without") and not (
            role == "from" and (part.lot or ("of" in roles and not is_whence))
        ):
            return None
        if (
            role == "of"
            and len(cue.words) > 1
            and any(t.key in forms(cue.words[-1], self.language) for t in tokens[max(index - 3, 0) : index])
        ):
            return 1
        if (
            mention.kind == "player"
            and role in ("of", "by", "against", "for")
            and not (role == "for" and "to" in roles)
        ):
            return None
        if (mention.count or mention.kind == "army") and role in ("against", "by"):
            return None
        if (
            mention.kind == "number"
            and "money" in kinds
            and not all(t.is_small or t.kind or t.is_stop for t in tokens[index + 1 : index + 2])
        ):
            return None  # it counts something that isn't money
        return int(bool(roles & _PLACES) if role in _PLACES else not role and part.required)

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
                if part.required or is_implied:
                    mentions = self.recalled.get(self.scene.SAME_KIND.get(part.kinds[0], part.kinds[0]))
                    is_mentioned = any(
                        token.kind == part.kinds[0] and not token.aside and token.role in ("", "to", "at")
                        for token in unused
                    )
                    if (
                        not mentions
                        and is_implied
                        and not is_mentioned
                        and (at_hand := self.scene.at_hand(part.kinds[0], cue.phrase))
                    ):
                        options[part.name] = [
                            name
                            for name in at_hand
                            if part.kinds[0] != "agreement" or not self.scene.is_of_another_kind(name, tokens)
                        ]
                    if mentions or part.name in options:
                        implied.append(part.name)
            if mentions and part.lot:
                lots[part.name] = part.lot, mentions
            elif mentions:
                each = [self._named(part, mention) for mention in mentions]
                options[part.name] = [list(values) for values in product(*each)] if part.many else each[-1]
        source = next(
            (token.values[0] for token in unused if token.kind == "cell" and token.role == "from"), None
        )
        if source is None and any(token.key == "reserve" for token in tokens):
            source = ""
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
        return (
            self.scene.likeliest(mention.kind, mention.values) if len(mention.values) > 1 else mention.values
        )

    def _lots(self, mention: Token, stock: list[Lot]) -> Iterator[list[Lot]]:
        if mention.kind == "army":
            yield stock
            return
        for name in self.scene.likeliest(mention.kind, mention.values):
            alike = [
                lot
                for lot in stock
                if lot.name == name and mention.owner in (None, lot.owner or self.scene.actor)
            ]
            owner = None if mention.owner == self.scene.actor else mention.owner
            if mention.count == ALL or (mention.count is None and self.scene.COUNTS_ARE_OPTIONAL):
                is_plural = (
                    any(word.endswith(("s", "x", "men")) for word in mention.text.lower().split())
                    or self.language == "en"
                )
                if alike and (
                    is_plural or sum(lot.count for lot in alike) == 1 or self.scene.COUNTS_ARE_OPTIONAL
                ):
                    yield alike
            elif mention.count:
                hired = [lot for lot in alike if lot.owner]
                if hired and not owner and (mention.has("hired") or len(hired) == len(alike)):
                    yield from ([Lot(mention.count, name, lot.owner)] for lot in hired)
                else:
                    yield [Lot(mention.count, name, owner)]


def _as_new_name(token: Token) -> Token:
    is_name = not token.kind and not token.classes and token.text[:1].isupper()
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
