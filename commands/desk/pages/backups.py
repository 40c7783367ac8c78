"""The campaign's backups: downloading one, and going back to one."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from starlette.responses import RedirectResponse, Response

from commands.desk.uploads import save_uploads, without_folder
from commands.desk.visit import HOME, Page, Redirect, Visit, done, download, download_once, go
from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.store.backup import BACKUPS, back_up, heading_of
from ledger.store.going_back import BEFORE_RESTORING, check_fits


class KeptBackup(NamedTuple):
    path: Path
    label: str
    made: datetime


def kept_backups(visit: Visit) -> list[KeptBackup]:
    """Newest first."""
    assert visit.ledger.folder
    backups = [
        KeptBackup(path, _label(visit, path), datetime.fromtimestamp(path.stat().st_mtime, UTC))
        for path in (visit.ledger.folder / BACKUPS).glob("*.backup")
    ]
    return sorted(backups, key=lambda backup: backup.made, reverse=True)


def _label(visit: Visit, path: Path) -> str:
    if found := re.match("turn-([0-9]+)-", path.name):
        return _("{turn}, at its end", turn=visit.turn_name(int(found[1])))
    if found := re.match(f"{BEFORE_RESTORING}-([0-9]+)-", path.name):
        return _("Before a restore, up to entry {n}", n=found[1])
    return path.stem


def _kept(visit: Visit, name: str) -> Path:
    for backup in kept_backups(visit):
        if backup.path.name == name:
            return backup.path
    raise Refusal(_("That backup is no longer there."))


def hand_over(visit: Visit) -> Response:
    """One that is kept, or else the campaign as it is now."""
    if name := visit.query.get("name"):
        return download(_kept(visit, name).read_bytes(), name)
    path = visit.desk.scratch_folder() / "backup"
    n, head = back_up(visit.ledger, path)
    return download_once(path, f"campaign-{n}-{head[:8]}.backup")


def choose(visit: Visit) -> Redirect:
    if name := visit.text("name"):
        path = _kept(visit, name)
    elif paths := save_uploads(visit, "backup", visit.desk.scratch_folder()):
        path = paths[0]
    else:
        raise Refusal(_("Choose a file first."))
    check_fits(path, visit.ledger)
    (entries, head), now = heading_of(path), visit.ledger.head()[0]
    later = now - entries if entries <= now and visit.ledger.head(entries)[1] == head else None
    if later == 0:
        raise Refusal(_("The campaign is already as this backup has it."))
    return go("restoring", backup=path, label=_label(visit, path), entries=entries, later=later)


def show_choice(visit: Visit) -> Response:
    return visit.render("restoring") if "backup" in visit.carried else RedirectResponse("files", 303)


def restore(visit: Visit) -> Redirect:
    path, folder = visit.kept("backup"), visit.ledger.folder
    assert folder
    try:
        visit.desk.go_back_to(path)
    except Refusal as refusal:
        raise Refusal(without_folder(without_folder(refusal, path.parent), folder)) from None
    return done(
        HOME, notice=_("The backup is restored. What it replaced is among the backups, under “Files”.")
    )


PAGES = [
    Page("backup", hand_over, choose, most_bytes=limits.DESK_BACKUP_BYTES),
    Page("restoring", show_choice, restore),
]
