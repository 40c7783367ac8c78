"""Reading a post as its player wrote it. It only proposes text in the order language: see docs/reading.md."""

from ledger.intake.reading.reader import read_in
from ledger.intake.reading.result import Reading

__all__ = ["Reading", "read_in"]  # docs/reading.md shows them here
