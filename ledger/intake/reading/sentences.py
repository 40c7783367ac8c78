"""A post as sentences. A heading, a wrapped line or a form is joined to what completes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ledger.intake.reading.grammar import Grammar
from ledger.intake.reading.mentions import Marker
from ledger.intake.reading.tokens import Token, counts, is_speech_tag, naming, says, sign_after, tokenize
from ledger.intake.reading.vocabulary import DETERMINERS, ROLES, vocabulary
from ledger.language.pastes import PostLine, Voice

LANGUAGES = ("en", "fr")
_LONGEST = 160  # tokens: no clause of an order is that long, and the search stays quick


@dataclass
class Sentence:
    tokens: list[Token]
    line: PostLine  # where it starts
    language: str
    is_whole_line: bool = False
    frame: "Sentence | None" = None  # the line that ends in a colon, and leads to this one

    @property
    def is_own(self) -> bool:
        return self.line.voice in (Voice.OWN, Voice.COMMENT) or bool(self.line.doubt or self.line.standing)


def sentences(
    lines: list[PostLine], marker: Marker, grammar_of: Callable[[str], Grammar], default: str
) -> list[Sentence]:
    worded = [(line, tokenize(line.standing or line.text, line.number)) for line in lines]
    votes = [_lead_of_french(words, grammar_of, default) for _line, words in worded]
    usual = "fr" if sum(votes) > 0 else "en" if sum(votes) < 0 else default
    found: list[Sentence] = []
    frame: Sentence | None = None
    previous: PostLine | None = None
    for (line, words), vote in zip(worded, votes, strict=True):
        language = "fr" if vote > 1 else "en" if vote < -1 else usual
        grammar = grammar_of(language)
        parts = list(_cut(marker.mark(list(_with_elisions(words, grammar)), grammar)))
        is_next = previous is not None and line.number - previous.number <= 1
        if frame and (
            line.voice is not Voice.OWN
            or not (is_next or previous is frame.line)
            or (previous and previous.item and not line.item and previous is not frame.line)
        ):
            frame = None
        for index, tokens in enumerate(parts):
            sentence = Sentence(tokens, line, language, len(parts) == 1, frame)
            if not index and found and previous and _completes(found[-1], previous, sentence, grammar):
                _join(found[-1], tokens, line.item)
            else:
                found.append(sentence)
        if parts and (parts[-1][-1].key == ":" or line.voice is Voice.COMMENT) and found[-1].is_own:
            frame = replace(found[-1], tokens=parts[-1], line=line)
        previous = line
    return found


def _lead_of_french(words: list[Token], grammar_of: Callable[[str], Grammar], default: str) -> int:
    """The other language's grammar is built only for a line that this one knows nothing of."""
    keys = [word.key for word in words if word.key[0].isalpha()]
    english, french = (vocabulary(code).words for code in LANGUAGES)
    lead = sum((key in french) - (key in english) for key in keys)
    if abs(lead) < 2 and keys and not grammar_of(default).knows(keys[0]):
        other = LANGUAGES[default == "en"]
        if (lead > 0) == (other == "fr") or not lead:
            lead += grammar_of(other).knows(keys[0]) * (2 if other == "fr" else -2)
    return lead


def _with_elisions(words: list[Token], grammar: Grammar) -> Iterator[Token]:
    """On a phone, « j'attaque » is often « jattaque » or « j attaque »."""
    for word in words:
        is_glued = (
            word.key[0] == "j"
            and not grammar.knows(word.key)
            and (grammar.knows(word.key[1:]) or word.key == "jai")
        )
        if grammar.language != "fr" or not (is_glued or word.text in ("j", "J", "d", "l", "n", "qu")):
            yield word
            continue
        yield replace(
            word, key=word.key + "e" if not is_glued else "je", text=word.text[0], end=word.start + 1
        )
        if is_glued:
            yield replace(word, key=word.key[1:], text=word.text[1:], start=word.start + 1)


def _cut(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens):
        is_last = index + 1 == len(tokens)
        if (
            is_last
            or index - start == _LONGEST
            or (
                token.is_stop
                and not (tokens[index + 1].is_stop or _tags_speech(tokens, index + 1))
                and not (token.key == "…" and tokens[start].has("if"))
                and not (token.bracketed and tokens[index + 1].bracketed)
            )
        ):
            yield tokens[start : index + 1]
            start = index + 1


def _tags_speech(tokens: list[Token], index: int) -> bool:
    """As « crie le fou » does after an exclamation mark."""
    word = tokens[index]
    return word.text[:1].islower() and tokens[index - 1].key != "." and is_speech_tag(word)


def _completes(last: Sentence, previous: PostLine, sentence: Sentence, grammar: Grammar) -> bool:
    line, end, first = sentence.line, last.tokens[-1], sentence.tokens[0]
    if (
        line.voice is not Voice.OWN
        or line.doubt
        or not last.is_own
        or last.line.doubt
        or end.is_stop
        or len(last.tokens) > _LONGEST
    ):
        return False
    is_next = line.number - previous.number <= 1
    if is_next and not line.item and previous.voice is Voice.OWN:
        is_cut = (
            end.key == ","
            or end.kind == "number"
            or (end.has("and", *ROLES, *DETERMINERS) and not end.has("filler"))
        )
        if (is_cut and not grammar.knows(first.key)) or (
            first.text[:1].islower() and first.has("if", *ROLES) and not first.has("self")
        ):
            return True
    opener = [token for token in last.tokens if token.line == last.line.number]
    has_lot = any(token.count or token.kind == "money" for token in opener)
    is_form = _is_labelled(opener) and _is_labelled(sentence.tokens)
    is_led = opener[-1].key == ":" or (
        not has_lot
        and (not last.line.item or (naming(opener) and counts(sentence.tokens)))
        and any(grammar.knows(t.key) for t in opener[:3])
    )
    return (is_next or previous is last.line) and (
        is_form or (is_led and _is_fragment(sentence.tokens, grammar))
    )


def _is_labelled(tokens: list[Token]) -> bool:
    return (
        tokens[0].has("label", "troops", "cell")
        and tokens[0].key != "garnison"
        and says(tokens[:5], ":")
        and naming(tokens)
    )


def _is_fragment(tokens: list[Token], grammar: Grammar) -> bool:
    """Names and numbers, with no verb of their own."""
    words = [token for token in tokens if not token.kind and not token.bracketed]
    first = next((token for token in tokens if not token.is_plain), None)
    if first is None or not first.kind or (first.kind == "troop" and says(words, "->")):
        return False
    has_verb = any(grammar.knows(t.key) or t.has("self", "be") for t in words if not t.is_small)
    return (_is_labelled(tokens) or not has_verb) and sum(not token.is_plain for token in words) < 2


def _join(sentence: Sentence, tokens: list[Token], is_item: bool) -> None:
    end = sentence.tokens[-1]
    if (
        not end.is_separator
        and (is_item or end.count or _is_labelled(tokens) or tokens[0].count)
        and not end.has(*ROLES)
        and not tokens[0].has(*ROLES)
    ):
        sentence.tokens.append(sign_after(end, ","))
    sentence.tokens += tokens
    sentence.is_whole_line = False
