"""What the desk shows once something is recorded. It is told from published lines alone."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from commands.desk.visit import Visit
from commands.service import Receipt
from ledger.core.history import Preimages
from ledger.core.ruleset import RuleSet
from ledger.language.writer import entry_prose
from projections.story import Passage, tell


class Recorded(NamedTuple):
    passages: list[Passage]
    warnings: list[str]
    head: str
    ended_turn: int | None
    backup: Path | None


def recorded(visit: Visit, receipt: Receipt) -> Recorded:
    """Whatever order ends a turn, a backup follows it."""
    passages = [
        in_prose(tell(line, receipt.rules, voided=receipt.voided), receipt.rules)
        for line in receipt.outcome.lines
    ]
    state = visit.service.public_game().state
    past = [passage.entry.turn for passage in passages if state.ended or passage.entry.turn < state.turn]
    ended_turn = max(past, default=None)
    backup = None if ended_turn is None else visit.service.back_up()
    warnings = [warning.text for warning in receipt.outcome.warnings]
    return Recorded(passages, warnings, receipt.head, ended_turn, backup)


def in_prose(passage: Passage, rules: RuleSet, opened: Preimages | None = None) -> Passage:
    return replace(passage, text=entry_prose(passage.entry, rules, opened))
