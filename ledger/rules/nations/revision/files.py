"""A revision's file, whichever kind it is."""

from contextlib import suppress
from pathlib import Path

from ledger import limits
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import parse_toml
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import located
from ledger.inputs.sheets.finding import Finder
from ledger.inputs.sheets.grid import SUFFIXES, SheetFault
from ledger.inputs.sheets.markdown import is_markdown
from ledger.inputs.text import read_text
from ledger.rules.nations.revision.edit import Edit
from ledger.rules.nations.revision.reading import edits_of_map, edits_of_setup, edits_of_sheet
from ledger.rules.nations.revision.revising import Revise
from ledger.rules.nations.setup.sheet_layouts import LAYOUTS
from ledger.rules.nations.state import World

_MAPS = (".hexjson", ".json", ".geojson", ".tmx", ".tmj")


def read_revision(path: Path, because: str, state: World, opened: CampaignOpened) -> Revise | None:
    """The order that a file amounts to, or None if it changes nothing. Each refusal has its file and line."""
    if len(because) > limits.LINE_CHARACTERS:
        raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
    if not (reason := " ".join(because.encode(errors="replace").decode().split())):
        raise Refusal(_("A revision needs a reason, which everyone will see."), "N40")
    is_sheet, is_map = (path.suffix.lower() in suffixes for suffixes in (SUFFIXES, _MAPS))
    text = "" if is_sheet or is_map else read_text(path, limits.MAP_BYTES)
    with located(text, str(path)):
        if is_sheet or is_markdown(text):
            edits = _edits_of_spreadsheet(path, state, opened)
        elif is_map:
            edits = edits_of_map(read_map(path), state, opened)
        else:
            edits = edits_of_setup(parse_toml(text), path.parent, state, opened)
        order = Revise(because=reason, edits=edits)
        order.check(state)
    return order if edits else None


def _edits_of_spreadsheet(path: Path, state: World, opened: CampaignOpened) -> list[Edit]:
    """It holds units or a map. The opening's other sheets would pass for units that change nothing."""
    finder, tables = Finder(LAYOUTS), {}
    with suppress(Refusal):
        tables = finder.tables(path)
    for name, grid in () if "units" in tables else tables.items():
        if not (layout := finder.layout_for(name, grid)).signs and layout.is_complete(grid):
            message = _(
                "This sheet gives the state of play, which a revision doesn't change: use the order “adjust”."
            )
            raise Refusal(message, "N40")
    if tables:
        return edits_of_sheet(path, state)
    try:
        board = read_map(path)
    except SheetFault:  # a map, with a fault
        raise
    except Refusal:
        return edits_of_sheet(path, state)
    return edits_of_map(board, state, opened)
