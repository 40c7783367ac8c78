"""From the Civil war events to its tables."""

from collections.abc import Iterable

from ledger.core.entry import Entry
from ledger.core.model import Event, Json
from ledger.core.seals import SealOpened, SecretSealed, content_of
from ledger.core.state import CampaignOpened
from ledger.rules.civil_war.command_points import StratagemPlayed
from ledger.rules.civil_war.deploying import TokenPlaced
from ledger.rules.civil_war.geometry import INCH, Point
from ledger.rules.civil_war.losses import CiviliansKilled, LeadershipLost, ModelsLost
from ledger.rules.civil_war.moving import TokenShifted, UnitMoved
from ledger.rules.civil_war.notation import CIVILIANS, DECOY
from ledger.rules.civil_war.rescuing import CiviliansRescued
from ledger.rules.civil_war.revealing import TokenRevealed, UnitFielded
from ledger.rules.civil_war.scoring import PointsScored, TokenDisclosed, reason_text, score, total
from ledger.rules.civil_war.shooting import BlindShotFired, HiddenShotFired, ShotFired
from ledger.rules.civil_war.state import Tabletop, Token, Unit
from projections.civil_war import tables
from projections.database.projector import Projector
from projections.database.tables import Row, Rows


class CivilWarProjector(Projector):
    TABLES = tables.TABLES
    QUERIES = tables.QUERIES

    def __init__(self, rows: Rows, state: Tabletop) -> None:
        super().__init__(rows, state)
        self._pieces = {piece[:2]: piece for piece in _pieces(state)}

    def see(self, state: Tabletop, entry: Entry, event: Event, summary: str) -> None:
        put, when = self.rows.put, (entry.n, entry.turn)
        match event:
            case CampaignOpened():
                self._lay_the_table(state)
            case TokenRevealed():
                put("reveals", *when, event.token, event.content, event.cause, event.by)
            case StratagemPlayed():
                put("stratagems", *when, event.side, event.stratagem, event.cost, event.token)
            case BlindShotFired():
                put("shots", *when, "blind", event.unit, event.token, None)
            case ShotFired():
                put("shots", *when, "open", event.unit, None, event.target)
            case HiddenShotFired():
                put("shots", *when, "hidden", None, None, event.target)
            case SealOpened() if shot := state.hidden_shots.get(event.entry):
                (origin,) = content_of(event.preimage)["events"]
                put("shots", event.entry, shot.turn, "hidden", origin["unit"], origin["token"], shot.target)
            case ModelsLost():
                put("casualties", *when, event.unit, None, event.lost, event.left, event.by, event.trap)
            case CiviliansKilled():
                put("casualties", *when, None, event.token, event.lost, event.left, event.by, event.trap)
        for piece in _pieces(state, event):
            if self._pieces.get(piece[:2]) != piece:
                self._pieces[piece[:2]] = piece
                put("positions", *when, *piece)

    def flush(self, state: Tabletop) -> None:
        playing = state.sides[state.active].name if state.active and not state.ended else None
        sides = [(*row.values(), row["side"] == playing) for row in self.standings(state)]
        self.rows.replace_all("sides", sides)
        self.rows.replace_all("tokens", [_token_row(state, token) for token in state.numbered_tokens()])
        self.rows.replace_all("forces", [_unit_row(state, unit) for unit in state.units.values()])
        self.rows.replace_all(
            "scores",
            [
                (side, reason_text(reason, about), points, reason)
                for side, points, reason, about in score(state)
            ],
        )

    @staticmethod
    def standings(state: Tabletop) -> list[Json]:
        awards = score(state)
        return [
            {
                "side": side.name,
                "role": role,
                "score": total(awards, side.name),
                "command_points": side.command_points,
                "units": sum(unit.models > 0 for unit in state.army(role)),
                "models": sum(unit.models for unit in state.army(role)),
            }
            for role, side in state.sides.items()
        ]

    def _lay_the_table(self, state: Tabletop) -> None:
        self._pieces.clear()
        self.rows.put("tabletop", *_inches(state.size), state.house_rules.measured, state.house_rules.rounds)
        for piece in state.scenery:
            self.rows.put("scenery", piece.name, piece.kind, *_inches(piece.low), *_inches(piece.high))


def _inches(point: Point | None) -> tuple[float | None, float | None]:
    return (point.x / INCH, point.y / INCH) if point else (None, None)


def _token_status(token: Token) -> str:
    if not token.revealed:
        return "hidden" if token.content is None else "unrevealed"
    if token.rescued_by:
        return "rescued"
    if token.content == CIVILIANS:
        return "exposed" if token.civilians else "wiped out"
    return "removed"


def _token_models(state: Tabletop, token: Token) -> int | None:
    if token.content is None:
        return None
    return token.civilians if token.content in (CIVILIANS, DECOY) else state.units[token.content].models


def _unit_status(unit: Unit) -> str:
    if not unit.models:
        return "destroyed"
    return "in play" if unit.fielded else "hidden" if unit.is_hidden else "waiting"


def _token_row(state: Tabletop, token: Token) -> Row:
    scenery = ", ".join(piece.name for piece in token.scenery) or None
    contents = token.content, _token_models(state, token), token.rescued_by is not None
    return token.number, *_inches(token.at), *contents, token.revealed, _token_status(token), scenery


def _unit_row(state: Tabletop, unit: Unit) -> Row:
    profile = unit.models, unit.leadership, None if unit.range is None else unit.range / INCH
    whereabouts = *_inches(unit.at), _unit_status(unit), unit.token
    return state.sides[unit.role].name, unit.name, *profile, *whereabouts, unit.civilians_killed


def _pieces(state: Tabletop, after: Event | None = None) -> list[Row]:
    """All of them, but for the common events, which change at most a token and the unit that it held."""
    tokens: Iterable[int | None] = state.tokens
    units: Iterable[str] = state.units
    match after:
        case TokenPlaced() | TokenShifted() | CiviliansKilled() | CiviliansRescued():
            tokens, units = [after.token], []
        case TokenRevealed() | TokenDisclosed():
            tokens, units = [after.token], state.units.keys() & {after.content}
        case UnitMoved() | UnitFielded() | ModelsLost():
            tokens, units = [state.units[after.unit].token], [after.unit]
        case SecretSealed() | SealOpened() | BlindShotFired() | LeadershipLost() | PointsScored():
            return []
    rows = [_token_piece(state, state.tokens[number]) for number in tokens if number]
    return rows + [_unit_piece(state, state.units[name]) for name in units]


def _token_piece(state: Tabletop, token: Token) -> Row:
    facts = token.content, _token_models(state, token), _token_status(token)
    return "token", str(token.number), state.defender, *_inches(token.at), *facts


def _unit_piece(state: Tabletop, unit: Unit) -> Row:
    facts = None, unit.models, _unit_status(unit)
    return "unit", unit.name, state.sides[unit.role].name, *_inches(unit.at), *facts


PROJECTOR = CivilWarProjector
