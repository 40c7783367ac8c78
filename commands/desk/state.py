"""What lasts from one request to the next: the open campaign, its clock and its site."""

import os
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple, TypeVar

from commands.console.output import warn
from commands.desk.hosting import PlayersSite
from commands.service import Service
from commands.ticking import ticking
from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import N_, speaking
from ledger.i18n.terminal import writing_pages
from ledger.names import fold
from ledger.store import STORE_FILE
from ledger.store.backup import restore
from ledger.store.going_back import go_back
from ledger.store.tables import Tables
from projections.database.public import refresh

_Result = TypeVar("_Result")

_BOOKMARK = "desk.txt"  # names the inner folder whose campaign is open, if there is one


class Arrival(NamedTuple):
    """A campaign that was just opened."""

    service: Service
    desk: str  # its address


class Recent(dict[str, Json]):
    """Forgets its oldest items."""

    most = 500

    def __setitem__(self, key: str, value: Json) -> None:
        super().__setitem__(key, value)
        if len(self) > self.most:
            del self[next(iter(self))]


class Desk(ABC):
    """What the desk's pages need, on the referee's own computer or on a host."""

    is_hosted = False
    title, audience = N_("The referee's desk"), N_("These pages are for the referee alone.")

    def __init__(self, root: Path, language: str | None = None) -> None:
        self.root = root.resolve()
        self._language = language
        self.key = token_hex(32)  # signs its forms
        self.service: Service | None = None
        self.site: PlayersSite | None = None
        self.troubles: list[str] = []  # shown on every page until they are dismissed
        self.carried = Recent()  # what each form left for the page that follows it
        self.jobs: dict[str, Json] = {}  # how far each has come, of those that run on a thread
        self.on_leaving: Callable[[], None] = lambda: None

    @property
    def language(self) -> str | None:
        """If the referee has chosen one."""
        return self._language

    @property
    def folder(self) -> Path | None:
        return self.service.ledger.folder if self.service else None

    @property
    def campaign_id(self) -> str:
        """Tells a form that was made for another campaign than the one now open."""
        return sha256(bytes(self.folder or Path())).hexdigest()[:16]

    @property
    def bot_settings(self) -> Tables:
        """Where the Discord bot's token is kept."""
        assert self.service
        return self.service.ledger.store.private.own

    @abstractmethod
    def scratch_folder(self) -> Path:
        """For uploads. It is deleted in time."""

    def create(self, opened: CampaignOpened) -> AbstractContextManager[Arrival]:
        raise NotImplementedError

    def restore(self, backup: Path) -> AbstractContextManager[Arrival]:
        """As another campaign."""
        raise NotImplementedError

    def go_back_to(self, backup: Path) -> None:
        """Restore it in the open campaign's place."""
        raise NotImplementedError

    def make_room(self, size: int, scratch: Path) -> None:  # noqa: B027
        """For an upload of so many bytes into a scratch folder, or refuse it."""

    def choose_language(self, code: str) -> None:
        self._language = code

    def dismiss_troubles(self) -> None:
        self.troubles.clear()

    def confined(self) -> AbstractContextManager[None]:
        """Keeps a page to the files that it may read."""
        return nullcontext()

    def apart(self, job: Callable[[], _Result]) -> _Result:
        """As `Service.apart`, for a long job on uploaded files."""
        return job()

    def shown(self, page: str) -> str:
        """A page, without what its reader may not see."""
        return page


class DeskState(Desk):
    """The first campaign is in the folder that the desk was opened on, and any other in a folder inside."""

    def __init__(self, root: Path, language: str | None = None) -> None:
        super().__init__(root, language)
        self._open = ExitStack()
        self._scratch = tempfile.TemporaryDirectory(prefix="campaign-desk-", ignore_cleanup_errors=True)
        if (folder := self._last_opened()) in self.campaigns():
            try:
                with writing_pages():
                    self.take_up(Ledger.open(folder))
            except Refusal as refusal:  # the referee can still restore a backup
                self.note(str(refusal))

    def create(self, opened: CampaignOpened) -> AbstractContextManager[Arrival]:
        return self._arrived(Ledger.create(self.vacant_folder(opened.name), opened))

    def restore(self, backup: Path) -> AbstractContextManager[Arrival]:
        return self._arrived(restore(backup, self.vacant_folder(backup.stem)))

    def _arrived(self, ledger: Ledger) -> AbstractContextManager[Arrival]:
        self.take_up(ledger)
        assert self.service
        return nullcontext(Arrival(self.service, "./"))

    def take_up(self, ledger: Ledger) -> None:
        """In place of the campaign that was open."""
        with ExitStack() as opening:
            opening.enter_context(closing(ledger))
            with speaking(self.language or ledger.opened.language):
                self.troubles.clear()
                service = Service(ledger, self.note)
                service.public_game()
                self._put_down()
                self.service, self.site = service, opening.enter_context(closing(PlayersSite(ledger)))
                opening.enter_context(ticking(service, on_a_desk=True))
                self._open = opening.pop_all()
                try:
                    self.site.resume()
                except Refusal as refusal:
                    self.note(str(refusal))
        with suppress(OSError):  # a read-only folder can still be looked at
            if ledger.folder and ledger.folder != self.root:
                (self.root / _BOOKMARK).write_bytes(os.fsencode(ledger.folder.name))
            elif self._last_opened() != self.root:
                (self.root / _BOOKMARK).unlink()

    def go_back_to(self, backup: Path) -> None:
        """The open campaign is closed, restored in its own folder, and opened again even if that fails."""
        folder = self.folder
        assert folder
        self._put_down()
        try:
            go_back_with_tables(backup, folder)
        finally:
            self.take_up(Ledger.open(folder))

    def _last_opened(self) -> Path:
        with suppress(OSError, ValueError):
            if (folder := self.root / os.fsdecode((self.root / _BOOKMARK).read_bytes())) in self.campaigns():
                return folder
        return self.root

    def campaigns(self) -> list[Path]:
        stores = [*self.root.glob(STORE_FILE), *sorted(self.root.glob(f"*/{STORE_FILE}"))]
        return [store.parent for store in stores]

    def vacant_folder(self, name: str) -> Path:
        if not any(self.root.glob(f"{STORE_FILE}*")):
            return self.root
        return unused(self.root, "campaign-" + "-".join(re.findall("[a-z0-9]+", fold(name))[:6]))

    def scratch_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch.name))

    def note(self, trouble: str) -> None:
        if trouble not in self.troubles:
            self.troubles.append(trouble)
            warn(trouble)

    def close(self) -> None:
        self._put_down()
        self._scratch.cleanup()

    def _put_down(self) -> None:
        self.service = self.site = None
        self._open.close()


def go_back_with_tables(backup: Path, folder: Path) -> None:
    go_back(backup, folder)
    with closing(Ledger.open(folder)) as ledger:
        refresh(ledger.public, rebuild=True)  # or their later entries would pass for lost


def unused(folder: Path, name: str) -> Path:
    paths = (folder / (name if n == 1 else f"{name}-{n}") for n in count(1))
    return next(path for path in paths if not path.exists())
