"""Reading an export as a source of published lines."""

import codecs
from collections.abc import Iterator
from pathlib import Path


def lines_of_export(path: Path) -> Iterator[bytes]:
    """The lines as they were hashed, even if Windows has saved them again."""
    with path.open("rb") as export:
        is_utf16 = export.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        export.seek(0)
        lines = export.read().decode("utf-16", errors="replace").encode().split(b"\n") if is_utf16 else export
        for line in lines:
            if kept := line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n"):
                yield kept
