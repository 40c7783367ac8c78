"""What every campaign's state holds, whatever its rules, and the events of its life."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, NamedTuple

from ledger.core import times
from ledger.core.dice import TurnDice
from ledger.core.model import Event, Json, Model
from ledger.core.seals import Seals
from ledger.i18n import _
from ledger.names import Lexicon


class Awaited(NamedTuple):
    """An answer or a payment that someone owes. Built from public facts only."""

    actor: str
    what: str
    turn: int | None = None  # by whose end, if not at once


class Automatic(Awaited):
    """It will be given by itself, as by a standing order."""


class Overdue(NamedTuple):
    """A payment whose time has passed."""

    actor: str
    what: str
    instalments: str  # when its parts fell due


class Clock(Model):
    zone: str
    every: str | None = None  # a `Recurrence` or a `Length`
    auto: bool = False  # whether the deadline ends the turn
    grace_hours: int = 0
    early: bool | None = None  # K6: whether the turn ends once everyone has passed


@dataclass(kw_only=True)
class GameState:
    turn_word: ClassVar[str] = "tour"  # what French calls a turn of the ledger
    referee_ends_turns: ClassVar[bool] = False

    name: str = ""
    language: str = "en"
    table_dice: bool = False
    revision: int = 1
    turn: int = 1
    ended: bool = False
    winners: list[str] = field(default_factory=list)
    deadline: str | None = None
    deadline_zone: str | None = None
    deadline_set_at: str = ""
    deadline_put_back: bool = False  # by a pause, and the clock has yet to record it
    schedule: Clock | None = None
    schedule_is_new: bool = False  # it has given no deadline yet
    paused_at: str | None = None
    pauses: list[tuple[str, str]] = field(default_factory=list)  # those that ended in this turn
    late_since: dict[str, int] = field(default_factory=dict)  # each player's first answer after the deadline
    now: str = field(default="", compare=False)  # when its order was given. Only the clock's orders read it
    turn_began_in: int = 1  # an entry; once the campaign is over, the one that ended it
    entry: int = 0  # the newest entry that counts; while one is decided or applied, that one
    void_floor: int = 1  # no void reaches this entry or an older one
    vacant: list[str] = field(default_factory=list)  # K14: the seats that wait for a successor
    adjusted: dict[int, int] = field(default_factory=dict)  # K9: by older entry, the last to put it right
    dice: TurnDice = field(default_factory=TurnDice)
    seals: Seals = field(default_factory=Seals)
    aliases: dict[str, str] = field(default_factory=dict)  # each player's other names, and whose they are
    called: dict[str, str] = field(default_factory=dict)  # how a French sentence names a player, if it is set
    shown_as: dict[str, str] = field(default_factory=dict)  # each renamed player's new name
    plurals: dict[str, str] = field(default_factory=dict)  # of unit types, where the setup gives one

    @property
    def clock_may_end_turns(self) -> bool:
        """By `RuleSet.closing`."""
        return self.referee_ends_turns

    @property
    def due_at(self) -> datetime | None:
        """The deadline, as an instant."""
        zone = self.schedule.zone if self.schedule else None
        return times.instant(self.deadline, zone) if self.deadline else None

    @property
    def is_automatic(self) -> bool:
        return bool(self.schedule and self.schedule.auto)

    @property
    def closes_at(self) -> datetime | None:
        """The deadline, if a running clock will act on it."""
        return self.due_at if self.is_automatic and not self.paused_at else None

    def is_closing(self, now: str) -> bool:
        return self.is_automatic and self.is_overdue(now)

    def is_overdue(self, now: str) -> bool:
        """Whether the deadline has passed. None holds during a pause."""
        due_at = None if self.paused_at else self.due_at
        return due_at is not None and due_at <= times.instant(now)

    def set_deadline(self, deadline: str | None, zone: str | None = None) -> None:
        self.deadline, self.deadline_set_at = deadline, self.now
        self.deadline_zone = zone if deadline else zone or self.deadline_zone  # the next may name none
        self.deadline_put_back, self.schedule_is_new, self.late_since = False, False, {}

    def would_close_at_once(self, clock: Clock) -> bool:
        """K4: whether this clock turns `auto` on after the deadline, which must then be dropped."""
        if not (self.deadline and clock.auto) or self.is_automatic:
            return False
        return times.instant(self.deadline, clock.zone) <= times.instant(self.paused_at or self.now)

    def set_schedule(self, clock: Clock, *, drops_deadline: bool) -> None:
        old, self.schedule = self.schedule or Clock(zone=clock.zone), clock
        if self.deadline is None:
            self.schedule_is_new |= clock.every != old.every
        elif drops_deadline:
            self.set_deadline(None)

    def players(self) -> list[str]:
        raise NotImplementedError

    def active_players(self) -> list[str]:
        return [player for player in self.players() if player not in self.vacant]

    def lexicon(self, kind: str) -> Lexicon:
        """The public names of one kind. Every game has the kind "player"."""
        raise NotImplementedError

    def player_lexicon(self, unknown: str) -> Lexicon:
        """A game's `lexicon("player")`. `unknown` is the untranslated refusal."""
        return Lexicon(unknown, self.players(), self.aliases.items())

    def add_alias(self, alias: str, player: str) -> None:
        self.aliases[alias] = player
        self.forget_names()

    def forget_names(self) -> None:
        """For a game that keeps its lexicons."""

    def canonical(self, kind: str, text: str) -> str:
        return self.lexicon(kind).find(text)

    def read_opened_seal(self, entry: int, content: str) -> None:
        """Note what a game needs of an earlier entry's seal, as it becomes public."""

    def begin_turn(self) -> None:
        """Forget what lasts one turn."""

    def mark_absent(self, player: str) -> None:
        """The referee answers for the player in this entry."""


class CampaignOpened(Event):
    TYPE = "campaign.opened"
    name: str
    rules: str
    revision: int
    language: str
    table_dice: bool
    turn: int
    setup: Json
    clock: Clock | None = None
    deadline: str | None = None

    def apply(self, state: GameState) -> None:
        state.name, state.language, state.table_dice = self.name, self.language, self.table_dice
        state.revision, state.turn = self.revision, self.turn
        state.schedule = self.clock
        state.set_deadline(self.deadline, self.clock.zone if self.clock else None)

    def tell(self) -> str:
        return _("The campaign “{name}” opens.", name=self.name)


class RulesRevised(Event):
    TYPE = "rules.revised"
    revision: int

    def apply(self, state: GameState) -> None:
        state.revision = self.revision

    def tell(self) -> str:
        return _(
            "From here on, orders are decided under revision {revision} of the rules.", revision=self.revision
        )


class TurnStarted(Event):
    TYPE = "turn.started"
    turn: int

    def apply(self, state: GameState) -> None:
        if self.turn != state.turn:  # a game may announce its first turn, which ends no other
            state.turn, state.turn_began_in, state.pauses = self.turn, state.entry, []
        state.set_deadline(None)
        state.begin_turn()

    def tell(self) -> str:
        return _("Turn {turn} begins.", turn=self.turn)


class CampaignEnded(Event):
    TYPE = "campaign.ended"

    def apply(self, state: GameState) -> None:
        state.ended, state.deadline, state.turn_began_in = True, None, state.entry

    def tell(self) -> str:
        return _("The campaign is over.")


class PlayerAbsent(Event):
    TYPE = "player.absent"
    player: str

    def apply(self, state: GameState) -> None:
        state.mark_absent(self.player)

    def tell(self) -> str:
        return _("{player} is absent: the referee answers instead.", player=self.player)


class OrderWritten(Event):
    TYPE = "order.written"
    at: str

    def tell(self) -> str:
        return _("This order was written in time, on {moment}.", moment=times.in_words(self.at, "UTC"))


class EntriesVoided(Event):
    """Cancels every entry from `first` to `last`. `ledger.core.history` does the cancelling."""

    TYPE = "entries.voided"
    first: int
    last: int
    because: str
    dice_seen: bool

    def tell(self) -> str:
        if self.first == self.last:
            text = _("Entry {n} is void: “{because}”", n=self.first, because=self.because)
        else:
            text = _(
                "Entries {first} to {last} are void: “{because}”",
                first=self.first,
                last=self.last,
                because=self.because,
            )
        return _("{text} Dice had been seen.", text=text) if self.dice_seen else text
