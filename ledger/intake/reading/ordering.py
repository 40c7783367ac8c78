"""The ways in which a clause becomes orders: alone, in parts, or with the clause before it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ledger.core.engine import Game
from ledger.core.model import Phrase
from ledger.i18n import _
from ledger.intake.reading import doubts, stance
from ledger.intake.reading.choosing import Chooser, Option, Verdict, stray_text
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.filling import Filler
from ledger.intake.reading.findings import Findings
from ledger.intake.reading.grammar import Call, Cue, fields_of, grammar_of
from ledger.intake.reading.heads import calls_in
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.memory import Memory
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.sentences import Sentence
from ledger.intake.reading.stance import Stance
from ledger.intake.reading.tokens import ALL, Token

_MOST_PARTS = 24
_NOT_AN_ACT = ("if", "that", "not", "be", "was", "have", "stating", "undone", "unreal", "obliged")


class ClauseReader:
    def __init__(self, game: Game, scene: Scene) -> None:
        self.scene = scene
        self.chooser = Chooser(scene)
        self.found = Findings(scene)
        self.memory = Memory(scene)
        verbs = tuple((words, phrase, tuple(preset.items())) for words, phrase, preset in scene.verbs())
        self.grammar = partial(grammar_of, tuple(scene.phrases()), verbs)
        self._unfinished: Clause | None = None  # the last clause, if it lacked something

    def accept(self, option: Option, tokens: list[Token], sentence: Sentence) -> None:
        if not self.found.is_repeated(option, tokens, sentence.line.code):
            self.chooser.accept(option)
            self.found.order(option, tokens, sentence.line.code)
        self._unfinished = None

    def read_clause(self, clause: Clause, sentence: Sentence, worth: Stance) -> None:
        if worth == stance.MEANT and self._completes_unfinished(clause, sentence):
            return
        recalled = self.memory.recalled(clause, sentence, self.chooser.last_order)
        filler = Filler(self.scene, sentence.language, recalled)
        if worth.why == stance.CONDITIONAL and (plan := self._as_plan(clause, filler)):
            self.accept(plan, clause.tokens, sentence)
            return
        verdict = self.chooser.choose(clause.calls, clause.tokens, filler)
        if not verdict.options and (calls := self._calls_of_object(clause, sentence)):
            clause.calls = [*clause.calls, *calls]
            verdict = self.chooser.choose(clause.calls, clause.tokens, filler)
        why = _(worth.why) if worth.why else doubts.doubt_about(clause, sentence.tokens, verdict, self.scene)
        if verdict.chosen and not why:
            self.accept(verdict.chosen, clause.tokens, sentence)
            self._ask_about_passing_order(clause, sentence, verdict.chosen)
        elif why or not (
            self._read_in_parts(clause, sentence, filler) or self._read_by_shape(clause, sentence)
        ):
            self._ask(clause, verdict, why)
            is_story = not clause.mentions and all(call.cue.weak for call in clause.calls)
            self._unfinished = None if why or is_story or (verdict.likely and not clause.is_open) else clause

    def adds_to_last_order(self, clause: Clause, sentence: Sentence) -> bool:
        """As “the neighbouring cells send their men” does after “I defend”."""
        last, tokens = self.chooser.last_order, clause.tokens
        if last is None or not self.scene.goes_on(last, tokens) or sentence.tokens[-1].key == "?":
            return False
        if any(token.has("not", "if", "unreal", "perhaps", "later", "earlier") for token in tokens):
            return False
        option = self._choose(_calls_to([type(last)]), _all_usable(tokens), sentence).chosen
        if option is None or not option.replaces or option.orders == [last]:
            return False
        if any(token.kind != "army" for token in option.unused):
            return False
        self.accept(option, tokens, sentence)
        return True

    def read_without_cue(self, clause: Clause, sentence: Sentence, worth: Stance) -> None:
        mentions = [token for token in clause.mentions if self.scene.actor not in token.values]
        if not mentions or doubts.is_statement(clause):
            self.found.tell(clause.tokens)
            return
        is_meant = worth == stance.MEANT and not doubts.is_narrated(clause)
        if is_meant and (
            self._completes_unfinished(clause, sentence) or self._read_by_shape(clause, sentence)
        ):
            return
        figures = [t for t in mentions if t.is_quantity and t.kind != "number" and t.count != ALL]
        has_quantity = not all(map(self.scene.is_enemy_force, figures))
        if not has_quantity and not doubts.touches_the_game(clause, mentions, self.scene):
            if not (is_meant and self._ask_about_named_order(clause, sentence)):
                self.found.tell(clause.tokens)
            return
        verdict = self._choose(_calls_to(self.scene.phrases()), _all_usable(clause.tokens), sentence)
        readings = [option for option in verdict.options if not option.trial.refusal and not option.stray]
        why = _(worth.why) if worth.why == stance.CONDITIONAL else _("No order was recognised in it.")
        self.found.ask(clause.tokens, why, readings, unless_covered=not has_quantity)
        self._unfinished = clause if is_meant else None

    def read_story(self, clause: Clause, sentence: Sentence) -> None:
        """What one won't do about an offer or an attack may be one's answer: « je ne signe pas »."""
        is_said = clause.subject is not Subject.OTHER and clause.form is VerbForm.PRESENT
        is_firm = not any(t.has("if", "perhaps", "later", "earlier") or t.key == "?" for t in sentence.tokens)
        if is_said and is_firm and stance.is_denied(clause):
            option = self._choose(clause.calls, clause.tokens, sentence).chosen
            said = option.orders[-1].fields() if option else {}
            for kind, name in (("cell", said.get("cell")), ("agreement", said.get("name"))):
                if name and self.scene.awaits_answer(kind, name):
                    self.found.ask_if_unanswered(clause.tokens, kind, name)
                    return
        self.found.tell(clause.tokens)

    def _ask_about_named_order(self, clause: Clause, sentence: Sentence) -> bool:
        """One that a verb which isn't known leads to, as in “we retort with a declaration of war on Ys”."""
        tokens, grammar = _all_usable(clause.tokens), self.grammar(sentence.language)
        calls = [call for call in calls_in(tokens, tokens, grammar) if not call.cue.weak]
        option = self._choose(calls, tokens, sentence).chosen
        if option is None or option.unused or any(t.has("not", "that", "if", "theirs") for t in tokens):
            return False
        phrases: list[set[type[Phrase]]] = [{type(option.orders[-1])}]
        self.found.ask(clause.tokens, _(stance.UNSURE), [option], unless_covered=True, phrases=phrases)
        return True

    def _choose(self, calls: list[Call], tokens: list[Token], sentence: Sentence) -> Verdict:
        return self.chooser.choose(calls, tokens, Filler(self.scene, sentence.language))

    def _ask(self, clause: Clause, verdict: Verdict, why: str) -> None:
        if not doubts.deserves_question(clause, verdict, self.scene):
            self.found.tell(clause.tokens)
            return
        adds = any(
            not option.trial.refusal and (option.replaces or any(t.kind == "army" for t in clause.mentions))
            for option in verdict.options
        )
        self.found.ask(
            clause.tokens,
            why or verdict.why,
            verdict.options,
            unless_covered=not adds and not any(t.is_quantity and t.kind != "army" for t in clause.mentions),
            phrases=_phrases_by_word(clause),
            understood=verdict.understood,
        )

    def _calls_of_object(self, clause: Clause, sentence: Sentence) -> list[Call]:
        """As in “we station a police force there”, where the verb alone would want units."""
        after = clause.after_head
        if len(after) < 2 or not after[0].has("one") or any(token.is_quantity for token in clause.tokens):
            return []
        return [call for call in self.grammar(sentence.language).calls(after, 1) if not call.cue.weak]

    def _ask_about_passing_order(self, clause: Clause, sentence: Sentence, given: Option) -> None:
        """One for the same cell that is named in passing, as in “I rebuild C5, with a governor”."""
        tokens, grammar = clause.tokens, self.grammar(sentence.language)
        cells = [token for token in tokens if token.kind == "cell"]
        calls = [
            call
            for at, token in enumerate(tokens)
            if token not in clause.cued and not any(t.has("not", "without") for t in tokens[:at])
            for call in grammar.calls(tokens, at)
            if not call.cue.weak and call.cue.phrase not in map(type, given.orders)
        ]
        option = self._choose(calls, cells, sentence).chosen if cells else None
        if option and not option.unused and not option.replaces:
            word = next(
                call.tokens[0]
                for call in calls
                if option.filling and call.cue.phrase is option.filling.phrase
            )
            self.found.ask(
                tokens,
                stray_text([word]),
                [option],
                unless_covered=True,
                phrases=[{type(option.orders[-1])}],
            )

    def _as_plan(self, clause: Clause, filler: Filler) -> Option | None:
        """A condition on losses is what a plan is for, and a game may have others."""
        if held := self.scene.holding([token for token in clause.tokens if token not in clause.core]):
            calls = [call for call in clause.calls if call.cue.phrase in held] or _calls_to(held)
            option = self.chooser.choose(calls, _all_usable(clause.tokens), filler).chosen
            return None if option is None or option.unused else option
        if not any(token.kind == "percent" for token in clause.tokens):
            return None
        calls = [
            call
            for call in clause.calls
            if any("percent" in part.kinds for part in fields_of(call.cue.phrase, filler.language))
        ]
        option = self.chooser.choose(calls, _all_usable(clause.tokens), filler).chosen
        return option if option and not any(token.kind == "percent" for token in option.unused) else None

    def _completes_unfinished(self, clause: Clause, sentence: Sentence) -> bool:
        """As in “I attack C5. I commit 4 archers”, where neither sentence is an order alone."""
        first = self._unfinished
        if first is None or clause.tokens[0].line - first.tokens[-1].line > 1 or doubts.is_vague(clause):
            return False
        kinds, more = ({token.kind for token in one.mentions} - {"player"} for one in (first, clause))
        calls = [call for one in (first, clause) for call in one.calls if not call.cue.weak]
        firm = [
            {call.cue.phrase for call in one.calls}
            for one in (first, clause)
            if one.calls and not one.is_open
        ]
        if kinds & more or not calls or (len(firm) == 2 and not (more and firm[0] & firm[1])):
            return False
        tokens = [*first.tokens, *clause.tokens]
        option = self._choose(calls, tokens, sentence).chosen
        if option is None or _leaves_too_much(option) or not _is_what_it_began(first, option):
            return False
        self.found.forget(first.tokens)
        self.accept(option, tokens, sentence)
        self._ask_about_passing_order(clause, sentence, option)
        return True

    def _read_by_shape(self, clause: Clause, sentence: Sentence) -> bool:
        """Its verb says little, but its mentions fit one order, and some word of it belongs to that order."""
        tokens, grammar = clause.tokens, self.grammar(sentence.language)
        if not any(token.is_quantity for token in tokens) or doubts.is_vague(clause):
            return False
        aiming = {word for sum_, word in pairwise(tokens) if sum_.kind == "money" and word.key == "a"}
        if any(token.has(*_NOT_AN_ACT) and token.text != "à" and token not in aiming for token in tokens):
            return False
        if clause.head is None:
            opening = tokens[: tokens.index(clause.mentions[0])]
            if sum(not (t.is_plain or t.has("carrier") or grammar.knows(t.key)) for t in opening) > 1:
                return False
        elif not clause.is_open and clause.form in FINITE and not any(t.count for t in clause.before_head):
            return False
        calls = [call for at in range(len(tokens)) for call in grammar.calls(tokens, at) if not call.cue.weak]
        if clause.head is None and _is_bare_payment(tokens, self.scene.actor):
            calls = _calls_to(self.scene.phrases())
        if option := self._choose(calls, _all_usable(tokens), sentence).chosen:
            self.accept(option, tokens, sentence)
        return option is not None

    def _read_in_parts(self, clause: Clause, sentence: Sentence, filler: Filler) -> bool:
        """One verb for several orders, as in “I post 3 archers at E5 and 5 pikes at E6”."""
        tokens, cuts = clause.tokens, _cuts(clause)
        if not 0 < len(cuts) < _MOST_PARTS:
            return False
        saved, start = self.chooser.saved(), 0
        parts: list[tuple[Option, list[Token]]] = []
        while start < len(tokens):
            for end in reversed(
                [end for end in (*cuts, len(tokens)) if end > start and (start or end in cuts)]
            ):
                words = tokens[start:end]
                option = self.chooser.choose(clause.calls, words, filler).chosen
                is_bare = (
                    option
                    and option.filling
                    and option.filling.implied
                    and not any(t.is_quantity for t in words)
                )
                if option and not (start and is_bare) and not _leaves_too_much(option):
                    break
            else:
                self.chooser.restore(saved)
                return False
            self.chooser.accept(option)
            parts.append((option, words))
            start = end
            if troops := [token for token in words if token.kind == "troop"]:
                filler = replace(filler, recalled={**filler.recalled, "troop": troops[-1:]})
        for option, words in parts:
            self.found.order(option, words, sentence.line.code)
        return True


def _calls_to(phrases: Iterable[type[Phrase]]) -> list[Call]:
    return [Call(Cue(("",), phrase, {}), (), VerbForm.NOUN) for phrase in phrases]


def _phrases_by_word(clause: Clause) -> list[set[type[Phrase]]]:
    """For each word that surely calls for an order, the orders that it may call for."""
    words = {call.tokens[0] for call in clause.calls if not call.cue.weak}
    each = [{call.cue.phrase for call in clause.calls if word in call.tokens} for word in words]
    return each or [{call.cue.phrase for call in clause.calls}]


def _all_usable(tokens: list[Token]) -> list[Token]:
    return [replace(token, aside=False) if token.aside else token for token in tokens]


def _is_bare_payment(tokens: list[Token], actor: str) -> bool:
    """“50 UM for Avalon” can only be one thing."""
    words = [
        t for t in tokens if not (t.is_small or (t.kind == "player" and t.role == "of" and actor in t.values))
    ]
    if [token.kind for token in words[:2]] != ["money", "player"] or words[1].role not in ("to", "for"):
        return False
    after = tokens[tokens.index(words[1]) + 1 :]
    return not words[0].role and all(t.is_small or t.is_stop for t in after[:1]) and len(words) < 6


def _is_what_it_began(clause: Clause, option: Option) -> bool:
    """An attack doesn't finish « je lui déclare la guerre »."""
    begun = {call.cue.phrase for call in clause.calls if len(call.tokens) > 1 and not call.cue.weak}
    return not begun or option.filling is None or option.filling.phrase in begun


def _leaves_too_much(option: Option) -> bool:
    return any(token.count or (token.kind == "cell" and token.role != "from") for token in option.unused)


def _cuts(clause: Clause) -> list[int]:
    """The commas and “and”s that a mention follows."""
    tokens = clause.tokens
    start = max(
        tokens.index(clause.head or tokens[0]), tokens.index(clause.mentions[0]) if clause.mentions else 0
    )
    return [
        index
        for index, token in enumerate(tokens)
        if index > start and token.is_separator and token.key != ":"
        if (first := next((t for t in tokens[index:] if not t.is_plain), None))
        and first.kind
        and not first.aside
    ]
