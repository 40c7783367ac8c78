"""A seat whose player has left, and which waits for a successor (K14)."""

from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Event, Order
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Player, Text


class SeatVacated(Event):
    TYPE = "seat.vacated"
    player: str
    because: str

    def apply(self, state: GameState) -> None:
        state.vacant.append(self.player)

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        return _("The seat of {player} is vacant: “{because}”", player=self.player, because=self.because)


class SeatTaken(Event):
    TYPE = "seat.taken"
    player: str

    def apply(self, state: GameState) -> None:
        state.vacant.remove(self.player)

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        return _("A successor takes the seat of {player}.", player=self.player)


class Vacate(Order):
    VERB = "vacate"
    ENGLISH = ("vacate {player} because {because}",)
    FRENCH = french_with_reason(
        "libère|libérer [la place de|d'|du|des] {player}", "vacance de|d'|du|des {player}"
    )
    HELP = N_(
        "Keep a seat for a successor when its player leaves. Their links and addresses stop working, "
        "and nobody waits for it."
    )
    EXAMPLE = 'referee: vacate Brume because "no news for five turns"'
    RULE = "K14"
    GIVEN_BY = "referee"
    player: Player
    because: Text

    def decide(self, state: GameState, act: Act) -> None:
        if self.player not in state.players():
            raise Refusal(_("{name} doesn't play in this campaign.", name=self.player))
        if self.player in state.vacant:
            raise Refusal(_("The seat of {player} is already vacant.", player=self.player))
        act.emit(SeatVacated(player=self.player, because=self.because))


class Successor(Order):
    VERB = "successor"
    ENGLISH = ("successor [for] (to) {player}",)
    FRENCH = ("successeur [pour] (de|d'|du|des|à) {player}",)
    HELP = N_("End a vacancy for a successor who needs no link. Inviting one does this by itself.")
    EXAMPLE = "referee: successor for Brume"
    RULE = "K14"
    GIVEN_BY = "referee"
    player: Player

    def decide(self, state: GameState, act: Act) -> None:
        if self.player not in state.vacant:
            raise Refusal(_("The seat of {player} is not vacant.", player=self.player))
        act.emit(SeatTaken(player=self.player))
