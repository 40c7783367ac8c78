"""`--output`: the exact bytes in a file, where a shell's `>` may encode them again."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from ledger.errors import Refusal
from ledger.i18n import N_, _

_IRREPLACEABLE = (b"SQLite format 3\0", b'{"campaign-ledger backup"')

output_option = click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    callback=lambda _ctx, _option, path: None if str(path) == "-" else path,
    help=N_("Write to this file. Prefer it to “>”, with which Windows PowerShell garbles accents."),
)


def save(path: Path | None, chunks: Iterable[bytes]) -> None:
    """Write a file whole or not at all, and never over a database or a backup. With no path, print."""
    if path is None:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
        return
    from ledger.store.disk import put_in_place, unwritable

    draft = path.parent / f"{path.name}.draft"
    try:
        if path.name.endswith(("-wal", "-shm")) or (
            path.is_file() and _start(path).startswith(_IRREPLACEABLE)
        ):
            raise Refusal(_("This is a database or a backup. Choose another name.")).at(str(path))
        is_device = path.exists() and not path.is_file()
        with (path if is_device else draft).open("wb") as file:
            file.writelines(chunks)
        if not is_device:
            put_in_place(draft, path, replace=True)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        if draft.is_file():
            draft.unlink()


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(32)
