"""What players see, built from published entries alone."""

import ledger  # noqa: F401  (it keeps the moved import paths working)
