"""Revealing tokens (C3, C4, C6), and spawning what they held."""

from typing import Literal

from ledger.core.act import Act
from ledger.core.model import Event, always_stored
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing, ngettext
from ledger.rules.civil_war.command_points import can_play
from ledger.rules.civil_war.geometry import INCH, Point, Walk, distance_up, within
from ledger.rules.civil_war.notation import (
    CIVILIANS,
    Piece,
    Position,
    TokenNumber,
    UnitName,
    content_text,
    inches,
    place_text,
)
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.state import CIVILIAN_MODELS, Tabletop, Token

SIGHT = 12 * INCH
CLOSE_RANGE = 6 * INCH
SPAWN_RANGE = 4 * INCH

Cause = Literal["sight", "range", "entry", "spotted", "blind fire", "losses", "choice", "shot", "satellite"]

_TOLD: dict[Cause, str] = {
    "sight": N_('Token {token} is in sight of {by}, within 12", and is revealed: {content}.'),
    "range": N_('Token {token} is within 6" of {by}, and is revealed: {content}.'),
    "entry": N_("Token {token} is revealed by the entry of {by} into its shelter: {content}."),
    "spotted": N_("Token {token} is spotted by {by}: {content}."),
    "blind fire": N_("The shot reveals token {token}: {content}."),
    "losses": N_("Token {token} is hit, and is revealed: {content}."),
    "choice": N_("The defender reveals token {token}: {content}."),
    "shot": N_("Token {token} opens fire, and is revealed: {content}."),
    "satellite": N_("The satellite reveals token {token}: {content}."),
}


class TokenRevealed(Event):
    TYPE = "token.revealed"
    token: int
    content: str
    cause: Cause
    by: str | None = None  # the attacking unit
    trappable: bool = always_stored(False)
    models: int = always_stored(10)  # of civilians, if it held any

    def apply(self, state: Tabletop) -> None:
        token = state.tokens[self.token]
        token.show(self.content, self.models)
        token.revealed = True
        if self.content in state.units:
            state.units[self.content].token = self.token
        if self.trappable and self.by:
            state.trappable[self.token] = self.by
        if state.just_shifted == self.token:
            state.just_shifted = None

    def tell(self) -> str:
        return _(_TOLD[self.cause], token=self.token, by=self.by, content=content_text(self.content))


def unseal(state: Tabletop, act: Act, token: Token) -> str:
    """Open a token's seal and return what it held."""
    seals = state.seals_of(token)
    # Opened first, so that the audit fails an entry that withholds the seal, and doesn't leave it pending.
    act.open(seals)
    act.consult(seals)
    assert seals and token.secret is not None
    return token.secret


def reveal(state: Tabletop, act: Act, token: Token, cause: Cause, by: str | None = None) -> None:
    content = unseal(state, act, token)
    trappable = content == CIVILIANS and by is not None and can_play(state.sides["defender"], "trap")
    act.emit(
        TokenRevealed(
            token=token.number,
            content=content,
            cause=cause,
            by=by,
            trappable=trappable,
            models=CIVILIAN_MODELS,
        )
    )


def look_around(state: Tabletop, act: Act, unit: str, walk: Walk) -> None:
    """Reveal what an attacking unit finds along its move."""
    for token, cause in _found_along(state, walk):
        reveal(state, act, token, cause, unit)


def _found_along(state: Tabletop, walk: Walk) -> list[tuple[Token, Cause]]:
    hidden = (token for token in state.tokens_near(walk.bounds(SIGHT)) if token.content is None)
    return [(token, cause) for token in hidden if (cause := finds(state, walk, token))]


def finds(state: Tabletop, walk: Walk, token: Token) -> Cause | None:
    assert token.at is not None
    if any(shelter.area.meets(*walk) for shelter in token.scenery_of("building", "ruin")):
        return "entry"
    if walk.sees(token.at, SIGHT, [piece.area for piece in state.scenery_near(token.at.square(SIGHT))]):
        return "sight"
    return "range" if walk.comes_within(token.at, CLOSE_RANGE) else None


def finder_of(state: Tabletop, token: Token) -> tuple[Cause, str] | None:
    """How a token is found where it stands, and by which attacking unit."""
    for unit, standing in state.attackers_near([token], SIGHT):
        if cause := finds(state, standing, token):
            return cause, unit
    return None


def finds_text(state: Tabletop, walk: Walk) -> list[str]:
    """Which tokens a move will reveal: that much is public beforehand."""
    found = [str(token.number) for token, _cause in _found_along(state, walk)]
    if not found:
        return []
    return [
        ngettext(
            "It reveals token {tokens}.", "It reveals tokens {tokens}.", len(found), tokens=listing(found)
        )
    ]


def hiding_place(state: Tabletop, piece: int | str) -> Token | None:
    """The unrevealed token with this number, if it holds a unit; or the one that holds this unit."""
    if isinstance(piece, int):
        token = state.hidden_token(piece)
        return token if token.secret in state.units else None
    if not state.unit_of("defender", piece).is_hidden:
        raise Refusal(_("The unit {unit} is already revealed.", unit=piece))
    return next((token for token in state.hidden_tokens() if token.secret == piece), None)


class Spot(PlayOrder):
    VERB = "spot"
    ENGLISH = ("spot {token} with|by|from {unit}",)
    FRENCH = ("repère|repérer {token} avec|par {unit}",)
    HELP = N_("In an unmeasured game, state that a unit is placed to reveal a token.")
    EXAMPLE = "Relief: spot 3 with Alpha"
    RULE = "C4"
    ROLE = "attacker"
    token: TokenNumber
    unit: UnitName

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_unmeasured()
        state.unit_in_play("attacker", self.unit)
        reveal(state, act, state.hidden_token(self.token), "spotted", self.unit)


class Reveal(PlayOrder):
    VERB = "reveal"
    ENGLISH = ("reveal {piece}",)
    FRENCH = ("révèle|révéler {piece}",)
    WORDS = ("uncover, flip", "dévoiler, retourner")
    HELP = N_("At the start of the defender's turn, reveal one of their units so as to play it.")
    EXAMPLE = "Rebels: reveal 4"
    RULE = "C6"
    ROLE = "defender"
    piece: Piece

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_turn_of(act.actor)
        if state.defender_has_acted:
            raise Refusal(_("Units are revealed at the start of the turn, before any move or shot."))
        if (token := hiding_place(state, self.piece)) is None:
            raise Refusal(_("The defender reveals only tokens that hold one of its units."))
        reveal(state, act, token, "choice")


class UnitFielded(Event):
    unit: str
    at: Point | None = None

    def apply(self, state: Tabletop) -> None:
        state.units[self.unit].fielded = True
        state.put_unit(self.unit, self.at)


class UnitSpawned(UnitFielded):
    TYPE = "unit.spawned"

    def tell(self) -> str:
        if self.at is None:
            return _("The unit {unit} comes out of hiding.", unit=self.unit)
        return _("The unit {unit} comes out of hiding at {place}.", unit=self.unit, place=place_text(self.at))


class Spawn(PlayOrder):
    VERB = "spawn"
    ENGLISH = ("spawn {piece} [at {at}]",)
    FRENCH = ("poste|poster|spawn|spawne {piece} [en|à {at}]",)
    ASKED_AS = (
        "spawn (the) unit {piece} ((,) from token #) (,) [at {at}]",
        "poste|poster l' unité {piece} ((,) depuis le token|jeton #) (,) [en|à {at}]",
    )
    HELP = N_('Put a unit that was just revealed on the table, within 4" of its token.')
    EXAMPLE = "Rebels: spawn Militants at 57 36"
    RULE = "C6"
    ROLE = "defender"
    ANSWERS = True
    piece: Piece
    at: Position = None

    def decide(self, state: Tabletop, act: Act) -> None:
        unit = next((unit for unit in state.unspawned() if self.piece in (unit.name, unit.token)), None)
        if unit is None or unit.token is None:
            raise Refusal(_("Only a unit that was just revealed is spawned."))
        state.check_position(self.at)
        origin = state.tokens[unit.token].at
        if origin and self.at and not within(origin, self.at, SPAWN_RANGE):
            raise Refusal(
                _(
                    '{place} is {distance} from token {token}: a unit spawns within 4".',
                    place=place_text(self.at),
                    distance=inches(distance_up(origin, self.at)),
                    token=unit.token,
                )
            )
        act.emit(UnitSpawned(unit=unit.name, at=self.at))
