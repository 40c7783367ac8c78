"""What a game gives the kernel."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import ValidationError

from ledger.core import aliases, common_orders, corrections, deadlines, dice, rolls, seals, vacancy
from ledger.core import state as lifecycle
from ledger.core.act import Act
from ledger.core.later import CancelLater, Later
from ledger.core.model import Event, Json, Model, Order, reader_of
from ledger.core.state import Automatic, Awaited, CampaignOpened, GameState, Overdue
from ledger.core.topics import check_topics, declared
from ledger.errors import Damaged, Refusal
from ledger.i18n import _
from ledger.inputs.starters import StarterOptions, check_takes_only

_Declared = TypeVar("_Declared", Event, Order)
_KERNEL_TOPICS = (lifecycle, dice, seals, common_orders, deadlines, rolls, aliases, vacancy, corrections)


class Closing(NamedTuple):
    """A referee's order towards the end of the turn."""

    order: Order
    asked_in: int | None = None  # the entry since which a player's answer is awaited, if it would do without
    player: str = ""  # whose answer that is
    cell: str | None = None  # where, if a player can owe several that were asked at different times
    absent: str | None = None  # the player for whom it is given
    is_for_vacant_seat: bool = False  # it does without a player who won't come, so it needn't wait


class RuleSet:
    NAME: ClassVar[str]
    REVISION: ClassVar[int]  # raised by any fix that changes an outcome
    SETUP: ClassVar[type[Model]]  # the resolved setup, as the first entry stores it
    TOPICS: ClassVar[Sequence[ModuleType]]  # the modules that declare its orders and events
    STARTER_TAKES: ClassVar[
        tuple[str, ...]
    ] = ()  # the fields of `StarterOptions`, beside the folder and the name
    # Whether `recall` gives all that a player knows. No state is then folded for each of them.
    RECALLS_ALL: ClassVar[bool] = False

    @property
    def package(self) -> str:
        return type(self).__module__.rpartition(".")[0]

    def read_setup(self, data: Json, folder: Path) -> tuple[Model, int]:
        """Check a setup file's own keys; return the resolved setup and the first turn."""
        raise NotImplementedError

    def starter(self, options: StarterOptions | None = None) -> str:
        """A commented setup that opens as it is, fitted to what a referee brings."""
        options = options or StarterOptions()
        check_takes_only(options, *self.STARTER_TAKES)
        return self.write_starter(options)

    def write_starter(self, options: StarterOptions) -> str:
        raise Refusal(_("These rules write no setup for you: bring one of your own."))

    def read_revision(
        self, path: Path, because: str, state: Any, opened: CampaignOpened
    ) -> tuple[Order | None, list[str]]:
        """The referee's order that a file of changes amounts to, if any, and notes on it."""
        raise Refusal(
            _("This game is not revised from a file. To change a house rule, use the order “amend”.")
        )

    def new_state(self, setup: Any) -> GameState:
        raise NotImplementedError

    def begin(self, state: Any, setup: Any, act: Act) -> None:
        """Emit the rest of the first entry."""

    def decide(self, order: Order, state: Any, act: Act) -> None:
        """The place for what a game does before or after every order."""
        order.decide(state, act)

    def awaited(self, state: Any) -> list[Awaited]:
        raise NotImplementedError

    def awaited_on_page(self, state: Any) -> list[Awaited]:
        """Without what a player's page holds back for now."""
        return self.awaited(state)

    def owed_now(self, state: Any) -> list[Awaited]:
        """What is awaited before this turn ends, and won't be given by itself."""
        awaited = self.awaited(state)
        return [
            owed for owed in awaited if owed.turn in (None, state.turn) and not isinstance(owed, Automatic)
        ]

    def overdue(self, state: Any) -> list[Overdue]:
        """What is still owed after its time, and no longer awaited."""
        return []

    def closing(self, state: Any) -> list[Closing]:
        """The orders that the clock may give next, once the deadline has passed. From public facts only."""
        return []

    def brief(self, state: Any, actor: str) -> list[str]:
        """Lines that tell one player, or the referee, what they alone may know."""
        raise NotImplementedError

    def options(self, order: type[Order], seat: Any) -> Iterable[Any] | None:
        """The place for what a game does to every order's options, such as offering none out of turn."""
        return order.options(seat)

    def cautions(self, order: Order, seat: Any) -> Iterable[str]:
        """The same for its cautions."""
        return order.cautions(seat)

    def clause_forms(self, clause: Any, seat: Any, parties: Sequence[str]) -> Iterable[Any]:
        """And for the forms of a class of clause."""
        forms: Iterable[Any] = clause.forms(seat, parties)
        return forms

    def recall(self, known: Any, whole: Any, actor: str) -> None:
        """Give a player's state what they know of the whole one, and their own seals don't tell.

        With `RECALLS_ALL`, `known` begins as the public state. `whole` is shared: take copies of its parts.
        """

    def streams(self, state: Any) -> dict[str, str]:
        """By cell, the stream of each open battle's dice. A correction leaves it that one."""
        return {}

    def difference(self, was: Any, should_be: Any, now: Any, because: str) -> list[Order] | None:
        """K9: the referee's orders that make up, `now`, for the gap between two past states, if any can."""
        return None

    def house_rules(self, state: Any) -> Json:
        """The house rules in force, by name."""
        return {}

    @cached_property
    def orders(self) -> dict[str, type[Order]]:
        declared = self._declared(Order, "VERB")
        return {verb: order for verb, order in declared.items() if verb not in corrections.UNWRITTEN}

    @cached_property
    def stored_orders(self) -> dict[str, type[Order]]:
        """With those that nobody writes."""
        return self.orders | corrections.UNWRITTEN

    @cached_property
    def events(self) -> dict[str, type[Event]]:
        return self._declared(Event, "TYPE")

    def event(self, stored: Json) -> Event:
        try:
            return self.events[stored["type"]].read(stored)
        except (KeyError, TypeError, ValueError):
            raise Damaged(
                _(
                    "The event “{type}” can't be read: it is damaged, or from a newer version.",
                    type=stored.get("type"),
                )
            ) from None

    def tell_sealed(self, preimage: bytes) -> list[str]:
        """The events that a seal holds, in words."""
        return [self.event(stored).tell() for stored in seals.content_of(preimage)["events"]]

    def order(self, stored: Json) -> Order:
        fields = dict(stored)
        fields.pop("anyway", None)
        try:
            order: Order = reader_of(self.stored_orders[fields.pop("verb")])(fields)
        except (KeyError, TypeError, ValidationError):
            raise Damaged(
                _(
                    "The order “{verb}” can't be read: it is damaged, or from a newer version.",
                    verb=stored.get("verb"),
                )
            ) from None
        return order

    def order_given(self, stored: Json) -> Order:
        """As `order`, for what a door hands in: it may also be for a later turn, which no entry is."""
        fields = {name: value for name, value in stored.items() if name not in ("verb", "anyway")}
        if stored["verb"] == Later.VERB:
            return Later.model_validate(fields | {"order": self.order(stored["order"])})
        return (
            CancelLater.model_validate(fields) if stored["verb"] == CancelLater.VERB else self.order(stored)
        )

    def _declared(self, base: type[_Declared], key: str) -> dict[str, type[_Declared]]:
        check_topics(self.TOPICS)
        return declared(base, key, (*_KERNEL_TOPICS, *self.TOPICS), self.package)
