"""A revision's file, whichever kind it is."""

from pathlib import Path

from ledger import limits
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import parse_toml
from ledger.inputs.setup import located
from ledger.inputs.text import read_text
from ledger.rules.nations.revision.reading import edits_of_setup, edits_of_sheet
from ledger.rules.nations.revision.revising import Revise
from ledger.rules.nations.state import World

_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def read_revision(path: Path, because: str, state: World, opened: CampaignOpened) -> Revise | None:
    """The order that a file amounts to, or None if it changes nothing. Each refusal has its file and line."""
    if len(because) > limits.LINE_CHARACTERS:
        raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
    if not (reason := " ".join(because.encode(errors="replace").decode().split())):
        raise Refusal(_("A revision needs a reason, which everyone will see."), "N40")
    is_sheet = path.suffix.lower() in _SHEETS
    text = "" if is_sheet else read_text(path, limits.MAP_BYTES)
    with located(text, str(path)):
        if is_sheet:
            edits = edits_of_sheet(path, state)
        else:
            edits = edits_of_setup(parse_toml(text), path.parent, state, opened)
        order = Revise(because=reason, edits=edits)
        order.check(state)
    return order if edits else None
