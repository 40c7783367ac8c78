"""Finds the installed games by their entry points. A game's rules are imported when a campaign needs them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoints, entry_points
from importlib.resources import files
from pathlib import Path

from ledger.core.ruleset import RuleSet
from ledger.errors import GameUnavailable, Refusal
from ledger.i18n import _, add_catalogue, listing
from ledger.names import suggesting

GROUP = "campaign_ledger.games"


@dataclass(frozen=True, kw_only=True)
class GamePackages:
    """What the ledger knows of the object that an entry point names. `GameView` has the rest."""

    package: str  # of its view
    rules_package: str  # whose module `game` has `RULES`
    rank: int = 50  # its place in a list of games

    @property
    def folder(self) -> Path:
        return Path(str(files(self.package)))

    @property
    def rules_folder(self) -> Path:
        return Path(str(files(self.rules_package)))


def installed_games() -> dict[str, GamePackages]:
    """By name. One that can't be loaded is left out, and says why when it is asked for."""
    games = {}
    for name in sorted(_declared().names):
        with suppress(GameUnavailable):
            games[name] = installed_game(name)
    return dict(sorted(games.items(), key=lambda named: named[1].rank))


@cache
def installed_game(name: str) -> GamePackages:
    if not _declared():
        raise GameUnavailable(_("No game is installed. Install Campaign ledger again, with pip."))
    found = list(_declared().select(name=name))
    if not found:
        names = list(installed_games())
        message = _("There are no rules named “{name}”: there are {names}.", name=name, names=listing(names))
        raise Refusal(suggesting(message, name, names), key=["rules"])
    if len(found) > 1:
        packages = listing(sorted(point.dist.name for point in found if point.dist))
        message = _(
            "Several installed packages have a game named “{name}”: {packages}. Uninstall all but one.",
            name=name,
            packages=packages,
        )
        raise GameUnavailable(message, key=["rules"])
    with loading(name):
        game = found[0].load()
        if not isinstance(game, GamePackages):
            raise TypeError(f"{found[0].value} is no GameView")
        import_module(game.rules_package)
        add_catalogue(game.folder / "locale")
    return game


@cache
def rule_set(name: str) -> RuleSet:
    package = installed_game(name).rules_package
    with loading(name):
        rules: RuleSet = import_module(f"{package}.game").RULES
        if name != rules.NAME:
            raise ValueError(f"its rules have the NAME {rules.NAME!r}")
    return rules


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong in importing a game's code becomes a refusal, which stops no other game."""
    try:
        yield
    except Exception as error:
        message = _(
            "The game “{name}” is installed, but can't be loaded ({fault}). Update it, or tell its author.",
            name=name,
            fault=f"{type(error).__name__}: {error}",
        )
        raise GameUnavailable(message, key=["rules"]) from error


@cache
def _declared() -> EntryPoints:
    return entry_points(group=GROUP)
