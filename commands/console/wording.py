"""The language of help and usage errors, which are worded before any campaign is opened."""

import os
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from copy import copy
from itertools import pairwise, takewhile
from pathlib import Path
from typing import TypeVar

import click

from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, N_, _, language

_Command = TypeVar("_Command", bound=click.Command)

# The words that stand for values in a usage line.
PLACEHOLDERS = (
    N_("ACTOR"),
    N_("ANSWER"),
    N_("ARGS"),
    N_("BACKUPS"),
    N_("COMMAND"),
    N_("DIR"),
    N_("FILE"),
    N_("HASH"),
    N_("KEY"),
    N_("MODEL"),
    N_("NAME"),
    N_("PICTURE"),
    N_("TEXT"),
    N_("VERB"),
)


def opening_language(arguments: Sequence[str]) -> str:
    """The language asked for anywhere on the line; else the campaign's; else the locale's; else English."""
    words = list(takewhile("--".__ne__, arguments))
    asked = [word for before, word in pairwise(words) if before == "--lang"]
    asked += [word.removeprefix("--lang=") for word in words if word.startswith("--lang=")]
    for code in reversed(asked):
        if code in LANGUAGES:
            return code
    return _campaign_language(_folder(words)) or _locale_language()


def setup_language(path: Path) -> str:
    """The language that a setup declares, in which its own faults are told, even if it is not valid TOML."""
    from ledger import limits
    from ledger.inputs.text import read_text

    declared = re.search(r"(?m)^[ \t]*language[ \t]*=\W{0,9}(en|fr)\b", read_text(path, limits.MAP_BYTES))
    return declared[1] if declared else language()


def worded(command: _Command) -> _Command:
    """A copy with its help in the current language. click fixes its own words on a command's first use."""
    command = copy(command)
    command.help = command.help and _(command.help)
    command.params = [_worded_parameter(parameter) for parameter in command.params]
    if isinstance(command, click.Group):
        command.subcommand_metavar = _placeholders(command.subcommand_metavar)
        command.commands = {name: worded(inner) for name, inner in command.commands.items()}
    return command


def _worded_parameter(parameter: click.Parameter) -> click.Parameter:
    parameter = copy(parameter)
    if isinstance(parameter, click.Option):
        parameter.help = parameter.help and _(parameter.help)
    elif parameter.metavar is None:
        parameter.metavar = parameter.make_metavar(click.Context(click.Command(None)))
    parameter.metavar = parameter.metavar and _placeholders(parameter.metavar)
    return parameter


def _placeholders(usage: str) -> str:
    return re.sub(r"[A-Z]{2,}", lambda found: _(found[0]), usage)


def _folder(words: Sequence[str]) -> Path:
    for word, following in pairwise([*words, "."]):
        if word.startswith("-C"):
            return Path(word[2:] or following)
    return Path(os.environ.get("CAMPAIGN_DIR") or ".")


def _campaign_language(folder: Path) -> str | None:
    """None if the campaign can't be read: the command will say why."""
    try:
        if not (folder / "ledger.db").is_file():
            return None
        code = _published_language(folder) or _stored_language(folder)
    except (OSError, ValueError, Refusal):
        return None
    return code if code in LANGUAGES else None


def _published_language(folder: Path) -> str | None:
    """The language in `public.db`, which is far quicker to open than the ledger."""
    from projections.database.read_only import reading

    try:
        with closing(reading(folder / "public.db", patience=0)) as db:
            return next((code for (code,) in db.execute("SELECT language FROM campaign")), None)
    except sqlite3.Error:
        return None


def _stored_language(folder: Path) -> str:
    from ledger.campaign import Ledger

    with closing(Ledger.open(folder)) as ledger:
        return ledger.opened.language


def _locale_language() -> str:
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return "fr" if re.match(r"fr($|[_.@:-])", next(filter(None, settings), "")) else "en"
