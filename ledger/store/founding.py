"""Making a campaign's folder: whole, or not at all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from secrets import token_hex

from ledger.core.entry import Record
from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, N_, _, speaking
from ledger.store.disk import folder_lock, put_in_place, unwritable
from ledger.store.local import LocalFile
from ledger.store.rows import PAGE
from ledger.store.streams import STORE_FILE, Store, connect

NOTICE_FILE = "PRIVATE.txt"

_DRAFT = f"{STORE_FILE}.draft-"
_NOTICE = N_(
    "This folder holds the campaign's secrets, in ledger.db and its backups. "
    "Never share it, put it online, or run “datasette” on it: that would show them all. "
    "Players get the site with “campaign serve” or “campaign publish”. Only public.db is safe to hand out."
)


def found(
    folder: Path,
    name: str,
    records: Iterable[Record],
    address: str | None = None,
    prepare: Callable[[Store], None] = lambda store: None,
) -> None:
    """A new store with these entries, in the folder itself or on a server. None opens it before `prepare`."""
    check_vacant(folder)
    if address is None:
        with _draft(folder) as local:
            _fill(Store(local), prepare, records)
        return
    with closing(connect(address, token_hex(6), create=True)) as server, _draft(folder) as local:
        local.point_to(address, server.stream)
        _fill(Store(local, server), prepare, records)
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
    if path.exists() or path.with_name(f"{STORE_FILE}-wal").exists():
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


def _leave_notice(folder: Path) -> None:
    with suppress(OSError), (folder / NOTICE_FILE).open("x", encoding="utf-8") as notice:
        for code in LANGUAGES:
            with speaking(code):
                print(_(_NOTICE), end="\n\n", file=notice)


def _fill(store: Store, prepare: Callable[[Store], None], records: Iterable[Record]) -> None:
    prepare(store)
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
                _leave_notice(folder)
            finally:
                for leftover in folder.glob(f"{_DRAFT}*"):  # also those of a run that was killed
                    leftover.unlink()
    except OSError as error:
        raise unwritable(folder, error) from None
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if it stayed empty
