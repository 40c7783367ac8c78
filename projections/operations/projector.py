"""From the operations game's events to its tables."""

from collections.abc import Iterator

from ledger.core.entry import Entry
from ledger.core.lateness import is_own_order
from ledger.core.model import Event, Json
from ledger.core.seals import SealOpened, content_of
from ledger.core.state import CampaignOpened
from ledger.core.vacancy import Successor
from ledger.rules.operations.arrivals import TroopArrived
from ledger.rules.operations.changes import Placing, TroopMoved, TroopsMerged, TroopSplit
from ledger.rules.operations.ending import FogLifted
from ledger.rules.operations.game import RULES
from ledger.rules.operations.grid import position
from ledger.rules.operations.referee import TroopPlaced
from ledger.rules.operations.sight import TroopHidden, TroopSighted
from ledger.rules.operations.state import HALVES, TROOPS, Theatre, View
from ledger.rules.operations.supply import Meal, TroopFed, TroopWentHungry
from projections.database.agreements import AgreementRows
from projections.database.projector import Projector
from projections.database.tables import Row, Rows
from projections.operations import tables
from projections.operations.battles import BattleRows


class OperationsProjector(Projector):
    TABLES = tables.TABLES
    QUERIES = tables.QUERIES

    def __init__(self, rows: Rows, state: Theatre) -> None:
        super().__init__(rows, state)
        self._agreements = AgreementRows(rows, state)
        self._battles = BattleRows(rows, state)
        self._opening: set[str] = set()  # the troops' seals, less those of voided entries
        self._silent_since = dict(rows.db.execute("SELECT name, silent_since FROM sides"))

    def see(self, state: Theatre, entry: Entry, event: Event, summary: str) -> None:
        self._agreements.see(state, entry, event, summary)
        self._battles.see(state, entry, event)
        put, when = self.rows.put, (entry.n, state.turn, HALVES[state.half])
        match event:
            case TroopSighted(troop=view):
                put(
                    "sightings",
                    *when,
                    view.side,
                    view.name,
                    view.cell,
                    *_figures(view).values(),
                    *_reasons(view),
                )
                put("positions", *when, view.side, view.name, view.cell, False, view.soldiers)
                for name in event.absorbed or ():
                    put("positions", *when, view.side, name, None, False, 0)
            case TroopHidden():
                view = state.seen[event.side, event.troop].view
                put("positions", *when, view.side, view.name, view.cell, True, view.soldiers)
            case Placing() | Meal():
                self._truly(entry.n, event, sealed=False)
            case CampaignOpened():
                for cell in state.grid.cells():
                    put("cells", cell, *position(cell), state.grid.terrain(cell), state.setup.sites.get(cell))
                for side, musters in state.setup.sides.items():
                    for muster in musters:
                        put("movements", *when, side, muster.name, None, muster.cell, "start", False)
            case FogLifted():
                self._opening = {seal.digest for seal in state.seals.select(TROOPS)}
            case SealOpened() if event.seal in self._opening:
                for stored in content_of(event.preimage)["events"]:
                    self._truly(event.entry, RULES.event(stored), sealed=True)

    def after(self, state: Theatre, entry: Entry) -> None:
        if is_own_order(entry):
            self._silent_since[entry.actor] = entry.turn + 1
        elif entry.order["verb"] == Successor.VERB:
            self._silent_since[entry.order["player"]] = entry.turn

    def flush(self, state: Theatre) -> None:
        self._agreements.flush()
        for side in state.players():
            figure = state.agreements.figure(side)
            towers = sum(side in holders for holders in state.towers.values())
            since = self._silent_since.get(side, 1)
            figures = towers, figure.standing, figure.partners, side == state.winner
            self.rows.put(
                "sides", side, *figures, 0 if side in state.vacant else max(0, state.turn - since), since
            )
        in_view = {sighting.view.cell for sighting in state.seen.values()}
        for cell, place in state.setup.sites.items():
            holders = (
                state.towers.get(cell, [])
                if state.place(cell).watches
                else sorted({view.side for view in state.in_view(cell)} if cell in in_view else ())
            )
            self.rows.put("places", cell, place, ", ".join(holders) or None)
        self.rows.replace_all("troops", _troops(state))
        self.rows.replace_all("assets", _assets(state))

    @staticmethod
    def standings(state: Theatre) -> list[Json]:
        """As last seen; but a replay that has every seal's content shows troops where they truly were.

        Scores are recorded only at a sighting, so they stay as last seen: today's rules might give others.
        """
        rows = {
            key: {"name": view.name, "side": view.side, "cell": view.cell, "hidden": int(sighting.hidden)}
            | _figures(view)
            for key, sighting in state.seen.items()
            for view in [sighting.view]
        }
        if not (state.seals.newest(TROOPS, state.players()) and state.knows_truth):
            return list(rows.values())
        standings: list[Json] = []
        for key, troop in state.truth.troops.items():
            seen = rows.get(key, {})
            is_hidden = bool(seen.get("hidden")) or seen.get("cell") != troop.cell
            place = {"name": troop.name, "side": troop.side, "cell": troop.cell, "hidden": int(is_hidden)}
            counts = {"soldiers": troop.soldiers, "wounded": troop.wounded, "units": state.units(troop)}
            standings.append(place | counts | {score: seen.get(score) for score in ("combat", "morale")})
        return standings

    def _truly(self, entry: int, event: Event, *, sealed: bool) -> None:
        if isinstance(event, TroopFed | TroopWentHungry):
            meal = (True, event.source, 0) if isinstance(event, TroopFed) else (False, None, event.days)
            self.rows.put("supply", entry, event.day, event.side, event.troop, event.units, *meal, sealed)
        elif isinstance(event, Placing) and (movement := _movement(event, sealed)):
            self.rows.put("movements", entry, event.day, HALVES[event.half], event.side, *movement, sealed)


def _movement(event: Placing, sealed: bool) -> Row | None:
    match event:
        case TroopMoved():  # the only moves that are made in public are withdrawals
            return event.troop, event.origin, event.cell, "move" if sealed else "withdrawal"
        case TroopPlaced():
            return event.troop, event.origin, event.cell, "adjustment"
        case TroopArrived():
            return event.troop, None, event.cell, "arrival"
        case TroopSplit():
            return event.part, None, event.cell, "split"
        case TroopsMerged():
            return event.other, event.cell, None, "merge"
    return None


def _figures(view: View) -> dict[str, int]:
    counts = {"soldiers": view.soldiers, "wounded": view.wounded, "units": view.units}
    return counts | {"combat": view.combat.value, "morale": view.morale.value}


def _reasons(view: View) -> tuple[str, str]:
    return view.combat.reasons, view.morale.reasons


def _troops(state: Theatre) -> Iterator[Row]:
    for sighting in state.seen.values():
        view = sighting.view
        traits = view.dead, view.commander, view.strategist, view.archers
        yield (
            view.side,
            view.name,
            view.cell,
            sighting.hidden,
            *_figures(view).values(),
            *traits,
            *_reasons(view),
            sighting.entry,
        )


def _assets(state: Theatre) -> Iterator[Row]:
    for sighting in state.seen.values():
        view = sighting.view
        yield from (
            (asset.kind, view.side, view.name, view.cell, asset.left, sighting.hidden)
            for asset in view.assets
        )
    for cell, assets in state.seen_piles.items():
        yield from ((asset.kind, None, None, cell, asset.left, False) for asset in assets)


PROJECTOR = OperationsProjector
