"""All that the shared projections know of a game: `VIEW`, in the module `view` of its package."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from ledger.i18n import N_
from ledger.registry import PACKAGES


@dataclass(frozen=True)
class GameView:
    """Each part is a module of the game's package, imported on first use: an order never loads the site."""

    package: str
    players_table: str  # with the column `name`
    player_page: str  # at /PAGE/NAME
    map_table: str  # the data behind the map
    turn_name: str = N_("Turn {turn}")
    routine: frozenset[str] = frozenset()  # the types of the events that a reader skims
    # By type of event, the fields that name the players who hear of it.
    news: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def tables(self) -> Any:
        """A `Projector` class."""
        return self._part("projector").PROJECTOR

    @property
    def map(self) -> Any:
        """A `Cartographer` class."""
        return self._part("map").CARTOGRAPHER

    @property
    def report(self) -> Any:
        """A `Reporter` class."""
        return self._part("report").REPORTER

    @property
    def pages(self) -> Any:
        """A module with `PAGES`, and `standings(visit)`, which gives the home page its values."""
        return self._part("pages")

    @property
    def rulebook(self) -> Any:
        """A module with `HOUSE_RULES` and `RULINGS`."""
        return self._part("rulebook")

    @property
    def luck(self) -> str:
        """A script that tells the verify page whose dice each event holds."""
        return (self.folder / "luck.js").read_text(encoding="utf-8")

    @property
    def folder(self) -> Path:
        """In it, `templates/PACKAGE/NAME` takes the place of the site's template NAME, and may extend it."""
        return Path(str(files(self.package)))

    def _part(self, name: str) -> Any:
        return import_module(f"{self.package}.{name}")


def view_of(rules_name: str) -> GameView:
    view: GameView = import_module(f"projections.{PACKAGES[rules_name]}.view").VIEW
    return view
