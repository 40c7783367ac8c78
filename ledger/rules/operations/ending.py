"""Victory, and lifting the fog when the campaign ends (O11, O21)."""

from typing import Literal

from ledger.agreements.secrecy import disclose_all
from ledger.core import common_orders
from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import _, listing
from ledger.rules.operations.sight import cells_of_note, discover, look
from ledger.rules.operations.state import Theatre


class VictoryDecided(Event):
    TYPE = "victory.decided"
    DECISIVE = True
    winner: str | None = None
    how: Literal["held", "not_held", "last_standing"]
    cells: list[str]

    def apply(self, state: Theatre) -> None:
        state.winner, state.winners = self.winner, [self.winner] if self.winner else []

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        cells = listing(self.cells)
        if self.winner is None:
            return _("No side meets the victory condition: it is a draw.")
        if self.how == "held":
            return _("{side} holds {cells}, and wins.", side=self.winner, cells=cells)
        if self.how == "not_held":
            return _("The hold on {cells} has failed: {side} wins.", side=self.winner, cells=cells)
        return _("{side} is the last side standing, and wins.", side=self.winner)


class FogLifted(Event):
    TYPE = "fog.lifted"

    def tell(self) -> str:
        return _("The fog of war lifts.")


class EndCampaign(common_orders.EndCampaign):
    def decide(self, state: Theatre, act: Act) -> None:
        _end(state, act)


def standing(state: Theatre) -> list[str]:
    return [side for side in state.players() if any(troop.soldiers for troop in state.truth.of(side))]


def is_last_day(state: Theatre) -> bool:
    return state.setup.victory is not None and state.setup.victory.day == state.turn


def judge_holding(state: Theatre, act: Act) -> None:
    victory = state.setup.victory
    assert victory is not None
    for side in [victory.side] if victory.side else state.players():
        if all(state.truth.sides_at(cell) == [side] for cell in victory.hold):
            act.emit(VictoryDecided(winner=side, how="held", cells=victory.hold))
            break
    else:
        act.emit(VictoryDecided(winner=victory.otherwise, how="not_held", cells=victory.hold))
    _end(state, act)


def judge_last_standing(state: Theatre, act: Act) -> None:
    """A side's total of fit soldiers is no secret: soldiers fall in public, and return on a known day."""
    victory = None if state.hearsay else state.setup.victory  # a victory would have opened every seal
    if victory and victory.last_side_standing and len(left := standing(state)) <= 1:
        act.emit(VictoryDecided(winner=left[0] if left else None, how="last_standing", cells=[]))
        _end(state, act)


def _end(state: Theatre, act: Act) -> None:
    discover(state, act)
    disclose_all(state, act)
    act.emit(FogLifted())
    look(state, act, cells=cells_of_note(state))
    act.end_campaign()
