"""The state of a game: the two sides, their units, and the tokens."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ledger.core.seals import Seal
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import Lexicon, shared_lexicon
from ledger.rules.civil_war.geometry import Bands, Point, Rectangle, Walk
from ledger.rules.civil_war.notation import (
    CIVILIANS,
    CONTENT_SPELLINGS,
    DECOY,
    MOST_TOKENS,
    inches,
    place_text,
)
from ledger.rules.civil_war.scenario import Army, HouseRules, Points, Role, Scenario, Scenery

CIVILIAN_MODELS = 10


@dataclass
class Side:
    name: str
    command_points: int
    played: list[str] = field(default_factory=list)  # stratagems


@dataclass
class Unit:
    name: str
    role: Role
    models: int
    leadership: int
    range: int | None
    fielded: bool = False  # deployed or spawned
    at: Point | None = None
    token: int | None = None  # once it is revealed
    civilians_killed: int = 0

    @property
    def is_hidden(self) -> bool:
        return self.role == "defender" and self.token is None

    @property
    def in_play(self) -> bool:
        return self.fielded and self.models > 0


@dataclass
class Token:
    number: int
    at: Point | None = None
    scenery: tuple[Scenery, ...] = ()  # that it stands in
    secret: str | None = field(default=None, repr=False)  # None in a public state
    content: str | None = None  # None until its seal is opened
    revealed: bool = False  # in play, unlike one that is only opened at the end
    civilians: int = 0
    rescued_by: str | None = None

    @property
    def topic(self) -> str:
        return f"token {self.number}"

    @property
    def awaits_rescue(self) -> bool:
        return self.revealed and self.civilians > 0 and self.rescued_by is None

    def scenery_of(self, *kinds: str) -> list[Scenery]:
        return [piece for piece in self.scenery if piece.kind in kinds]

    def surroundings(self, reach: int) -> Rectangle:
        """It holds all that is within reach of the token, or in its scenery. No unit outside can find it."""
        assert self.at is not None
        corners = [*self.at.square(reach), *(end for piece in self.scenery for end in piece.area)]
        return Rectangle(Point(*map(min, *corners)), Point(*map(max, *corners)))

    def show(self, content: str, models: int) -> None:
        self.content = content
        self.civilians = models if content == CIVILIANS else 0


class DelayedRescue(NamedTuple):
    by: str
    until: Literal["trap", "shot"]


class HiddenShot(NamedTuple):
    turn: int
    target: str
    token: int | None = None  # None in a public state


class Shot(NamedTuple):
    shooter: str | None  # None for a hidden shot
    target: int | str


class Award(NamedTuple):
    side: str
    points: int
    reason: str  # a key of scoring.REASONS
    about: int | str | None = None  # the token, the unit, or the referee's words


@dataclass(kw_only=True)
class Tabletop(GameState):
    house_rules: HouseRules
    points: Points
    size: Point | None
    scenery: list[Scenery]
    sides: dict[Role, Side]
    units: dict[str, Unit]
    scenery_bands: Bands  # by rank in `scenery`
    unit_bands: Bands  # by rank in `units`
    token_bands: Bands  # by number, each with its scenery
    tokens: dict[int, Token] = field(default_factory=dict)
    decoys: int = 0
    active: Role | None = None  # whose turn it is; None during the deployment
    destroyed: list[str] = field(default_factory=list)  # military units, in the order of their fall
    hidden_shots: dict[int, HiddenShot] = field(default_factory=dict)  # by entry
    adjustments: list[Award] = field(default_factory=list)
    final_score: list[Award] = field(default_factory=list)
    # Until the next order:
    trappable: dict[int, str] = field(default_factory=dict)  # the revealing unit, by token
    just_shifted: int | None = None
    delayed: dict[int, DelayedRescue] = field(default_factory=dict)
    open_shot: Shot | None = None  # until its result is entered, or play goes on
    # Until the round ends:
    fired_blind: list[str] = field(default_factory=list)
    shifted: list[int] = field(default_factory=list)
    allowed_losses: list[tuple[str, int]] = field(default_factory=list)  # who agrees, and for which token
    sniped: bool = False
    defender_has_acted: bool = False

    @classmethod
    def of(cls, scenario: Scenario) -> "Tabletop":
        armies: tuple[tuple[Role, Army], ...] = (
            ("attacker", scenario.attacker),
            ("defender", scenario.defender),
        )
        length = max(scenario.size or (0, 0))
        scenery_bands = Bands(length)
        for rank, piece in enumerate(scenario.scenery):
            scenery_bands.put(rank, piece.area)
        return cls(
            house_rules=scenario.house_rules,
            points=scenario.points,
            size=scenario.size,
            scenery=scenario.scenery,
            sides={role: Side(army.name, army.command_points) for role, army in armies},
            units={
                unit.name: Unit(unit.name, role, unit.models, unit.leadership, unit.range)
                for role, army in armies
                for unit in army.units
            },
            scenery_bands=scenery_bands,
            unit_bands=Bands(length),
            token_bands=Bands(length),
        )

    def players(self) -> list[str]:
        return [self.attacker, self.defender]

    def lexicon(self, kind: str) -> Lexicon:
        if kind == "player":
            return self.player_lexicon(N_("No side is named “{name}”."))
        if kind == "content":
            return shared_lexicon(
                N_("A token holds one of the defender's units, civilians or a decoy, not “{name}”."),
                (*(unit.name for unit in self.army("defender")), CIVILIANS, DECOY),
                tuple((word, content) for content, words in CONTENT_SPELLINGS.items() for word in words),
            )
        if kind == "side or unit":
            return shared_lexicon(N_("No side or unit is named “{name}”."), (*self.players(), *self.units))
        # Civilians can be named as a target, so that the refusal gives the rule.
        words = (CIVILIANS, *CONTENT_SPELLINGS[CIVILIANS]) if kind == "target" else ()
        aliases = tuple((word, CIVILIANS) for word in words)
        return shared_lexicon(N_("No unit is named “{name}”."), tuple(self.units), aliases)

    def begin_turn(self) -> None:
        self.active, self.open_shot = "attacker", None
        self.fired_blind, self.shifted, self.allowed_losses = [], [], []
        self.sniped = self.defender_has_acted = False

    @property
    def attacker(self) -> str:
        return self.sides["attacker"].name

    @property
    def defender(self) -> str:
        return self.sides["defender"].name

    def role_of(self, name: str) -> Role:
        return "attacker" if name == self.attacker else "defender"

    def side(self, name: str) -> Side:
        return self.sides[self.role_of(name)]

    def opponent(self, name: str) -> str:
        return self.defender if name == self.attacker else self.attacker

    def army(self, role: Role) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.role == role]

    @property
    def tokens_due(self) -> int:
        return 2 * len(self.army("defender")) + self.decoys

    def numbered_tokens(self) -> list[Token]:
        return [self.tokens[number] for number in sorted(self.tokens)]

    def tokens_near(self, area: Rectangle) -> list[Token]:
        """By number, those that may be in an area, or whose scenery may."""
        return [self.tokens[number] for number in self.token_bands.near(area)]

    def attackers_near(self, tokens: Iterable[Token], reach: int) -> list[tuple[str, Walk]]:
        """In their army's order, those that may stand in the surroundings of any of these tokens."""
        areas = (token.surroundings(reach) for token in tokens if token.at)
        ranks, units = {rank for area in areas for rank in self.unit_bands.near(area)}, [*self.units.values()]
        near = (units[rank] for rank in sorted(ranks) if units[rank].role == "attacker")
        return [(unit.name, Walk(unit.at, unit.at)) for unit in near if unit.in_play and unit.at]

    def scenery_near(self, area: Rectangle) -> list[Scenery]:
        return [self.scenery[rank] for rank in self.scenery_bands.near(area)]

    def hidden_tokens(self) -> list[Token]:
        return [token for token in self.numbered_tokens() if token.content is None]

    def unspawned(self) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.token and unit.models and not unit.fielded]

    def seals_of(self, *tokens: Token) -> list[Seal]:
        return [seal for token in tokens for seal in self.seals.select(token.topic, self.defender)]

    def scenery_at(self, point: Point) -> tuple[Scenery, ...]:
        return tuple(piece for piece in self.scenery_near(point.square(0)) if piece.area.holds(point))

    @property
    def table(self) -> Rectangle:
        assert self.size is not None
        return Rectangle(Point(0, 0), self.size)

    def put_token(self, token: Token, at: Point | None) -> None:
        assert token.number <= MOST_TOKENS  # in a damaged entry, its bit could fill the memory
        self.tokens[token.number] = token
        token.at, token.scenery = at, self.scenery_at(at) if at else ()
        if at:
            self.token_bands.put(token.number, token.surroundings(0))

    def put_unit(self, name: str, at: Point | None) -> None:
        self.units[name].at = at
        if at:
            self.unit_bands.put([*self.units].index(name), at.square(0))

    def set_models(self, name: str, models: int) -> None:
        self.units[name].models = models
        if name in self.destroyed:
            self.destroyed.remove(name)
        if not models:
            self.destroyed.append(name)
            self.delayed = {token: rescue for token, rescue in self.delayed.items() if rescue.by != name}

    def set_civilians(self, number: int, models: int) -> None:
        self.tokens[number].civilians = models
        if not models:
            self.delayed.pop(number, None)
            self.trappable.pop(number, None)

    # Checks that many orders share. They read public facts only.

    def token(self, number: int) -> Token:
        if number not in self.tokens:
            raise Refusal(_("There is no token {token} on the table.", token=number))
        return self.tokens[number]

    def hidden_token(self, number: int) -> Token:
        if self.token(number).revealed:
            raise Refusal(_("Token {token} is already revealed.", token=number))
        return self.tokens[number]

    def unit_of(self, role: Role, name: str) -> Unit:
        if self.units[name].role != role:
            raise Refusal(_("{unit} is not a unit of {side}.", unit=name, side=self.sides[role].name))
        return self.units[name]

    def unit_in_play(self, role: Role, name: str) -> Unit:
        unit = self.unit_of(role, name)
        if not unit.models:
            raise Refusal(_("The unit {unit} is destroyed.", unit=name))
        if not unit.fielded:
            raise Refusal(_("The unit {unit} is not on the table yet.", unit=name))
        return unit

    def check_begun(self) -> None:
        if self.active is None:
            raise Refusal(
                _("Play begins once every token is placed and every attacking unit deployed."), "C2"
            )

    def check_turn_of(self, side: str, rule: str | None = None) -> None:
        self.check_begun()
        assert self.active is not None
        if side != self.sides[self.active].name:
            raise Refusal(_("It is the turn of {side}.", side=self.sides[self.active].name), rule)

    def check_position(self, point: Point | None) -> None:
        """A measured game needs a position on the table, and an unmeasured one takes none."""
        if not self.house_rules.measured:
            if point:
                raise Refusal(_("This game is unmeasured: leave the position out."), "C4")
        elif point is None:
            raise Refusal(_("This game is measured: give a position in inches, such as 12 30.5."), "C4")
        elif not self.table.holds(point):
            raise Refusal(
                _(
                    "{place} is off the table, which is {width} by {depth}.",
                    place=place_text(point),
                    width=inches(self.table.high.x),
                    depth=inches(self.table.high.y),
                )
            )

    def check_unmeasured(self) -> None:
        if self.house_rules.measured:
            raise Refusal(
                _("This game is measured: move a unit, and the ledger finds what it reveals or rescues."),
                "C4",
            )
