"""The Jinja environment: everything is escaped, and wording goes through the catalogue."""

import re
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ledger import i18n
from ledger.language.writer import actor_name
from projections.site.addresses import web_address

HERE = Path(__file__).parent
STATIC = HERE / "static"

_DIGEST = re.compile(r"\b([0-9a-f]{12})[0-9a-f]{52}\b")
_MARK = secrets.token_hex(8)
_STAND_IN = re.compile(rf".{_MARK}(\w+){_MARK}")


def environment(folders: Sequence[Path] = ()) -> Environment:
    env = Environment(
        loader=FileSystemLoader([HERE / "templates", *folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    env.globals.update(_=partial(_with_markup, i18n._), ngettext=partial(_with_markup, i18n.ngettext))
    env.filters.update(web_address=web_address, number=number, signed=signed, listing=i18n.listing)
    env.filters.update(actor=actor_name, shortened=shortened, moment=moment, percent=percent)
    return env


def number(value: int | None) -> str:
    if value is None:
        return "–"
    return f"{value:,}".replace(",", "," if i18n.language() == "en" else "\u202f").replace("-", "−")


def signed(value: int) -> str:
    return "+" * (value > 0) + number(value)


def percent(chance: float) -> str:
    """Never rounded to a certainty that it is not."""
    whole = round(100 * chance)
    text = "< 1" if whole == 0 and chance > 0 else "> 99" if whole == 100 and chance < 1 else str(whole)
    return i18n._("{number}%", number=text)


def shortened(text: str) -> str:
    """With only the start of each hash."""
    return _DIGEST.sub(r"\1…", text)


def moment(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"


def _with_markup(translate: Callable[..., str], /, *message: object, **values: object) -> Markup:
    """Translate a sentence whose values may be links. A link's first letter still decides an elision."""
    links = {key: value for key, value in values.items() if isinstance(value, Markup)}
    for key, link in links.items():
        initial = link.striptags()[:1]
        values[key] = f"{initial if initial.isalpha() else 'x'}{_MARK}{key}{_MARK}"
    text = escape(translate(*message, **values))
    return Markup(_STAND_IN.sub(lambda found: links[found[1]], str(text))) if links else text
