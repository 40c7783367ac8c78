"""What every door hands to the ledger, and what it gets back."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ledger.core.act import Command, DryAct
from ledger.core.engine import Game
from ledger.core.entry import Entry, Record, compact, digest
from ledger.core.history import sealed_order_of
from ledger.core.model import Json
from ledger.core.private import Spans
from ledger.core.ruleset import RuleSet
from ledger.core.state import Awaited, GameState
from ledger.errors import NeedsAnyway, Refusal
from ledger.i18n import _, ngettext
from ledger.language.cautions import Caution

Progress = Callable[[range], Iterable[int]]


@dataclass(frozen=True)
class Terms:
    """How orders are to be taken."""

    file: str | None = None  # its name, for messages
    source: str | None = None
    dry_run: bool = False
    again: bool = False  # they are meant, whatever came before
    added: bool = False  # take only those that didn't come before
    allow_late: bool = False  # the referee lets in what the deadline would keep out
    written_at: str | None = None  # of a post that waited in the inbox: it is late by that time


class Seen(NamedTuple):
    """The moment that a page showed."""

    n: int
    head: str
    turn: int

    @classmethod
    def of(cls, game: Game) -> "Seen":
        return cls(game.n, game.head, game.state.turn)

    @classmethod
    def read(cls, text: str) -> "Seen | None":
        """As a form carries it."""
        found = re.fullmatch(r"([0-9]{1,9}) (\w+) ([0-9]{1,9})", text)
        return cls(int(found[1]), found[2], int(found[3])) if found else None

    def __str__(self) -> str:
        return f"{self.n} {self.head} {self.turn}"


class Tap(NamedTuple):
    """An order that a button or a form built. It is never written as text to be parsed again."""

    order: Json  # as it is stored
    absent: str | None = None  # the player for whom the referee gives it


@dataclass(frozen=True)
class Message:
    orders: str | Tap  # words in the order language, or one order
    author: str | None = None  # with none, each line names its own
    terms: Terms = field(default_factory=Terms)
    post: str | None = None  # the words as their author wrote them, if the orders were read from those
    token: str | None = None  # the form's, which is its key for good
    seen: Seen | None = None
    renewed: Seen | None = None  # the later moment at which its sender confirmed it, once it was stale
    needs_same: Literal["head", "turn", "meaning"] | None = "turn"  # what must not have changed since
    is_deliberate: bool = False  # one order, typed at the command line: it has no key, and may be repeated
    from_player: bool = False  # no referee has looked it over
    anyway: tuple[int, ...] = ()  # which of its orders were confirmed as breaking a promise, from 0
    luck: str = ""  # a phrase that is recorded just before the orders, or not at all
    for_turn: int | None = None  # K13: all its orders are left for that later turn
    is_edit: bool = False  # of a post whose token may have come before: only its newest orders stand

    @property
    def post_digest(self) -> str | None:
        return self.post and digest(compact(self.post.split()).encode(errors="replace"))


@dataclass(frozen=True)
class Correction:
    """What the referee puts right (K7 to K10)."""

    because: str
    # By entry, the orders that take its place: none strikes it. With no entry, the last turn is reopened.
    changes: Mapping[int, Sequence[str | Command]] = field(default_factory=dict)
    drop: bool = False  # later orders that are now refused may be left out
    dry_run: bool = False
    seen: Seen | None = None  # the moment of its preview, which must still be the newest


class Fallen(NamedTuple):
    """A later order that a correction leaves no place for."""

    entry: Entry
    reason: str

    @classmethod
    def of(cls, entry: Entry, refusal: Refusal) -> "Fallen":
        if sealed_order_of(entry):
            return cls(entry, _("The reason would give its secret away."))
        return cls(entry, refusal.warning if isinstance(refusal, NeedsAnyway) else str(refusal))


class WouldDrop(Refusal):
    """Only with `Correction.drop` are these orders left out."""

    def __init__(self, fallen: Sequence[Fallen]) -> None:
        self.fallen = list(fallen)
        super().__init__(
            ngettext(
                "{count} later order would be dropped, so nothing is corrected yet.",
                "{count} later orders would be dropped, so nothing is corrected yet.",
                len(fallen),
            ),
            "K8",
        )


class ReadyOrder(NamedTuple):
    """Stands where a parsed line would."""

    command: Command
    line: int | None = None

    @classmethod
    def of(cls, tap: Tap, author: str, rules: RuleSet) -> "ReadyOrder":
        return cls(Command(author, rules.order_given(tap.order), "anyway" in tap.order, absent=tap.absent))

    @property
    def actor(self) -> str:
        return self.command.actor

    @property
    def absent(self) -> str | None:
        return self.command.absent

    @property
    def order(self) -> object:
        return self.command.order

    def bind(self, state: GameState | None) -> Command:
        return self.command

    def identity(self, state: GameState, made: set[str]) -> str:
        return compact([self.command.actor, self.command.absent, self.command.order.stored()])


@dataclass
class Outcome:
    records: list[Record] = field(default_factory=list, repr=False)
    already: Spans = field(default_factory=list)  # the entries that it became before
    is_resent: bool = False  # by the very same form
    refusal: Refusal | None = None  # a refusal that came after entries which must stay
    kept_to_line: int | None = None
    stopped: str | None = None  # why a dry run went no further
    waits_for: str | None = None  # and at whose secret
    acts: list[DryAct] = field(
        default_factory=list, repr=False
    )  # of a dry run: each order, as far as it went
    awaited: list[Awaited] = field(default_factory=list)  # after a dry run
    warnings: list[Caution] = field(default_factory=list)
    fallen: list[Fallen] = field(default_factory=list)  # the later orders that a correction drops
    exposed: str | None = None  # the secrets that a reopening can't take back
    left: list[str] = field(default_factory=list)  # the receipt of each order for a later turn
    given: list[Record] = field(default_factory=list, repr=False)  # left orders, as it began their turn

    @property
    def all_records(self) -> list[Record]:
        """What is to be stored."""
        return (
            sorted([*self.records, *self.given], key=lambda record: record.n) if self.given else self.records
        )

    @property
    def lines(self) -> list[bytes]:
        """The new entries, as published."""
        return [record.line for record in self.records]
