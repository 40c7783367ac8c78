"""The options with which a command names a language model."""

from collections.abc import Callable
from typing import Any

import click

from ledger.i18n import N_, _

_ASK = "?"


def _key(_ctx: click.Context, _option: click.Parameter, given: str | None) -> str:
    return (
        str(click.prompt(_("The model's key"), hide_input=True, err=True)) if given == _ASK else given or ""
    )


def model_options(function: Callable[..., Any]) -> Callable[..., Any]:
    url = click.option(
        "--url", metavar="URL", default="", help=N_("The address of the server that runs it, such as Ollama.")
    )
    key = click.option(
        "--key",
        metavar="[KEY]",
        is_flag=False,
        flag_value=_ASK,
        callback=_key,
        help=N_("Its key. Give the option alone to be asked for it, unseen."),
    )
    seconds = click.option("--seconds", metavar="N", type=int, help=N_("How long a post may wait for it."))
    return url(key(seconds(function)))
