"""A commented setup that opens as it is, on its own map or on a referee's."""

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.files import read_map
from ledger.inputs.maps.grids import grid_name, grid_rows
from ledger.inputs.starters import StarterOptions, comment, heading, toml_text
from ledger.rules.operations.grid import position

_ROWS = ("..uu..", ".#uuu.", "...u#.", "......")
_CELLS = ("A1", "C4", "F4", "D2", "B1", "E2")  # those that the starter names

_STARTER = """\
{heading}

[house_rules]
{stealth}
literal_stealth = false

[map]
{map}

{places}
[places]
{A1} = "granary"
{C4} = "forge"
{F4} = "tower"

{assets}
[assets]
{D2} = ["medicine"]

[sides.Garde.troops.Piques]
soldiers = 200
cell = "{B1}"
{commander}
commander = "Ygul"
assets = ["cattle", "grain"]

[sides.Garde.troops.Archers]
soldiers = 50
cell = "{A1}"
archers = true
{scores}
combat = 55

[sides.Horde.troops.Loups]
soldiers = 160
cell = "{E2}"
{strategist}
strategist = 60
assets = ["cattle", "cattle"]

[sides.Horde.troops.Guet]
soldiers = 25
cell = "{F4}"
assets = ["horses", "grain"]

{kinds}
# [commanders.Maud]
# morale = 10
# consolidates = true
#
# [places.mill]
# feeds = true
# defence_combat = 5
#
# [assets.biscuit]
# feeds = 8

{victory}
# [victory]
# hold = ["{D2}"]
# day = 5
# last_side_standing = true
"""


def write_starter(options: StarterOptions) -> str:
    if options.map:
        cells = _moved_onto(grid_rows(read_map(options.map, squares=True)))
        field = [f"file = {toml_text(options.path_to(options.map))}"]
    else:
        cells = {cell: cell for cell in _CELLS}
        field = [
            comment(_('Columns run from A and rows from 1: "." is open, "u" urban and "#" impassable.')),
            comment(_('For a Tiled map, write file = "valley.tmx" instead.')),
            *("rows = [", *(f'  "{row}",' for row in _ROWS), "]"),
        ]
    return _STARTER.format(
        heading=heading("operations", options),
        stealth=comment(
            _("With true, urban moves stay hidden when the D4 is under the number of enemy towers.")
        ),
        map="\n".join(field),
        places=comment(_("One place a cell: forge, tower or granary.")),
        assets=comment(_("What lies on the ground: horses, cattle, grain or medicine.")),
        commander=comment(_("Ygul, Fren or Xargul.")),
        scores=comment(_("Combat and morale are 50 unless set.")),
        strategist=comment(_("The mind score of its strategist.")),
        kinds=comment(_("Your own commanders, places and assets are made of the built-in ones' effects.")),
        victory=comment(_("Without a victory condition, the referee ends the campaign.")),
        **cells,
    )


def _moved_onto(rows: list[str]) -> dict[str, str]:
    """Each cell that the starter names becomes the nearest passable one in the same part of the map."""
    free = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "#"]
    if len(free) < len(_CELLS):
        raise Refusal(_("This map has too few passable cells for the starter's troops and places."))
    moved = {}
    for cell in _CELLS:
        x, y = position(cell)
        x, y = x * (len(rows[0]) - 1) // (len(_ROWS[0]) - 1), y * (len(rows) - 1) // (len(_ROWS) - 1)
        nearest = min((abs(column - x) + abs(row - y), column, row) for column, row in free)[1:]
        free.remove(nearest)
        moved[cell] = grid_name(*nearest)
    return moved
