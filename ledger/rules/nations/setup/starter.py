"""A commented setup that opens as it is, for a referee to edit."""

from collections.abc import Iterator, Sequence

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.board import Board
from ledger.inputs.maps.files import read_map
from ledger.inputs.maps.grids import grid_name
from ledger.inputs.sheets.finding import Finder
from ledger.inputs.starters import Wishes, comment, heading, toml_key, toml_list, toml_text
from ledger.names import check_actor_name
from ledger.rules.nations.setup.metropoles import place_metropoles
from ledger.rules.nations.setup.sheet_layouts import LAYOUTS

_NATIONS = ("Avalon", "Brume")
_POPULATION = 40_000


def write_starter(wishes: Wishes) -> str:
    if wishes.sheets and (wishes.nations or not wishes.map):
        raise Refusal(
            _("Sheets name the nations and their cells: give --sheet with --map, and without --nations.")
        )
    names = wishes.nations or _NATIONS
    for index, name in enumerate(names):
        check_actor_name(name, names[:index])
    parts = [_heading(wishes)]
    if wishes.map:
        board = read_map(wishes.map)
        parts.append(_map_file(wishes, board))
        parts += [_opening(wishes)] if wishes.sheets else _nations_on(board, names)
    else:
        parts += _sketched_world(names)
    if wishes.turn and not wishes.sheets:
        parts.append(f"[opening]\nturn = {wishes.turn}")
    return "\n\n".join([*parts, _unit_types()]) + "\n"


def _heading(wishes: Wishes) -> str:
    return "\n".join(
        [
            heading("nations", wishes),
            "",
            "[house_rules]",
            comment(_("Roll initiative again after each pair of strikes.")),
            "initiative_each_round = false",
            comment(_("Dice grow with the armies, which keeps large battles uncertain.")),
            "scaled_die = false",
            comment(_("A nation attacks only the cells that border its own.")),
            "adjacent_attacks_only = false",
        ]
    )


def _map_file(wishes: Wishes, board: Board) -> str:
    assert wishes.map is not None
    size = comment(_("Cells: {cells}. Borders: {borders}.", cells=len(board.cells), borders=board.borders))
    return f"[map]\n{size}\nfile = {toml_text(wishes.path_to(wishes.map))}"


def _opening(wishes: Wishes) -> str:
    finder = Finder(LAYOUTS)
    sources: dict[str, str] = {}
    for path in wishes.sheets:
        for table, grid in finder.tables(path).items():
            if table in sources:
                raise Refusal(
                    _("The table “{table}” is already in {file}.", table=table, file=sources[table])
                ).at(grid.place)
            sources[table] = wishes.path_to(path) + ("" if grid.sheet is None else f"#{grid.sheet}")
    lines = [
        comment(
            _("A campaign already under way: the turn to play next, and the sheets that give its state.")
        ),
        "[opening]",
        f"turn = {wishes.turn or 1}",
    ]
    for layout in LAYOUTS:
        source = sources.get(layout.name)
        lines.append(f"{layout.name} = {toml_text(source)}" if source else f'# {layout.name} = "….csv"')
    return "\n".join(lines)


def _nations_on(board: Board, names: Sequence[str]) -> Iterator[str]:
    for name, cells in zip(names, place_metropoles(board, len(names)), strict=True):
        people = sum(board.cells[cell].population or 0 for cell in cells)
        labels = [board.cells[cell].label or cell for cell in cells]
        yield _nation(name, cells, [], max(people, _POPULATION), name == names[0], labels)


def _sketched_world(names: Sequence[str]) -> Iterator[str]:
    """For each nation a capital with six cells round it, and a march that touches the next nation's."""
    lands = [[grid_name(index, row) for row in range(8)] for index in range(len(names))]
    lines = [
        comment(_("Each cell and its neighbours; one direction is enough. For a map file, write instead:")),
        '#   [map]\n#   file = "world.tmx"',
        "[map.borders]",
    ]
    for index, cells in enumerate(lands):
        beyond = [land[7] for land in lands[index + 1 : index + 2]]
        lines += [f"{cells[0]} = {toml_list(cells[1:7])}", f"{cells[7]} = {toml_list(cells[1:3] + beyond)}"]
    yield "\n".join(lines)
    for name, cells in zip(names, lands, strict=True):
        yield _nation(name, cells[:7], cells[7:], _POPULATION, name == names[0], cells[:7])


def _nation(
    name: str, metropole: list[str], cells: list[str], people: int, explained: bool, labels: list[str]
) -> str:
    def note(text: str) -> list[str]:
        return [comment(text)] if explained else []

    return "\n".join(
        [
            f"[nations.{toml_key(name)}]",
            f"capital = {toml_text(metropole[0])}",
            *note(_("Exactly 7 connected cells, with the capital. They can never be invaded.")),
            f"metropole = {toml_list(metropole)}",
            *([comment(", ".join(labels))] if labels != metropole else []),
            *note(_("Its other cells, which can be attacked.")),
            f"cells = {toml_list(cells)}",
            *note(_("Money is in UM; the income comes as each turn ends.")),
            f"treasury = 100\nincome = 10\npopulation = {people}\nhappiness = 100",
            *note(_("The unit types are elite, medium, basic, militia and improvised.")),
            "reserve = { elite = 2, medium = 6, basic = 10 }",
            *note(f"garrisons = {{ {toml_key(metropole[0])} = {{ basic = 4 }} }}"),
        ]
    )


def _unit_types() -> str:
    explanation = _(
        "A type needs a cost to be recruited. New types also need a tier, an attack and a defence."
    )
    return f"{comment(explanation)}\n[units.basic]\ncost = 15\nmen = 200"
