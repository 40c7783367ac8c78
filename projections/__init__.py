"""What players see, built from published entries alone."""

import sys
from importlib import import_module

import ledger  # noqa: F401  (it keeps the moved import paths working)


def _import_sqlite_utils_alone() -> None:
    """It imports numpy and pandas if it finds them, which would add a third to every command's start."""
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("sqlite_utils")
    finally:
        for name in hidden:
            del sys.modules[name]


_import_sqlite_utils_alone()
