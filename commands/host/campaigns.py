"""One campaign of a host. It is open only while it is used, and a few facts about it stay in memory."""

import os
import pickle
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from starlette.types import ASGIApp

from commands.console.output import warn
from commands.host.apart import HostedService
from commands.host.records import CampaignRecord, Records
from commands.web import SERVED_AT
from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _, speaking
from ledger.i18n.terminal import writing_pages
from ledger.intake.invitations import PUBLIC_ADDRESS, Invitations
from ledger.store import STORE_FILE
from ledger.store.backup import BACKUPS
from ledger.store.disk import still_busy
from ledger.store.local import LocalFile
from projections.database.reader import Kept

_MOST_TROUBLES = 20
_SHUT_SECONDS = 20


class Glance(NamedTuple):
    """All that it takes to tell an open page whether anything has happened."""

    mark: object
    head: str
    key: str  # of its cookies
    address: str
    links: frozenset[str]  # the ids of those that work


@dataclass
class Opened:
    service: HostedService
    file: object  # which file its store is
    apps: dict[str, ASGIApp] = field(default_factory=dict)  # its site and its desk, once they are asked for
    kept: Kept = field(default_factory=dict)  # by its site


class Campaign:
    def __init__(self, folder: Path, records: Records, record: CampaignRecord) -> None:
        self.folder, self.name, self.record = folder, folder.name, record
        self.troubles: list[str] = []  # for its referee, until they are dismissed
        self.jobs: dict[str, Json] = {}  # its desk's
        self.fault = ""  # for the keeper: why it can't be opened, run or backed up
        self.size = 0  # in bytes, without its backups
        self.is_namesake = False  # another campaign is on the server under its folder's name
        self.server_mark: object = None
        self.visited_at = 0.0
        self.last_glance: Glance | None = None
        self._records, self._file = records, str(folder / STORE_FILE)
        self._lock, self._users = threading.Condition(threading.Lock()), 0
        self._is_withdrawn = self._is_shut = False
        self._opened: Opened | None = None
        self._packed = b""
        self._stream: tuple[object, str | None] = None, None  # with the file that it was read from

    @property
    def is_open(self) -> bool:
        return self._opened is not None

    @property
    def stream(self) -> str | None:
        """The one on a server that its folder leads to."""
        if (file := file_mark(self._file)[0]) != self._stream[0]:
            self._stream = None, None
            with suppress(Refusal):
                self._stream = file, self.read_stream()
        return self._stream[1]

    def read_stream(self) -> str | None:
        with closing(LocalFile.open(Path(self._file))) as local:
            return local.server[1] if local.server else None

    def learn(self, record: CampaignRecord, server_mark: object) -> None:
        """What the server now says of it."""
        self.record, self.server_mark, self.troubles[:] = record, server_mark, record.troubles

    def address(self) -> str:
        return f"{self._records.site_address()}/{quote(self.name)}"

    def mark(self) -> object:
        """It changes whenever any program writes to the campaign, and costs next to nothing."""
        return file_mark(self._file), self.server_mark, bool(self.fault)

    def enter(self) -> Opened:
        """Open it if need be. It stays open until `leave`."""
        with self._lock:
            self._lock.wait_for(lambda: not self._is_shut)
            if self._is_withdrawn:
                raise Refusal(_("This campaign is no longer on this host."))
            if self._opened and not self._users and self._opened.file != file_mark(self._file)[0]:
                self._close()  # another file was put in its place
            try:
                self._opened = self._opened or self._open()
            except Refusal as refusal:
                self.fault = str(refusal)
                raise
            self._users += 1
            return self._opened

    def leave(self) -> None:
        with self._lock:
            self._users -= 1
            self._lock.notify_all()
            if self._is_withdrawn and not self._users:
                self._close()

    @contextmanager
    def in_use(self) -> Iterator[HostedService]:
        service = self.enter().service
        try:
            with speaking(service.ledger.opened.language), writing_pages():
                yield service
        finally:
            self.leave()

    @contextmanager
    def shut(self, *, by_a_user: bool = False) -> Iterator[None]:
        """Closed, while its files are moved or replaced. Others wait."""
        try:
            with self._lock:
                self._is_shut = True
                if not self._lock.wait_for(lambda: self._users <= by_a_user, _SHUT_SECONDS):
                    raise still_busy()
                self._close()
            yield
        finally:
            with self._lock:
                self._is_shut = False
                self._lock.notify_all()

    def close_if_idle(self, seconds: float) -> None:
        if time.monotonic() - self.visited_at >= seconds and self._lock.acquire(blocking=False):
            try:
                if not self._users:
                    self._close()
            finally:
                self._lock.release()

    def withdraw(self) -> None:
        """Close it for good, as soon as nobody uses it."""
        self._is_withdrawn = True
        self.close_if_idle(0)

    def glance(self) -> Glance:
        mark = self.mark()  # first, so that a write meanwhile shows as a change
        with self.in_use() as service:
            invitations = Invitations(service.ledger)
            links = frozenset(each.id for each in invitations.all() if not each.revoked)
            address, head = invitations.public_address() or "", service.ledger.head()[1]
            self.last_glance = glance = Glance(mark, head, invitations.cookie_key(), address, links)
        return glance

    def kept_before(self) -> Kept:
        """What its site had worked out when it last closed. Laying a map out takes longer than an order."""
        return pickle.loads(zlib.decompress(self._packed)) if self._packed else {}

    def remember(self, **facts: Any) -> None:
        if not facts.items() <= asdict(self.record).items():
            self.record = self._records.update(self.name, **facts)

    def note(self, trouble: str) -> None:
        if self._records.address:  # another host's desk wouldn't know this one's folder to hide it
            trouble = trouble.replace(f"{self.folder.parent}{os.sep}", "")
        if trouble not in self.troubles:
            self.troubles[:] = [*self.troubles, trouble][-_MOST_TROUBLES:]
            warn(f"{self.name}: {trouble}")
            self.share_troubles()

    def share_troubles(self) -> None:
        if self._records.address and not self.is_namesake:
            with suppress(Refusal):
                self.remember(troubles=list(self.troubles))

    def _open(self) -> Opened:
        file = file_mark(self._file)[0]
        with ExitStack() as unless_opened:
            ledger = unless_opened.enter_context(closing(Ledger.open(self.folder)))
            stream, record, opening = (
                ledger.store.shared_as,
                self._records.campaign(self.name),
                ledger.head(1)[1],
            )
            is_removed = stream and stream in self._records.removed_streams()
            if record.stream != stream and not is_removed and (record.opening != opening or not stream):
                self.is_namesake = self._records.is_on_server(record.stream)
            if is_removed or self.is_namesake:
                raise Refusal(_("This campaign is no longer on this host."))
            self.record = record
            if self.record.opening != opening:
                self.remember(**asdict(CampaignRecord(opening)))
            self.remember(stream=stream, name=ledger.opened.name, rules=ledger.opened.rules)
            self._tell_its_address(Invitations(ledger))
            with speaking(ledger.opened.language):
                opened = Opened(HostedService(ledger, self.note), file)
            unless_opened.pop_all()
        return opened

    def _tell_its_address(self, invitations: Invitations) -> None:
        """For the links in its news, and those that its desk and the command line make."""
        name = PUBLIC_ADDRESS if self._records.links.public_address() else SERVED_AT
        with suppress(Unavailable):  # on a full disk it can still be read
            if invitations.setting(name) != (address := self.address()):
                invitations.remember(name, address)

    def _close(self) -> None:
        if opened := self._opened:
            self._opened = None
            opened.service.ledger.close()
            with suppress(pickle.PicklingError, TypeError, AttributeError):  # a game may keep anything
                self._packed = zlib.compress(pickle.dumps(opened.kept), 1) if opened.kept else self._packed


def file_mark(database: str) -> tuple[object, ...]:
    """Which file an SQLite database is, and what changes at each commit."""
    try:
        status = os.stat(database)  # noqa: PTH116
    except OSError:
        return (None,)
    log = 0
    with suppress(OSError):
        log = os.stat(f"{database}-wal").st_size  # noqa: PTH116
    return status.st_ino, status.st_size, status.st_mtime_ns, log


def bytes_in(folder: Path) -> int:
    """Without backups, which the host makes and prunes."""
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # SQLite's side files come and go
            size += 0 if path.parent == folder / BACKUPS else path.lstat().st_size
    return size
