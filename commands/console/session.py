"""What commands share: the open campaign, its language, and their common options."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from commands.console.output import warn, with_progress
from commands.news import has_news, start_sender
from ledger.i18n import LANGUAGES, N_, _, set_language

if TYPE_CHECKING:
    from sqlite_utils import Database

    from commands.service import Service
    from ledger.campaign import Ledger
    from ledger.core.engine import Game

_CHOSEN_LANGUAGE = "campaign.language"


class Session:
    """One run of a command. It opens the campaign on first use, and closes it at the end."""

    def __init__(self, folder: Path, ctx: click.Context) -> None:
        self.folder = folder
        self._ctx = ctx

    @property
    def chosen_language(self) -> str | None:
        return self._ctx.meta.get(_CHOSEN_LANGUAGE)

    @property
    def has_campaign(self) -> bool:
        from ledger.store import STORE_FILE

        return (self.folder / STORE_FILE).is_file()

    def speak(self, language: str) -> None:
        """Follow a campaign's language, unless one was asked for."""
        set_language(self.chosen_language or language)

    def adopt(self, ledger: "Ledger") -> "Ledger":
        self._ctx.call_on_close(ledger.close)
        self.speak(ledger.opened.language)
        self.__dict__["ledger"] = ledger
        return ledger

    @cached_property
    def ledger(self) -> "Ledger":
        from ledger.campaign import Ledger

        return self.adopt(Ledger.open(self.folder))

    @cached_property
    def service(self) -> "Service":
        from commands.service import Service

        return Service(self.ledger, warn, _building, self._send_news)

    def _send_news(self) -> None:
        from ledger.store.hold import Hold

        if (
            (folder := self.ledger.folder)
            and has_news(self.ledger)
            and self.service.hold() is not Hold.RESTORED
        ):
            with suppress(OSError):  # the news waits for the next order or tick
                start_sender(folder, "gather", "patient")

    def public_game(self) -> "Game":
        return self.service.public_game()

    def public_tables(
        self, at: int | None = None, turn: int | None = None, only: str | None = None
    ) -> "Database":
        return self._ctx.with_resource(closing(self.service.tables(at, turn, only)))


def _building(lines: Iterable[bytes], total: int) -> Iterable[bytes]:
    return with_progress(lines, total, _("Building the public tables"))


def _choose_language(ctx: click.Context, _option: click.Parameter, code: str | None) -> None:
    if code:
        ctx.meta[_CHOSEN_LANGUAGE] = code
        set_language(code)


language_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    is_eager=True,
    expose_value=False,
    callback=_choose_language,
    help=N_("The language of the output (default: the campaign's)."),
)
json_option = click.option("--json", "as_json", is_flag=True, help=N_("Print JSON."))


def subcommand(name: str, help: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Declare a command. `help` is untranslated, and the function gets the session first."""

    def declare(function: Callable[..., Any]) -> click.Command:
        return click.command(name, help=help)(language_option(click.pass_obj(function)))

    return declare
