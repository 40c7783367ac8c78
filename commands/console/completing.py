"""What the shell offers on Tab. Names come from the public state alone."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

import click
from click.shell_completion import CompletionItem

from campaigns import shipped
from commands.console.output import plain
from ledger.agreements.book import AgreementState
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal
from ledger.i18n import language
from ledger.language.patterns import patterns_in
from ledger.language.slots import name_kinds
from ledger.language.writer import actor_name
from ledger.names import REFEREE, fold
from ledger.registry import installed_games, rule_set

_Source = Callable[[click.Context], Iterable[str]]
_MOST_OFFERS = 500


class CompletedText(click.ParamType):  # type: ignore[type-arg]
    """Any text, for which the shell offers the words of a source."""

    name = "text"

    def __init__(self, source: _Source) -> None:
        self.source = source

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        try:
            words = [
                word for word in dict.fromkeys(self.source(ctx)) if fold(word).startswith(fold(incomplete))
            ]
        except (Refusal, OSError):  # a message would land in the middle of the line being typed
            return []
        # bash inserts an offer as it is, and players choose names. The other shells quote by themselves.
        is_bash = os.environ.get("_CAMPAIGN_COMPLETE", "").startswith("bash")
        return [
            CompletionItem(_quoted(word) if is_bash else word) for word in map(plain, words[:_MOST_OFFERS])
        ]


def add_completions(command: click.Command) -> None:
    """Give parameters their offers on Tab, by their names, so that every command's actor completes alike."""
    for parameter in command.params:
        if source := _SOURCES.get(f"{command.name} {parameter.name}") or _SOURCES.get(str(parameter.name)):
            parameter.type = CompletedText(source)


def _quoted(word: str) -> str:
    return word if word.rstrip(":").replace("-", "").isalnum() else shlex.quote(word)


def _game(ctx: click.Context) -> Game:
    with closing(Ledger.open(ctx.find_root().params["folder"])) as ledger:
        return ledger.public_game()


def _rules(ctx: click.Context) -> RuleSet:
    if name := ctx.params.get("rules"):
        return rule_set(name)
    with closing(Ledger.open(ctx.find_root().params["folder"])) as ledger:
        return ledger.rules


def _tables(ctx: click.Context) -> list[str]:
    from projections.database.record import tables_of

    return sorted(table.name for table in tables_of(_rules(ctx).NAME))


def players(ctx: click.Context) -> list[str]:
    return _game(ctx).state.players()


def _actors(ctx: click.Context) -> list[str]:
    return [*players(ctx), actor_name(REFEREE)]


def _verbs(ctx: click.Context) -> list[str]:
    patterns = (
        pattern for order in _rules(ctx).orders.values() for pattern in patterns_in(order, language())
    )
    return sorted(pattern.split()[0].partition("|")[0] for pattern in patterns)


def _order_words(ctx: click.Context) -> Iterable[str]:
    """Who gives the order, then its verb, then the names that the game knows."""
    typed = " ".join(ctx.params.get("text") or ())
    if not typed and not ctx.params.get("actor"):
        return [f"{actor}:" for actor in _actors(ctx)]
    return _names(_game(ctx)) if typed and not typed.endswith(":") else _verbs(ctx)


def _names(game: Game) -> Iterator[str]:
    for kind in name_kinds(game.rules.orders.values()):
        yield from game.state.lexicon(kind).spellings.values()
    if isinstance(game.state, AgreementState):
        yield from (agreement.name for agreement in game.state.agreements.live())


_SOURCES: dict[str, _Source] = {
    "actor": _actors,
    "rules": lambda ctx: installed_games(),
    "example": lambda ctx: shipped(),
    "demo name": lambda ctx: shipped(),
    "show name": _tables,
    "orders verb": _verbs,
    "order text": _order_words,
}
