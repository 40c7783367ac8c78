"""The rows of battles."""

from ledger.core.entry import Entry
from ledger.core.model import Event
from ledger.rules.operations.battle.battles import BattleBegan, BattleEnded
from ledger.rules.operations.battle.losses import SoldiersFell
from ledger.rules.operations.battle.rounds import MoraleTested, RoundFought, StrategistsVied, VolleyLoosed
from ledger.rules.operations.battle.withdrawal import WithdrawalTested
from ledger.rules.operations.reasons import Trial
from ledger.rules.operations.state import HALVES, Battle, Theatre
from projections.database.tables import Rows


class BattleRows:
    def __init__(self, rows: Rows, state: Theatre) -> None:
        self.rows = rows
        self._open = {
            battle.id: battle for encounter in state.encounters.values() if (battle := encounter.battle)
        }

    def see(self, state: Theatre, entry: Entry, event: Event) -> None:
        put, number = self.rows.put, getattr(event, "battle", None)
        if number:
            put("battle_entries", number, entry.n)
        match event:
            case BattleBegan():
                self._open[event.battle] = state.battle_at(event.cell)
                self._write(state, self._open[event.battle])
                for role, side in ("attacker", event.attacker), ("defender", event.defender):
                    for troop, soldiers in event.troops[side].items():
                        put("battle_troops", number, role, side, troop, soldiers)
            case RoundFought():
                battle = self._open[event.battle]
                tests = [figure for side in battle.sides for figure in _figures(event.tests[side])]
                put("rounds", number, event.round, entry.n, *tests, event.loser, event.hit_points)
                self._write(state, battle)
            case BattleEnded():
                self._write(state, self._open.pop(event.battle), event, entry.n)
            case SoldiersFell():
                toll = event.dead, event.wounded, event.back_on if event.wounded else None
                put("losses", entry.n, state.turn, number, event.side, event.troop, event.cause, *toll)
            case StrategistsVied():
                for side, trial in event.tests.items():
                    self._test(entry, number, "mind", side, None, trial)
            case MoraleTested():
                self._test(entry, number, "morale", event.side, None, event.test)
            case VolleyLoosed() | WithdrawalTested():
                kind = "archery" if isinstance(event, VolleyLoosed) else "withdrawal"
                self._test(entry, number, kind, event.side, event.troop, event.test)

    def _write(
        self, state: Theatre, battle: Battle, end: BattleEnded | None = None, ended_in: int | None = None
    ) -> None:
        outcome = (end.outcome, end.winner) if end else ("open", None)
        facts = battle.rounds, battle.hit_point, battle.began_in, ended_in
        self.rows.put(
            "battles", battle.id, state.turn, HALVES[state.half], battle.cell, *battle.sides, *outcome, *facts
        )

    def _test(
        self, entry: Entry, battle: int | None, kind: str, side: str, troop: str | None, trial: Trial
    ) -> None:
        self.rows.put("tests", entry.n, battle, kind, side, troop, *_figures(trial), trial.passed)


def _figures(trial: Trial) -> tuple[int, str, int, int]:
    return trial.score.value, trial.score.reasons, trial.die, trial.margin
