"""Places, assets and commanders, as effects that a campaign can recombine (O4–O6)."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from ledger.core.model import Model
from ledger.i18n import language

Bonus = Annotated[StrictInt, Field(ge=-100, le=100)]
Capacity = Annotated[StrictInt, Field(ge=0, le=1_000)]


class PlaceKind(Model):
    repairs: StrictBool = False
    passing_combat: Bonus = 0  # for a day
    watches: StrictBool = False  # counts as a tower
    feeds: StrictBool = False
    yields: str | None = None  # one such asset a day
    defence_combat: Bonus = 0
    defence_morale: Bonus = 0


class AssetKind(Model):
    feeds: Capacity = 0  # each of these three is in units
    mounts: Capacity = 0
    treats: Capacity = 0
    open_combat: Bonus = 0


class Commander(Model):
    combat: Bonus = 0
    morale: Bonus = 0
    free_moves: Annotated[StrictInt, Field(ge=-2, le=10)] = 0  # more or fewer a day
    blocks_penalty: StrictBool = False
    consolidates: StrictBool = False
    deserted: StrictBool = False  # after a critical failure, the troop's men leave twice as fast


PLACES = {
    "forge": PlaceKind(repairs=True, passing_combat=5),
    "tower": PlaceKind(watches=True, defence_combat=5),
    "granary": PlaceKind(feeds=True, yields="grain", defence_morale=5),
}
# Food is eaten in this order.
ASSETS = {
    "grain": AssetKind(feeds=3),
    "cattle": AssetKind(feeds=5),
    "horses": AssetKind(mounts=1, open_combat=5),
    "medicine": AssetKind(treats=10),
}
COMMANDERS = {
    "Ygul": Commander(combat=10, morale=10, free_moves=-1),
    "Fren": Commander(morale=-5, blocks_penalty=True),
    "Xargul": Commander(morale=-10, consolidates=True, deserted=True),
}

# These are words of the order language, so both languages are read whatever the catalogue says.
_FRENCH = {
    "tower": "tour de guet",
    "granary": "grenier",
    "cattle": "bétail",
    "horses": "chevaux",
    "medicine": "médecine",
}
ALIASES = {
    **{french: name for name, french in _FRENCH.items()},
    "tour": "tower",
    **{"horse": "horses", "cheval": "horses", "grains": "grain", "medicines": "medicine", "Xarg": "Xargul"},
}


def kind_name(kind: str) -> str:
    """A place's or an asset's name, in the current language."""
    return _FRENCH.get(kind, kind) if language() == "fr" else kind
