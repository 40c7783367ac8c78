"""All that the projections and the commands know of a game: the `GameView` that its entry point names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import Any, NamedTuple, cast

from ledger.i18n import N_
from ledger.registry import GamePackages, installed_game, installed_games, loading


class PlayersOption(NamedTuple):
    """How a referee is asked for the players of a starter setup. The texts are untranslated."""

    name: str = "players"  # of the option of `new`, and of the desk's field
    help: str = N_("With --rules: the players.")
    label: str = N_("The players, with commas between them")


@dataclass(frozen=True, kw_only=True)
class GameView(GamePackages):
    """Each part is a module of the game's package, imported on first use: an order never loads the site.

    In its folder, `templates/PACKAGE/NAME` takes the place of the site's template NAME, and may extend it.
    """

    title: str  # untranslated; what the desk offers it as
    players_table: str  # with the column `name`
    player_page: str  # at /PAGE/NAME
    map_table: str  # the data behind the map
    players_option: PlayersOption | None = None  # if its starter takes players
    places_table: str = ""  # with the columns `cell` and `label`, if its cells may have names
    turn_name: str = N_("Turn {turn}")
    routine: frozenset[str] = frozenset()  # the types of the events that a reader skims
    results: frozenset[str] = frozenset()  # the types of the events that its `results` module tells of
    great_events: tuple[str, ...] = ()  # the types of those that make the front page's headlines
    # By type of event, the fields that name the players who hear of it.
    news: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def tables(self) -> Any:
        """A `Projector` class."""
        return self.part("projector").PROJECTOR

    @property
    def map(self) -> Any:
        """A `Cartographer` class."""
        return self.part("map").CARTOGRAPHER

    @property
    def report(self) -> Any:
        """A `Reporter` class."""
        return self.part("report").REPORTER

    @property
    def pages(self) -> Any:
        """A module with `PAGES`, and `standings(visit)`, which gives the home page its values."""
        return self.part("pages")

    @property
    def rulebook(self) -> Any:
        """A module with `HOUSE_RULES` and `RULINGS`."""
        return self.part("rulebook")

    @property
    def luck(self) -> str:
        """A script that tells the verify page whose dice each event holds."""
        return (self.folder / "luck.js").read_text(encoding="utf-8")

    @property
    def commands(self) -> list[str]:
        """The names of its own commands, each a module of `cli` as those of `commands.cli` are."""
        return [module.name for module in iter_modules([str(self.folder / "cli")])]

    def has(self, part: str) -> bool:
        """A game may do without those that no property here names, such as `own_map` and `own_page`."""
        return find_spec(f"{self.package}.{part}") is not None

    def part(self, name: str) -> Any:
        with loading(self.package):
            return import_module(f"{self.package}.{name}")


def view_of(rules_name: str) -> GameView:
    return cast(GameView, installed_game(rules_name))


def views() -> dict[str, GameView]:
    """Those of all the installed games, by name."""
    return {name: view_of(name) for name in installed_games()}
