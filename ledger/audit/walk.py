"""The whole audit, in one pass to learn the opened secrets and one to check each entry."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ledger.audit.auditor import Auditor, BrokenLink
from ledger.audit.findings import Audit
from ledger.core.history import MALFORMED
from ledger.errors import GameUnavailable, Refusal
from ledger.i18n import _

Lines = Callable[[], Iterator[bytes]]
Progress = Callable[[Iterator[bytes], int], Iterable[bytes]]


def audit_lines(lines: Lines, heads: list[str], progress: Progress) -> Audit:
    auditor = Auditor(missing_heads=heads)
    total = look_ahead(auditor, lines())
    audit = check_lines(auditor, progress(lines(), total), 1)
    return concluded(audit, total, auditor.missing_heads)


def look_ahead(auditor: Auditor, lines: Iterable[bytes]) -> int:
    """Gather the secrets that later lines open, and return the number of lines."""
    total = 0
    for total, line in enumerate(lines, start=1):
        auditor.look_ahead(total, line)
    return total


def check_lines(auditor: Auditor, lines: Iterable[bytes], first: int) -> Audit:
    for n, line in enumerate(lines, start=first):
        try:
            auditor.check(n, line)
        except BrokenLink as fault:
            auditor.withdraw_last()
            return _failed(auditor.audit, n - 1, fault.message)
        except GameUnavailable:
            raise
        except Refusal as fault:
            return _failed(auditor.audit, n, fault.message)
        except (*MALFORMED, RecursionError):
            problem = _("Its order or its events make no sense at this point of the campaign.")
            return _failed(auditor.audit, n, problem)
    return auditor.audit


def concluded(audit: Audit, total: int, missing_heads: list[str]) -> Audit:
    if not total:
        return _failed(audit, 1, _("The export is empty."))
    if audit.failed or not missing_heads:
        return audit
    problem = _(
        "No entry has the hash {hash}: the end was cut off, or the history was rewritten, "
        "or this export is older than that hash.",
        hash=missing_heads[0],
    )
    return _failed(audit, total + 1, problem)


def _failed(audit: Audit, n: int, problem: str) -> Audit:
    return replace(audit, failed=1, first_bad=n, problem=problem)
