"""Rescuing civilians (C12)."""

from typing import Literal

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.rules.civil_war.geometry import INCH, Walk
from ledger.rules.civil_war.notation import CIVILIANS, TokenNumber, UnitName
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.revealing import TokenRevealed
from ledger.rules.civil_war.state import DelayedRescue, Tabletop, Token

RESCUE_RANGE = 12 * INCH
# They bring a unit or civilians into play, or free civilians from a delayed rescue by a unit that falls.
_STIRRING = frozenset({"unit.deployed", "figure.adjusted", "models.lost"})


class CiviliansRescued(Event):
    TYPE = "civilians.rescued"
    token: int
    by: str
    models: int

    def apply(self, state: Tabletop) -> None:
        state.tokens[self.token].rescued_by = self.by
        state.delayed.pop(self.token, None)

    def tell(self) -> str:
        return ngettext(
            "{count} civilian of token {token} is rescued by {by}.",
            "{count} civilians of token {token} are rescued by {by}.",
            self.models,
            token=self.token,
            by=self.by,
        )


class RescueDelayed(Event):
    TYPE = "rescue.delayed"
    token: int
    by: str
    until: Literal["trap", "shot"]

    def apply(self, state: Tabletop) -> None:
        state.delayed[self.token] = DelayedRescue(self.by, self.until)

    def tell(self) -> str:
        if self.until == "shot":
            return _(
                "The rescue of token {token} by {by} waits for the shot's result.",
                token=self.token,
                by=self.by,
            )
        return _(
            "The rescue of token {token} by {by} waits: a trap may be sprung.", token=self.token, by=self.by
        )


def civilians_at(state: Tabletop, number: int) -> Token:
    """A token that everyone knows to hold civilians who are still on the table."""
    token = state.token(number)
    if token.content != CIVILIANS:
        raise Refusal(_("No civilians have been revealed at token {token}.", token=number))
    if token.rescued_by:
        raise Refusal(
            _("The civilians of token {token} are rescued: they have left the table.", token=number), "C12"
        )
    if not token.civilians:
        raise Refusal(_("The civilians of token {token} are all dead.", token=number))
    return token


def _reaches(walk: Walk, token: Token) -> bool:
    assert token.at is not None
    if buildings := token.scenery_of("building"):
        return any(building.area.meets(*walk) for building in buildings)
    return walk.comes_within(token.at, RESCUE_RANGE)


def rescue_along(state: Tabletop, act: Act, unit: str, walk: Walk, under_fire: int | None = None) -> None:
    for token in state.tokens_near(walk.bounds(RESCUE_RANGE)):
        if not token.awaits_rescue or token.number in state.delayed or not _reaches(walk, token):
            continue
        if token.number == under_fire:
            act.emit(RescueDelayed(token=token.number, by=unit, until="shot"))
        elif token.number in state.trappable:
            act.emit(RescueDelayed(token=token.number, by=unit, until="trap"))
        else:
            act.emit(CiviliansRescued(token=token.number, by=unit, models=token.civilians))


def rescue_those_in_reach(state: Tabletop, act: Act, under_fire: int | None = None) -> None:
    """No order leaves anyone in reach, and a move rescues on its way, so most leave nothing to look at."""
    tokens = [state.tokens[event["token"]] for event in act.events if event["type"] == TokenRevealed.TYPE]
    if any(event["type"] in _STIRRING for event in act.events):
        tokens = [*state.tokens.values()]
    if waiting := [token for token in tokens if token.awaits_rescue]:
        for unit, standing in state.attackers_near(waiting, RESCUE_RANGE):
            rescue_along(state, act, unit, standing, under_fire)


def land_rescues(state: Tabletop, act: Act, tokens: list[int]) -> None:
    for number in tokens:
        models = state.tokens[number].civilians
        act.emit(CiviliansRescued(token=number, by=state.delayed[number].by, models=models))


class Rescue(PlayOrder):
    VERB = "rescue"
    ENGLISH = ("rescue {token} with|by {unit}",)
    FRENCH = ("sauve|sauver|secourt {token} avec|par {unit}",)
    WORDS = ("save, evacuate", "évacuer")
    HELP = N_("In an unmeasured game, state that a unit is placed to rescue revealed civilians.")
    EXAMPLE = "Relief: rescue 3 with Alpha"
    RULE = "C12"
    ROLE = "attacker"
    token: TokenNumber
    unit: UnitName

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_unmeasured()
        state.unit_in_play("attacker", self.unit)
        models = civilians_at(state, self.token).civilians
        act.emit(CiviliansRescued(token=self.token, by=self.unit, models=models))
