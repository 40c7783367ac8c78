"""Reading a post as its player wrote it. It only proposes text in the order language: see docs/reading.md."""

from ledger.intake.reading.reader import read_in, read_post
from ledger.intake.reading.result import Passage, Proposed, Question, Reading

__all__ = ["Passage", "Proposed", "Question", "Reading", "read_in", "read_post"]
