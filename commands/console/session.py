"""What commands share: the open campaign, its language, and their common options."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from commands.console.output import warn, with_progress
from ledger.i18n import LANGUAGES, N_, _, set_language

if TYPE_CHECKING:
    from sqlite_utils import Database

    from ledger.campaign import Ledger
    from ledger.core.engine import Game

_CHOSEN_LANGUAGE = "campaign.language"


class Session:
    def __init__(self, folder: Path, ctx: click.Context) -> None:
        self.folder = folder
        self._ctx = ctx

    def speak(self, language: str) -> None:
        """Follow a campaign's language, unless one was asked for."""
        set_language(self._ctx.meta.get(_CHOSEN_LANGUAGE) or language)

    def adopt(self, ledger: "Ledger") -> "Ledger":
        self._ctx.call_on_close(ledger.close)
        self.speak(ledger.opened.language)
        self.__dict__["ledger"] = ledger
        return ledger

    @cached_property
    def ledger(self) -> "Ledger":
        from ledger.campaign import Ledger

        return self.adopt(Ledger.open(self.folder))

    def refresh(self, *, rebuild: bool = False) -> "Game | None":
        """Bring the public tables up to date, or refuse: for commands that need the file itself."""
        from projections.database.public import refresh

        return refresh(self.ledger, rebuild=rebuild, progress=_building)

    def refresh_if_possible(self) -> "Game | None":
        """Every other command that opens a campaign does this, and goes on in a read-only folder."""
        from projections.database.public import OutOfDate

        try:
            return self.refresh()
        except OutOfDate as refusal:
            warn(str(refusal))
            return None

    def public_game(self) -> "Game":
        return self.refresh_if_possible() or self.ledger.public_game()

    def public_tables(self, at: int | None = None, turn: int | None = None) -> "Database":
        """The tables now, just after an entry, or as a turn ended."""
        from projections.database.public import current_tables, tables_at, turn_end

        db = self._ctx.with_resource(closing(current_tables(self.ledger, _building)))
        at = at if turn is None else turn_end(db, turn)
        if at is None or at == self.ledger.head()[0]:
            return db
        past = tables_at(self.ledger, at, _building)
        return self._ctx.with_resource(closing(past))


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
