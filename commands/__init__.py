"""The command line, and the web routes that write."""

import ledger  # noqa: F401  (it keeps the moved import paths working)
