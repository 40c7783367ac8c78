"""What earlier words leave behind: who “he” is, where “there” is, and whether the post is looking back."""

from ledger.agreements.forming import Propose
from ledger.core.model import Order
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.inflection import FINITE, VerbForm
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.sentences import Sentence
from ledger.intake.reading.stance import is_earlier
from ledger.intake.reading.tokens import Token
from ledger.names import fold

_YOURS = ("vos", "votre", "your")
_ENCLOSING = ("y", "ci-joint", "accompagnent", "joins", "joignons", "gage", "enclose")  # with an offer


class Memory:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.recent: dict[str, list[Token]] = {}  # by kind, what was last mentioned
        self.subject = Subject.NONE  # of the last clause that named one
        self.looks_back = False
        self.supposes: int | None = None  # the line on which a supposition was begun

    def note(self, tokens: list[Token]) -> None:
        mentions = [token for token in tokens if token.kind and self.scene.actor not in token.values]
        for kind in dict.fromkeys(token.kind for token in mentions):
            alike = [token for token in mentions if token.kind == kind]
            self.recent[kind] = alike if kind in self.scene.COUNTED else alike[-1:]

    def note_time(self, tokens: list[Token], clauses: list[Clause]) -> None:
        is_present = any(clause.form is VerbForm.PRESENT for clause in clauses)
        if any(token.has("supposing") for token in tokens[:3]):
            self.supposes = tokens[0].line
        self.looks_back = not is_present and is_earlier(tokens, self.scene.state.turn)

    def settle_subject(self, clause: Clause) -> None:
        first = next((token for token in clause.before_head if token.kind), None)
        is_suffered = any(call.cue.phrase in self.scene.SUFFERED for call in clause.calls)
        if (
            first
            and not (first.role or is_suffered)
            and clause.form in FINITE
            and self.scene.is_foreign(first)
        ):
            clause.subject = Subject.OTHER
        elif clause.subject is Subject.THEY:
            is_plural = any(token.key in ("ils", "elles", "they") for token in clause.tokens)
            is_clear = self.subject is not Subject.SELF or "player" not in self.recent
            if (
                self.subject is not Subject.NONE
                and is_clear
                and not (is_plural and self.subject is Subject.UNKNOWN)
            ):
                clause.subject = self.subject
            elif self.subject is Subject.SELF:
                clause.subject = Subject.UNKNOWN
        elif clause.who or clause.subject in (Subject.OTHER, Subject.UNKNOWN):
            self.subject = clause.subject

    def recalled(self, clause: Clause, sentence: Sentence, last: Order | None) -> dict[str, list[Token]]:
        """By kind, what may fill a field that the clause leaves empty."""
        found = {"cell": self._cell(clause, sentence, last), "player": self._player(clause, sentence)}
        if isinstance(last, Propose) and any(token.key in _ENCLOSING for token in clause.core):
            found["player"] = found["player"] or self.recent.get("player", [])
        if (troop := self.recent.get("troop")) and troop[0] in sentence.tokens:
            found["troop"] = troop
        near = clause.before_head[-4:] if sentence.language == "fr" else [clause.core[0], *clause.after_head]
        if any(token.has("them") for token in near) and not any(token.count for token in clause.core):
            found |= {kind: self.recent.get(kind, []) for kind in self.scene.COUNTED}
        return {kind: mentions for kind, mentions in found.items() if mentions}

    def _player(self, clause: Clause, sentence: Sentence) -> list[Token]:
        near = [*clause.before_head, *clause.after_head[: 1 if sentence.language == "fr" else None]]
        if not any(token.has("him") for token in near) and not any(
            token.key in _YOURS for token in clause.core
        ):
            return []
        others = [
            t for t in clause.mentions if t.kind == "player" and t.aside and self.scene.actor not in t.values
        ]
        named = [  # and not just a common word from the middle of a name
            token
            for token in self.recent.get("player", [])
            if token in sentence.tokens
            or not token.text.islower()
            or token.source.islower()
            or fold(token.values[0]).startswith(token.key)
        ]
        return others[-1:] or named

    def _cell(self, clause: Clause, sentence: Sentence, last: Order | None) -> list[Token]:
        recent = self.recent.get("cell", [])
        if recent and recent[0] in sentence.tokens:
            return recent
        phrases = [call.cue.phrase for call in clause.calls]
        if any("cell" in phrase.IMPLIED and self.scene.at_hand("cell", phrase) for phrase in phrases):
            return []  # “the cell” is one of those at stake, whichever was last named
        is_it = not clause.mentions and any(t.key in ("le", "la", "les") for t in clause.before_head[1:][-1:])
        if recent and ((is_it and clause.form in FINITE) or any(token.has("there") for token in clause.core)):
            return recent
        if any(token.role != "subject" for token in clause.mentions):
            return []
        later = [t for t in sentence.tokens[sentence.tokens.index(clause.tokens[-1]) :] if t.kind == "cell"]
        if len(later) == 1:
            return later
        if clause.is_own and any(phrase.model_fields.keys() == {"cell"} for phrase in phrases):
            return recent
        return recent if recent and getattr(last, "cell", None) in recent[0].values else []
