"""The defender's sealed tokens (C1), and the attacker's deployment (C2)."""

from collections import Counter

from ledger.core.act import Act, Ahead
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.options.seat import Seat
from ledger.rules.civil_war.geometry import INCH, Point, Walk, distance_down, within
from ledger.rules.civil_war.notation import (
    CIVILIANS,
    DECOY,
    Content,
    Position,
    TokenNumber,
    UnitName,
    content_text,
    inches,
    place_text,
)
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.revealing import UnitFielded, finds_text, look_around
from ledger.rules.civil_war.state import Tabletop, Token

SPACING = 12 * INCH
MARGIN = 6 * INCH


class TokenPlaced(Event):
    TYPE = "token.placed"
    token: int
    at: Point | None = None

    def apply(self, state: Tabletop) -> None:
        state.put_token(Token(self.token), self.at)

    def tell(self) -> str:
        if self.at is None:
            return _("Token {token} is placed.", token=self.token)
        return _("Token {token} is placed at {place}.", token=self.token, place=place_text(self.at))


class TokenFilled(Event):
    """Always sealed."""

    TYPE = "token.filled"
    token: int
    content: str

    def apply(self, state: Tabletop) -> None:
        state.tokens[self.token].secret = self.content

    def tell(self) -> str:
        return _("Under token {token}: {content}.", token=self.token, content=content_text(self.content))


def all_contents(state: Tabletop) -> Counter[str]:
    """What the tokens hold between them, which both sides know."""
    units = [unit.name for unit in state.army("defender")]
    return Counter(units + [CIVILIANS] * len(units) + [DECOY] * state.decoys)


def unplaced(state: Tabletop) -> Counter[str]:
    """What has no token yet. It is the defender's secret."""
    return all_contents(state) - Counter(token.secret for token in state.tokens.values() if token.secret)


class Place(PlayOrder):
    VERB = "place"
    SEALED_AS = "place"
    ENGLISH = ("place {token} [at {at}] as {content}", "place {token} as {content} at {at}")
    FRENCH = ("place|placer|pose {token} [en|à {at}] comme {content}",)
    WORDS = ("put, hide, ~set", "mettre, cacher")
    HELP = N_("Place a numbered token. Its position is public, and its content sealed.")
    EXAMPLE = "Rebels: place 1 at 12 12 as Snipers"
    RULE = "C1"
    ROLE = "defender"
    token: TokenNumber
    at: Position = None
    content: Content

    def decide(self, state: Tabletop, act: Act) -> None:
        if len(state.tokens) >= state.tokens_due:
            raise Refusal(
                _(
                    "All {count} tokens are placed: two for each unit, and one for each decoy.",
                    count=state.tokens_due,
                )
            )
        if self.token in state.tokens:
            raise Refusal(_("Token {token} is already placed.", token=self.token))
        state.check_position(self.at)
        if self.at:
            self._check_spacing(state, self.at)
        act.stand_in(state.seals_of(*state.tokens.values()))  # an audit counts the contents that it knows
        if not unplaced(state)[self.content]:
            # One wording for every case, so that it may be read aloud.
            raise Refusal(
                _(
                    "This content has all its tokens already. Each unit has exactly one, as many again "
                    "are civilian, and any others are bought beforehand with the stratagem."
                )
            )
        act.emit(TokenPlaced(token=self.token, at=self.at))
        filled = TokenFilled(token=self.token, content=self.content)
        act.seal(state.tokens[self.token].topic, filled, with_order=True)

    @classmethod
    def stand_in(cls, state: Tabletop, ahead: Ahead) -> "Place":
        placed = ahead.first(TokenPlaced)
        return cls(token=placed["token"], at=placed.get("at"), content=next(iter(unplaced(state))))

    def _check_spacing(self, state: Tabletop, at: Point) -> None:
        if (margin := state.table.margin(at)) <= MARGIN:
            raise Refusal(
                _(
                    'Token {token} would be {distance} from an edge: it must be over 6" away.',
                    token=self.token,
                    distance=inches(margin),
                )
            )
        for other in state.tokens_near(at.square(SPACING)):
            if other.at and within(at, other.at, SPACING):
                raise Refusal(
                    _(
                        'Token {token} would be {distance} from token {other}: it must be over 12" away.',
                        token=self.token,
                        distance=inches(distance_down(at, other.at)),
                        other=other.number,
                    )
                )


class UnitDeployed(UnitFielded):
    TYPE = "unit.deployed"

    def tell(self) -> str:
        if self.at is None:
            return _("The unit {unit} deploys.", unit=self.unit)
        return _("The unit {unit} deploys at {place}.", unit=self.unit, place=place_text(self.at))


class PlayBegan(Event):
    TYPE = "play.began"
    side: str

    def apply(self, state: Tabletop) -> None:
        state.active = "attacker"

    def tell(self) -> str:
        return _("All are deployed. Round 1 begins, with the turn of {side}.", side=self.side)


class Deploy(PlayOrder):
    VERB = "deploy"
    ENGLISH = ("deploy {unit} [at {at}]",)
    FRENCH = ("déploie|déployer {unit} [en|à {at}]",)
    WORDS = ("~place, ~put, ~enter, ~arrive, ~start", "~placer, ~poser, ~entrer, ~arriver")
    HELP = N_("Put an attacking unit on the table, once the tokens are placed. The last one starts round 1.")
    EXAMPLE = "Relief: deploy Alpha at 34 46"
    RULE = "C2"
    ROLE = "attacker"
    WAITS_FOR_SPAWN = False
    unit: UnitName
    at: Position = None

    def cautions(self, seat: Seat[Tabletop]) -> list[str]:
        return finds_text(seat.state, Walk(self.at, self.at)) if self.at else []

    def decide(self, state: Tabletop, act: Act) -> None:
        if len(state.tokens) < state.tokens_due:
            message = _(
                "The attacker deploys once all {count} tokens are placed. So far: {placed}.",
                placed=len(state.tokens),
                count=state.tokens_due,
            )
            raise Refusal(message, "C1–C2")
        if state.unit_of("attacker", self.unit).fielded:
            raise Refusal(_("The unit {unit} is already deployed.", unit=self.unit))
        state.check_position(self.at)
        act.emit(UnitDeployed(unit=self.unit, at=self.at))
        if self.at:
            look_around(state, act, self.unit, Walk(self.at, self.at))
        if all(unit.fielded for unit in state.army("attacker")):
            act.emit(PlayBegan(side=state.attacker))


def deploy_unannounced(state: Tabletop, act: Act, order: PlayOrder) -> None:
    """Without positions a deployment says nothing, so the attacker's first order of play stands for it."""
    is_due = state.active is None and len(state.tokens) == state.tokens_due
    if (
        is_due
        and not state.house_rules.measured
        and act.actor == state.attacker
        and type(order) is not Deploy
    ):
        act.emit(*(UnitDeployed(unit=unit.name) for unit in state.army("attacker") if not unit.fielded))
        act.emit(PlayBegan(side=state.attacker))
