"""Revising a campaign's world from a file (N40), for the command line and the web alike."""

from pathlib import Path

from commands.service import Receipt, Service
from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.sheets.notices import noticing
from ledger.language.cautions import Caution
from ledger.names import REFEREE
from ledger.rules.nations.revision.files import read_revision
from ledger.rules.nations.state import World


def revise(service: Service, path: Path, because: str, *, dry_run: bool = False) -> Receipt:
    """The receipt's one entry tells each change. It has none if the file changes nothing."""
    ledger, notes = service.ledger, list[str]()

    def command(game: Game) -> Command | None:
        if not isinstance(game.state, World):
            raise Refusal(
                _("Only a nation game is revised. To change a house rule here, use the order “amend”.")
            )
        order, notes[:] = read_revision(path, because, game.state, ledger.opened)
        return Command(REFEREE, order) if order else None

    with noticing() as notices:
        outcome = ledger.give(command, dry_run=dry_run)
    outcome.warnings += [Caution(None, line) for line in (*notices.lines(), *notes)]
    return service.settle(outcome, dry_run=dry_run)
