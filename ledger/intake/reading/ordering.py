"""The ways in which a clause becomes orders: alone, in parts, or with the clause before it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ledger.i18n import _
from ledger.intake.reading import doubts, stance, story
from ledger.intake.reading.accounting import strangers, unaccounted
from ledger.intake.reading.choosing import Chooser, Option, Verdict, stray_text
from ledger.intake.reading.clauses import Clause
from ledger.intake.reading.filling import Filler
from ledger.intake.reading.findings import Finding, Findings
from ledger.intake.reading.grammar import Call, fields_of, grammar_of
from ledger.intake.reading.guessing import all_usable, calls_to, guesses, with_standing
from ledger.intake.reading.inflection import FINITE
from ledger.intake.reading.memory import Memory
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.sentences import Sentence
from ledger.intake.reading.stance import Stance
from ledger.intake.reading.tokens import Token, counts, has, measures, naming

_MOST_PARTS = 12
_NOT_AN_ACT = ("if", "that", "not", "be", "was", "have", "stating", "undone", "unreal", "obliged")

Part = tuple[list[Option], list[Token]]


class ClauseReader:
    sentence: Sentence  # the one that is being read

    def __init__(self, scene: Scene, *, has_code: bool) -> None:
        self.scene = scene
        self.chooser = Chooser(scene)
        self.found = Findings(scene, has_code=has_code)
        self.memory = Memory(scene)
        verbs = tuple((words, phrase, tuple(preset.items())) for words, phrase, preset in scene.verbs())
        self.grammar_of = partial(grammar_of, tuple(scene.phrases()), verbs)
        self.before_last = self.chooser.saved()  # the game before the last orders that were accepted
        self._unfinished: Clause | None = None  # the last clause, if it lacked something

    def accept(self, readings: list[Option], tokens: list[Token], why: str = "") -> None:
        """The post goes on as if the first reading were given, even if it is in doubt."""
        if not self.found.is_repeated(readings[0], tokens, self.sentence.line.code):
            self.before_last = self.chooser.saved()
            self.chooser.accept(readings[0])
            self.found.add(Finding(tokens, readings, why, is_given=True, in_code=self.sentence.line.code))
        self._unfinished = None

    def read_clause(self, clause: Clause, worth: Stance) -> None:
        is_meant = worth == stance.MEANT and (bool(clause.calls) or not story.is_narrated(clause.tokens))
        is_worthy = self._may_hold_order(clause)
        if not (is_worthy or clause.calls or (self._unfinished and clause.mentions)):
            return self.read_story(clause, may_answer=is_meant)
        if is_meant and self._completes_unfinished(clause):
            return None
        filler = self._filler(self.memory.recalled(clause, self.sentence, self.chooser.last_order))
        if worth.why == stance.CONDITIONAL and self._read_as_plan(clause, filler):
            return None
        verdict = self.chooser.choose(clause.calls, clause.tokens, filler)
        why = _(worth.why) if worth.why else doubts.doubt_about(clause, verdict, self.scene)
        is_worthy |= any((token.count or 0) > 1 for token in clause.tokens)
        is_elsewhere = strangers([token for token in clause.after_head if token not in clause.cued])
        is_chat = len(clause.cued) < 2 and (is_elsewhere or has(clause.tokens, "life"))
        is_worthy |= verdict.is_possible and bool(clause.mentions or not is_chat)
        is_worthy |= bool(clause.head in self.found.requested and clause.is_own and clause.mentions)
        if verdict.chosen and not why and (is_worthy or not self._unread(verdict.chosen, clause)):
            return self._give(verdict.chosen, clause)
        is_open = is_meant and not verdict.chosen
        if is_open and (self._read_in_parts(clause, filler) or self._read_by_shape(clause, verdict)):
            return None
        is_story = not clause.mentions and all(call.cue.weak for call in clause.calls)
        is_lacking = is_meant and not (why or is_story or (verdict.likely and not clause.is_open))
        self._unfinished = clause if is_lacking and (is_worthy or clause.calls) else None
        if is_worthy:
            return self._ask(clause, verdict, why or verdict.why or _("No order was recognised in it."))
        return self.read_story(clause, may_answer=is_meant)

    def adds_to_last_order(self, clause: Clause) -> bool:
        """As “the neighbouring cells send their men” does after “I defend”."""
        last, tokens = self.chooser.last_order, clause.tokens
        if last is None or not self.scene.goes_on(last, tokens) or self.sentence.tokens[-1].key == "?":
            return False
        option = self._choose(calls_to([type(last)]), tokens)
        if option and option.replaces and option.orders != [last]:
            self._give(option, clause)
        return self.chooser.last_order is not last

    def read_story(self, clause: Clause, *, may_answer: bool) -> None:
        """Words that give no order may still answer an offer or an attack, as « je ne signe pas » does."""
        tokens, is_open = clause.tokens, self._may_hold_order(clause)
        if may_answer and not (is_open and measures(tokens)) and (answers := self.chooser.answers(tokens)):
            answers += self._guesses(tokens)[:2] if naming(tokens, "cell") else []
            why = _("It may answer an offer or an attack.")
            self.found.add(Finding(tokens, answers, why, is_answer=True))
        elif is_open:
            self._ask(Clause(tokens, tokens), Verdict(), _("No order was recognised in it."))
        else:
            self.found.tell(tokens)

    def read_standing(self, tokens: list[Token]) -> None:
        """A sentence that says what to do when attacked, however it is built."""
        signs = sum(has(tokens, sign) for sign in ("always", "attacked", "if", "foreign", "referee"))
        held = self.scene.holding(tokens) if signs > 1 and tokens[-1].key != "?" else []
        if held and (self.found.since or not any(i.is_given or i.phrase in held for i in self.found.recent)):
            calls = [c for c in with_standing(self._calls(tokens), self.scene) if c.cue.phrase in held]
            found = guesses(self.chooser, calls, tokens, self._filler()) if calls else []
            if readings := [option for option in found if type(option.orders[0]) in held]:
                self.found.add(Finding(tokens, readings, _("It may answer an offer or an attack.")))

    def _may_hold_order(self, clause: Clause) -> bool:
        calls = self._calls(clause.tokens)
        return story.may_hold_order(clause, calls, self.scene.actor, looks_back=self.memory.looks_back)

    def _filler(self, recalled: dict[str, list[Token]] | None = None) -> Filler:
        return Filler(self.scene, self.sentence.language, recalled or {})

    def _calls(self, tokens: list[Token]) -> list[Call]:
        grammar = self.grammar_of(self.sentence.language)
        return [call for at in range(len(tokens)) for call in grammar.calls(tokens, at)]

    def _choose(self, calls: list[Call], tokens: list[Token]) -> Option | None:
        return self.chooser.choose(calls, all_usable(tokens), self._filler()).chosen

    def _guesses(self, tokens: list[Token], calls: Sequence[Call] = ()) -> list[Option]:
        hints = self._calls(tokens) or list(calls)
        return guesses(self.chooser, hints, tokens, self._filler(self.memory.recent))

    def _give(self, option: Option, *clauses: Clause, used: Iterable[Token] = ()) -> None:
        """It is certain only if it accounts for every word."""
        tokens = [token for clause in clauses for token in clause.tokens]
        unread = [word for one in clauses for word in self._unread(option, one) if word not in used]
        if not unread:
            return self.accept([option], tokens)
        others = [other for other in self._guesses(tokens) if other.replaces == option.replaces]
        return self.accept([option, *others], tokens, stray_text(unread))

    def _unread(self, option: Option, clause: Clause) -> list[Token]:
        assert option.filling is not None
        phrase = option.filling.phrase
        is_weighty = issubclass(phrase, self.scene.WEIGHTY)
        cued = {token for call in clause.calls if call.cue.phrase is phrase for token in call.tokens}
        if not unaccounted(clause, cued, self.sentence.language, is_weighty=is_weighty):
            return []  # as for most clauses, which saves conjugating all the order's other words
        used = set(self._filler().words_used(option.filling, clause))
        return unaccounted(clause, used, self.sentence.language, is_weighty=is_weighty)

    def _ask(self, clause: Clause, verdict: Verdict, why: str) -> None:
        """Where no one reading holds all that it names, each of its parts is a question."""
        is_firm = not any(call.cue.weak for call in clause.calls)
        is_clear = verdict.is_refused and is_firm and measures(clause.tokens)
        readings = verdict.options[:3] + ([] if is_clear else self._guesses(clause.tokens))
        if not is_clear and all(option.trial.refusal for option in readings):
            readings = [o for o in self._guesses(self.sentence.tokens) if not o.replaces] + readings
        if readings and readings[0].replaces and not readings[0].trial.refusal:
            return self.accept([option for option in readings if option.replaces], clause.tokens, why)
        item = Finding(clause.tokens, readings, why, verdict.understood)
        calls = [c for c in self._calls(clause.tokens) if clause.calls or c.cue.preset]
        is_new = has(clause.tokens, "self") and has(clause.tokens, "one", "vague", "theirs")  # “I send a spy”
        is_new |= measures(clause.tokens) or has(clause.tokens, "likewise", "earlier")
        if not (is_new or any(call.cue.preset for call in calls)):
            words = {call.tokens[0] for call in [call for call in calls if not call.cue.weak] or calls[:1]}
            item.unless_given = [{call.cue.phrase for call in calls if word in call.tokens} for word in words]
        parts: list[Part] = []
        is_whole = any(all(t.aside and not t.count for t in option.stray) for option in readings[:4])
        if not ((is_whole and counts(clause.tokens)) or any(option.is_whole for option in readings[:1])):
            parts = self._parts(clause, lambda words: [o for o in self._guesses(words, calls) if o.is_whole])
        for each in [Finding(words, options, why) for options, words in parts] or [item]:
            self.found.add(each)
        return None

    def _read_as_plan(self, clause: Clause, filler: Filler) -> bool:
        """A condition on losses is what a plan is for, and a game may have others."""
        tokens = all_usable(clause.tokens)
        condition = [token for token in clause.tokens if token not in clause.core]
        held = self.scene.holding(condition)
        calls = [call for call in with_standing(clause.calls, self.scene) if call.cue.phrase in held]
        if naming(tokens, "percent"):
            parts = ((phrase, fields_of(phrase, filler.language)) for phrase in self.scene.phrases())
            calls = calls_to(
                phrase for phrase, each in parts if any("percent" in part.kinds for part in each)
            )
        if clause.calls and (option := self.chooser.choose(calls or calls_to(held), tokens, filler).chosen):
            used = [*clause.cued, *(t for t in condition if t.has("if", "under", "meeting", "foreign"))]
            self._give(option, clause, used=used)
            return True
        return False

    def _completes_unfinished(self, clause: Clause) -> bool:
        """As in “I attack C5. I commit 4 archers”, where neither sentence is an order alone."""
        first = self._unfinished
        if first is None or clause.tokens[0].line - first.tokens[-1].line > 1:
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
        option = self.chooser.choose(calls, [*first.tokens, *clause.tokens], self._filler()).chosen
        if option is None or _leaves_too_much(option):
            return False
        self.found.forget(first.tokens)
        self._give(option, first, clause)
        return True

    def _read_by_shape(self, clause: Clause, verdict: Verdict) -> bool:
        """Its verb says little, but its mentions fit one order, and some word of it belongs to that order."""
        tokens = clause.tokens
        if not measures(tokens) or has((t for t in tokens if t.key != "a"), *_NOT_AN_ACT):
            return False
        if clause.head and not clause.is_open and clause.form in FINITE and not counts(clause.before_head):
            return False
        calls = [call for call in self._calls(tokens) if not call.cue.weak]
        shape = [(token.kind, token.role in ("to", "for")) for token in tokens if not token.is_small]
        if shape[:2] == [("money", False), ("player", True)]:  # “50 UM for Avalon” can only be one thing
            calls = calls_to(self.scene.phrases())
        if verdict.is_refused and all(call in clause.calls for call in calls):
            return False  # those very words were understood already
        if option := self._choose(calls, tokens):
            self._give(option, clause)
        return option is not None

    def _read_in_parts(self, clause: Clause, filler: Filler) -> bool:
        """One verb for several orders, as in “I post 3 archers at E5 and 5 pikes at E6”."""

        def certain(words: list[Token]) -> list[Option]:
            option = self.chooser.choose(clause.calls, words, filler).chosen
            is_bare = words[0] is not clause.tokens[0] and not measures(words)
            is_bare &= bool(option and option.filling and option.filling.implied)
            if not option or is_bare or _leaves_too_much(option):
                return []
            if troops := [token for token in words if token.kind == "troop"]:
                filler.recalled["troop"] = troops[-1:]
            return [option]

        for (option,), words in (parts := self._parts(clause, certain)):
            unread = [token for token in self._unread(option, clause) if token in words]
            self.accept([option], words, stray_text(unread) if unread else "")
        return bool(parts)

    def _parts(self, clause: Clause, read: Callable[[list[Token]], list[Option]]) -> list[Part]:
        """The clause, cut at commas and “and”s into the longest parts that are read, if they all are."""
        tokens, saved, start, parts = clause.tokens, self.chooser.saved(), 0, []
        named = [at for at, token in enumerate(tokens) if token.kind] or [0]
        cuts = [at for at in range(named[0], named[-1]) if tokens[at].is_separator and tokens[at].key != ":"]
        cuts = [at for at in cuts if not tokens[at].bracketed and at - 1 not in cuts]
        while 0 < len(cuts) < _MOST_PARTS and start < len(tokens):
            ends = [end for end in (*cuts, len(tokens)) if end > start and (start or end in cuts)]
            tried = ((read(tokens[start:end]), tokens[start:end]) for end in reversed(ends))
            if not (part := next((part for part in tried if part[0]), None)):
                break
            self.chooser.accept(part[0][0])
            parts.append(part)
            start += len(part[1])
        self.chooser.restore(saved)
        return parts if start == len(tokens) else []


def _leaves_too_much(option: Option) -> bool:
    return any(token.count or (token.kind == "cell" and token.role != "from") for token in option.unused)
