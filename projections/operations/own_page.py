"""A side's troops and what it has seen of the enemy's, and what it can do on a cell."""

from collections.abc import Iterator, Mapping

from ledger.i18n import _, listing
from ledger.rules.operations.brief import secrets_of, troop_notes
from ledger.rules.operations.forces import Troop, assets_text
from ledger.rules.operations.movement.orders import Move
from ledger.rules.operations.movement.steps import Go
from ledger.rules.operations.options.picks import enemies_seen, troop_note, troop_spot
from ledger.rules.operations.sight import view_of
from ledger.rules.operations.state import HALVES, Sighting, Theatre
from ledger.rules.operations.supply import food_of
from projections.own_page import Fact, OwnPage, Spot, agreements_of, filled_in


class OperationsPage(OwnPage[Theatre]):
    def figures(self) -> list[Fact]:
        troops = self._troops()
        return [
            Fact(_("Half-day"), _(HALVES[self.state.half])),
            Fact(_("Soldiers"), sum(troop.soldiers for troop in troops)),
            Fact(_("Troops"), len(troops)),
            Fact(
                _("Rations"), sum(asset.left or 0 for troop in troops for asset in food_of(self.state, troop))
            ),
        ]

    def panels(self) -> dict[str, list[Fact]]:
        return {
            _("Your troops"): [self._line(troop) for troop in self._troops()],
            _("The enemy"): list(map(_sighted, self._enemies())),
            _("Promises"): agreements_of(self.state, self.actor),
            _("Your secrets"): list(map(Fact, secrets_of(self.state, self.actor))),
        }

    def spots(self) -> Mapping[str, str]:
        troops = {troop_spot(troop.name): troop.name for troop in self._troops()}
        return troops | {cell: cell for cell in self.state.grid.cells()}

    def at(self, spot: str) -> Spot:
        for troop in self._troops():
            if troop_spot(troop.name) == spot:
                ways = self.state.grid.neighbours(troop.cell)[:1]
                return Spot(troop.name, self._about(troop), [self._moving(troop, cell) for cell in ways])
        grid, troops = self.state.grid, self._troops()
        here = [troop for troop in troops if troop.cell == spot]
        near = [troop for troop in troops if spot in grid.neighbours(troop.cell)]
        others = near or [troop for troop in troops if not here][:1]
        obstacles = [self._moving(troop, spot) for troop in others]
        facts = [*filled_in(self._ground(spot, is_held=bool(here))), *map(self._line, here)]
        if (victory := self.state.setup.victory) and spot in victory.hold:
            facts.append(Fact(_("To hold, for victory")))
        return Spot(_("Cell {cell}", cell=spot), facts, obstacles, [troop_spot(each.name) for each in near])

    def _troops(self) -> list[Troop]:
        return [troop for troop in self.state.truth.of(self.actor) if troop.soldiers]

    def _enemies(self) -> list[Sighting]:
        seen = self.state.seen.values()
        return [each for each in seen if each.view.side != self.actor and each.view.soldiers]

    def _line(self, troop: Troop) -> Fact:
        return Fact(troop.name, troop_note(troop), troop_spot(troop.name))

    def _about(self, troop: Troop) -> list[Fact]:
        view = view_of(self.state, troop)
        facts = [
            Fact(_("Position"), troop.cell, troop.cell),
            Fact(_("Soldiers"), troop.soldiers),
            Fact(_("Wounded"), view.wounded),
            Fact(_("Combat"), str(view.combat)),
            Fact(_("Morale"), str(view.morale)),
            Fact(_("Commander"), view.commander or ""),
            Fact(_("Assets"), assets_text(troop.assets) if troop.assets else ""),
        ]
        return [*filled_in(facts), *map(Fact, troop_notes(self.state, troop))]

    def _ground(self, cell: str, *, is_held: bool) -> Iterator[Fact]:
        state, side = self.state, self.actor
        yield Fact(_("Held by"), listing(state.towers.get(cell, ())))
        if lying := state.known_piles({cell} if is_held else set()).get(cell):
            yield Fact(_("Assets on the ground"), assets_text(lying))
        yield Fact(_("Enemy in view"), enemies_seen(state, side, cell), is_alarming=True)
        yield Fact(_("Last seen there"), enemies_seen(state, side, cell, hidden=True))

    def _moving(self, troop: Troop, cell: str) -> tuple[str, str | None]:
        order = Move(steps=[Go(troop=troop.name, cell=cell)])
        return _("Move {troop}", troop=troop.name), self.seat.refusal(order)


def _sighted(sighting: Sighting) -> Fact:
    view = sighting.view
    where = troop_note(view)
    told = _("{troop}, when last seen", troop=where) if sighting.hidden else where
    return Fact(f"{view.name} ({view.side})", told, view.cell)


PAGE = OperationsPage
