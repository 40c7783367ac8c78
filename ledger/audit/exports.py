"""Reading an export as a source of published lines."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ledger.audit.findings import Audit
from ledger.i18n import N_, _

GARBLED = N_(
    "This file was saved by PowerShell's “>”, which garbles accents, so that is the likely cause. "
    "Make it again with “campaign export --output FILE”, or download it from the site."
)
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def lines_of_export(path: Path) -> Iterator[bytes]:
    """The lines as they were hashed, even if Windows has saved them again."""
    with path.open("rb", buffering=2**20) as export:
        is_utf16 = export.read(2) in _UTF16
        export.seek(0)
        lines = export.read().decode("utf-16", errors="replace").encode().split(b"\n") if is_utf16 else export
        for line in lines:
            if kept := line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n"):
                yield kept


def blaming_powershell(audit: Audit, path: Path) -> Audit:
    """Name PowerShell's ">" as the cause of a failure on accents in a UTF-16 file: it garbles them."""
    if audit.first_bad is None:
        return audit
    with path.open("rb") as export:
        if export.read(2) not in _UTF16:
            return audit
    if next(islice(lines_of_export(path), audit.first_bad - 1, None), b"").isascii():
        return audit
    return replace(audit, problem=_(GARBLED))
