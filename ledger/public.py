"""The half of a ledger that everything players see is built from."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Self

from ledger.core.engine import Game
from ledger.core.entry import Entry, digest, read_entry
from ledger.core.history import MALFORMED, VOID_MARK, damaged, opening_of, voided_by
from ledger.core.picture import Picture, PictureFile
from ledger.core.ruleset import RuleSet
from ledger.core.state import CampaignOpened
from ledger.core.timetable import Timetable
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.registry import rule_set
from ledger.store import STORE_FILE, Store
from ledger.store.disk import folder_lock
from ledger.store.picture import picture_file_in, picture_in
from ledger.store.shelves import WORDS, Shelf
from ledger.store.snapshots import SNAPSHOT_EVERY, load_game, save_game


class PublicLedger:
    """Published lines and the public state. No method gives a secret or the store, and none takes orders."""

    def __init__(self, store: Store, folder: Path | None = None) -> None:
        self.__store = store
        self.folder = folder

    @classmethod
    def open(cls, folder: Path) -> Self:
        path = folder / STORE_FILE
        if not path.is_file():
            raise Refusal(
                terminal_or_page(
                    _(
                        "There is no campaign in {folder}. Name its folder with -C, "
                        "or open one with “campaign new”.",
                        folder=folder.resolve(),
                    ),
                    _("That campaign is no longer there."),
                )
            )
        return cls(Store.open(path), folder)

    @property
    def public(self) -> "PublicLedger":
        """Of a whole `Ledger`, this half alone."""
        if type(self) is PublicLedger:
            return self
        half = PublicLedger(self.__store, self.folder)
        half.opened = self.opened
        return half

    def close(self) -> None:
        self.__store.close()

    @cached_property
    def opened(self) -> CampaignOpened:
        try:
            return opening_of(read_entry(self.__store.newest(1).line))
        except MALFORMED:
            raise damaged(1) from None

    @property
    def rules(self) -> RuleSet:
        return rule_set(self.opened.rules)

    def head(self, upto: int | None = None) -> tuple[int, str]:
        """The number and hash of the newest entry, or of the newest up to one."""
        record = self.__store.newest(upto)
        return record.n, digest(record.line)

    def published(self, after: int = 0, upto: int | None = None) -> Iterator[bytes]:
        """The only way out: everything that players see is built from these lines."""
        return (record.line for record in self.__store.records(after, upto))

    def entry(self, n: int) -> Entry:
        return read_entry(self.__store.newest(n).line)

    def voided(self, upto: int) -> set[int]:
        """The entries that are void, just after one."""
        return voided_by(self.__store.lines_with(VOID_MARK, upto))

    def words_at(self, source: str) -> str | None:
        """Those of the post at that address, if anyone may read them. They are no part of the chain."""
        return Shelf(self.__store.private.for_play, WORDS).get(source)

    def picture(self) -> Picture | None:
        """The referee's drawing of the map, without its bytes. It is no part of the chain."""
        return picture_in(self.__store.private.for_play)

    def picture_file(self) -> PictureFile | None:
        return picture_file_in(self.__store.private.for_play)

    def public_game(self, upto: int | None = None) -> Game:
        """The state as the published entries alone give it."""
        return load_game(self.__store, upto or self.__store.newest().n, private=False)

    def timetable(self, public_game: Game) -> Timetable:
        return Timetable(public_game, self.entry)

    def remember(self, public_game: Game, folded: int) -> None:
        """Leave a snapshot of a public game, if so many entries were folded that it is worth one."""
        if folded >= SNAPSHOT_EVERY:
            save_game(self.__store, public_game, private=False)

    def folder_lock(self) -> AbstractContextManager[object]:
        assert self.folder is not None
        return folder_lock(self.folder)

    def is_stored_in(self, path: Path) -> bool:
        """Whether writing to this file would destroy the ledger, as through a link."""
        try:
            return self.folder is not None and path.samefile(self.folder / STORE_FILE)
        except OSError:
            return False
