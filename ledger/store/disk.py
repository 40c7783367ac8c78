"""Files and folders that several processes share, and that must outlast a crash."""

import errno
import os
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ledger.errors import Unavailable
from ledger.i18n import _

WAIT_SECONDS = 120


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """One holder at a time, where the system can lock a folder. A killed holder lets go. Not re-entrant."""
    with ExitStack() as held:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            _wait_for(descriptor)
        yield


def _wait_for(descriptor: int) -> None:
    if sys.platform != "win32":
        import fcntl

        give_up = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < give_up:
            with suppress(BlockingIOError):
                return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(0.01)
        raise still_busy()
    return None


def still_busy() -> Unavailable:
    return Unavailable(_("Others keep writing to this campaign. Nothing was changed: try again."))


def can_write(path: Path) -> bool:
    """Whether SQLite could change this file, which takes making others beside it."""
    return os.access(path.resolve().parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def put_in_place(draft: Path, path: Path, *, replace: bool) -> None:
    """Give a finished file its name in one step, and make the name last."""
    if replace:
        draft.replace(path)
    else:
        try:
            os.link(draft, path)
        except FileExistsError:
            raise
        except OSError:  # a file system without hard links
            draft.rename(path)
        draft.unlink(missing_ok=True)
    with suppress(OSError), ExitStack() as opened:  # not every system can sync a folder
        descriptor = os.open(path.parent, os.O_RDONLY)
        opened.callback(os.close, descriptor)
        os.fsync(descriptor)


def write_whole(path: Path, parts: Iterable[bytes], *, replace: bool) -> None:
    """A private file, which a crash leaves whole or absent."""
    descriptor, name = tempfile.mkstemp(prefix=".backup-", suffix=".draft", dir=path.parent)  # mode 0600
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(descriptor)
        put_in_place(Path(name), path, replace=replace)
    finally:
        Path(name).unlink(missing_ok=True)


def unwritable(path: Path, error: OSError) -> Unavailable:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return disk_full(path)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return read_only(path)
    return Unavailable(
        _("{file} can't be written ({cause}). Nothing was changed.", file=path, cause=error.strerror)
    )


def disk_full(path: Path | None) -> Unavailable:
    return Unavailable(
        _(
            "{file} can't be written: the disk is full, or failing. Nothing was changed: "
            "make room, and try again.",
            file=path,
        )
    )


def read_only(path: Path | None) -> Unavailable:
    return Unavailable(
        _("{file} can't be written: it or its folder is read-only. Nothing was changed.", file=path)
    )
