"""Auditing a ledger from its published lines alone. To see what is checked, start with `walk`."""

from collections.abc import Iterable

from ledger.audit.auditor import Audit
from ledger.audit.two_cores import audit_on_two_cores
from ledger.audit.walk import Lines, Progress, audit_lines

__all__ = ["Audit", "verify"]


def verify(
    lines: Lines,
    head: str | Iterable[str] | None = None,
    progress: Progress = lambda lines, total: lines,
    *,
    two_cores: bool = False,
) -> Audit:
    """`head` is a hash that must be in the chain, or several.

    `lines` is called more than once. With `two_cores` it must be something that can be pickled.
    """
    heads = [given.strip().lower() for given in ([head] if isinstance(head, str) else head or ())]
    return (audit_on_two_cores if two_cores else audit_lines)(lines, heads, progress)
