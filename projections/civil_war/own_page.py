"""A side's score, units and tokens, and what it can do with a piece."""

from collections.abc import Iterable, Iterator, Mapping
from math import dist

from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.civil_war.brief import secrets_of, still_to_find, token_content, unit_facts
from ledger.rules.civil_war.geometry import Point
from ledger.rules.civil_war.moving import Shift
from ledger.rules.civil_war.notation import place_text
from ledger.rules.civil_war.options.pieces import in_play, spot_of
from ledger.rules.civil_war.revealing import Reveal
from ledger.rules.civil_war.scenario import Role
from ledger.rules.civil_war.scoring import score, total
from ledger.rules.civil_war.shooting import Shoot, Snipe
from ledger.rules.civil_war.state import Tabletop, Token, Unit
from projections.own_page import Fact, OwnPage, Spot, filled_in

_MOST_SHOOTERS = 20  # that a tap on an enemy lists, since each is tried. The menu has them all


class CivilWarPage(OwnPage[Tabletop]):
    def figures(self) -> list[Fact]:
        state, awards = self.state, score(self.state)
        points = (total(awards, side) for side in (self.actor, state.opponent(self.actor)))
        return [
            Fact(_("Score"), " – ".join(map(str, points))),
            Fact(_("Command points"), state.side(self.actor).command_points),
            Fact(_("Hidden tokens"), len(state.hidden_tokens())),
        ]

    def panels(self) -> dict[str, list[Fact]]:
        state, role = self.state, self.state.role_of(self.actor)
        enemies = [unit for unit in state.units.values() if unit.role != role and not unit.is_hidden]
        tokens = [
            Fact(_token_name(token), token_content(token), spot_of(token.number)) for token in self._tokens()
        ]
        return {
            _("Your units"): list(map(_unit_line, state.army(role))),
            _("Tokens"): [*tokens, *map(Fact, still_to_find(state) if role == "attacker" else ())],
            _("The enemy"): list(map(_unit_line, enemies)),
            _("Your secrets"): list(map(Fact, secrets_of(state) if role == "defender" else ())),
        }

    def spots(self) -> Mapping[str, str]:
        units = {spot_of(unit.name): unit.name for unit in self.state.units.values() if unit.in_play}
        return units | {spot_of(token.number): _token_name(token) for token in self._tokens()}

    def at(self, spot: str) -> Spot:
        state, role, labels = self.state, self.state.role_of(self.actor), self.spots()
        if not labels:  # on a bare table, `named` lets any name through
            return super().at(spot)
        kind, _space, name = spot.partition(" ")
        if kind == "unit":
            unit = state.units[name]
            facts = [Fact(_("Side"), state.sides[unit.role].name), Fact(_("Unit"), unit_facts(unit))]
            piece: int | str = name
            at, is_own = unit.at, unit.role == role
        else:
            token = state.tokens[int(name)]
            place = [place_text(token.at)] if token.at else []
            place += [each.name for each in token.scenery]
            facts = [Fact(_("Content"), token_content(token)), Fact(_("Position"), ", ".join(place))]
            piece, at, is_own = token.number, token.at, role == "defender"
        own = _nearest(self._pieces(role), at, _MOST_SHOOTERS)
        try:
            state.check_turn_of(self.actor)
        except Refusal as refusal:
            obstacles: list[tuple[str, str | None]] = [("", str(refusal))]
        else:
            orders = self._orders_for(piece, at) if is_own else self._shots_at(piece, own)
            obstacles = [(label, self.seat.refusal(order)) for label, order in orders]
        return Spot(labels[spot], filled_in(facts), obstacles, [] if is_own else [*map(spot_of, own)])

    def _tokens(self) -> list[Token]:
        """Those on the table. A unit takes the place of its own."""
        gone = {unit.token for unit in self.state.units.values() if unit.fielded or not unit.models}
        return [token for token in self.state.numbered_tokens() if token.number not in gone]

    def _pieces(self, role: Role) -> dict[int | str, Point | None]:
        """Those that may fire or be fired at, with their places. An attacker can't tell tokens apart."""
        state = self.state
        tokens = state.hidden_tokens() if role == "defender" else []
        pieces: dict[int | str, Point | None] = {unit.name: unit.at for unit in in_play(state, role)}
        return pieces | {each.number: each.at for each in tokens if each.secret in (None, *state.units)}

    def _shots_at(self, target: int | str, shooters: Iterable[int | str]) -> Iterator[tuple[str, Order]]:
        labels = self.spots()
        for shooter in shooters:
            label = _("Fire with {shooter}", shooter=labels[spot_of(shooter)])
            yield label, Shoot(shooter=shooter, target=target)

    def _orders_for(self, piece: int | str, at: Point | None) -> Iterator[tuple[str, Order]]:
        """It stays where it is, and aims at the nearest enemy: if that is refused, so is the rest."""
        is_attacker = self.actor == self.state.attacker
        enemies = self._pieces("defender" if is_attacker else "attacker")
        if isinstance(piece, int):
            yield _("Move a token"), Shift(token=piece, to=at)
            yield _("Reveal a unit"), Reveal(piece=piece)
        for target in _nearest(enemies, at, 1):
            yield _("Fire blind") if is_attacker else _("Open fire"), Shoot(shooter=piece, target=target)
            if isinstance(piece, int):
                yield _("Fire from hiding"), Snipe(origin=piece, target=target)


def _nearest(pieces: dict[int | str, Point | None], at: Point | None, count: int) -> list[int | str]:
    return sorted(pieces, key=lambda each: dist(at or (0, 0), pieces[each] or (0, 0)))[:count]


def _token_name(token: Token) -> str:
    return _("Token {token}", token=token.number)


def _unit_line(unit: Unit) -> Fact:
    facts = unit_facts(unit) if unit.models else _("destroyed")
    return Fact(unit.name, facts, spot_of(unit.name) if unit.in_play else None)


PAGE = CivilWarPage
