"""A score with its reasons, and a test of it (O3)."""

from typing import Literal

from ledger.core.model import Model
from ledger.i18n import N_, _
from ledger.rules.operations.kinds import kind_name

Scored = Literal["combat", "morale"]
Why = Literal[
    "commander", "place", "asset", "hunger", "worn", "fatigue", "withdrawal", "numbers", "strategist"
]

CRITICAL_SUCCESS = 5
CRITICAL_FAILURE = 96

WORDS = {
    "combat": N_("combat"),
    "morale": N_("morale"),
    "hunger": N_("hunger"),
    "worn": N_("worn"),
    "fatigue": N_("fatigue"),
    "withdrawal": N_("withdrawal"),
    "numbers": N_("numbers"),
    "strategist": N_("strategist"),
}


class Term(Model):
    amount: int
    why: Why
    name: str | None = None

    def __str__(self) -> str:
        reason = kind_name(self.name) if self.name else _(WORDS[self.why])
        return f"{'−' if self.amount < 0 else '+'} {abs(self.amount)} {reason}"


class Score(Model):
    base: int
    terms: list[Term]
    averaged: dict[str, "Score"] | None = None  # the troops whose average is the base

    @property
    def value(self) -> int:
        return self.base + sum(term.amount for term in self.terms)

    @property
    def reasons(self) -> str:
        """As in "50 + 10 Ygul − 5 worn + 20 numbers"."""
        base = str(self.base)
        if self.averaged:
            troops = _("; ").join(f"{name} {score.reasons}" for name, score in self.averaged.items())
            base = _("{base} average [{troops}]", base=base, troops=troops)
        return " ".join([base, *map(str, self.terms)])

    def plus(self, *terms: Term) -> "Score":
        return self.model_copy(update={"terms": [*self.terms, *(term for term in terms if term.amount)]})

    def __str__(self) -> str:
        return f"{self.value} ({self.reasons})" if self.terms or self.averaged else str(self.value)


class Trial(Model):
    """A D100 against a score."""

    score: Score
    die: int
    first_die: int | None = None  # the failure that a consolidated position rerolled
    criticals: tuple[int, int] = (5, 96)

    @property
    def margin(self) -> int:
        return self.score.value - self.die

    @property
    def triumph(self) -> bool:
        return self.die <= self.criticals[0]

    @property
    def fumble(self) -> bool:
        return self.die >= self.criticals[1]

    @property
    def passed(self) -> bool:
        return self.triumph or (self.margin >= 0 and not self.fumble)

    def __str__(self) -> str:
        text = _("{die} against {score}", die=self.die, score=self.score)
        if self.first_die:
            text = _("{first}, rerolled: {roll}", first=self.first_die, roll=text)
        if self.triumph:
            return _("{roll}, a critical success", roll=text)
        return _("{roll}, a critical failure", roll=text) if self.fumble else text
