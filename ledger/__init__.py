"""The record and the rules. The names here are the Python API, which docs/api.md describes."""

import sys
from typing import TYPE_CHECKING

from ledger import moved

sys.meta_path.insert(0, moved.Finder)

if TYPE_CHECKING:
    from ledger.audit import Audit, verify
    from ledger.campaign import Ledger
    from ledger.core.entry import Entry, read_entry
    from ledger.errors import Refusal, Unavailable
    from ledger.i18n import speaking
    from ledger.inputs.setup import parse_setup, read_setup
    from ledger.intake.submission import Outcome, Terms
else:
    # Each is imported when first asked for, so that auditing an export loads no store.
    _HOMES = {
        "ledger.audit": ("Audit", "verify"),
        "ledger.campaign": ("Ledger",),
        "ledger.core.entry": ("Entry", "read_entry"),
        "ledger.errors": ("Refusal", "Unavailable"),
        "ledger.i18n": ("speaking",),
        "ledger.inputs.setup": ("parse_setup", "read_setup"),
        "ledger.intake.submission": ("Outcome", "Terms"),
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return moved.resolve(f"{home}:{name}")
        return moved.lost_name(__name__, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Audit",
    "Entry",
    "Ledger",
    "Outcome",
    "Refusal",
    "Terms",
    "Unavailable",
    "parse_setup",
    "read_entry",
    "read_setup",
    "speaking",
    "verify",
]
