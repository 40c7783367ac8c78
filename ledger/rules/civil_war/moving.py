"""Moving units (C3) and tokens (C8)."""

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.options.seat import Seat
from ledger.rules.civil_war.command_points import can_play
from ledger.rules.civil_war.geometry import INCH, Point, Walk, distance_down, distance_up, within
from ledger.rules.civil_war.notation import Position, TokenNumber, UnitName, inches, place_text
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.rescuing import rescue_along
from ledger.rules.civil_war.revealing import finder_of, finds_text, look_around, reveal
from ledger.rules.civil_war.state import Tabletop

SHIFT_RANGE = 6 * INCH
CLEARANCE = 6 * INCH


class UnitMoved(Event):
    TYPE = "unit.moved"
    unit: str
    start: Point | None = None
    to: Point | None = None

    def apply(self, state: Tabletop) -> None:
        state.put_unit(self.unit, self.to)
        state.defender_has_acted |= state.active == "defender"
        state.open_shot = None

    def tell(self) -> str:
        if self.start is None or self.to is None:
            return _("The unit {unit} moves.", unit=self.unit)
        return _(
            "The unit {unit} moves {distance}, to {place}.",
            unit=self.unit,
            distance=inches(distance_up(self.start, self.to)),
            place=place_text(self.to),
        )


class Move(PlayOrder):
    VERB = "move"
    ENGLISH = ("move {unit} [to {to}]",)
    FRENCH = ("déplace|déplacer|avance {unit} [en|vers|à {to}]",)
    WORDS = (
        "advance, go, run, walk, head",
        "aller, marcher, courir, progresser, reculer, bouger, mouvement",
    )
    HELP = N_("Move a unit in a straight line. An attacking one reveals and rescues all along the way.")
    EXAMPLE = "Relief: move Alpha to 34 40"
    RULE = "C3"
    unit: UnitName
    to: Position = None

    def awaited_from(self, state: Tabletop) -> str:
        return state.sides[state.units[self.unit].role].name

    def cautions(self, seat: Seat[Tabletop]) -> list[str]:
        unit = seat.state.units[self.unit]
        is_walk = unit.role == "attacker"
        return finds_text(seat.state, Walk(unit.at, self.to)) if is_walk and unit.at and self.to else []

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_turn_of(act.actor, "C2")
        unit = state.unit_in_play(state.role_of(act.actor), self.unit)
        state.check_position(self.to)
        start = unit.at
        act.emit(UnitMoved(unit=self.unit, start=start, to=self.to))
        if start and self.to and unit.role == "attacker":
            look_around(state, act, self.unit, Walk(start, self.to))
            rescue_along(state, act, self.unit, Walk(start, self.to))


class TokenShifted(Event):
    TYPE = "token.shifted"
    token: int
    to: Point | None = None
    trackable: bool  # the satellite may answer it

    def apply(self, state: Tabletop) -> None:
        state.put_token(state.tokens[self.token], self.to)
        state.shifted.append(self.token)
        state.just_shifted = self.token if self.trackable else None
        state.defender_has_acted = True
        state.open_shot = None

    def tell(self) -> str:
        if self.to is None:
            return _("Token {token} moves.", token=self.token)
        return _("Token {token} moves to {place}.", token=self.token, place=place_text(self.to))


class Shift(PlayOrder):
    VERB = "shift"
    ENGLISH = ("shift {token} [to {to}]",)
    FRENCH = ("décale|décaler|bouge {token} [en|vers|à {to}]",)
    WORDS = ("move, slide", "déplacer, glisser")
    HELP = N_('Move an unrevealed token up to 6", once a turn, unless it is in a building or a ruin.')
    EXAMPLE = "Rebels: shift 5 to 16 38"
    RULE = "C8"
    ROLE = "defender"
    token: TokenNumber
    to: Position = None

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_turn_of(act.actor)
        token = state.hidden_token(self.token)
        if self.token in state.shifted:
            raise Refusal(_("Token {token} has already moved this turn.", token=self.token))
        if shelters := token.scenery_of("building", "ruin"):
            raise Refusal(
                _(
                    "Token {token} is in a building or a ruin ({name}), and stays there.",
                    token=self.token,
                    name=shelters[0].name,
                )
            )
        state.check_position(self.to)
        if token.at and self.to:
            self.check_distances(state, token.at, self.to)
        trackable = can_play(state.sides["attacker"], "satellite")
        act.emit(TokenShifted(token=self.token, to=self.to, trackable=trackable))
        if found := finder_of(state, token):
            reveal(state, act, token, *found)

    def check_distances(self, state: Tabletop, start: Point, to: Point) -> None:
        if not within(start, to, SHIFT_RANGE):
            distance = inches(distance_up(start, to))
            raise Refusal(
                _('Token {token} would move {distance}: 6" is the most.', token=self.token, distance=distance)
            )
        if (margin := state.table.margin(to)) < CLEARANCE:
            raise Refusal(
                _(
                    'Token {token} would be {distance} from an edge: it must keep 6" away.',
                    token=self.token,
                    distance=inches(margin),
                )
            )
        for other in state.tokens_near(to.square(CLEARANCE)):
            stands = other.number != self.token and (not other.revealed or other.awaits_rescue)
            if stands and other.at and (gap := distance_down(to, other.at)) < CLEARANCE:
                raise Refusal(
                    _(
                        'Token {token} would be {distance} from token {other}: it must keep 6" away.',
                        token=self.token,
                        distance=inches(gap),
                        other=other.number,
                    )
                )
