"""What lasts from one request to the next: the open campaign, its clock and its site."""

import os
import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path

from commands.console.output import warn
from commands.desk.hosting import PlayersSite
from commands.service import Service
from commands.ticking import ticking
from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import speaking
from ledger.i18n.terminal import writing_pages
from ledger.names import fold
from ledger.store import STORE_FILE
from ledger.store.going_back import go_back
from projections.database.public import refresh

_MOST_KEPT = 500
_BOOKMARK = "desk.txt"  # names the inner folder whose campaign is open, if there is one


class Recent(dict[str, Json]):
    """Forgets its oldest items."""

    def __setitem__(self, key: str, value: Json) -> None:
        super().__setitem__(key, value)
        if len(self) > _MOST_KEPT:
            del self[next(iter(self))]


class DeskState:
    """The first campaign is in the folder that the desk was opened on, and any other in a folder inside."""

    def __init__(self, root: Path, language: str | None = None) -> None:
        self.root = root.resolve()
        self.language = language  # if the referee has chosen one
        self.service: Service | None = None
        self.site: PlayersSite | None = None
        self.troubles: list[str] = []  # shown on every page until they are dismissed
        self.carried = Recent()  # what each form left for the page that follows it
        self.on_leaving: Callable[[], None] = lambda: None
        self._open = ExitStack()
        self._scratch = tempfile.TemporaryDirectory(prefix="campaign-desk-", ignore_cleanup_errors=True)
        if (folder := self._last_opened()) in self.campaigns():
            try:
                with writing_pages():
                    self.take_up(Ledger.open(folder))
            except Refusal as refusal:  # the referee can still restore a backup
                self.note(str(refusal))

    @property
    def folder(self) -> Path | None:
        return self.service.ledger.folder if self.service else None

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
            go_back(backup, folder)
            with closing(Ledger.open(folder)) as ledger:
                refresh(ledger.public, rebuild=True)  # or their later entries would pass for lost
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
        """For uploads. It is deleted when the desk closes."""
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


def unused(folder: Path, name: str) -> Path:
    paths = (folder / (name if n == 1 else f"{name}-{n}") for n in count(1))
    return next(path for path in paths if not path.exists())
