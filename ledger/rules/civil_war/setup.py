"""Checking a setup file, and turning its inches into tenths."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field, StrictInt

from ledger.core.model import Json, Model
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.setup import validated
from ledger.names import check_actor_name, fold
from ledger.rules.civil_war.geometry import INCH, Point
from ledger.rules.civil_war.notation import CONTENT_SPELLINGS
from ledger.rules.civil_war.scenario import Army, HouseRules, Profile, Scenario, Scenery, SceneryKind

MOST_INCHES = 10_000
MOST_UNITS = 200
MOST_SCENERY = 500

_Figure = Annotated[StrictInt, Field(ge=0, le=10_000)]


class _Table(Model):
    width: Any
    depth: Any


class _Scenery(Model):
    kind: SceneryKind
    corner: Any = Field(alias="from")
    opposite: Any = Field(alias="to")


class _Unit(Model):
    models: Annotated[StrictInt, Field(ge=1, le=10_000)]
    leadership: _Figure
    range: Any = None


class _Side(Model):
    name: str
    command_points: _Figure = 0
    units: dict[str, _Unit]


class _File(Model):
    house_rules: HouseRules = HouseRules()
    table: _Table | None = None
    scenery: dict[str, _Scenery] = Field(default_factory=dict)
    attacker: _Side
    defender: _Side


def read_scenario(data: Json) -> Scenario:
    file = validated(_File, data)
    size = _size(file)
    if len(file.scenery) > MOST_SCENERY:
        raise Refusal(
            _("A table has at most {limit} pieces of scenery.", limit=MOST_SCENERY), key=["scenery"]
        )
    _check_names(file)
    return Scenario(
        house_rules=file.house_rules,
        size=size,
        scenery=[_scenery(name, piece, size) for name, piece in file.scenery.items()],
        attacker=_army("attacker", file.attacker, file.house_rules),
        defender=_army("defender", file.defender, file.house_rules),
    )


def _length(value: object, *key: str, least: int = 0) -> int:
    if isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= MOST_INCHES:
        tenths = Decimal(str(value)) * INCH
        if tenths == int(tenths):
            return int(tenths)
    message = _(
        "“{key}” must be in inches, from {least} to {most}, with one decimal at most and no quotes.",
        key=".".join(key),
        least=least,
        most=MOST_INCHES,
    )
    raise Refusal(message, key=key)


def _size(file: _File) -> Point | None:
    if table := file.table:
        return Point(
            _length(table.width, "table", "width", least=1), _length(table.depth, "table", "depth", least=1)
        )
    if file.house_rules.measured:
        message = _(
            "A measured game needs a [table] with its width and depth. "
            "At a real table, put measured = false under [house_rules]."
        )
        raise Refusal(message, "C4")
    return None


def _corner(value: object, size: Point | None, *key: str) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise Refusal(_("“{key}” must be a corner, such as [30, 20].", key=".".join(key)), key=key)
    corner = Point(*(_length(length, *key) for length in value))
    if size and (corner.x > size.x or corner.y > size.y):
        raise Refusal(_("“{key}” is off the table.", key=".".join(key)), key=key)
    return corner


def _scenery(name: str, piece: _Scenery, size: Point | None) -> Scenery:
    a = _corner(piece.corner, size, "scenery", name, "from")
    b = _corner(piece.opposite, size, "scenery", name, "to")
    if a.x == b.x or a.y == b.y:
        message = _("{name} has no area: “from” and “to” are opposite corners of a rectangle.", name=name)
        raise Refusal(message, "C3", key=["scenery", name])
    return Scenery(name=name, kind=piece.kind, low=Point(*map(min, a, b)), high=Point(*map(max, a, b)))


def _army(role: str, side: _Side, house_rules: HouseRules) -> Army:
    units = []
    for name, unit in side.units.items():
        key = (role, "units", name, "range")
        if unit.range is None and house_rules.measured:
            raise Refusal(_("The key “{key}” is missing.", key=".".join(key)), key=key)
        reach = None if unit.range is None else _length(unit.range, *key)
        units.append(Profile(name=name, models=unit.models, leadership=unit.leadership, range=reach))
    return Army(name=side.name, command_points=side.command_points, units=units)


def _check_names(file: _File) -> None:
    """An order names a side, a unit or a token in the same place, so no two may read alike."""
    reserved = {word for content, others in CONTENT_SPELLINGS.items() for word in (content, *others)}
    taken: list[str] = []
    for role, side in (("attacker", file.attacker), ("defender", file.defender)):
        if not 1 <= len(side.units) <= MOST_UNITS:
            raise Refusal(_("A side has from 1 to {limit} units.", limit=MOST_UNITS), key=[role, "units"])
        for name, key in [(side.name, ["name"]), *((unit, ["units", unit]) for unit in side.units)]:
            try:
                check_actor_name(name, taken)
                if fold(name).isdigit() or fold(name) in reserved:
                    raise Refusal(
                        _("“{name}” would be read as a token or its content: choose another name.", name=name)
                    )
            except Refusal as refusal:
                raise Refusal(refusal.message, key=[role, *key]) from None
            taken.append(name)
