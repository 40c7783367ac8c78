"""The message catalogue: English in the source, other languages in gettext files under `locale/`."""

import gettext
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "fr")
LOCALE = Path(__file__).parent / "locale"
DOMAIN = "campaign"
COLUMN = "column"  # the gettext context of column headings

_language: ContextVar[str] = ContextVar("language", default="en")
# A translation writes "de~{name}" where the word must elide before a vowel.
_ELISION = re.compile(r"\b([Dd]|[Qq]u)e~(?=\{(\w+))")
_VOWELS = tuple("aeiouœæ")


def language() -> str:
    return _language.get()


def set_language(code: str) -> None:
    _language.set(code)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def _(message: str, /, **values: object) -> str:
    """Translate a message and fill in its `{placeholders}`."""
    code = _language.get()
    if code == "en":
        return message.format_map(values) if values else message
    return _fill(_catalogue(code).gettext(message), values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a message that agrees with `count`, which is also its `{count}`."""
    values["count"] = count
    template = plural_template(singular, plural, count)
    return template.format_map(values) if _language.get() == "en" else _fill(template, values)


def plural_template(singular: str, plural: str, count: int) -> str:
    """The form that agrees with `count`, not filled in."""
    return _catalogue(_language.get()).ngettext(singular, plural, abs(count))


def column_heading(column: str) -> str:
    """What stands over a column of a printed table. In English it is the column's own name."""
    return _catalogue(_language.get()).pgettext(COLUMN, column)


def N_(message: str) -> str:
    """Mark a message that is declared now, and passed to `_` when it is shown."""
    return message


def listing(items: Iterable[str]) -> str:
    """Join as in "a, b and c"."""
    *most, last = list(items) or [""]
    return _("{most} and {last}", most=", ".join(most), last=last) if most else last


def _fill(template: str, values: dict[str, object]) -> str:
    if "cause" in values:  # by convention, the English words of another library
        from ledger.i18n.causes import translated_cause

        values["cause"] = translated_cause(str(values["cause"]))
    if "~" in template:
        template = _ELISION.sub(lambda found: _elided(found[1], str(values.get(found[2], ""))), template)
    return template.format_map(values) if values else template


def _elided(stem: str, following: str) -> str:
    is_vowel = unicodedata.normalize("NFD", following[:1]).lower().startswith(_VOWELS)
    return f"{stem}’" if is_vowel else f"{stem}e "


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE, [code], fallback=True)
