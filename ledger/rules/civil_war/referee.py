"""The referee's corrections, for mistakes that a void can no longer reach."""

from typing import Annotated, Literal

from ledger import limits
from ledger.core.act import Act
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Amount, Choice, Text
from ledger.rules.civil_war.notation import CIVILIANS, TokenOrName
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.scoring import score, total
from ledger.rules.civil_war.state import CIVILIAN_MODELS, Award, Tabletop

Figure = Literal["models", "leadership", "command points", "score"]

_FIGURES = Choice(
    {
        "models": ("models|model", "figurines|figurine"),
        "leadership": ("leadership|Ld", "commandement|Cd"),
        "command points": ("command points|command_points|CP", "points de commandement|PC"),
        "score": ("score|points", "score"),
    }
)


class FigureAdjusted(Event):
    TYPE = "figure.adjusted"
    subject: int | str
    figure: Figure
    change: int
    value: int
    because: str

    def apply(self, state: Tabletop) -> None:
        if isinstance(self.subject, int):
            state.set_civilians(self.subject, self.value)
        elif self.figure == "models":
            state.set_models(self.subject, self.value)
        elif self.figure == "leadership":
            state.units[self.subject].leadership = self.value
        elif self.figure == "command points":
            state.side(self.subject).command_points = self.value
        else:
            state.adjustments.append(Award(self.subject, self.change, "adjusted", self.because))

    def tell(self) -> str:
        return _(
            "The referee adjusts {subject}: {figure} {change}, to {value}. “{because}”",
            subject=_("token {token}", token=self.subject) if isinstance(self.subject, int) else self.subject,
            figure=_FIGURES.write(self.figure),
            change=f"{self.change:+}",
            value=self.value,
            because=self.because,
        )


class Adjust(PlayOrder):
    VERB = "adjust"
    ENGLISH = ("adjust {subject} {figure} (by) {change} because {because}",)
    FRENCH = (
        "ajuste|ajuster {subject} {figure} (de) {change} car|motif {because}",
        "ajuste|ajuster {subject} {figure} (de) {change} parce que|qu' {because}",
    )
    HELP = N_(
        "Correct, with a public reason, a unit's models or Leadership, a token's civilians, "
        "or a side's command points or score."
    )
    EXAMPLE = 'referee: adjust Alpha models +1 because "one save was forgotten"'
    GIVEN_BY = "referee"
    ANSWERS = True
    subject: Annotated[int | str, TokenOrName("side or unit", N_("SIDE|UNIT|TOKEN"))]
    figure: Annotated[Figure, _FIGURES]
    change: Annotated[int, Amount(-limits.NUMBER)]
    because: Text

    def decide(self, state: Tabletop, act: Act) -> None:
        figures = self._figures(state)
        if self.figure not in figures:
            raise Refusal(
                _("Here the referee adjusts {figures}.", figures=_(" or ").join(map(_FIGURES.write, figures)))
            )
        value = figures[self.figure] + self.change
        if not self.change:
            raise Refusal(_("A change of 0 adjusts nothing."))
        if value < 0 and self.figure != "score":
            raise Refusal(_("This figure is {value}, and can't go below 0.", value=figures[self.figure]))
        if isinstance(self.subject, int) and value > CIVILIAN_MODELS:
            raise Refusal(_("A civilian unit has 10 models at most."), "C10")
        act.emit(FigureAdjusted(value=value, **self.fields()))

    def _figures(self, state: Tabletop) -> dict[Figure, int]:
        if isinstance(self.subject, int):
            if (token := state.token(self.subject)).content != CIVILIANS:
                raise Refusal(_("No civilians have been revealed at token {token}.", token=self.subject))
            return {"models": token.civilians}
        if unit := state.units.get(self.subject):
            if not unit.fielded and unit.token is None:
                raise Refusal(_("The unit {unit} is not on the table yet.", unit=unit.name))
            return {"models": unit.models, "leadership": unit.leadership}
        side = state.side(self.subject)
        return {"command points": side.command_points, "score": total(score(state), side.name)}
