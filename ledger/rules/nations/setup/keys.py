"""The keys of a nation game's setup file."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool

from ledger.core.model import Json, Model
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.board import label_of
from ledger.inputs.maps.grounds import is_known_terrain, landscape_of, terrain_and_name, written_ground
from ledger.inputs.setup import Natural, Positive, Whole
from ledger.names import check_name
from ledger.rules.nations.actions.definitions import Action, HoldingType, Names
from ledger.rules.nations.founding import FULL_HAPPINESS
from ledger.rules.nations.house_rules import NewHouseRules
from ledger.rules.nations.units import Domain, Tier


class MapKeys(Model):
    file: str | None = None
    grid: str | None = None
    borders: dict[str, list[str]] | None = None


class UnitKeys(Model):
    tier: Tier | None = None
    attack: Natural | None = None
    defence: Positive | None = None
    initiative: Natural | None = None
    domain: Domain | None = None
    reach: list[Domain] | None = None
    upkeep: Natural | None = None
    cost: Natural | None = None
    men: Natural | None = None
    requires: Names | None = None
    nation: str | None = None
    plural: str | None = None


# Two nations' types of one name are written [[units.NAME]], twice.
Namesakes = Annotated[
    list[UnitKeys], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]


class CellKeys(Model):
    population: Natural | None = None
    resources: list[str] = Field(default_factory=list)
    sea: StrictBool | None = None
    name: str | None = None
    terrain: str | None = None

    def on_board(self) -> Json:
        """The fields of the map's cell that these keys set. An empty text removes what it has."""
        fields: Json = {}
        terrain, name = terrain_and_name(self.terrain or "")
        if (name := name if self.name is None else self.name.strip()) is not None:
            fields["label"] = label_of(name and check_name(name))
        if terrain and not is_known_terrain(terrain):
            message = _(
                "“{terrain}” is not a known terrain. Try plain, field, forest, hills, mountain, desert, "
                "swamp, snow, town or sea.",
                terrain=terrain[:80],
            )
            raise Refusal(message)
        if self.terrain is not None:
            fields["landscape"] = landscape_of(terrain)
        if terrain:
            fields["sea"] = written_ground(terrain) == "sea" or None
        return fields if self.sea is None else fields | {"sea": self.sea or None}


class ResourceKeys(Model):
    income: Whole = 0


class NationKeys(Model):
    capital: str
    metropole: list[str]
    aliases: Names = Field(default_factory=list)
    called: str | None = None
    cells: list[str] = Field(default_factory=list)
    occupies: list[str] = Field(default_factory=list)
    treasury: Whole = 0
    population: Natural | None = None
    happiness: Whole = FULL_HAPPINESS
    income: Whole = 0
    reserve: dict[str, Natural] = Field(default_factory=dict)
    garrisons: dict[str, dict[str, Natural]] = Field(default_factory=dict)


class OpeningKeys(Model):
    turn: Positive = 1
    workbook: str | None = None
    nations: str | None = None
    territory: str | None = None
    units: str | None = None
    armies: str | None = None
    agreements: str | None = None
    verdicts: str | None = None


class SetupFile(Model):
    map: MapKeys
    units: dict[str, Namesakes] = Field(default_factory=dict)
    cells: dict[str, CellKeys] = Field(default_factory=dict)
    resources: dict[str, ResourceKeys] = Field(default_factory=dict)
    house_rules: NewHouseRules = Field(default_factory=NewHouseRules)
    holdings: dict[str, HoldingType] = Field(default_factory=dict)
    actions: dict[str, Action] = Field(default_factory=dict)
    nations: dict[str, NationKeys] = Field(default_factory=dict)
    opening: OpeningKeys = Field(default_factory=OpeningKeys)

    def unit_rows(self) -> Iterator[tuple[str, UnitKeys]]:
        return ((name, keys) for name, namesakes in self.units.items() for keys in namesakes)
