"""Reading a revision's file, whether it is a setup, a map or a sheet."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ledger import limits
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import parse_toml
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import located, without_picture
from ledger.inputs.sheets.finding import TableFinder
from ledger.inputs.sheets.grid import SUFFIXES, SheetFault
from ledger.inputs.sheets.markdown import is_markdown
from ledger.inputs.sheets.notices import some
from ledger.inputs.text import read_text
from ledger.rules.nations.revision.reading import Changes, changes_of_map, changes_of_setup, changes_of_sheet
from ledger.rules.nations.revision.revising import Revise
from ledger.rules.nations.revision.wording import subject_of
from ledger.rules.nations.setup.sheet_layouts import LAYOUTS
from ledger.rules.nations.state import World

_MAPS = (".hexjson", ".json", ".geojson", ".tmx", ".tmj")


def read_revision(
    path: Path, because: str, state: World, opened: CampaignOpened
) -> tuple[Revise | None, list[str]]:
    """The order that a file amounts to, if any, and notes for the referee. A refusal has its line."""
    if len(because) > limits.LINE_CHARACTERS:
        raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
    if not (reason := " ".join(because.encode(errors="replace").decode().split())):
        raise Refusal(_("A revision needs a reason, which everyone will see."), "N40")
    is_sheet, is_map = (path.suffix.lower() in suffixes for suffixes in (SUFFIXES, _MAPS))
    text = "" if is_sheet or is_map else read_text(path, limits.MAP_BYTES)
    with located(text, str(path)):
        if is_sheet or is_markdown(text):
            changes = _changes_of_spreadsheet(path, state, opened)
        elif is_map:
            changes = changes_of_map(read_map(path), state, opened)
        else:
            changes = changes_of_setup(without_picture(parse_toml(text)), path.parent, state, opened)
        order = Revise(because=reason, edits=changes.edits, places=changes.places, file=changes.file)
        order.check(state)
    return order if order.edits or order.places or order.file else None, list(_notes(changes))


def _notes(changes: Changes) -> Iterator[str]:
    if changes.file and not (changes.edits or changes.places):
        yield _("This file changes nothing in play: it now says what was already decided.")
    if changes.outdated:
        yield _(
            "Changed since by other means, and kept so, since you haven't edited it in this file: {what}. "
            "To go back to what the file says, revise with only that table.",
            what=some(list(map(subject_of, changes.outdated))),
        )


def _changes_of_spreadsheet(path: Path, state: World, opened: CampaignOpened) -> Changes:
    """It holds units or a map. The opening's other sheets would pass for units that change nothing."""
    finder, tables = TableFinder(LAYOUTS), {}
    with suppress(Refusal):
        tables = finder.tables(path)
    for name, grid in () if "units" in tables else tables.items():
        if not (layout := finder.layout_for(name, grid)).signs and layout.is_complete(grid):
            message = _(
                "This sheet gives the state of play, which a revision doesn't change: use the order “adjust”."
            )
            raise Refusal(message, "N40")
    if tables:
        return changes_of_sheet(path, state, opened)
    try:
        board = read_map(path)
    except SheetFault:  # a map, with a fault
        raise
    except Refusal:
        return changes_of_sheet(path, state, opened)
    return changes_of_map(board, state, opened)
