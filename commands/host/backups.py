"""A host's own backups, in one folder from which the whole host can be restored.

Each campaign has a folder there, with ordinary backups and its private tables: links, addresses and news.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from commands.host import OWN_FOLDER
from commands.host.apart import build_tables
from commands.host.records import Records
from commands.service import Service
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.store import STORE_FILE
from ledger.store.backup import BACKUPS, back_up, heading_of, restore
from ledger.store.disk import write_whole
from ledger.store.going_back import BEFORE_RESTORING
from ledger.store.inbox_rows import clear_inbox
from ledger.store.picture import keep_picture
from ledger.store.tables import Tables

EVERY = timedelta(days=1)
NEWEST_KEPT, DAYS_KEPT, WEEKS_KEPT = 10, 7, 8

_TABLES_FILE, _RECORDS_FILE = "private.json", ".records.json"
_STAMP = "%Y-%m-%d-%H%M%S"
_APART_FROM = 5_000  # entries


def backups_of(root: Path) -> Path:
    return root / OWN_FOLDER / "backups"


def last_backup(folder: Path) -> datetime | None:
    return next(map(_made_at, _newest_first(backups_of(folder.parent) / folder.name)), None)


def back_up_campaign(service: Service, now: datetime) -> datetime:
    """If a turn has ended or a day has passed since the last time. Returns when the next day will have."""
    ledger = service.ledger
    assert ledger.folder
    (folder := backups_of(ledger.folder.parent) / ledger.folder.name).mkdir(
        0o700, parents=True, exist_ok=True
    )
    state, last = ledger.public_game().state, next(iter(_newest_first(folder)), None)
    if not (last and now < _made_at(last) + EVERY and _entries_shared(last, ledger) >= state.turn_began_in):
        last = folder / f"{now.astimezone(UTC):{_STAMP}}-turn-{state.turn}-{ledger.head()[1][:8]}.backup"
        job = partial(back_up, path=last)
        service.apart(job) if ledger.head()[0] >= _APART_FROM else job(ledger)
        _prune(folder)
        for kind in ("turn", BEFORE_RESTORING):  # those that its desk offers
            own = sorted(
                (ledger.folder / BACKUPS).glob(f"{kind}-*.backup"), key=lambda path: path.stat().st_mtime
            )
            for path in own[:-NEWEST_KEPT]:
                path.unlink()
    _save(ledger.store.private.shared.dump(), folder / _TABLES_FILE)
    return _made_at(last) + EVERY


def back_up_records(root: Path, records: Records) -> None:
    backups_of(root).mkdir(0o700, exist_ok=True)
    _save(records.tables.dump(without=["campaign_drafts"]), backups_of(root) / _RECORDS_FILE)


def find_backups(given: Path) -> Path:
    """The folder of backups, given as itself or as the host's folder."""
    for folder in (given, given / "backups", backups_of(given)):
        if (folder / _RECORDS_FILE).is_file():
            return folder
    raise Refusal(_("These are not a host's backups. Give a copy of its folder .host/backups.")).at(
        str(given)
    )


def restore_host(source: Path, root: Path, records: Records) -> Iterator[tuple[str, Path | Refusal | None]]:
    """Gives each campaign's folder, with the backup that it is from, or why not, or None if it was there."""
    _load(records.tables, source / _RECORDS_FILE)
    for folder in sorted(filter(Path.is_dir, source.iterdir())):
        outcome: Path | Refusal | None = None
        is_on_server = records.is_on_server(records.campaign(folder.name).stream)  # newer than any backup
        if not (is_on_server or (root / folder.name / STORE_FILE).exists()):
            try:
                outcome = restore_campaign(folder, root / folder.name, records.address)
                with closing(Ledger.open(root / folder.name)) as ledger:
                    records.update(folder.name, stream=ledger.store.shared_as)
            except Refusal as refusal:
                outcome = refusal
        yield folder.name, outcome


def restore_campaign(source: Path, folder: Path, address: str | None) -> Path:
    """From the newest of its backups that is whole, which is returned."""
    refusal = Refusal(_("This campaign has no backup yet."))
    for path in _newest_first(source):
        try:
            ledger = restore(path, folder, address)
        except Refusal as fault:
            refusal = fault
            continue
        with closing(ledger):
            clear_inbox(ledger.store.private.shared)
            if (source / _TABLES_FILE).is_file():  # which has the newer drawing
                keep_picture(ledger.store.private.shared, None)
            _load(ledger.store.private.shared, source / _TABLES_FILE)
            build_tables(ledger)
        return path
    raise refusal


def restore_upload(path: Path, folder: Path, address: str | None) -> None:
    with closing(restore(path, folder, address)) as ledger:
        build_tables(ledger)


def _entries_shared(backup: Path, ledger: Ledger) -> int:
    """0 if it is damaged, or if the campaign has gone back behind it."""
    with suppress(Refusal):
        entries, head = heading_of(backup)
        return entries if ledger.head(entries) == (entries, head) else 0
    return 0


def _save(tables: object, path: Path) -> None:
    text = json.dumps(tables).encode()
    with suppress(FileNotFoundError):
        if path.read_bytes() == text:
            return
    write_whole(path, [text], replace=True)


def _load(tables: Tables, path: Path) -> None:
    try:
        dumped = json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise Refusal(_("This file is missing or damaged, so its links are not restored.")).at(
            str(path)
        ) from None
    tables.load(dumped)


def _newest_first(folder: Path) -> list[Path]:
    made = (
        path for path in folder.glob("*.backup") if re.match(r"\d{4}-\d\d-\d\d-\d{6}-turn-\d+-", path.name)
    )
    return sorted(made, key=lambda path: (path.name[:17], path.stat().st_mtime), reverse=True)


def _made_at(path: Path) -> datetime:
    return datetime.strptime(path.name[:17], _STAMP).replace(tzinfo=UTC)


def _prune(folder: Path) -> None:
    paths = _newest_first(folder)
    days = _newest_of_each(paths, datetime.date)[:DAYS_KEPT]
    weeks = _newest_of_each(paths, lambda moment: moment.isocalendar()[:2])[:WEEKS_KEPT]
    for path in set(paths[NEWEST_KEPT:]) - {*days, *weeks}:
        path.unlink(missing_ok=True)


def _newest_of_each(paths: Iterable[Path], period: Callable[[datetime], Any]) -> list[Path]:
    newest: dict[object, Path] = {}
    for path in paths:
        newest.setdefault(period(_made_at(path)), path)
    return list(newest.values())
