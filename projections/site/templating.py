"""The Jinja environment: everything is escaped, and wording goes through the catalogue."""

import json
import re
import secrets
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from html import unescape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup, escape

from ledger import i18n
from ledger.agreements.instalments import instalments_text
from ledger.core.times import briefly, in_words, instant
from ledger.i18n.naming import Framed, shown
from ledger.language.writer import actor_name
from projections.site.addresses import web_address
from projections.story import without_hashes

HERE = Path(__file__).parent
STATIC = HERE / "static"

_DICT_METHODS = frozenset(dir(dict))
_MARK = secrets.token_hex(8)
_STAND_IN = re.compile(rf"{_MARK}([0-9]+){_MARK}")
_LINK = re.compile(r"(.*>)([^<>]+)((?:</\w+>)*)", re.DOTALL)  # its last text is the name


@cache
def static_edition() -> str:
    """It changes with any script or style sheet, so a browser may keep those whose address holds it."""
    files = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]


class _Unindented(Extension):
    """A template's indentation is for whoever edits it, and would be a tenth of each page."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


class _Environment(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """`row.name` looks for a key first. Jinja does so only after an exception, which is slow."""
        if type(obj) is dict and attribute in obj and attribute not in _DICT_METHODS:
            return obj[attribute]
        return super().getattr(obj, attribute)


@cache  # campaigns of one game share their compiled templates
def environment(*folders: Path) -> Environment:
    env = _Environment(
        loader=FileSystemLoader([HERE / "templates", *folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        extensions=[_Unindented],
        auto_reload=False,
    )
    env.globals.update(_=partial(_with_markup, i18n._), ngettext=partial(_with_markup, i18n.ngettext))
    env.filters.update(web_address=web_address, number=number, signed=signed, listing=i18n.listing)
    env.filters.update(
        actor=lambda name: actor_name(shown(name)),
        shortened=without_hashes,
        moment=moment,
        in_words=in_words,
        briefly=briefly,
        instant=instant,
        percent=i18n.percent,
        instalments=lambda unpaid: instalments_text(json.loads(unpaid)),
    )
    return env


def number(value: int | None) -> str:
    if value is None:
        return "–"
    return f"{value:,}".replace(",", "," if i18n.language() == "en" else "\u202f").replace("-", "−")


def signed(value: int) -> str:
    return "+" * (value > 0) + number(value)


def moment(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"


def _with_markup(translate: Callable[..., str], /, *message: object, **values: object) -> Markup:
    """Translate a sentence whose values may be links. The name in a link still takes its article."""
    tags: list[str] = []

    def hidden(markup: str) -> str:
        tags.append(markup)
        return f"{_MARK}{len(tags) - 1}{_MARK}"

    for key, value in values.items():
        if isinstance(value, Markup):
            link = _LINK.fullmatch(str(value))
            values[key] = (
                Framed.round(unescape(link[2]), hidden(link[1]), hidden(link[3])) if link else hidden(value)
            )
    text = escape(translate(*message, **values))
    return Markup(_STAND_IN.sub(lambda found: tags[int(found[1])], str(text))) if tags else text
