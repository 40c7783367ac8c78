"""Telling which sheet of which file holds each table."""

from collections.abc import Sequence
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.inputs.sheets.files import read_grids
from ledger.inputs.sheets.grid import HEADER_WITHIN, SUFFIXES, Grid, SheetFault
from ledger.inputs.sheets.layouts import Layout
from ledger.names import fold, suggesting


class NoTable(Refusal):
    """A file holds none of the tables."""


class TableFinder:
    """Finds the sheet that holds a table, and reads each file once."""

    def __init__(self, layouts: Sequence[Layout]) -> None:
        self._layouts = layouts
        self._read: dict[Path, list[Grid]] = {}

    def table(self, folder: Path, name: str, layout: Layout) -> Grid:
        """`name` is a file's, or "file#sheet"."""
        file, mark, sheet = name.rpartition("#")
        if mark and file.lower().endswith((*SUFFIXES, ".txt")):
            grids = {grid.sheet or "": grid for grid in self._grids(folder / file)}
            for title, grid in grids.items():
                if fold(title) == fold(sheet):
                    return grid
            message = suggesting(_("There is no sheet “{sheet}”.", sheet=sheet), sheet, grids)
            raise Refusal(message).at(str(folder / file))
        every = self._grids(folder / name)
        if len(used := [grid for grid in every if grid.lines] or every[:1]) == 1:
            return used[0]
        if found := self._among(used, layout):
            return found
        message = _(
            "No sheet here holds the table “{table}”. Name it as in FILE.xlsx#SHEET.", table=layout.name
        )
        raise Refusal(message).at(str(folder / name))

    def tables(self, path: Path, but: Sequence[str] = ()) -> dict[str, Grid]:
        """Every table that a file holds, by its layout's name."""
        grids = self._grids(path)
        wanted = [layout for layout in self._layouts if layout.name not in but]
        found = {layout.name: grid for layout in wanted if (grid := self._among(grids, layout))}
        if not found and not but:
            tables = ", ".join(dict.fromkeys(layout.name for layout in self._layouts))
            message = _(
                "No table is recognised here, by name or by headers. The tables are: {tables}.", tables=tables
            )
            raise NoTable(message).at(str(path))
        return found

    def _grids(self, path: Path) -> list[Grid]:
        if path not in self._read:
            self._read[path] = read_grids(
                path,
                lambda text: any(layout.key_of(text) or layout.is_sign(text) for layout in self._layouts),
            )
        return self._read[path]

    def _among(self, grids: list[Grid], layout: Layout) -> Grid | None:
        used = [grid for grid in grids if grid.lines]
        found = [grid for grid in used if layout.name in self._tables_in(grid, alone=len(used) == 1)]
        found = [grid for grid in found if layout.is_titled(grid.sheet or "")] or found
        found = [grid for grid in found if self.layout_for(layout.name, grid).is_complete(grid)] or found
        if len(found) > 1:
            message = _(
                "The sheets {sheets} could each be the table “{table}”. Name one as in FILE.xlsx#SHEET.",
                sheets=listing(grid.sheet or "" for grid in found),
                table=layout.name,
            )
            raise Refusal(message).at(found[0].file)
        return found[0] if found else None

    def _tables_in(self, grid: Grid, *, alone: bool) -> list[str]:
        """The tables that a sheet holds, by its title, then its headers. A file's name settles a doubt."""
        titled = [layout for layout in self._layouts if layout.is_titled(grid.sheet or "")]
        # Among other sheets, any list of nations would pass for a table whose columns are data.
        candidates = titled or [
            layout
            for layout in self._layouts
            if layout.header(grid)[0] > 1 or (alone and layout.signs and layout.is_complete(grid))
            if alone or not layout.signs or any(map(layout.is_sign, layout.headers(grid)))
        ]
        if not candidates:
            return []
        best = max(candidates, key=lambda layout: _likeness(layout, grid))
        if best.signs or not best.is_complete(grid):
            self._check_upright(grid)
        pairs = [(layout, layout.shares_with) for layout in self._layouts if layout.shares_with]
        for pair in pairs:
            if best in pair and all(layout.is_complete(grid) for layout in pair):
                return [layout.name for layout in pair]
        return [best.name]

    def _check_upright(self, grid: Grid) -> None:
        turned = grid._replace(lines=[(1, [cells[0] for _number, cells in grid.lines[:HEADER_WITHIN]])])
        if any(layout.is_complete(turned) for layout in self._layouts if not layout.signs):
            message = _(
                "This table's headers run down its first column. They must run along a row: "
                "copy the table, and paste it with “Transpose”."
            )
            raise SheetFault(message, None, grid)

    def layout_for(self, name: str, grid: Grid) -> Layout:
        """Which of a table's layouts this grid has."""
        layouts = [layout for layout in self._layouts if layout.name == name]
        return max(layouts, key=lambda layout: _likeness(layout, grid))


def _likeness(layout: Layout, grid: Grid) -> int:
    is_named = layout.is_titled(Path(grid.file).stem)
    return layout.header(grid)[0] + len(layout.required) * layout.is_complete(grid) + is_named
