"""Auditing a ledger from its published lines alone. To see what is checked, start with `walk`."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from ledger.audit.exports import blaming_powershell, lines_of_export
from ledger.audit.findings import Audit
from ledger.audit.two_cores import audit_on_two_cores
from ledger.audit.walk import Lines, Progress, audit_lines


def verify(
    lines: Lines | str | PathLike[str] | Iterable[bytes],
    head: str | Iterable[str] | None = None,
    progress: Progress = lambda lines, total: lines,
    *,
    two_cores: bool = False,
) -> Audit:
    """Audit an export's file, its lines, or a function that gives them anew at each call.

    `head` is a hash that must be in the chain, or several. With `two_cores`, a function must be picklable.
    """
    heads = [given.strip().lower() for given in ([head] if isinstance(head, str) else head or ())]
    audit = audit_on_two_cores if two_cores else audit_lines
    if isinstance(lines, str | PathLike):
        return blaming_powershell(audit(partial(lines_of_export, Path(lines)), heads, progress), Path(lines))
    if not callable(lines):
        lines = partial(iter, [kept for line in lines if (kept := line.rstrip(b"\r\n"))])
    return audit(lines, heads, progress)
