"""A whole campaign in one private file: a heading, the entries and their secrets, a few rows, a checksum."""

import json
import os
import threading
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from ledger import second_core
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.entry import Record, compact, digest, read_entry
from ledger.core.history import MALFORMED, UNREADABLE, damaged, fold, voided_by
from ledger.core.ruleset import RuleSet
from ledger.errors import Damaged, Refusal
from ledger.i18n import _
from ledger.language.writer import entry_text
from ledger.store.disk import folder_lock, unwritable, write_whole
from ledger.store.founding import check_vacant, found
from ledger.store.hold import Hold, set_hold
from ledger.store.inbox_rows import public_rows, put_back
from ledger.store.integrity import chained, with_their_secrets
from ledger.store.merging import merge_addresses, merge_invitations
from ledger.store.picture import NAMED_BY_SETUP, keep_picture
from ledger.store.snapshots import save_game
from ledger.store.streams import Store
from ledger.store.tables import LEFT_ORDERS, SHARED_SETTINGS

VERSION = 1
BACKUPS = "backups"  # the folder, in the campaign's

_KIND = "campaign-ledger backup"
_LEFT_ORDERS_MARK = b"left orders\t"
_INBOX_MARK = b"inbox\t"
_PICTURE_MARK = b"picture\t"
_SETUPS_PICTURE_MARK = b"picture of the setup\t"
_MARKS = (_LEFT_ORDERS_MARK, _INBOX_MARK, _PICTURE_MARK, _SETUPS_PICTURE_MARK)
_HEADING_BYTES = 4_096
_CAMPAIGN_FILES = {
    database + suffix
    for database in ("ledger.db", "public.db", "invitations.db", "notify.db")
    for suffix in ("", "-wal", "-shm", "-journal")
}


class Heading(NamedTuple):
    entries: int
    head: str


def back_up(ledger: Ledger, path: Path) -> Heading:
    """Entries never change, so those up to the newest are consistent whatever others write meanwhile."""
    heading = Heading(*ledger.head())
    records = with_their_secrets(chained(ledger.store.records(0, heading.entries)))
    tables, picture = ledger.store.private.for_play, ledger.picture_file()
    rest = {
        _LEFT_ORDERS_MARK: tables.setting(LEFT_ORDERS),
        _INBOX_MARK: public_rows(tables),
        _PICTURE_MARK: b64encode(picture.jpeg).decode() if picture else None,
        _SETUPS_PICTURE_MARK: tables.setting(NAMED_BY_SETUP),
    }
    lines = chain(
        [compact({_KIND: VERSION, **heading._asdict()}).encode()],
        (record.line + b"\t" + record.private for record in records),  # compact JSON holds no tab
        (mark + text.encode() for mark, text in rest.items() if text),
    )
    try:
        target = Path(os.path.realpath(path))
        exists = target.exists()
        if target.name in _CAMPAIGN_FILES or (exists and not _is_superseded(target, ledger)):
            raise Refusal(
                _(
                    "{file} is taken, and not by an earlier backup of this campaign. Choose another name.",
                    file=path,
                )
            )
        write_whole(target, _with_checksum(lines), replace=exists)
    except OSError as error:
        raise unwritable(path, error) from None
    return heading


def back_up_turn(ledger: Ledger, game: Game) -> Path | None:
    """Into the campaign's own folder, unless the last turn that ended has its backup there."""
    state = game.state
    if ledger.folder is None or state.turn_began_in == 1:
        return None
    # With the hash, a turn that is played again after a restore doesn't meet its namesake.
    turn, head = state.turn if state.ended else state.turn - 1, ledger.head(state.turn_began_in)[1]
    path = ledger.folder / BACKUPS / f"turn-{turn}-{head[:8]}.backup"
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with folder_lock(path.parent):
            if path.exists():
                return None
            if not _backed_up_apart(ledger.folder, path, game.n):
                back_up(ledger, path)
    except OSError as error:
        raise unwritable(path, error) from None
    return path


def _backed_up_apart(folder: Path, path: Path, entries: int) -> bool:
    """A long backup in one of a site's threads would slow all the others, so another process makes it."""
    if threading.active_count() == 1 or not second_core.is_worth_it(entries):
        return False
    with second_core.started(partial(_back_up_folder, folder, path)) as result:
        return result() is not None


def _back_up_folder(folder: Path, path: Path) -> Heading:
    with closing(Ledger.open(folder)) as ledger:
        return back_up(ledger, path)


def restore(path: Path, folder: Path, address: str | None = None, links_from: Ledger | None = None) -> Ledger:
    """Nothing is created until the whole file is checked and replayed.

    A backup holds no invitation or address: `links_from` is a former copy of the campaign that has them.
    """
    check_vacant(folder)
    if not path.is_file():
        raise Refusal(_("There is no such file.")).at(str(path))
    with path.open("rb") as file:
        try:
            game = _replayed(file)
        except Refusal as fault:
            raise fault.at(str(path)) from None
        if links_from and links_from.head(1)[1] != opening_of(path):
            raise Refusal(_("{folder} holds another campaign than this backup.", folder=links_from.folder))
        prepare = partial(_prepare, links_from, {mark: _marked(file, mark) for mark in _MARKS})
        found(folder, game.state.name, _records(file), address, prepare)
    ledger = Ledger.open(folder)
    save_game(ledger.store, game, private=True)
    return ledger


def heading_of(path: Path) -> Heading:
    with path.open("rb") as file:
        return _heading(file.readline(_HEADING_BYTES))


def opening_of(path: Path) -> str:
    """The hash of its first entry, which tells one campaign from another."""
    with path.open("rb") as file:
        return digest(next(_records(file)).line)


def _marked(file: IO[bytes], mark: bytes) -> str | None:
    file.seek(0)
    found = (line.removeprefix(mark) for line in file if line.startswith(mark))
    return next((text.decode(errors="replace").strip() for text in found), None)


def _prepare(links_from: Ledger | None, rest: dict[bytes, str | None], store: Store) -> None:
    put_back(store.private.shared, rest[_INBOX_MARK])
    store.private.shared.set(LEFT_ORDERS, rest[_LEFT_ORDERS_MARK])
    store.private.shared.set(NAMED_BY_SETUP, rest[_SETUPS_PICTURE_MARK])
    if picture := rest[_PICTURE_MARK]:
        from ledger.inputs.pictures import kept_picture  # Pillow is slow to import

        with suppress(ValueError):  # edited by hand: play must go on
            keep_picture(store.private.shared, kept_picture(b64decode(picture)))
    set_hold(store.private.shared, Hold.RESTORED)
    if links_from is None:
        return
    for name in list(links_from.store.old_files):
        links_from.store.move_in(name)
    former = links_from.store.private
    store.private.adopt({name: value for name in SHARED_SETTINGS if (value := former.setting(name))})
    with former.shared.transaction(write=False) as source, store.private.shared.transaction() as target:
        merge_invitations(source, target)
        merge_addresses(source, target)


def _with_checksum(lines: Iterable[bytes]) -> Iterator[bytes]:
    checksum = sha256()
    for line in lines:
        checksum.update(line + b"\n")
        yield line + b"\n"
    yield _last_line(checksum.hexdigest()) + b"\n"


def _last_line(checksum: str) -> bytes:
    return compact({"sha256": checksum}).encode()


def _is_superseded(path: Path, ledger: Ledger) -> bool:
    """Whether the ledger holds everything that this file does."""
    if not path.is_file():
        return False
    if path.stat().st_size == 0:
        return True
    try:
        heading = heading_of(path)
    except Refusal:
        return False
    return heading.entries <= ledger.head()[0] and ledger.head(heading.entries) == heading


def _heading(line: bytes) -> Heading:
    if line.startswith(b'{"format":'):
        raise Refusal(
            _(
                "This is a public export, without the secrets that play needs. "
                "Look for a file that ends in .backup, in the campaign's folder “backups”."
            )
        )
    try:
        fields = json.loads(line)
        if fields[_KIND] > VERSION:
            raise Refusal(_("This backup was made by a newer version: upgrade campaign-ledger."))
        if type(fields["entries"]) is int and fields["entries"] > 0:
            return Heading(fields["entries"], fields["head"])
    except (*MALFORMED, RecursionError):
        pass
    raise Refusal(
        _(
            "This is not a campaign's backup. "
            "Look for a file that ends in .backup, in the campaign's folder “backups”."
        )
    )


def _records(file: IO[bytes]) -> Iterator[Record]:
    """Raises at the end if the file is not whole. Line ends may have been changed on the way."""
    file.seek(0)
    first = file.readline(_HEADING_BYTES)
    heading = _heading(first)
    checksum = sha256(first.rstrip(b"\r\n") + b"\n")
    for n in range(1, heading.entries + 1):
        text = file.readline().rstrip(b"\r\n")
        line, tab, private = text.partition(b"\t")
        if not tab:
            raise _not_whole()
        checksum.update(text + b"\n")
        yield Record(n, line, private)
    while (rest := file.readline()).startswith(_MARKS):
        checksum.update(rest.rstrip(b"\r\n") + b"\n")
    if (rest + file.read(_HEADING_BYTES)).strip() != _last_line(checksum.hexdigest()):
        raise _not_whole()


def _replayed(file: IO[bytes]) -> Game:
    for _record in _records(file):
        pass  # the checksum first, so that plain damage is called by its name
    try:
        voided = voided_by(record.line for record in chained(_records(file)))
    except MALFORMED:
        raise _not_whole() from None
    game = fold(None, with_their_secrets(_records(file)), voided, private=True)
    for record in _records(file):
        _check_order(record, game.rules)
    return game


def _check_order(record: Record, rules: RuleSet) -> None:
    """A fold reads only events, but the public tables word each order too."""
    try:
        entry_text(read_entry(record.line), rules)
    except UNREADABLE as fault:
        raise damaged(record.n, fault) from None


def _not_whole() -> Damaged:
    return Damaged(_("This backup is damaged or cut short, and nothing was restored. Try another copy."))
