"""The attacker's blind fire (C5), and the defender's shots, hidden or not (C7)."""

from typing import NoReturn

from ledger.core.act import Act, Ahead
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.civil_war.geometry import Point, distance_up, within
from ledger.rules.civil_war.notation import CIVILIANS, Piece, Target, inches
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.rescuing import rescue_those_in_reach
from ledger.rules.civil_war.revealing import hiding_place, reveal
from ledger.rules.civil_war.state import HiddenShot, Shot, Tabletop, Token, Unit

SHOT_TOPIC = "hidden shot"


class BlindShotFired(Event):
    TYPE = "shot.fired_blind"
    unit: str
    token: int

    def apply(self, state: Tabletop) -> None:
        state.fired_blind.append(self.unit)
        state.open_shot = Shot(self.unit, self.token)

    def tell(self) -> str:
        return _("The unit {unit} fires blind at token {token}.", unit=self.unit, token=self.token)


class ShotFired(Event):
    TYPE = "shot.fired"
    unit: str
    target: str

    def apply(self, state: Tabletop) -> None:
        state.defender_has_acted = True
        state.open_shot = Shot(self.unit, self.target)

    def tell(self) -> str:
        return _("The unit {unit} fires at {target}.", unit=self.unit, target=self.target)


class HiddenShotFired(Event):
    TYPE = "shot.fired_hidden"
    target: str

    def apply(self, state: Tabletop) -> None:
        state.hidden_shots[state.entry] = HiddenShot(state.turn, self.target)
        state.sniped = state.defender_has_acted = True
        state.open_shot = Shot(None, self.target)

    def tell(self) -> str:
        return _("The unit {target} comes under fire from an unrevealed token.", target=self.target)


class ShotOriginNoted(Event):
    """Always sealed."""

    TYPE = "shot.origin_noted"
    token: int
    unit: str

    def apply(self, state: Tabletop) -> None:
        state.hidden_shots[state.entry] = state.hidden_shots[state.entry]._replace(token=self.token)

    def tell(self) -> str:
        return _("The hidden shot came from token {token}: {unit}.", token=self.token, unit=self.unit)


def refuse_firing_on_civilians() -> NoReturn:
    """The same words whatever the token holds."""
    raise Refusal(
        _("The defender fires only at attacking units: it never targets civilians, or any token."), "C7"
    )


def _enemy(state: Tabletop, target: int | str) -> Unit:
    if isinstance(target, int) or target == CIVILIANS:
        refuse_firing_on_civilians()
    return state.unit_in_play("attacker", target)


def in_range(unit: Unit, target: Point | None) -> bool:
    return unit.at is None or target is None or unit.range is None or within(unit.at, target, unit.range)


def in_range_from_hiding(state: Tabletop, token: Token, target: Unit) -> bool:
    """Measured from the token or from its scenery. False if it holds no unit."""
    if (unit := state.units.get(token.secret or "")) is None:
        return False
    if token.at is None or target.at is None or unit.range is None:
        return True
    muzzles = [token.at, *(piece.area.nearest_to(target.at) for piece in token.scenery)]
    return any(within(muzzle, target.at, unit.range) for muzzle in muzzles)


def _check_range(unit: Unit, target: Point | None) -> None:
    if not in_range(unit, target):
        assert unit.at and target and unit.range is not None
        raise Refusal(
            _(
                "The target is {distance} away, and the range of {unit} is {range}.",
                distance=inches(distance_up(unit.at, target)),
                unit=unit.name,
                range=inches(unit.range),
            )
        )


def _ambush(state: Tabletop, origin: int | str, target: Unit) -> tuple[Token, str]:
    """The token that fires and its unit. The refusal doesn't say which of the two conditions failed."""
    token = hiding_place(state, origin)
    if token and token.secret and in_range_from_hiding(state, token, target):
        return token, token.secret
    raise Refusal(
        _(
            "This shot needs a token that holds a unit, with {target} within its range, "
            "measured from the token or from its scenery.",
            target=target.name,
        )
    )


class Shoot(PlayOrder):
    VERB = "shoot"
    ENGLISH = ("shoot|fire (at) {target} with|from {shooter}",)
    FRENCH = ("tire|tirer [sur] {target} avec|depuis {shooter}",)
    WORDS = (
        "open fire, light up, blast, ~target",
        "tir, ouvrir feu, faire feu, mitrailler, arroser, canarder, allumer, faire tirer, prendre cible, "
        "~viser",
    )
    HELP = N_(
        "The attacker fires blind at a token, and reveals it. The defender fires at a unit, "
        "and reveals the token that they fire from. Enter the result as losses."
    )
    EXAMPLE = "Relief: shoot 3 with Bravo"
    RULE = "C5"
    target: Target
    shooter: Piece

    def awaited_from(self, state: Tabletop) -> str:
        return state.attacker if isinstance(self.target, int) else state.defender

    def decide(self, state: Tabletop, act: Act) -> None:
        if act.actor == state.attacker:
            self._fire_blind(state, act)
            return
        try:
            self._fire_openly(state, act)
        except Refusal as refusal:
            refusal.rule = refusal.rule or "C7"
            raise

    def _fire_blind(self, state: Tabletop, act: Act) -> None:
        state.check_begun()
        if not isinstance(self.target, int) or isinstance(self.shooter, int):
            raise Refusal(
                _(
                    "Blind fire goes from a unit to a token's number. Other fights are played on the table, "
                    "and entered as losses."
                )
            )
        unit, token = state.unit_in_play("attacker", self.shooter), state.hidden_token(self.target)
        if unit.name in state.fired_blind:
            raise Refusal(_("The unit {unit} has already fired blind this round.", unit=unit.name))
        _check_range(unit, token.at)
        act.emit(BlindShotFired(unit=unit.name, token=token.number))
        reveal(state, act, token, "blind fire", unit.name)
        rescue_those_in_reach(state, act, under_fire=token.number)

    def _fire_openly(self, state: Tabletop, act: Act) -> None:
        target = _enemy(state, self.target)
        state.check_turn_of(act.actor)
        if isinstance(self.shooter, str) and not state.units[self.shooter].is_hidden:
            name = self.shooter
            _check_range(state.unit_in_play("defender", name), target.at)
        else:
            token, name = _ambush(state, self.shooter, target)
            reveal(state, act, token, "shot")
        act.emit(ShotFired(unit=name, target=target.name))


class Snipe(PlayOrder):
    VERB = "snipe"
    SEALED_AS = "snipe"
    ENGLISH = ("snipe (at) {target} from|with {origin}",)
    FRENCH = (
        "embuscade [sur] (contre) {target} depuis|avec {origin}",
        "tir caché [sur] {target} depuis|avec {origin}",
    )
    HELP = N_(
        "Once a turn, fire from a token without revealing it. The origin is sealed until the game ends."
    )
    EXAMPLE = "Rebels: snipe Alpha from 1"
    RULE = "C7"
    ROLE = "defender"
    target: Target
    origin: Piece

    def decide(self, state: Tabletop, act: Act) -> None:
        target = _enemy(state, self.target)
        state.check_turn_of(act.actor)
        if state.sniped:
            raise Refusal(
                _("There is one hidden shot a turn. Any other is given with “shoot”, and reveals its token.")
            )
        noted = []
        if not act.standing_in:
            act.rely_on(state.seals_of(*state.hidden_tokens()))
            token, unit = _ambush(state, self.origin, target)
            noted.append(ShotOriginNoted(token=token.number, unit=unit))
        act.emit(HiddenShotFired(target=target.name))
        act.seal(SHOT_TOPIC, *noted, with_order=True)

    @classmethod
    def stand_in(cls, state: Tabletop, ahead: Ahead) -> "Snipe":
        return cls(target=ahead.first(HiddenShotFired)["target"], origin=1)
