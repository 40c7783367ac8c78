"""The audit of `walk`, with the later part of a long campaign checked by a second process."""

from bisect import bisect_left
from functools import partial
from itertools import islice

from ledger import second_core
from ledger.audit.auditor import Auditor
from ledger.audit.findings import Audit
from ledger.audit.walk import Lines, Progress, check_lines, concluded, look_ahead
from ledger.core.engine import blank_game
from ledger.core.entry import read_entry
from ledger.core.history import advance, opening_of, voided_by
from ledger.core.seals import SecretSealed

# The second core must first replay the earlier part, so it takes less than half.
_EARLIER_SHARE = 0.57


def audit_on_two_cores(lines: Lines, heads: list[str], progress: Progress) -> Audit:
    auditor = Auditor(missing_heads=heads)
    total = look_ahead(auditor, lines())
    middle, remaining = _middle(auditor, total), lines()
    if middle == total:
        return concluded(check_lines(auditor, progress(remaining, total), 1), total, auditor.missing_heads)
    with second_core.started(partial(_check_later_part, auditor, lines, middle)) as later_part:
        audit = check_lines(auditor, progress(islice(remaining, middle), middle), 1)
        if audit.failed:
            return audit
        later = later_part()
    if later and later[0] == audit.head:
        missing = [head for head in auditor.missing_heads if head in later[2]]
        return concluded(audit.followed_by(later[1]), total, missing)
    # A failure is found again here, so that it is told the same way.
    return concluded(check_lines(auditor, remaining, middle + 1), total, auditor.missing_heads)


def _middle(auditor: Auditor, total: int) -> int:
    """The last entry of the earlier part: one that no void crosses."""
    index = bisect_left(auditor.opening_entries, total * _EARLIER_SHARE)
    if index < len(auditor.opening_entries) and second_core.is_worth_it(total):
        return auditor.opening_entries[index]
    return total


def _check_later_part(auditor: Auditor, lines: Lines, middle: int) -> tuple[str, Audit, list[str]] | None:
    """Takes the earlier part on trust, since the first core is checking it, and says on which hash."""
    voided = voided_by(islice(lines(), middle)) if auditor.voids_from else set()
    auditor.struck = set(voided)
    game = auditor.game = blank_game(opening_of(read_entry(next(lines()))))[0]
    remaining, sealed = lines(), SecretSealed.TYPE
    for line in islice(remaining, middle):
        entry = read_entry(line)
        auditor.adjustments.see(entry, game.state)
        advance(game, entry, line, auditor.known, voided=game.n + 1 in voided)
        auditor.watch.see(entry)
        for event in entry.events:
            if event["type"] == sealed:
                auditor.seals_given.add(event["seal"])
    auditor.audit.warnings.clear()
    trusted = auditor.audit.head = game.head
    audit = check_lines(auditor, remaining, middle + 1)
    return None if audit.failed else (trusted, audit, auditor.missing_heads)
