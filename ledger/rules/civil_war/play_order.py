"""What the orders of play have in common."""

from typing import ClassVar

from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.civil_war.scenario import Role
from ledger.rules.civil_war.state import Tabletop


class PlayOrder(Order):
    ROLE: ClassVar[Role | None] = None  # the only side that gives it
    ANSWERS: ClassVar[bool] = False  # it answers the order before, and so lets no moment pass
    WAITS_FOR_SPAWN: ClassVar[bool] = True

    def awaited_from(self, state: Tabletop) -> str | None:
        return state.sides[self.ROLE].name if self.ROLE else None

    def hurts(self) -> int | str | None:
        """The token or unit whose losses it enters."""
        return None

    def check_may_give(self, state: Tabletop, actor: str) -> None:
        if self.ROLE and actor != state.sides[self.ROLE].name:
            raise Refusal(_("This order is for {side} to give.", side=state.sides[self.ROLE].name))
        if self.WAITS_FOR_SPAWN and not self.ANSWERS and (units := state.unspawned()):
            message = _(
                "Play waits for {side} to spawn the unit {unit}.", side=state.defender, unit=units[0].name
            )
            raise Refusal(message, "C6")

    def check_from_page(self, state: Tabletop, actor: str) -> None:
        """At a table the other side can speak up. From a page, this order would end their chance to."""
        if self.ANSWERS:
            return
        if state.trappable and actor != state.defender:
            raise Refusal(_("Play waits for {side} to spring the trap, or pass.", side=state.defender), "C14")
        if state.just_shifted and actor != state.attacker:
            raise Refusal(
                _("Play waits for {side} to call the satellite, or pass.", side=state.attacker), "C14"
            )
