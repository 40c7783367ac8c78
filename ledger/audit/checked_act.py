"""An order decided again, against the entry that recorded it."""

from collections.abc import Iterable, Sequence

from ledger.audit.comparing import is_part_of, is_record_of
from ledger.core.act import Act, Ahead, Command
from ledger.core.dice import DiceCommitted, TurnDice
from ledger.core.entry import Entry
from ledger.core.history import Preimages
from ledger.core.model import Event, Json, Order
from ledger.core.seals import Seal, SealOpened, SecretSealed, content_of
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _


class StillSealed(Exception):
    """The decision needs a secret that the export doesn't open, and its rule has no stand-in for it."""


class CheckedAct(Act):
    """Decides with the published rolls and seals, and stops at the first event that differs."""

    def __init__(self, state: GameState, command: Command | None, entry: Entry, known: Preimages) -> None:
        super().__init__(state, command)
        self._entry, self._known = entry, known
        self.waits_for: dict[str, Seal] = {}

    def emit(self, *events: Event) -> None:
        for event in events:
            published = self._next_published()
            if not is_record_of(published, event):
                raise Refusal(
                    _("The rules give another outcome than the one recorded (“{type}”).", type=event.TYPE)
                )
            self.events.append(published)
            event.apply(self.state)

    def seal(self, topic: str, *events: Event, owner: str | None = None, with_order: bool = False) -> None:
        digest = self._next_published()["seal"]
        if self.can_read(digest):
            super().seal(topic, *events, owner=owner, with_order=with_order)
            return
        self.emit(self._sealed(digest, topic, owner, with_order))
        self.order_is_sealed |= with_order
        self.waits_for[digest] = self.state.seals.get(digest)

    def rely_on(self, seals: Iterable[Seal]) -> None:
        if self.stand_in(seals):
            raise StillSealed

    def stand_in(self, seals: Iterable[Seal]) -> Ahead | None:
        closed = {seal.digest: seal for seal in seals if seal.preimage is None}
        self.waits_for |= closed
        return self.ahead() if closed else None

    def ahead(self) -> Ahead:
        rolls = self._entry.rolls[len(self.rolls) :]
        if rolls and (self._dice.moved or self._entry.swapped):  # under the names that the rules give them
            dice = TurnDice(moved=dict(self._dice.moved))
            for swap in (self._entry.swapped or [])[len(self.swapped) :]:
                dice.swap(*swap)
            rolls = [roll | {"stream": dice.name_of(roll["stream"])} for roll in rolls]
        return Ahead(self._entry.events[len(self.events) :], rolls)

    def can_read(self, seal: str) -> bool:
        return seal in self._known

    def _next_published(self) -> Json:
        try:
            return self._entry.events[len(self.events)]
        except IndexError:
            return {}

    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        return self._entry.rolls[len(self.rolls)]["value"]

    def _salted(self, content: Json, events: Sequence[Event]) -> bytes:
        preimage = self._known[self._next_published()["seal"]]
        held = content_of(preimage)
        same_parts = held.keys() == content.keys() and is_part_of(held, content)
        if not same_parts or not all(map(is_record_of, held["events"], events)):
            raise Refusal(_("Its seal doesn't hold what the rules give."))
        return preimage

    def _reveal_seed(self) -> None:
        if self.state.dice.seed is None:
            raise Refusal(_("It should reveal the turn's seed, and doesn't."))
        super()._reveal_seed()

    def commit_seed(self) -> None:
        commitment = self._next_published()["commitment"]
        self.emit(DiceCommitted(commitment=commitment))
        self.state.dice.seed = self._known.get(commitment)


class SealOnlyOrder(Order):
    """Stands in for an order that has no public effect. It may open the seals that it replaces."""

    def decide(self, state: GameState, act: CheckedAct) -> None:
        while opened := act.ahead().next(SealOpened):
            act.open([next(s for s in state.seals.select(owner=act.actor) if s.digest == opened["seal"])])
        act.seal(act.ahead().next(SecretSealed)["topic"], with_order=True)
