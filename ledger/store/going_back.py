"""Restoring a backup in its campaign's own folder. What it replaces becomes a backup first."""

import tempfile
from contextlib import closing
from pathlib import Path

from ledger.campaign import Ledger
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.store.backup import BACKUPS, back_up, opening_of, restore
from ledger.store.disk import folder_lock, put_in_place
from ledger.store.inbox_rows import clear_inbox
from ledger.store.merging import merge_the_rest
from ledger.store.shelves import LAST_POST
from ledger.store.streams import STORE_FILE
from ledger.store.tables import LEFT_ORDERS

BEFORE_RESTORING = "before-restoring"


def check_fits(path: Path, ledger: Ledger) -> None:
    if opening_of(path) != ledger.head(1)[1]:
        raise Refusal(_("This is a backup of another campaign, so it can't take this one's place."))


def go_back(path: Path, folder: Path) -> None:
    """The caller has closed the campaign. It keeps its links, addresses, settings and drafts.

    The store is replaced in one step, so a fault or a crash leaves the campaign as it was.
    """
    (folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder / BACKUPS) as aside,
        folder_lock(folder),
    ):
        with closing(Ledger.open(folder)) as present:
            check_fits(path, present)
            with closing(restore(path, Path(aside), present.store.address, present)) as restored:
                private = restored.store.private
                left_orders = private.for_play.setting(LEFT_ORDERS)  # the backup's, even if it has none
                if present.store.private.for_play.setting(LAST_POST):
                    clear_inbox(private.for_play)
                merge_the_rest(present.store.private, private)
                private.for_play.set(LEFT_ORDERS, left_orders)
            n, head = present.head()
            back_up(present, folder / BACKUPS / f"{BEFORE_RESTORING}-{n}-{head[:8]}.backup")
        # SQLite removes its log with the last connection, and would apply one that is left to the new file.
        if (folder / f"{STORE_FILE}-wal").exists():
            raise Unavailable(
                _("Another program has this campaign open. Nothing was changed: close it first.")
            )
        put_in_place(Path(aside, STORE_FILE), folder / STORE_FILE, replace=True)
