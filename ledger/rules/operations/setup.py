"""Reading and checking an operations setup."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, StrictBool, StrictInt

from ledger import limits
from ledger.core.model import Json, Model
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.setup import Positive, under, validated
from ledger.names import Lexicon, check_actor_name, check_name, spelled
from ledger.rules.operations import kinds
from ledger.rules.operations.forces import tenth
from ledger.rules.operations.grid import TERRAINS, Grid
from ledger.rules.operations.state import HouseRules, Muster, Setup, Victory, lexicon_of

_Kind = TypeVar("_Kind", bound=Model)
_Score = Annotated[StrictInt, Field(ge=0, le=100)]


class _Map(Model):
    rows: list[str] | None = None
    file: str | None = None


class _Troop(Model):
    soldiers: Positive
    cell: str
    combat: _Score = 50
    morale: _Score = 50
    commander: str | None = None
    strategist: _Score | None = None
    archers: StrictBool = False
    archer: StrictBool = False
    assets: list[str] = Field(default_factory=list)


class _Side(Model):
    troops: dict[str, _Troop]


class _Victory(Model):
    last_side_standing: StrictBool = False
    hold: list[str] = Field(default_factory=list)
    day: Positive | None = None
    side: str | None = None
    otherwise: str | None = None


class _File(Model):
    map: _Map
    sides: dict[str, _Side]
    house_rules: HouseRules = HouseRules()
    # In these two, a table defines a kind, and anything else says what is on a cell.
    places: dict[str, Any] = Field(default_factory=dict)
    assets: dict[str, Any] = Field(default_factory=dict)
    commanders: dict[str, Any] = Field(default_factory=dict)
    victory: _Victory | None = None


def read_setup(data: Json, folder: Path) -> Setup:
    file = validated(_File, data)
    grid = _grid(file.map, folder)
    assets = _kinds("assets", kinds.AssetKind, kinds.ASSETS, _tables(file.assets))
    places = _kinds("places", kinds.PlaceKind, kinds.PLACES, _tables(file.places))
    commanders = _kinds("commanders", kinds.Commander, kinds.COMMANDERS, file.commanders)
    asset_names = lexicon_of(N_("There is no asset “{name}”."), list(assets))
    for name, asset in assets.items():
        if asset.feeds and asset.treats:
            raise Refusal(_("An asset feeds or treats, not both."), "O5", key=["assets", name])
    for name, place in places.items():
        with under("places", name, "yields"):
            places[name] = place.model_copy(
                update={"yields": place.yields and asset_names.find(place.yields)}
            )
    place_names = lexicon_of(N_("There is no place “{name}”."), list(places))
    sides = _sides(file.sides, grid, asset_names, list(commanders))
    return Setup(
        rows=list(grid.rows),
        unit_size=tenth(max(sum(troop.soldiers for troop in troops) for troops in sides.values())),
        house_rules=file.house_rules,
        places=places,
        assets=assets,
        commanders=commanders,
        sites={cell: found[0] for cell, found in _located("places", file.places, grid, place_names).items()},
        piles=_located("assets", file.assets, grid, asset_names),
        sides=sides,
        victory=_victory(file.victory, grid, list(sides)) if file.victory else None,
    )


def _grid(given: _Map, folder: Path) -> Grid:
    if (given.rows is None) == (given.file is None):
        raise Refusal(_("A map has either “rows” or a “file”."), key=["map"])
    with under("map", "file" if given.file else "rows"):
        rows = (
            [row.lower() for row in given.rows or ()]
            if given.file is None
            else _read_rows(folder / given.file)
        )
        if not rows or not rows[0]:
            raise Refusal(_("This map has no cell."))
        if len(rows) * len(rows[0]) > limits.MAP_CELLS:
            raise Refusal(_("A map has at most {limit} cells.", limit=limits.MAP_CELLS))
        for number, row in enumerate(rows, start=1):
            if strange := next((mark for mark in row if mark not in TERRAINS), None):
                message = N_(
                    "Row {row} of the map has “{mark}”: a cell is “.” (open), "
                    "“u” (urban) or “#” (impassable)."
                )
                raise Refusal(_(message, row=number, mark=strange), "O1")
            if len(row) != len(rows[0]):
                message = N_("The map is ragged: row {row} is {length} wide, and row 1 is {first} wide.")
                raise Refusal(_(message, row=number, length=len(row), first=len(rows[0])), "O1")
    return Grid(tuple(rows))


def _read_rows(path: Path) -> list[str]:
    from ledger.inputs.maps.files import read_map
    from ledger.inputs.maps.grids import grid_rows

    board = read_map(path, squares=True)
    if board.layout != "square":
        raise Refusal(_("The operations game needs a map of square cells."), "O1")
    return grid_rows(board)


def _tables(section: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in section.items() if isinstance(value, dict)}


def _kinds(section: str, shape: type[_Kind], built_in: dict[str, _Kind], given: Json) -> dict[str, _Kind]:
    """A table that bears a built-in name changes only the effects that it lists."""
    found, names = dict(built_in), lexicon_of("", list(built_in))
    for text, effects in given.items():
        with under(section, text):
            name = names.find(text) if names.knows(text) else spelled(text, found) or check_name(text)
        changed = validated(shape, effects, [section, text])
        found[name] = found.get(name, changed).model_copy(update=changed.model_dump(exclude_unset=True))
    return found


def _located(section: str, given: Json, grid: Grid, names: Lexicon) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text, value in given.items():
        if isinstance(value, dict):
            continue
        with under(section, text):
            items = value if isinstance(value, list) and section == "assets" else [value]
            if not all(isinstance(item, str) for item in items):
                raise Refusal(_("“{key}” must be a text, between quotes.", key=f"{section}.{text}"))
            if (cell := _passable(grid, text)) in found:
                raise Refusal(_("Cell {cell} is listed twice.", cell=cell))
            found[cell] = [names.find(item) for item in items]
    return found


def _passable(grid: Grid, text: str) -> str:
    grid.check_passable(cell := grid.find(text))
    return cell


def _sides(
    given: dict[str, _Side], grid: Grid, assets: Lexicon, commanders: list[str]
) -> dict[str, list[Muster]]:
    if len(given) < 2:
        raise Refusal(_("A campaign needs at least two sides."), key=["sides"])
    leaders = lexicon_of(N_("There is no commander “{name}”."), commanders)
    sides: dict[str, list[Muster]] = {}
    holders: dict[str, str] = {}
    for side, army in given.items():
        with under("sides", side):
            check_actor_name(side, sides)
            if not army.troops:
                raise Refusal(_("{side} has no troop.", side=side))
        sides[side] = []
        for name, troop in army.troops.items():
            key = "sides", side, "troops", name
            with under(*key):
                if spelled(check_name(name), {other.name: other for other in sides[side]}):
                    raise Refusal(_("The name “{name}” is already taken.", name=name))
            with under(*key, "cell"):
                cell = _passable(grid, troop.cell)
                if holders.setdefault(cell, side) != side:
                    grid.check_way_out(cell)
            with under(*key, "commander"):
                commander = None if troop.commander is None else leaders.find(troop.commander)
            with under(*key, "assets"):
                carried = [assets.find(asset) for asset in troop.assets]
            sides[side].append(
                Muster(
                    name=name,
                    cell=cell,
                    commander=commander,
                    assets=carried,
                    archers=troop.archers or troop.archer,
                    **troop.model_dump(include={"soldiers", "combat", "morale", "strategist"}),
                )
            )
    return sides


def _victory(given: _Victory, grid: Grid, sides: list[str]) -> Victory:
    names = Lexicon(N_("There is no side “{name}”."), sides)
    with under("victory"):
        if bool(given.hold) != bool(given.day) or (not given.hold and (given.side or given.otherwise)):
            raise Refusal(_("A victory by holding cells needs both “hold” and “day”."), "O21")
        return Victory(
            last_side_standing=given.last_side_standing,
            hold=[_passable(grid, cell) for cell in given.hold],
            day=given.day,
            side=None if given.side is None else names.find(given.side),
            otherwise=None if given.otherwise is None else names.find(given.otherwise),
        )
