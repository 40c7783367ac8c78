"""A post as it arrives and as it is stored."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from commands.drafts import Draft
from ledger.core.entry import digest
from ledger.intake.reading.result import Reading

FORUM = "forum"


class Status(StrEnum):
    WAITING = auto()
    STORY = auto()  # nothing was found in it, or its author is ignored
    RECORDED = auto()
    DISMISSED = auto()


@dataclass(kw_only=True)
class Arrival:
    key: str  # for good
    kind: str  # of place
    account: str
    name: str  # its author's, as it is shown
    words: str
    written_at: str
    link: str | None = None
    edited_at: str | None = None  # as its place claims
    is_open_to_guests: bool = False
    is_private: bool = False  # a direct message, which is its author's alone


@dataclass(kw_only=True)
class Post(Arrival):
    number: int = 0
    status: Status = Status.WAITING
    actor: str | None = None
    at: str  # when its orders were last written, by which it is late or not
    turn: int  # at that time
    came_after: int  # the newest entry when it arrived
    former_words: str | None = None  # before its edits, or as they were last settled
    is_deleted: bool = False
    erased: str = ""  # the digest of its words, once they are removed

    reading: Reading | None = None
    draft: Draft = field(default_factory=Draft)
    fault: str | None = None  # why it can't be read
    has_secret: bool = False
    checked_on: str = ""  # the state of the ledger and the inbox on which it was last looked at
    by_grammar: str = ""  # the digest of the grammar's reading then

    entries: list[int] = field(default_factory=list)
    recorded_orders: list[str] | None = None  # those of its draft, when it last agreed with them
    recorded_head: str = ""  # the hash of the last of those
    settled_orders: list[str] | None = None  # those of its draft, when it was last settled
    settled_notes: list[str] = field(default_factory=list)  # its words for the referee, who has seen them
    is_for_referee_only: bool = False  # its author has done their part
    wants_words_shown: bool | None = None  # unless it is said, whether any guest could read it
    told: list[str] = field(default_factory=list)  # what the news has said of it

    @property
    def is_edited(self) -> bool:
        return self.former_words is not None

    @property
    def is_read(self) -> bool:
        return bool(self.reading or self.fault)

    @property
    def has_new_notes(self) -> bool:
        return any(note.text not in self.settled_notes for note in self.draft.for_referee)

    @property
    def stamp(self) -> str:
        """Tells whether what is confirmed is what was shown."""
        return digest(ascii((self.words, self.actor, self.draft.orders, self.is_deleted)).encode())[:8]

    @property
    def place(self) -> tuple[str, int]:
        """In the order written."""
        return self.written_at, self.number

    def says(self, words: str) -> bool:
        return digest(words.encode()) == self.erased if self.erased else words == self.words

    def drop_needless_words(self) -> None:
        """Once it is settled: what an edit took out, and all its words if they are removed or deleted."""
        if self.status is Status.WAITING:
            return
        self.former_words = self.former_words and ""
        if (self.is_deleted or self.wants_words_shown is False) and not self.erased:
            self.words, self.erased, self.settled_notes = "", digest(self.words.encode()), []
            self.reading = self.reading and Reading(self.reading.actor)
            rows = [replace(row, words="", why=row.why and "") for row in self.draft.rows if row.orders]
            self.draft = Draft(rows=rows)

    def bears_on(self, later: "Post") -> bool:
        """A direct message bears on no reading that others see."""
        is_known = not self.is_private or (later.is_private and self.actor == later.actor)
        return is_known and not self.is_deleted and self.place < later.place

    def settle(self, status: Status, *, notes_seen: bool) -> None:
        """Its words for the referee wait on, until they are seen."""
        self.settled_orders = self.draft.orders
        if notes_seen or self.is_private:
            self.settled_notes = [note.text for note in self.draft.for_referee]
        self.is_for_referee_only = self.has_new_notes
        self.status = Status.WAITING if self.has_new_notes else Status.RECORDED if self.entries else status
