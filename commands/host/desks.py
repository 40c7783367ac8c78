"""The desks of a host: each campaign's, each referee's for opening campaigns, and the keeper's."""

import pickle
import re
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any, TypeVar

from itsdangerous import BadData, URLSafeSerializer

from campaigns import shipped
from commands.desk.state import Arrival, Desk, Recent, go_back_with_tables
from commands.host import KEEPER
from commands.host.apart import apart, build_tables
from commands.host.backups import restore_upload
from commands.host.campaigns import Campaign, bytes_in
from commands.host.parcels import Parcels
from commands.host.state import Host
from commands.reader.scoring import SAMPLES
from commands.service import Service
from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal, Unavailable
from ledger.i18n import N_
from ledger.inputs.text import reading_only_in
from ledger.store.tables import Tables

_Result = TypeVar("_Result")

_SILENT_SECONDS = 900


class StoredRecent(Recent):
    """It outlasts its desk's closing and a restart, and another host finds it too.

    Only what the host has signed is ever unpickled.
    """

    def __init__(self, host: Host, owners: Sequence[str]) -> None:
        """It writes as the first owner, and reads what any has written."""
        records = host.records
        self._records, self._owners = records, owners
        self.most = 1 if records.address else 20  # another host may have changed an older one's files
        packer = Parcels(host.root, records, owners[0]) if records.address else pickle
        self._signer: Any = URLSafeSerializer(records.key, "carried", packer)

    def __setitem__(self, key: str, value: Json) -> None:
        super().__setitem__(key, value)
        with suppress(Unavailable):  # a receipt is due even if the disk is now full
            self._records.keep_for_a_day(self._owners[0], key, self._signer.dumps(value).decode())

    def get(self, key: str, default: Any = None) -> Any:
        if (value := super().get(key)) is not None:
            return value
        for owner in self._owners if key else ():
            with suppress(Unavailable, BadData):  # the latter, also for what another version has left
                super().__setitem__(key, value := self._signer.loads(self._records.kept(owner, key)))
                return value
        return default


class SharedJobs(StoredRecent):
    """How far another host has come. A job that has long been silent went with its host."""

    def __setitem__(self, key: str, value: Json) -> None:
        super().__setitem__(key, value | {"heard_at": time.time()})

    def get(self, key: str, default: Any = None) -> Any:
        self.clear()
        job = super().get(key)
        return job if job and (job["is_over"] or time.time() - job["heard_at"] < _SILENT_SECONDS) else default


class HostedDesk(Desk):
    """It shows none of the host's paths, and reads no file but its own uploads and what is shipped."""

    is_hosted = True

    def __init__(self, host: Host, name: str, *also_reads: str) -> None:
        self.host, self.name = host, name
        super().__init__(host.uploads_of(name))
        self.key = f"{host.records.key} {name}"
        self.carried = StoredRecent(host, [name, *also_reads])
        self._one_job = threading.Lock()
        root = "|".join(map(re.escape, {str(host.root), escape(str(host.root))}))
        self._paths = re.compile(rf"(?<![\w/.:-])(?:{root})[/\\]")

    @property
    def campaign_id(self) -> str:
        return self.name

    @property
    def language(self) -> str | None:
        return self.host.languages.get(self.name)

    @property
    def bot_settings(self) -> Tables:
        return self.host.records.tables

    def choose_language(self, code: str) -> None:
        self.host.records.tables.set(f"language {self.name}", code)
        self.host.read_settings()

    def scratch_folder(self) -> Path:
        return self.host.scratch_folder(self.name)

    @property
    def referee(self) -> str:
        """Whose disk its uploads count against."""
        return self.name

    def make_room(self, size: int, scratch: Path) -> None:
        try:
            self.host.check_disk(self.referee, bytes_in(self.root) + size)
        except Refusal:
            for earlier in self.root.iterdir():
                if earlier.name != scratch.name:
                    shutil.rmtree(earlier, ignore_errors=True)
            self.host.check_disk(self.referee, bytes_in(self.root) + size)

    def confined(self) -> AbstractContextManager[None]:
        return _confined_to(self.host.uploads_of(self.name))

    def apart(self, job: Callable[[], _Result]) -> _Result:
        with self._one_job:
            return apart(partial(_do_confined, self.host.uploads_of(self.name), job))

    def shown(self, page: str) -> str:
        return self._paths.sub("", page)


class CampaignDesk(HostedDesk):
    def __init__(self, host: Host, campaign: Campaign, service: Service) -> None:
        name = sha256(f"{campaign.name} {campaign.record.opening}".encode()).hexdigest()[:16]
        super().__init__(host, name, campaign.record.referee)  # who left the receipt of its opening
        self.campaign, self.service = campaign, service
        self.troubles, self.jobs = campaign.troubles, campaign.jobs  # which outlast its closing
        if host.records.address:
            self.jobs = SharedJobs(host, [f"jobs {name}"])

    @property
    def language(self) -> str | None:
        return super().language or self.host.languages.get(self.referee)

    def dismiss_troubles(self) -> None:
        super().dismiss_troubles()
        self.campaign.share_troubles()

    @property
    def referee(self) -> str:
        return self.campaign.record.referee

    def go_back_to(self, backup: Path) -> None:
        with self.campaign.shut(by_a_user=True):
            apart(partial(go_back_with_tables, backup, self.campaign.folder))
        self.campaign.glance()  # which tells other hosts


class RefereesDesk(HostedDesk):
    """Its name is the referee's id. No campaign is open on it: each has its own desk."""

    @contextmanager
    def create(self, opened: CampaignOpened) -> Iterator[Arrival]:
        self.host.check_count(self.name)
        built = self.scratch_folder() / "campaign"
        self.apart(partial(_build, built, opened, self.host.records.address))
        with self._moved_in(built) as made:
            yield made

    @contextmanager
    def restore(self, backup: Path) -> Iterator[Arrival]:
        self.host.check_count(self.name)
        built = backup.with_name(f"{backup.name}.campaign")
        self.apart(partial(restore_upload, backup, built, self.host.records.address))
        with self._moved_in(built) as made:
            yield made

    @contextmanager
    def _moved_in(self, built: Path) -> Iterator[Arrival]:
        campaign = self.host.move_in(built, self.name)
        with campaign.in_use() as service:
            yield Arrival(service, f"../../{campaign.name}/desk/")


class KeepersDesk(HostedDesk):
    title, audience = N_("The host's keeper"), N_("These pages are for the host's keeper alone.")

    def __init__(self, host: Host) -> None:
        super().__init__(host, KEEPER)


def _confined_to(uploads: Path) -> AbstractContextManager[None]:
    return reading_only_in(uploads, SAMPLES, *shipped().values())


def _do_confined(uploads: Path, job: Callable[[], _Result]) -> _Result:
    with _confined_to(uploads):
        return job()


def _build(folder: Path, opened: CampaignOpened, address: str | None) -> None:
    with closing(Ledger.create(folder, opened, address)) as ledger:
        build_tables(ledger)
