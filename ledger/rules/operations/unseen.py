"""What the rules ask of an audit that can't read the troops. `hearsay/` answers."""

from collections.abc import Sequence
from typing import Any, Protocol

from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.operations.forces import Asset, Troop
from ledger.rules.operations.reasons import Score, Scored


def require(is_possible: object) -> None:
    if not is_possible:
        raise Refusal(_("What it shows of the troops is impossible, whatever the seals hold."))


class Hearsay(Protocol):
    """In an audit of sealed troops, what stands in for the facts that no sighting shows."""

    def follow(self, event: Any) -> None:
        """Apply what happens to a troop, if the troop is known."""

    def lose_track_of(self, side: str) -> None:
        """From here on, the troops of this side may have changed unseen."""

    def look(self, *, is_final: bool = True) -> None: ...

    def arrive(self, side: str, cell: str) -> None:
        """Look, and meet whoever turns out to be there."""

    def lined_up(self, troops: Sequence[Troop], *kinds: type[Event]) -> list[Troop]:
        """In the order in which they were formed, as such events will show it."""

    def score(self, troop: Troop, scored: Scored) -> Score: ...

    def recall_wear(self, troop: Troop) -> None:
        """Settle whether a troop is worn, where its commander could be blocking that."""

    def remedies(self, troop: Troop) -> list[Asset]: ...

    def dropped(self, troop: Troop, due: list[Asset]) -> list[Asset]: ...

    def service(self, troop: Troop, cell: str) -> list[Any]: ...

    def journey(self, troop: Troop, cell: str) -> list[Any]: ...

    def pass_the_night(self) -> None: ...

    def dawn(self) -> None: ...
