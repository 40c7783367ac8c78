"""Writing a starter setup in a folder, and saying what still keeps it from opening."""

from pathlib import Path
from typing import NamedTuple

from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.inputs.setup import read_setup
from ledger.inputs.starters import Wishes
from ledger.registry import rule_set
from ledger.store.founding import check_vacant

SETUP_FILE = "campaign.toml"


class Draft(NamedTuple):
    setup: Path
    faults: list[Refusal]  # a `SheetFault` has its path, sheet, row and column


def draft_setup(rules: str, wishes: Wishes) -> Draft:
    """Sheets may name what only the setup can declare, such as a unit type: so it is written all the same."""
    text, path = rule_set(rules).starter_for(wishes), wishes.folder / SETUP_FILE
    check_vacant(wishes.folder)
    if path.exists():
        message = _("This setup already exists. Open it with “campaign new”, or delete it first.")
        raise Refusal(message).at(str(path))
    try:
        data = text.encode()
    except UnicodeEncodeError:
        raise Refusal(_("A file's name here is not in UTF-8. Rename it, without accents.")) from None
    wishes.folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return Draft(path, faults_of(path))


def faults_of(setup: Path) -> list[Refusal]:
    try:
        read_setup(setup)
    except Refusal as refusal:
        return refusal.faults if isinstance(refusal, Refusals) else [refusal]
    return []
