"""Auditing a ledger from its published lines alone."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice

from ledger import second_core
from ledger.audit.auditor import Audit, Auditor, BrokenLink
from ledger.core.engine import blank_game
from ledger.core.entry import read_entry
from ledger.core.history import MALFORMED, advance, opening_of, voided_by
from ledger.errors import Refusal
from ledger.i18n import _

__all__ = ["Audit", "verify"]

Lines = Callable[[], Iterator[bytes]]

# The second core must first replay the earlier part, so it takes less than half.
_EARLIER_SHARE = 0.62


def verify(
    lines: Lines,
    head: str | None = None,
    progress: Callable[[Iterator[bytes], int], Iterable[bytes]] = lambda lines, total: lines,
    *,
    two_cores: bool = False,
) -> Audit:
    """`lines` is called more than once, since what opens a secret comes after its use.

    With `two_cores` it must be something that can be pickled.
    """
    auditor, total = Auditor(), 0
    for total, line in enumerate(lines(), start=1):
        auditor.look_ahead(total, line)
    if not total:
        return _fail(auditor.audit, 1, _("The export is empty."))
    wanted = head.strip().lower() if head is not None else None
    middle = _middle(auditor, total) if two_cores and second_core.is_worth_it(total) else total
    remaining = lines()
    with ExitStack() as stack:
        if middle < total:
            later_part = stack.enter_context(
                second_core.started(partial(_check_later_part, auditor, lines, middle, wanted))
            )
        audit, found = _check(auditor, progress(islice(remaining, middle), middle), 1, wanted)
        if middle < total and not audit.failed:
            later = later_part()
            if later and later[0] == audit.head:
                audit, found_later = audit.followed_by(later[1]), later[2]
            else:  # a failure is found again here, so that it is told the same way
                audit, found_later = _check(auditor, remaining, middle + 1, wanted)
            found = found or found_later
    if wanted is None or found or audit.failed:
        return audit
    problem = _(
        "No entry has the hash {hash}: the end was cut off, or the history was rewritten.", hash=wanted
    )
    return _fail(audit, total + 1, problem)


def _check(auditor: Auditor, lines: Iterable[bytes], first: int, wanted: str | None) -> tuple[Audit, bool]:
    """The audit so far, and whether one of these lines has the wanted hash."""
    audit, found = auditor.audit, False
    for n, line in enumerate(lines, start=first):
        try:
            auditor.check(n, line)
        except BrokenLink as fault:
            auditor.withdraw_last()
            return _fail(audit, n - 1, fault.message), found
        except Refusal as fault:
            return _fail(audit, n, fault.message), found
        except (*MALFORMED, RecursionError):
            problem = _("Its order or its events make no sense at this point of the campaign.")
            return _fail(audit, n, problem), found
        found = found or audit.head == wanted
    return audit, found


def _middle(auditor: Auditor, total: int) -> int:
    """The last entry of the earlier part: one that no void crosses."""
    index = bisect_left(auditor.opening_entries, total * _EARLIER_SHARE)
    return auditor.opening_entries[index] if index < len(auditor.opening_entries) else total


def _check_later_part(
    auditor: Auditor, lines: Lines, middle: int, wanted: str | None
) -> tuple[str, Audit, bool] | None:
    """Takes the earlier part on trust, since the first core is checking it, and says on which hash."""
    voided = voided_by(islice(lines(), middle)) if auditor.voids_from else set()
    game = auditor.game = blank_game(opening_of(read_entry(next(lines()))))[0]
    remaining = lines()
    for line in islice(remaining, middle):
        advance(game, read_entry(line), line, auditor.known, voided=game.n + 1 in voided)
    trusted = auditor.audit.head = game.head
    audit, found = _check(auditor, remaining, middle + 1, wanted)
    return None if audit.failed else (trusted, audit, found)


def _fail(audit: Audit, n: int, problem: str) -> Audit:
    return replace(audit, failed=1, first_bad=n, problem=problem)
