"""Revising a campaign's world (N40) or its drawing from a file, for the command line and the web alike."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from commands.service import Receipt, Service
from ledger import limits
from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.core.model import Json
from ledger.core.picture import PictureFile
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import parse_toml
from ledger.inputs.pictures import is_picture, read_picture
from ledger.inputs.setup import located, named_picture, picture_name, resolve_setup, without_picture
from ledger.inputs.sheets.notices import noticing
from ledger.inputs.text import read_text
from ledger.intake.message import Outcome
from ledger.language.cautions import Caution
from ledger.names import REFEREE
from ledger.store.picture import NAMED_BY_SETUP, keep_picture
from projections.story import tell


class Revision(NamedTuple):
    receipt: Receipt  # its one entry tells each change to the world. It has none if there is none
    picture: str | None  # what becomes of the drawing, which no entry tells

    def changes(self) -> list[str]:
        lines, rules = self.receipt.outcome.lines, self.receipt.rules
        return [*(tell(lines[0], rules).events if lines else ()), *filter(None, [self.picture])]


def revise(service: Service, path: Path, because: str, *, dry_run: bool = False) -> Revision:
    if is_picture(path):
        told = change_picture(service, read_picture(path), dry_run=dry_run)
        return Revision(service.settle(Outcome(), dry_run=dry_run), told)
    ledger, notes = service.ledger, list[str]()

    def command(game: Game) -> Command | None:
        order, notes[:] = game.rules.read_revision(path, because, game.state, ledger.opened)
        return Command(REFEREE, order) if order else None

    text = read_text(path, limits.MAP_BYTES) if path.suffix.lower() == ".toml" else ""
    with located(text, str(path)):
        data = parse_toml(text)
        names_picture, file = picture_name(data) is not None, named_picture(data, path.parent)
    is_only_picture = names_picture and _changes_no_rule(service, without_picture(data), path.parent)
    with noticing() as notices:
        outcome = Outcome() if is_only_picture else ledger.give(command, dry_run=dry_run)
    outcome.warnings += [Caution(None, line) for line in (*notices.lines(), *notes)]
    # A whole setup that names the same drawing as last time doesn't undo a change that was made since.
    is_whole, last = "rules" in data, ledger.store.private.for_play.setting(NAMED_BY_SETUP)
    is_new = names_picture and not (is_whole and file and file.picture.digest == last)
    told = change_picture(service, file, by_setup=is_whole, dry_run=dry_run) if is_new else None
    return Revision(service.settle(outcome, dry_run=dry_run), told)


def change_picture(
    service: Service, file: PictureFile | None, *, by_setup: bool = False, dry_run: bool = False
) -> str | None:
    """With no file, the drawing is removed. Returns what that changes, if anything."""
    before = service.ledger.picture()
    if not dry_run:
        keep_picture(service.ledger.store.private.for_play, file, by_setup=by_setup)
        service.refresh_if_possible()
        service.written()
    if file is None:
        return _("The drawing is removed from the map.") if before else None
    return _("The new drawing goes under the map, for all to see.") if file.picture != before else None


def _changes_no_rule(service: Service, data: Json, folder: Path) -> bool:
    """Some games are never revised, but their own setup may still bring a drawing."""
    if data and "revise" not in service.ledger.rules.orders:
        with suppress(Refusal):
            return resolve_setup(data, folder).setup == service.ledger.opened.setup
    return not data
