"""Putting another store in a campaign's own folder. What it replaces becomes a backup first."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.campaign import Ledger
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.store.backup import BACKUPS, back_up, opening_of, restore
from ledger.store.disk import folder_lock, put_in_place
from ledger.store.founding import found
from ledger.store.inbox_rows import clear_inbox
from ledger.store.merging import merge_the_rest
from ledger.store.shelves import LAST_POST
from ledger.store.streams import STORE_FILE, Store
from ledger.store.tables import LEFT_ORDERS

BEFORE_RESTORING = "before-restoring"


def check_fits(path: Path, ledger: Ledger) -> None:
    if opening_of(path) != ledger.head(1)[1]:
        raise Refusal(_("This is a backup of another campaign, so it can't take this one's place."))


def go_back(path: Path, folder: Path) -> None:
    """The caller has closed the campaign. It keeps its links, addresses, settings and drafts."""
    with _replacing(folder) as (present, aside):
        check_fits(path, present)
        with closing(restore(path, aside, present.store.address, present)) as restored:
            private = restored.store.private
            left_orders = private.for_play.setting(LEFT_ORDERS)  # the backup's, even if it has none
            if present.store.private.for_play.setting(LAST_POST):
                clear_inbox(private.for_play)
            merge_the_rest(present.store.private, private)
            private.for_play.set(LEFT_ORDERS, left_orders)
        back_up_before_restoring(present)


def move_to_server(folder: Path, address: str) -> None:
    """The caller has closed the campaign, which goes on from PostgreSQL just as it was."""

    def copy_tables(store: Store) -> None:
        store.private.shared.load(present.store.private.shared.dump())

    Ledger.open(folder).close()  # which clears the log that a killed program has left
    _check_closed(folder)  # beforehand too, since a server never deletes a copy
    with _replacing(folder) as (present, aside):
        back_up(present, folder / BACKUPS / f"before-postgresql-{present.head()[1][:8]}.backup")
        found(aside, present.opened.name, present.store.records(), address, copy_tables)


def back_up_before_restoring(ledger: Ledger) -> None:
    assert ledger.folder
    n, head = ledger.head()
    (ledger.folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    back_up(ledger, ledger.folder / BACKUPS / f"{BEFORE_RESTORING}-{n}-{head[:8]}.backup")


@contextmanager
def _replacing(folder: Path) -> Iterator[tuple[Ledger, Path]]:
    """Gives the campaign, and a folder in which to make its new store.

    The store is replaced in one step, so a fault or a crash leaves the campaign as it was.
    """
    (folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder / BACKUPS) as aside,
        folder_lock(folder),
    ):
        with closing(Ledger.open(folder)) as present:
            yield present, Path(aside)
        _check_closed(folder)
        put_in_place(Path(aside, STORE_FILE), folder / STORE_FILE, replace=True)


def _check_closed(folder: Path) -> None:
    """SQLite removes its log with the last connection, and would apply one that is left to a new file."""
    if (folder / f"{STORE_FILE}-wal").exists():
        raise Unavailable(_("Another program has this campaign open. Nothing was changed: close it first."))
