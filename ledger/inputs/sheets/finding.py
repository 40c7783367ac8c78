"""Telling which sheet of which file holds each table."""

from collections.abc import Sequence
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.inputs.sheets.files import Grid, read_grids
from ledger.inputs.sheets.tables import Layout
from ledger.names import fold, suggesting


class Finder:
    def __init__(self, layouts: Sequence[Layout]) -> None:
        self._layouts = layouts
        self._read: dict[Path, list[Grid]] = {}

    def table(self, folder: Path, name: str, layout: Layout) -> Grid:
        """`name` is a file's, or "file#sheet"."""
        file, mark, sheet = name.rpartition("#")
        if mark and file.lower().endswith((".xlsx", ".xlsm")):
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
            tables = ", ".join(layout.name for layout in self._layouts)
            message = _(
                "No table is recognised here, by name or by headers. The tables are: {tables}.", tables=tables
            )
            raise Refusal(message).at(str(path))
        return found

    def _grids(self, path: Path) -> list[Grid]:
        if path not in self._read:
            self._read[path] = read_grids(
                path, lambda text: any(layout.key_of(text) for layout in self._layouts)
            )
        return self._read[path]

    def _among(self, grids: list[Grid], layout: Layout) -> Grid | None:
        used = [grid for grid in grids if grid.lines]
        found = [grid for grid in used if layout.is_titled(grid.sheet or "")]
        found = found or [grid for grid in used if self._layout_of(grid) is layout]
        if len(found) > 1:
            message = _(
                "The sheets {sheets} could each be the table “{table}”. Name one as in FILE.xlsx#SHEET.",
                sheets=listing(grid.sheet or "" for grid in found),
                table=layout.name,
            )
            raise Refusal(message).at(found[0].file)
        return found[0] if found else None

    def _layout_of(self, grid: Grid) -> Layout | None:
        for layout in self._layouts:
            if layout.is_titled(grid.sheet or ""):
                return layout
        best = max(self._layouts, key=lambda layout: layout.header(grid)[0])
        return best if best.header(grid)[0] > 1 else None
