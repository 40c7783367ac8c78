"""An order being decided: its one way to emit events, roll dice and touch secrets."""

from collections.abc import Iterable, Sequence
from secrets import token_bytes
from typing import Literal, NamedTuple, TypeVar

from ledger.core.corrections import EntryAdjusted
from ledger.core.dice import SEED_BYTES, DiceCommitted, DiceRevealed, die_value
from ledger.core.entry import Roll, Swap, compact, digest
from ledger.core.model import Event, Json, Order
from ledger.core.own_dice import OwnDice
from ledger.core.seals import SALT_BYTES, Seal, SealOpened, SecretSealed
from ledger.core.state import CampaignEnded, GameState, TurnStarted
from ledger.errors import Refusal
from ledger.i18n import _, ngettext
from ledger.names import REFEREE

_Event = TypeVar("_Event", bound=Event)


class Command(NamedTuple):
    """An order, with who gives it and how."""

    actor: str
    order: Order
    anyway: bool = False
    dice: tuple[int, ...] | None = None
    absent: str | None = None  # the player for whom the referee answers
    adjusts: EntryAdjusted | None = None  # the older entry that it puts right
    written_at: str | None = None  # when its post was written, if that was in time and it is recorded late

    def stored_order(self) -> Json:
        return {**self.order.stored(), "anyway": True} if self.anyway else self.order.stored()


class Ahead(NamedTuple):
    """What an entry under audit has published beyond the point that its decision has reached."""

    events: Sequence[Json]
    rolls: Sequence[Roll] = ()

    def next(self, kind: type[Event]) -> Json:
        """The very next event if it is of this kind, or else nothing."""
        return self.events[0] if self.events and self.events[0]["type"] == kind.TYPE else {}

    def read(self, kind: type[_Event]) -> _Event | None:
        """The same, read."""
        return kind.read(stored) if (stored := self.next(kind)) else None

    def after(self, count: int) -> "Ahead":
        return Ahead(self.events[count:], self.rolls)

    def first(self, kind: type[Event]) -> Json:
        return next((event for event in self.events if event["type"] == kind.TYPE), {})


class Act:
    """Events are applied as they are emitted, so each step of a rule sees the one before.

    The engine throws the state away if the order is refused after that.
    """

    standing_in = False  # an audit is deciding `Order.stand_in`, in place of an order that is still sealed
    own_dice: OwnDice | None = None  # if a correction decides it in the place of a struck entry
    carries: str | None = None  # that entry's seal, if this is the same order

    def __init__(self, state: GameState, command: Command | None) -> None:
        self.state = state
        self.command = command  # None while the campaign opens
        self.actor = (command.absent or command.actor) if command else REFEREE
        self.anyway = bool(command and command.anyway)
        self.events: list[Json] = []
        self.rolls: list[Roll] = []
        self.preimages: list[bytes] = []
        self.swapped: list[Swap] = []
        self._carriers: list[Seal] = []  # the seals that it opened and that carry another
        self.order_is_sealed = False
        self.met_secret = False
        self._table_dice = command.dice if command else None
        self._dice = state.dice  # a roll uses the commitment in force when its entry began

    def emit(self, *events: Event) -> None:
        for event in events:
            self._publish(event.stored())
            event.apply(self.state)

    def roll(self, stream: str, sides: int) -> int:
        stream, n = self._next_die(self._dice.moved.get(stream, stream))
        luck = self._dice.pinned_luck.get(stream, self._dice.luck)
        source: Literal["seed", "table"]
        if self._table_dice is None:
            value, source = self._seeded_value(stream, luck, n, sides), "seed"
        else:
            value, source = self._table_value(self._table_dice, sides), "table"
        roll = Roll(stream=stream, luck=luck, n=n, sides=sides, value=value, source=source)
        self.rolls.append(roll)
        self._dice.count(roll)
        return value

    @property
    def out_of_table_dice(self) -> bool:
        return self._table_dice is not None and len(self.rolls) >= len(self._table_dice)

    def seal(self, topic: str, *events: Event, owner: str | None = None, with_order: bool = False) -> None:
        """Apply events that only `owner` may know. The topic and the owner are public; no events is fine."""
        content: Json = {"events": [event.stored() for event in events]}
        if with_order:
            assert self.command is not None and self.command.order.SEALED_AS
            content = {"order": self.command.stored_order(), **content}
            self.order_is_sealed = True
        preimage = self._salted(content, events)
        self.preimages.append(preimage)
        self.emit(sealed := self._sealed(digest(preimage), topic, owner, with_order))
        self.state.seals.learn(sealed.seal, preimage)
        for event in events:
            event.apply(self.state)

    def rely_on(self, seals: Iterable[Seal]) -> None:
        """Declare that the decision reads these seals, though its outcome tells the actor nothing of them."""

    def consult(self, seals: Iterable[Seal]) -> None:
        """Declare that the outcome depends on these seals. Call it before reading what they hold."""
        seals = list(seals)
        self.rely_on(seals)
        if owner := next((seal.owner for seal in seals if seal.owner != self.actor), None):
            self._meet_secret_of(owner)

    def stand_in(self, seals: Iterable[Seal]) -> Ahead | None:
        """As `consult`, for a rule that can go on with what was published standing in for the secret.

        None when the seals can be read, as they always can in play. In an audit that lacks one of them,
        the entry waits for it, and the rule takes from what lies ahead the choice that it can't read.
        """
        self.consult(seals)
        return None

    def ahead(self) -> Ahead | None:
        """None, unless this is an audit."""
        return None

    def can_read(self, seal: str) -> bool:
        """Whether a seal that lies ahead is one that the audit will see opened."""
        return True

    def open(self, seals: Iterable[Seal]) -> None:
        for seal in seals:
            self._open(seal)

    def open_originals(self) -> None:
        """K8: once an order is decided, the struck seals that those it opened had carried over."""
        while self._carriers:
            carrier = self._carriers.pop(0)
            if carrier.carries and carrier.carries in self.state.seals:
                self._open(self.state.seals.get(carrier.carries), carrier.digest)

    def next_turn(self, started: TurnStarted | None = None) -> None:
        """Reveal the turn's seed and commit the next. A game may word its own kind of `TurnStarted`."""
        self._reveal_seed()
        self.emit(started or TurnStarted(turn=self.state.turn + 1))
        self.commit_seed()

    def end_campaign(self) -> None:
        self.open(self.state.seals.select())
        self._reveal_seed()
        self.emit(CampaignEnded())

    def commit_first_seed(self) -> None:
        self.commit_seed()
        self._dice = self.state.dice

    def check_table_dice_used(self) -> None:
        if self._table_dice is not None and not self.out_of_table_dice:
            raise Refusal(
                ngettext(
                    "This order rolls {count} die, not {given}.",
                    "This order rolls {count} dice, not {given}.",
                    len(self.rolls),
                    given=len(self._table_dice),
                )
            )

    def _next_die(self, stream: str) -> tuple[str, int]:
        if self.own_dice is None:
            return stream, self._dice.rolled.get(stream, 0)
        if (own := self.own_dice.stream_for(stream, self._dice)) != stream:
            self.swapped.append(self._dice.swap(stream, own))
        return own, self.own_dice.place(own, self._dice.rolled.get(own, 0))

    def _sealed(self, seal: str, topic: str, owner: str | None, with_order: bool) -> SecretSealed:
        carries = self.carries if with_order else None
        return SecretSealed(
            seal=seal, owner=owner or self.actor, topic=topic, holds_order=with_order, carries=carries
        )

    def _open(self, seal: Seal, carried_by: str | None = None) -> None:
        if seal.preimage is None:
            raise Refusal(_("It should open a seal, and doesn't open it as it was sealed."))
        salt, content = seal.preimage[:SALT_BYTES], seal.preimage[SALT_BYTES:]
        self.emit(
            SealOpened(
                seal=seal.digest,
                entry=seal.entry,
                owner=seal.owner,
                salt=salt.hex(),
                content=content.decode(),
                carried_by=carried_by,
            )
        )
        if seal.carries:
            self._carriers.append(seal)

    def _table_value(self, given: tuple[int, ...], sides: int) -> int:
        if self.out_of_table_dice:
            raise Refusal(
                _(
                    "This order needs more dice than the {count} given: a D{sides} is next.",
                    count=len(given),
                    sides=sides,
                )
            )
        value = given[len(self.rolls)]
        if not 1 <= value <= sides:
            raise Refusal(_("A D{sides} can't show {value}.", sides=sides, value=value))
        return value

    # A dry run and the audit each replace some of the steps below.

    def _publish(self, event: Json) -> None:
        self.events.append(event)

    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        assert self._dice.seed is not None
        return die_value(self._dice.seed, stream, luck, n, sides)

    def _salted(self, content: Json, events: Sequence[Event]) -> bytes:
        return token_bytes(SALT_BYTES) + compact(content).encode()

    def _meet_secret_of(self, owner: str) -> None:
        self.met_secret = True

    def _reveal_seed(self) -> None:
        assert self.state.dice.seed is not None
        self.emit(DiceRevealed(seed=self.state.dice.seed.hex()))

    def commit_seed(self) -> None:
        seed = token_bytes(SEED_BYTES)
        self.preimages.append(seed)
        self.emit(DiceCommitted(commitment=digest(seed)))
        self.state.dice.seed = seed


class DependsOnSecret(Exception):
    """A dry run can go no further."""

    def __init__(self, owner: str, act: "DryAct") -> None:
        super().__init__(owner)
        self.owner, self.act = owner, act


class DryAct(Act):
    """Throwaway dice, and nothing of a seed or of anyone's seal in what it publishes."""

    _UNSHOWN = frozenset({DiceRevealed.TYPE, DiceCommitted.TYPE, SealOpened.TYPE})

    def __init__(self, state: GameState, command: Command | None, seed: bytes | None = None) -> None:
        """Dry runs with the same `seed` roll the same dice."""
        super().__init__(state, command)
        self._seed = seed
        self.events_before_dice: int | None = None

    def open(self, seals: Iterable[Seal]) -> None:
        """A state that is only one player's knowledge can't open the others' seals."""
        seals = list(seals)
        if closed := next((seal for seal in seals if seal.preimage is None), None):
            self._meet_secret_of(closed.owner)
        super().open(seals)

    def open_originals(self) -> None:
        """They change nothing, and a player may be unable to read them."""

    def _publish(self, event: Json) -> None:
        if event["type"] not in self._UNSHOWN:
            self.events.append(event)

    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        if not self.rolls:
            self.events_before_dice = len(self.events)
        return die_value(self._seed or token_bytes(SEED_BYTES), "", "", len(self.rolls), sides)

    def _meet_secret_of(self, owner: str) -> None:
        raise DependsOnSecret(owner, self)

    def _reveal_seed(self) -> None:
        if self.state.dice.seed:
            super()._reveal_seed()
