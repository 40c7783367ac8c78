"""Making a campaign's folder: whole, or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from secrets import token_hex

from ledger.core.entry import Record
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.store.disk import folder_lock, put_in_place, unwritable
from ledger.store.local import LocalFile, has_log
from ledger.store.rows import PAGE
from ledger.store.streams import STORE_FILE, Store, connect

_DRAFT = f"{STORE_FILE}.draft-"


def found(folder: Path, name: str, records: Iterable[Record], address: str | None = None) -> None:
    """A new store with these entries, in the folder itself or on a server."""
    check_vacant(folder)
    if address is None:
        with _draft(folder) as local:
            _fill(Store(local), records)
        return
    with closing(connect(address, token_hex(6), create=True)) as server, _draft(folder) as local:
        local.point_to(address, server.stream)
        _fill(Store(local, server), records)
        server.announce(name)


def join(folder: Path, address: str, wanted: str | None) -> None:
    """A folder for a campaign that is already on a server, given by its name or its id."""
    check_vacant(folder)
    with closing(connect(address, "")) as server:
        stream = _chosen(server.campaigns(), wanted)
    with _draft(folder) as local:
        local.point_to(address, stream)


def check_vacant(folder: Path) -> None:
    path = folder / STORE_FILE
    # SQLite would apply another ledger's leftover log to the new file.
    if path.exists() or has_log(path):
        raise Refusal(_("{folder} already holds a campaign. Choose another folder.", folder=folder))


def _chosen(campaigns: dict[str, str], wanted: str | None) -> str:
    if not campaigns:
        raise Refusal(_("This PostgreSQL database holds no campaign."))
    matches = [
        stream
        for stream, name in campaigns.items()
        if wanted is None or wanted.strip().casefold() in (stream, name.casefold())
    ]
    if len(matches) == 1:
        return matches[0]
    choices = "".join(f"\n    {stream}  {campaigns[stream]}" for stream in matches or campaigns)
    raise Refusal(_("Give the id or the name of one of these campaigns:") + choices)


def _fill(store: Store, records: Iterable[Record]) -> None:
    remaining = iter(records)
    while page := list(islice(remaining, PAGE)):
        store.append(page)


@contextmanager
def _draft(folder: Path) -> Iterator[LocalFile]:
    """Built aside, so that a crash never leaves half a campaign."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    draft = folder / f"{_DRAFT}{token_hex(4)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with folder_lock(folder):
            check_vacant(folder)
            try:
                with closing(LocalFile.create(draft)) as local:
                    yield local
                    local.fold_log_in()
                put_in_place(draft, folder / STORE_FILE, replace=False)
            finally:
                for leftover in folder.glob(f"{_DRAFT}*"):  # also those of a run that was killed
                    leftover.unlink()
    except OSError as error:
        raise unwritable(folder, error) from None
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if it stayed empty
