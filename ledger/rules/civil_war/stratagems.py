"""Decoys, the trap and the satellite (C14), and the moments in which they may be played."""

from typing import Annotated, Literal

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Number
from ledger.rules.civil_war.command_points import COSTS, check_can_pay, pay
from ledger.rules.civil_war.losses import kill_civilians, lose_models
from ledger.rules.civil_war.notation import SomeToken
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.revealing import reveal
from ledger.rules.civil_war.state import Tabletop

DECOY_COUNTS = (1, 3)


class MomentPassed(Event):
    TYPE = "moment.passed"
    stratagem: Literal["trap", "satellite"]

    def apply(self, state: Tabletop) -> None:
        state.trappable, state.just_shifted = {}, None

    def tell(self) -> str:
        return _("No trap is sprung.") if self.stratagem == "trap" else _("The satellite is not called on.")


def may_answer(state: Tabletop) -> str | None:
    """The side that could play a stratagem just now."""
    return state.defender if state.trappable else state.attacker if state.just_shifted else None


def let_the_moment_pass(state: Tabletop, act: Act) -> None:
    if may_answer(state):
        act.emit(MomentPassed(stratagem="trap" if state.trappable else "satellite"))


def check_decoys(state: Tabletop, count: int) -> None:
    if count not in DECOY_COUNTS:
        raise Refusal(_("Decoys come by 1 or by 3, for as many command points."), "C14")
    if state.tokens:
        raise Refusal(_("Decoys are bought before the first token is placed."), "C14")
    check_can_pay(state.sides["defender"], "decoys", count)


class Decoys(PlayOrder):
    VERB = "decoys"
    ENGLISH = ("decoys|decoy {count}",)
    FRENCH = ("leurres|leurre {count}",)
    HELP = N_("Before placing, buy 1 or 3 more tokens that hold nothing, for as many command points.")
    EXAMPLE = "Rebels: decoys 1"
    RULE = "C14"
    ROLE = "defender"
    count: Annotated[int, Number(0)]

    def decide(self, state: Tabletop, act: Act) -> None:
        check_decoys(state, self.count)
        pay(act, state.sides["defender"], "decoys", self.count)


class TrapSprung(Event):
    TYPE = "trap.sprung"
    token: int
    unit: str
    unit_wounds: int
    civilian_wounds: int

    def tell(self) -> str:
        return _(
            "Token {token} was trapped. Mortal wounds: {unit_wounds} on {unit}, "
            "{civilian_wounds} on the civilians.",
            **self.stored(),
        )


class Trap(PlayOrder):
    VERB = "trap"
    ENGLISH = ("trap [(on) {token}]",)
    FRENCH = ("piège [(sur) {token}]",)
    ASKED_AS = ("spring (the) trap [(on) {token}]", "déclenche|déclencher (le) piège [(sur) {token}]")
    HELP = N_(
        "Once a game, for 2 command points, just after a unit reveals civilians: "
        "it takes 1D3 mortal wounds, and so do they."
    )
    EXAMPLE = "Rebels: trap"
    RULE = "C14"
    ROLE = "defender"
    ANSWERS = True
    token: SomeToken = None

    def decide(self, state: Tabletop, act: Act) -> None:
        side = state.sides["defender"]
        check_can_pay(side, "trap", COSTS["trap"])
        number = self.token or min(state.trappable, default=0)
        if number not in state.trappable:
            raise Refusal(_("A trap is sprung just after an attacking unit reveals civilians, and on those."))
        unit = state.unit_in_play("attacker", state.trappable[number])
        pay(act, side, "trap", COSTS["trap"], number)
        on_unit, on_civilians = (act.roll(f"round {state.turn} trap", 3) for _victim in range(2))
        act.emit(TrapSprung(token=number, unit=unit.name, unit_wounds=on_unit, civilian_wounds=on_civilians))
        lose_models(act, unit, on_unit, trap=True)
        kill_civilians(state, act, state.tokens[number], on_civilians, trap=True)


class Satellite(PlayOrder):
    VERB = "satellite"
    ENGLISH = ("satellite [(on) {token}]",)
    FRENCH = ("satellite [(sur) {token}]", "coordonnées satellites|satellite [(sur) {token}]")
    ASKED_AS = ("call (the) satellite [(on) {token}]", "utilise|utiliser (le) satellite [(sur) {token}]")
    HELP = N_("Once a game, for 3 command points, reveal the token that has just moved.")
    EXAMPLE = "Relief: satellite"
    RULE = "C14"
    ROLE = "attacker"
    ANSWERS = True
    token: SomeToken = None

    def decide(self, state: Tabletop, act: Act) -> None:
        side, number = state.sides["attacker"], state.just_shifted
        check_can_pay(side, "satellite", COSTS["satellite"])
        if number is None or self.token not in (None, number):
            raise Refusal(
                _("The satellite is called on just after an unrevealed token moves, and on that one.")
            )
        pay(act, side, "satellite", COSTS["satellite"], number)
        reveal(state, act, state.tokens[number], "satellite")


class Pass(PlayOrder):
    VERB = "pass"
    ENGLISH = ("pass",)
    FRENCH = ("passe|passer",)
    HELP = N_("Say that you don't answer with the trap or the satellite this time.")
    EXAMPLE = "Rebels: pass"
    RULE = "C14"
    ANSWERS = True

    def awaited_from(self, state: Tabletop) -> str | None:
        return may_answer(state)

    def decide(self, state: Tabletop, act: Act) -> None:
        if act.actor != may_answer(state):
            raise Refusal(_("There is no stratagem to pass on just now. To hand over, give “end turn”."))
        let_the_moment_pass(state, act)
