"""Reading a post as its player wrote it. It only proposes orders: see docs/reference/reading.md."""

from ledger.intake.reading.reader import read_in
from ledger.intake.reading.result import Reading

__all__ = ["Reading", "read_in"]  # docs/reference/reading.md shows them here
