"""A commented setup that opens as it is, for a referee to edit."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.i18n.terminal import terminal_or_page
from ledger.inputs.maps.board import Board
from ledger.inputs.maps.files import MapFile, read_map_file
from ledger.inputs.maps.grids import grid_name
from ledger.inputs.maps.spreadsheet import blank_grid
from ledger.inputs.sheets.grid import Grid
from ledger.inputs.sheets.notices import notice
from ledger.inputs.starters import StarterOptions, comment, heading, toml_key, toml_list, toml_text
from ledger.names import check_actor_name
from ledger.rules.nations.setup import starter_sheets
from ledger.rules.nations.setup.metropoles import metropoles_of_states, place_metropoles
from ledger.rules.nations.setup.sheet_tables import types_in
from ledger.rules.nations.setup.starter_actions import actions, resources
from ledger.rules.nations.units import built_in_types, unit_lexicon

_NATIONS = ("Avalon", "Brume")
_POPULATION = 40_000


def write_starter(options: StarterOptions) -> str:
    drawn = (
        MapFile(blank_grid(options.grid), {}) if options.grid else options.map and read_map_file(options.map)
    )
    grids = starter_sheets.find_tables(options)
    has_nations = bool(grids.keys() & {"nations", "territory"})
    if has_nations and (options.players or not drawn):
        raise Refusal(
            terminal_or_page(
                _("Sheets name the nations and their cells: give --sheet with --map, and without --nations."),
                _("These sheets name the nations and their cells: send the map with them."),
            )
        )
    names = options.players or _NATIONS
    for index, name in enumerate(names):
        check_actor_name(name, names[:index])
    has_sea = bool(drawn and drawn.board.seas)
    parts = [_heading(options, has_sea=has_sea)]
    if not drawn:
        parts += _sketched_world(names)
    elif has_nations:
        parts.append(_map(options, drawn.board))
    elif options.map and drawn.states and len(options.players) in (0, len(drawn.states)):
        parts += [_map(options, drawn.board), *_states_on(options.map, drawn, options.players)]
    else:
        parts += [_map(options, drawn.board), *_nations_on(drawn.board, names)]
    if grids:
        parts.append(starter_sheets.opening(options, grids))
    elif options.turn:
        parts.append(f"[opening]\nturn = {options.turn}")
    own = starter_sheets.resources_in(grids)
    parts += [*_unit_types(grids), resources(own), actions(own, has_sea=has_sea), _clock()]
    return "\n\n".join(parts) + "\n"


def _heading(options: StarterOptions, *, has_sea: bool) -> str:
    rules = {
        "combined_arms = true": _("Land, naval and air units add their scores up, and fight as one army."),
        f"coasts = {str(has_sea).lower()}": _(
            "Ships stay at sea or on a coast, and take no land by themselves."
        ),
        "initiative_each_round = false": _("Roll initiative again after each pair of strikes."),
        "scaled_die = false": _("Dice grow with the armies, which keeps large battles uncertain."),
        "adjacent_attacks_only = false": _("A nation attacks only the cells that border its own."),
        "sealed_attacks = false": _("Attacks stay secret until they are all opened together."),
        "growth_percent = 0": _("How much each population grows as a turn ends, in per cent."),
        "rebuy_cost = 10": _("The price of buying a fallen unit back. The other prices can be set here too."),
    }
    lines = (f"{comment(explanation)}\n{rule}" for rule, explanation in rules.items())
    return "\n".join([heading("nations", options), "", "[house_rules]", *lines])


def _clock() -> str:
    every = "dimanche 20:00" if language() == "fr" else "sunday 20:00"
    return "\n".join(
        [
            comment(_("For a deadline that comes back by itself, remove the # before these lines.")),
            f'# [clock]\n# zone = "Europe/Paris"\n# every = "{every}"',
            comment(_("With true, the battles are resolved and the turn ends at the deadline.")),
            "# auto = false",
            comment(_("With true, the turn also ends as soon as everyone has passed.")),
            "# early = false",
        ]
    )


def _map(options: StarterOptions, board: Board) -> str:
    cells = list(board.cells)
    return "\n".join(
        [
            "[map]",
            comment(_("Cells: {cells}, of which {seas} are sea.", cells=len(cells), seas=board.seas)),
            f"file = {toml_text(options.path_to(options.map))}"
            if options.map
            else f'grid = "{options.grid}"',
            comment(_("Your own drawing, PNG or JPEG, to show under the cells:")),
            '# picture = "map.png"',
            comment(_("To add borders, for a strait or a world that wraps round:")),
            f"# [map.borders]\n# {toml_key(cells[0])} = {toml_list(cells[-1:])}",
        ]
    )


def _states_on(file: Path, drawn: MapFile, names: Sequence[str]) -> Iterator[str]:
    states = sorted(drawn.states, key=lambda state: (len(state), state))
    names = names or [_("State {number}", number=state) if state.isdigit() else state for state in states]
    lands = {name: drawn.states[state] for name, state in zip(names, states, strict=True)}
    taken = {cell for cells in lands.values() for cell in cells}
    taken |= {name for name, cell in drawn.board.cells.items() if cell.sea}
    metropoles = metropoles_of_states(drawn.board, lands, taken, {})
    yield comment(_("Each state of the map is a nation. Rename them, and delete those that nobody plays."))
    if small := [name for name in lands if name not in metropoles]:
        message = _("Left out, with no room for a métropole of 7 cells: {names}.", names=", ".join(small))
        notice(file, message)
        yield comment(message)
    for index, (name, metropole) in enumerate(metropoles.items()):
        others = [cell for cell in lands[name] if cell not in metropole]
        people = sum(drawn.board.cells[cell].population or 0 for cell in (*metropole, *others))
        yield _nation(name, metropole, others, people or _POPULATION, index == 0, metropole)


def _nations_on(board: Board, names: Sequence[str]) -> Iterator[str]:
    for name, cells in zip(names, place_metropoles(board, len(names)), strict=True):
        people = sum(board.cells[cell].population or 0 for cell in cells)
        labels = [board.cells[cell].label or cell for cell in cells]
        yield _nation(name, cells, [], max(people, _POPULATION), name == names[0], labels)


def _sketched_world(names: Sequence[str]) -> Iterator[str]:
    """For each nation: a capital and six cells, a march that touches the next nation's, and free land."""
    lands = [[grid_name(index, row) for row in range(10)] for index in range(len(names))]
    lines = [
        comment(_("Each cell and its neighbours; one direction is enough. For a map file, write instead:")),
        '#   [map]\n#   file = "world.csv"',
        "[map.borders]",
    ]
    for index, cells in enumerate(lands):
        beyond = [land[7] for land in lands[index + 1 : index + 2]]
        lines += [f"{cells[0]} = {toml_list(cells[1:7])}", f"{cells[7]} = {toml_list(cells[1:3] + beyond)}"]
        lines.append(f"{cells[8]} = {toml_list([cells[4], cells[9]])}")
    yield "\n".join(lines)
    for name, cells in zip(names, lands, strict=True):
        yield _nation(name, cells[:7], cells[7:8], _POPULATION, name == names[0], cells[:7])


def _nation(
    name: str, metropole: list[str], cells: list[str], people: int, explained: bool, labels: list[str]
) -> str:
    def note(text: str) -> list[str]:
        return [comment(text)] if explained else []

    return "\n".join(
        [
            f"[nations.{toml_key(name)}]",
            f"capital = {toml_text(metropole[0])}",
            *note(_("Other names that posts may use for it, such as its player's:")),
            *note('aliases = ["…"]'),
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


def _unit_types(grids: Mapping[str, Grid]) -> Iterator[str]:
    explanation = _(
        "A type needs a cost to be recruited. New types also need a tier, an attack and a defence."
    )
    basic = unit_lexicon({"basic": built_in_types()["basic"]})
    if not any(map(basic.knows, types_in(grids))):
        yield f"{comment(explanation)}\n[units.basic]\ncost = 15\nmen = 200"
    yield from starter_sheets.azgaar_types(grids)
