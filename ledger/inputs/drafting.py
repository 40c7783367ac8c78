"""Writing a starter setup in a folder, and saying what still keeps it from opening."""

from pathlib import Path
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.inputs.documents import parse_toml
from ledger.inputs.setup import resolve_setup
from ledger.inputs.sheets.notices import noticing
from ledger.inputs.starters import StarterOptions
from ledger.inputs.text import read_text
from ledger.registry import rule_set
from ledger.store.founding import check_vacant

SETUP_FILE = "campaign.toml"


class Starter(NamedTuple):
    setup: Path
    faults: list[Refusal]  # a `SheetFault` has its path, sheet, row and column
    notices: list[str]


def draft_setup(rules: str, options: StarterOptions) -> Starter:
    """Write a starter setup, even with faults: sheets may name a unit type that only it can declare."""
    with noticing() as notices:
        path = _written(rule_set(rules).starter(options), options.folder)
        return Starter(path, _faults_of(path), notices.lines())


def _written(text: str, folder: Path) -> Path:
    path = folder / SETUP_FILE
    check_vacant(folder)
    if path.exists():
        message = _("This setup already exists. Open it with “campaign new”, or delete it first.")
        raise Refusal(message).at(str(path))
    try:
        data = text.encode()
    except UnicodeEncodeError:
        raise Refusal(_("A file's name here is not in UTF-8. Rename it, without accents.")) from None
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _faults_of(setup: Path) -> list[Refusal]:
    """What keeps a setup from opening. None cites its lines, which the referee didn't write."""
    try:
        resolve_setup(parse_toml(read_text(setup, limits.MAP_BYTES)), setup.parent)
    except Refusal as refusal:
        return refusal.faults if isinstance(refusal, Refusals) else [refusal]
    return []
