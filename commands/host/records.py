"""What a host keeps of its own: its referees, whose campaign each is, its limits, and its links.

They are the private tables of a store that has no entries, so they can be in SQLite or in PostgreSQL.
"""

import json
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from typing import Any

from commands.host import OWN_FOLDER
from commands.web import JOIN_PATH, SERVED_AT
from commands.web.listening import DEFAULT_PORT, LOOPBACK, address_of
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.invitations import Links
from ledger.store.disk import folder_lock, unwritable
from ledger.store.drafts import Drafts
from ledger.store.local import LocalFile
from ledger.store.shelves import AUTHORS, THREADS, WAITING_POSTS
from ledger.store.streams import Store, connect
from ledger.store.tables import Tables

RECORDS_FILE = "host.db"

_STREAM = "host"  # no campaign's, which is hexadecimal
_LIKE = "SELECT name, value FROM campaign_settings WHERE campaign = :campaign AND name LIKE :pattern"
_MARKS = f"""
SELECT stream, (SELECT max(originator_version) FROM campaign_events WHERE originator_id = stream),
    (SELECT count(*) + count(revoked) FROM campaign_invitations WHERE campaign = stream),
    (SELECT md5(string_agg(name || value, '' ORDER BY name)) FROM campaign_settings WHERE campaign = stream),
    (SELECT sum(retry_at + 1) FROM campaign_addresses WHERE campaign = stream),
    (SELECT count(*) FROM campaign_messages WHERE campaign = stream),
    (SELECT sum(hashtext(name || body)) FROM campaign_drafts
        WHERE campaign = stream AND owner IN ('{THREADS}', '{WAITING_POSTS}', '{AUTHORS}'))
FROM campaign_streams WHERE stream = :only OR :only = ''
"""


@dataclass(frozen=True)
class CampaignRecord:
    """What is known of a campaign without opening it."""

    opening: str = ""  # its first entry's hash: another campaign in the same folder inherits nothing
    stream: str | None = None  # on a PostgreSQL server
    referee: str = ""  # an id, if it belongs to one of the host's referees
    is_listed: bool = False
    name: str = ""
    rules: str = ""
    turn: int = 0
    next_at: float | None = None  # when its clock has something due
    troubles: list[str] = field(default_factory=list)  # on a server, so that every host's desk shows them
    discord: str = ""  # its `Listing` there, by which the bot finds it


@dataclass(frozen=True)
class Limits:
    campaigns: int = 10  # for each referee
    megabytes: int = 1_000  # for each referee
    pages: int = 600  # public ones, a minute, for each visitor
    allowed: list[str] = field(default_factory=list)  # see `outbound.restrict`


class Records:
    """Read afresh at each call, since another host may share them."""

    def __init__(self, root: Path, address: str | None = None) -> None:
        """With an address, they move to that PostgreSQL database, and stay there."""
        self.path = root / OWN_FOLDER / RECORDS_FILE
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with folder_lock(self.path.parent):
                self.address = _prepare(self.path, address)
        except OSError as error:
            raise unwritable(root, error) from None
        self.store = Store.open(self.path)
        self.tables = self.store.private.shared
        self.links = Links(self.store)  # of the keeper, and of each referee under their id

    @cached_property
    def key(self) -> str:
        """It signs the host's own cookies and forms."""
        return self.links.cookie_key()

    def close(self) -> None:
        self.store.close()

    def site_address(self) -> str:
        """Where visitors reach the host: as its keeper stated it, or else where it listens."""
        return (
            self.links.public_address() or self.links.setting(SERVED_AT) or address_of(LOOPBACK, DEFAULT_PORT)
        )

    def new_link(self, holder: str) -> str:
        return f"{self.site_address()}/-{JOIN_PATH}/{self.links.invite(holder)}"

    def limits(self) -> Limits:
        return Limits(**json.loads(self.tables.setting("limits") or "{}"))

    def set_limits(self, limits: Limits) -> None:
        self.tables.set("limits", json.dumps(asdict(limits)))

    def referees(self) -> dict[str, str]:
        """Their names, by id."""
        return dict(sorted(self._under("referee").items(), key=lambda pair: pair[1].casefold()))

    def add_referee(self, name: str) -> str:
        self.tables.set(f"referee {(referee := token_hex(6))}", name)
        return referee

    def remove_referee(self, referee: str) -> None:
        self.links.revoke(referee)
        self.tables.set(f"referee {referee}", None)

    def campaigns(self) -> dict[str, CampaignRecord]:
        """By the name of their folder."""
        return {folder: _record(text) for folder, text in self._under("campaign").items()}

    def campaign(self, folder: str) -> CampaignRecord:
        return _record(self.tables.setting(f"campaign {folder}"))

    def claim(self, folder: str, record: CampaignRecord) -> bool:
        """False if another campaign has that folder's name."""
        text = json.dumps(asdict(record))
        return (
            not self.campaign(folder).opening and self.tables.setting_or(f"campaign {folder}", text) == text
        )

    def update(self, folder: str, **changes: Any) -> CampaignRecord:
        with self.tables.transaction() as db:
            former = _record(db.setting(f"campaign {folder}"))
            record = replace(former, **changes)
            if db.setting(f"removed {record.stream}"):  # by another host, just now
                raise Refusal(_("This campaign is no longer on this host."))
            if former.stream not in (None, record.stream) and former.opening == record.opening:
                db.set(f"removed {former.stream}", folder)  # a backup has taken its place
            db.set(f"campaign {folder}", json.dumps(asdict(record)))
        return record

    def remove_campaign(self, folder: str) -> None:
        with self.tables.transaction() as db:
            if stream := _record(db.setting(f"campaign {folder}")).stream:
                db.set(f"removed {stream}", folder)  # a server never deletes entries
            db.set(f"campaign {folder}", None)

    def removed_streams(self) -> set[str]:
        return set(self._under("removed"))

    def is_on_server(self, stream: str | None) -> bool:
        """Whether a campaign is on the same server, and wasn't removed."""
        return bool(stream and self.marks(stream) and not self.tables.setting(f"removed {stream}"))

    def languages(self) -> dict[str, str]:
        """By desk, where one was chosen."""
        return self._under("language")

    def keep_for_a_day(self, owner: str, name: str, text: str) -> None:
        Drafts(self.store).keep(f"{_today()} {owner}", name, text)

    def kept(self, owner: str, name: str) -> str:
        found = (Drafts(self.store).get(f"{day} {owner}", name) for day in (_today(), _today() - 1))
        return next(filter(None, found), "")

    def forget_older(self) -> None:
        """What was kept for a day, which may be a link that a page showed."""
        sql = "DELETE FROM campaign_drafts WHERE campaign = :campaign AND owner < :yesterday"
        self.tables.write(sql, yesterday=str(_today() - 1))

    def marks(self, only: str = "") -> dict[str, object]:
        """For each campaign on the same server, by stream: what changes whenever the campaign does."""
        return {stream: mark for stream, *mark in self.tables.read(_MARKS, only=only)} if self.address else {}

    def _under(self, kind: str) -> dict[str, str]:
        return {name.partition(" ")[2]: value for name, value in self.tables.read(_LIKE, pattern=f"{kind} %")}


def _today() -> int:
    return date.today().toordinal()


def _record(text: str | None) -> CampaignRecord:
    return CampaignRecord(**json.loads(text or "{}"))


def _prepare(path: Path, address: str | None) -> str | None:
    """Make the file, or point it to a server. Returns the server's address."""
    with suppress(FileExistsError):
        LocalFile.create(path).close()
    with closing(LocalFile.open(path)) as local:
        if local.server and address not in (None, local.server[0]):
            raise Refusal(
                _("This host is kept in another database. To move it, restore its backups into a new folder.")
            )
        if address and not local.server:
            with closing(connect(address, _STREAM, create=True)) as server:
                Tables(server).load(Tables(local).dump())
            Tables(local).write("DELETE FROM campaign_settings")  # or they would hide the server's
            local.point_to(address, _STREAM)
        return local.server[0] if local.server else address
