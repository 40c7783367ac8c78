"""What earlier words leave behind: who “he” is, where “there” is, and whether the post is looking back."""

import math

from ledger.core.model import Order
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.sentences import Sentence
from ledger.intake.reading.stance import is_earlier
from ledger.intake.reading.tokens import Token, counts, has, says

_YOURS = ("vos", "votre", "your")


class Memory:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.recent: dict[str, list[Token]] = {}  # by kind, what was last mentioned
        self.subject = Subject.NONE  # of the last clause that named one
        self.looks_back = False
        self.supposes = 0.0  # the last line that a supposition reaches

    def note(self, tokens: list[Token]) -> None:
        mentions = [token for token in tokens if token.kind and self.scene.actor not in token.values]
        for kind in dict.fromkeys(token.kind for token in mentions):
            alike = [token for token in mentions if token.kind == kind]
            self.recent[kind] = alike if kind in self.scene.COUNTED else alike[-1:]

    def note_time(self, tokens: list[Token], clauses: list[Clause]) -> None:
        is_present = any(clause.form is VerbForm.PRESENT for clause in clauses)
        if has(tokens[:3], "supposing"):
            self.supposes = max(self.supposes, tokens[0].line)
        if has(tokens, "ahead") and has(tokens, "if", "perhaps", "not"):  # “do what follows only if …”
            self.supposes = math.inf
        self.looks_back = not is_present and is_earlier(tokens, self.scene.state.turn)

    def settle_subject(self, clause: Clause) -> None:
        first = next((token for token in clause.before_head if token.kind), None)
        is_suffered = any(call.cue.phrase in self.scene.SUFFERED for call in clause.calls)
        is_done = clause.form in FINITE and not is_suffered
        if is_done and first and not first.role and self.scene.is_foreign(first):
            clause.subject = Subject.OTHER
        elif clause.subject is Subject.THEY:
            is_plural = says(clause.tokens, "ils elles they")
            is_clear = self.subject is not Subject.SELF or "player" not in self.recent
            is_clear &= not (is_plural and self.subject is Subject.UNKNOWN)
            if is_clear and self.subject is not Subject.NONE:
                clause.subject = self.subject
            elif self.subject is Subject.SELF:
                clause.subject = Subject.UNKNOWN
        elif clause.who or clause.subject in (Subject.OTHER, Subject.UNKNOWN):
            self.subject = clause.subject

    def recalled(self, clause: Clause, sentence: Sentence, last: Order | None) -> dict[str, list[Token]]:
        """By kind, what may fill a field that the clause leaves empty."""
        found = {"cell": self._cell(clause, sentence, last), "player": self._player(clause, sentence)}
        if (troop := self.recent.get("troop")) and troop[0] in sentence.tokens:
            found["troop"] = troop
        near = clause.before_head[-4:] if sentence.language == "fr" else [clause.core[0], *clause.after_head]
        if has(near, "them") and not counts(clause.core):
            found |= {kind: self.recent.get(kind, []) for kind in self.scene.COUNTED}
        return {kind: mentions for kind, mentions in found.items() if mentions}

    def _player(self, clause: Clause, sentence: Sentence) -> list[Token]:
        near = [*clause.before_head, *clause.after_head[: 1 if sentence.language == "fr" else None]]
        if not has(near, "him") and not any(token.key in _YOURS for token in clause.core):
            return []
        others = [t for t in clause.mentions if t.kind == "player" and t.aside]
        others = [token for token in others if self.scene.actor not in token.values]
        named = self.recent.get("player", [])  # but not by a common word of its name, as « le comte »
        named = [t for t in named if not t.text.islower() or t.source.islower() or t in sentence.tokens]
        return others[-1:] or named

    def _cell(self, clause: Clause, sentence: Sentence, last: Order | None) -> list[Token]:
        recent = self.recent.get("cell", [])
        if recent and recent[0] in sentence.tokens:
            return recent
        phrases = [call.cue.phrase for call in clause.calls]
        if any("cell" in phrase.IMPLIED and self.scene.at_hand("cell", phrase) for phrase in phrases):
            return []  # “the cell” is one of those at stake, whichever was last named
        is_it = not clause.mentions and says(clause.before_head[1:][-1:], "le la les")
        if recent and ((is_it and clause.form in FINITE) or has(clause.core, "there")):
            return recent
        if any(token.role != "subject" for token in clause.mentions):
            return []
        later = [t for t in sentence.tokens[sentence.tokens.index(clause.tokens[-1]) :] if t.kind == "cell"]
        if len(later) == 1:
            return later
        if clause.is_own and any(phrase.model_fields.keys() == {"cell"} for phrase in phrases):
            return recent
        return recent if recent and getattr(last, "cell", None) in recent[0].values else []
