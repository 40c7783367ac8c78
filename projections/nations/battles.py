"""The rows of battles."""

from ledger.core.entry import Entry
from ledger.core.model import Event
from ledger.rules.nations.battle.state import Battle
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force, type_name
from projections.database.tables import Rows


class BattleRows:
    """A battle begins and ends as it enters and leaves the state, by whatever event."""

    def __init__(self, rows: Rows, state: World) -> None:
        self.rows = rows
        self._open = dict(state.battles)
        self._battles = {battle.id: battle for battle in state.battles.values()}
        self._written = list(self._battles)
        self._newest = 0, 0
        self._ends: dict[int, tuple[str, int]] = {}
        self._settled: set[int] = set()  # each ends in the same entry
        self._turns = dict.fromkeys(self._battles, state.turn)

    def see(self, state: World, entry: Entry, event: Event) -> None:
        named = getattr(event, "battle", 0)
        if event.TYPE == "battle.settled":
            self._settled.add(named)
        if state.battles != self._open:
            now = {battle.id: battle for battle in state.battles.values()}
            for battle in self._open.values():
                if battle.id not in now:
                    self._ends[battle.id] = getattr(event, "outcome", "cancelled"), entry.n
            for number in now.keys() - self._battles.keys():
                self._battles[number], self._turns[number] = now[number], entry.turn
            self._open = dict(state.battles)
        if named in self._battles and self._newest != (named, entry.n):
            self._newest = named, entry.n
            self.rows.put("battle_entries", *self._newest)

    def flush(self) -> None:
        # Units can leave before engagement, so an open battle's rows are written afresh.
        for number in self._written:
            self.rows.db.execute("DELETE FROM battle_units WHERE battle = ?", [number])
        for number, battle in self._battles.items():
            self._write(battle, *self._ends.get(number, ("open", None)))
        for number in self._ends:
            del self._battles[number], self._turns[number]
        self._ends.clear()
        self._written = list(self._battles)

    def _write(self, battle: Battle, outcome: str, ended_in: int | None) -> None:
        nations = [side.nation for side in battle.sides.values()]
        marks = (
            battle.war_declared,
            battle.is_counter_attack,
            battle.declared_in,
            ended_in,
            battle.id in self._settled,
        )
        self.rows.put("battles", battle.id, self._turns[battle.id], battle.cell, *nations, outcome, *marks)
        for role, side in battle.sides.items():
            living = _by_kind(side.force)
            for (owner, key), engaged in sorted(_by_kind(side.starting_force or side.force).items()):
                lost = engaged - living.get((owner, key), 0)
                self.rows.put("battle_units", battle.id, role, owner, type_name(key), engaged, lost, key)


def _by_kind(force: Force) -> dict[tuple[str, str], int]:
    counts: dict[tuple[str, str], int] = {}
    for group, count in force.items():
        kind = group.owner, group.unit
        counts[kind] = counts.get(kind, 0) + count
    return counts
