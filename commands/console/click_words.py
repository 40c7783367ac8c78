"""click's own words, which it asks of gettext. They are listed here for the catalogue."""

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager

from ledger.i18n import DOMAIN, LOCALE, N_


def Nn_(singular: str, plural: str) -> str:
    """Mark a message with a plural, as `N_` marks one without."""
    return singular


# Those that users can meet, as click spells them. Some were spelt otherwise before click 8.4.
WORDS = (
    N_("Usage:"),
    N_("Options"),
    N_("required"),
    N_("default: {default}"),
    N_("Show this message and exit."),
    N_("Aborted!"),
    N_("Error: {message}"),
    N_("Try '{command} {option}' for help."),
    N_("Missing command."),
    N_("Missing argument"),
    N_("Missing option"),
    N_("No such option {name!r}."),
    N_("No such option: {name}"),
    N_("No such command {name!r}."),
    N_("Option {name!r} does not take a value."),
    N_("Argument {name!r} takes {nargs} values."),
    N_("Invalid value: {message}"),
    N_("Invalid value for {param_hint}: {message}"),
    N_("{value!r} is not a valid {number_type}."),
    N_("{value} is not in the range {range}."),
    N_("Choose from:\n\t{choices}"),
    N_("{name} {filename!r} does not exist."),
    N_("{name} {filename!r} is not readable."),
    Nn_("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
    Nn_("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})"),
    Nn_("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments."),
    Nn_("{value!r} is not {choice}.", "{value!r} is not one of {choices}."),
)


@contextmanager
def click_speaking(code: str) -> Iterator[None]:
    """Put click's own words in a language. gettext has one catalogue a process, set by the environment."""
    if code == "en":
        yield
        return
    domain, asked = gettext.textdomain(), os.environ.get("LANGUAGE", "")
    gettext.bindtextdomain(DOMAIN, LOCALE)
    gettext.textdomain(DOMAIN)
    os.environ["LANGUAGE"] = code
    try:
        yield
    finally:
        gettext.textdomain(domain)
        os.environ["LANGUAGE"] = asked
