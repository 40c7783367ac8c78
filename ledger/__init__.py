"""The record and the rules. The names here are the Python API, which docs/api.md describes."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledger.audit import verify
    from ledger.audit.findings import Audit
    from ledger.campaign import Ledger
    from ledger.core.entry import Entry, read_entry
    from ledger.errors import Refusal, Unavailable
    from ledger.i18n import speaking
    from ledger.inputs.setup import parse_setup, read_setup
    from ledger.intake.message import Outcome, Terms
else:
    # Each is imported when first asked for, so that auditing an export loads no store.
    _HOMES = {
        "ledger.audit": ("verify",),
        "ledger.audit.findings": ("Audit",),
        "ledger.campaign": ("Ledger",),
        "ledger.core.entry": ("Entry", "read_entry"),
        "ledger.errors": ("Refusal", "Unavailable"),
        "ledger.i18n": ("speaking",),
        "ledger.inputs.setup": ("parse_setup", "read_setup"),
        "ledger.intake.message": ("Outcome", "Terms"),
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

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
