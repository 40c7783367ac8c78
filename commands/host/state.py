"""A running host: its records, and the campaigns in its folder as they come and go."""

import os
import re
import shutil
import tempfile
import threading
import time
from contextlib import closing, suppress
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from secrets import token_hex

from commands import outbound
from commands.console.output import warn
from commands.host import OWN_FOLDER
from commands.host.apart import apart
from commands.host.backups import backups_of, restore_campaign
from commands.host.campaigns import Campaign, bytes_in
from commands.host.records import CampaignRecord, Records
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.i18n import _, ngettext
from ledger.names import fold
from ledger.store import STORE_FILE
from ledger.store.founding import NOTICE_FILE, join

MEGABYTE = 2**20
REMOVED_DAYS = 30

_MOST_OPEN = 12
_MOST_LEFT = 10  # of a desk's uploads, and of a referee's removed campaigns
_DAY = 24 * 3600
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows has no folder of such a name


class Host:
    def __init__(self, root: Path, records: Records) -> None:
        self.root, self.records = root.resolve(), records
        self.campaigns: dict[str, Campaign] = {}  # by folder. It is replaced, and never changed
        self.lock = threading.RLock()  # held while folders come and go
        self.warn_once = lru_cache(100)(warn)
        self.read_settings()
        self.scan()

    def close(self) -> None:
        for campaign in self.campaigns.values():
            campaign.withdraw()

    def read_settings(self) -> None:
        """Those that every request needs."""
        self.limits, self.address = self.records.limits(), self.records.site_address()
        self.languages = self.records.languages()
        if outbound.is_restricted():
            outbound.restrict(self.limits.allowed)

    def scan(self) -> None:
        """Take in the folders that were added, and let go of those that are gone."""
        with self.lock:
            known, names = self.campaigns, [name for name in os.listdir(self.root) if self._is_campaign(name)]  # noqa: PTH208
            records = self.records.campaigns() if set(names) - set(known) else {}
            self.campaigns = {
                name: known.get(name)
                or Campaign(self.root / name, self.records, records.get(name, CampaignRecord()))
                for name in names
            }
        for name in known.keys() - set(names):
            known[name].withdraw()

    def find(self, name: str) -> Campaign | None:
        """Only by its folder's very name, so that no spelling of a path leads anywhere else."""
        if name not in self.campaigns and self._is_campaign(name):
            self.scan()
        return self.campaigns.get(name)

    def campaigns_of(self, referee: str) -> list[Campaign]:
        return [each for each in self.campaigns.values() if referee and each.record.referee == referee]

    def make_room(self) -> None:
        """Close the campaigns that were visited longest ago, if too many are open."""
        opened = sorted(
            (each for each in self.campaigns.values() if each.is_open), key=lambda each: each.visited_at
        )
        for campaign in opened[:-_MOST_OPEN]:
            campaign.close_if_idle(0)

    def check_disk(self, referee: str, more: int = 0) -> None:
        if sum(each.size for each in self.campaigns_of(referee)) + more > self.limits.megabytes * MEGABYTE:
            raise Refusal(
                _(
                    "A referee's campaigns may take {size} MB on this host. Nothing was changed: "
                    "the referee can remove a campaign, or ask the host's keeper for more room.",
                    size=self.limits.megabytes,
                )
            )

    def check_count(self, referee: str) -> None:
        if len(self.campaigns_of(referee)) >= (most := self.limits.campaigns):
            raise Refusal(
                ngettext(
                    "A referee may have {count} campaign here. Remove one, or ask the host's keeper.",
                    "A referee may have {count} campaigns here. Remove one, or ask the host's keeper.",
                    most,
                )
            )

    def move_in(self, built: Path, referee: str) -> Campaign:
        """Serve a campaign that was built aside, in a folder that is named after it."""
        self.check_disk(referee, size := bytes_in(built))
        with closing(Ledger.open(built)) as ledger:
            record = CampaignRecord(
                ledger.head(1)[1], ledger.store.shared_as, referee, name=ledger.opened.name
            )
        stem = "-".join(re.findall("[a-z0-9]+", fold(record.name)))[:40].strip("-")
        stem = stem if stem and not _DEVICE.fullmatch(stem) else "campaign"
        with self.lock:
            taken = {
                path.name.casefold() for path in (*self.root.iterdir(), *backups_of(self.root).glob("*"))
            }
            names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
            name = next(name for name in names if name not in taken and self.records.claim(name, record))
            shutil.move(built, self.root / name)
            self.scan()
            self.campaigns[name].size = size
            return self.campaigns[name]

    def remove(self, campaign: Campaign, *, by_a_user: bool = False) -> None:
        """Its folder and its backups are kept aside for a while, in case it was a mistake."""
        with self.lock:
            self.forget(campaign, by_a_user=by_a_user)
            self.records.remove_campaign(campaign.name)

    def forget(self, campaign: Campaign, *, by_a_user: bool = False) -> None:
        """This host's part of a removal."""
        aside = self.set_aside(campaign, by_a_user=by_a_user)
        with suppress(FileNotFoundError):
            shutil.move(backups_of(self.root) / campaign.name, aside / ".backups")

    def mend(self, campaign: Campaign) -> None:
        """Put its newest whole backup in its place. What it was is kept aside for a while."""
        built, address = self.scratch_folder("keeper") / "campaign", self.records.address
        stream = self.records.campaign(campaign.name).stream
        if address and not _leads_to_server(campaign) and self.records.is_on_server(stream):
            join(built, address, stream)  # only this host's file is damaged, and the server has everything
        else:
            apart(partial(restore_campaign, backups_of(self.root) / campaign.name, built, address))
        with self.lock:
            self.set_aside(campaign)
            shutil.move(built, campaign.folder)
            self.scan()
            self.campaigns[campaign.name].glance()  # which tells other hosts

    def uploads_of(self, desk: str) -> Path:
        return self.root / OWN_FOLDER / "uploads" / desk

    def scratch_folder(self, desk: str) -> Path:
        (folder := self.uploads_of(desk)).mkdir(parents=True, exist_ok=True)
        _prune(folder, _DAY)
        return Path(tempfile.mkdtemp(dir=folder))

    def tidy(self) -> None:
        self.records.forget_older()
        for kind, seconds in (("uploads", _DAY), ("removed", REMOVED_DAYS * _DAY)):
            for folder in (self.root / OWN_FOLDER / kind).glob("*/"):
                _prune(folder, seconds)

    def set_aside(self, campaign: Campaign, *, by_a_user: bool = False) -> Path:
        removed = self.root / OWN_FOLDER / "removed" / (campaign.record.referee or "nobody")
        (aside := removed / token_hex(4)).mkdir(parents=True)
        self.take_out(campaign, aside / campaign.name, by_a_user=by_a_user)
        return aside

    def take_out(self, campaign: Campaign, place: Path, *, by_a_user: bool = False) -> None:
        with self.lock, campaign.shut(by_a_user=by_a_user):
            campaign.folder.rename(place)
            self.scan()

    def _is_campaign(self, name: str) -> bool:
        is_plain = name.isprintable() and name != "-" and re.fullmatch(r"[^./\\][^/\\]*", name)
        files = (f"{self.root}/{name}/{file}" for file in (STORE_FILE, NOTICE_FILE))  # or its store is lost
        return bool(is_plain) and any(map(os.path.isfile, files))


def _leads_to_server(campaign: Campaign) -> bool:
    with suppress(Refusal):
        return bool(campaign.read_stream())
    return False


def _prune(folder: Path, seconds: float) -> None:
    with suppress(FileNotFoundError):  # another thread has deleted one
        made = sorted(((path.stat().st_mtime, path) for path in folder.iterdir()), reverse=True)
        for rank, (moment, path) in enumerate(made):
            if rank >= _MOST_LEFT or time.time() - moment > seconds:
                shutil.rmtree(path, ignore_errors=True)
