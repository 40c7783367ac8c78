"""Revising a campaign's world from a file (N40), for the command line and the web alike."""

from pathlib import Path

from commands.service import Receipt, Service
from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.inputs.sheets.notices import noticing
from ledger.language.cautions import Caution
from ledger.names import REFEREE


def revise(service: Service, path: Path, because: str, *, dry_run: bool = False) -> Receipt:
    """The receipt's one entry tells each change. It has none if the file changes nothing."""
    ledger, notes = service.ledger, list[str]()

    def command(game: Game) -> Command | None:
        order, notes[:] = game.rules.read_revision(path, because, game.state, ledger.opened)
        return Command(REFEREE, order) if order else None

    with noticing() as notices:
        outcome = ledger.give(command, dry_run=dry_run)
    outcome.warnings += [Caution(None, line) for line in (*notices.lines(), *notes)]
    return service.settle(outcome, dry_run=dry_run)
