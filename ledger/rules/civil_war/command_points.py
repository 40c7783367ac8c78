"""Paying for stratagems (C14)."""

from typing import Literal

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.rules.civil_war.state import Side, Tabletop

Stratagem = Literal["decoys", "trap", "satellite"]

COSTS: dict[Stratagem, int] = {"trap": 2, "satellite": 3}
_NAMES = {"decoys": N_("Decoys"), "trap": N_("Trap"), "satellite": N_("Satellite")}


class StratagemPlayed(Event):
    TYPE = "stratagem.played"
    side: str
    stratagem: Stratagem
    cost: int
    left: int
    token: int | None = None

    def apply(self, state: Tabletop) -> None:
        side = state.side(self.side)
        side.command_points = self.left
        side.played.append(self.stratagem)
        state.trappable, state.just_shifted = {}, None
        if self.stratagem == "decoys":
            state.decoys = self.cost

    def tell(self) -> str:
        return ngettext(
            "Stratagem of {side}: {stratagem}, for {count} command point ({left} left).",
            "Stratagem of {side}: {stratagem}, for {count} command points ({left} left).",
            self.cost,
            side=self.side,
            stratagem=_(_NAMES[self.stratagem]),
            left=self.left,
        )


def can_play(side: Side, stratagem: Stratagem) -> bool:
    return stratagem not in side.played and side.command_points >= COSTS[stratagem]


def check_can_pay(side: Side, stratagem: Stratagem, cost: int) -> None:
    if stratagem in side.played:
        raise Refusal(_("This stratagem is played once a game, and it has been."))
    if side.command_points < cost:
        raise Refusal(
            ngettext(
                "This stratagem costs {count} command point. Left to {side}: {left}.",
                "This stratagem costs {count} command points. Left to {side}: {left}.",
                cost,
                side=side.name,
                left=side.command_points,
            )
        )


def pay(act: Act, side: Side, stratagem: Stratagem, cost: int, token: int | None = None) -> None:
    left = side.command_points - cost
    act.emit(StratagemPlayed(side=side.name, stratagem=stratagem, cost=cost, left=left, token=token))
