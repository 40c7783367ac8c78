"""The message catalogue: English in the source, other languages in gettext files under `locale/`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "fr")
LOCALE = Path(__file__).parent / "locale"
COLUMN = "column"  # the gettext context of column headings

_language: ContextVar[str] = ContextVar("language", default="en")
_ENTRY_KEY = re.compile(r'^(?:msgctxt "(.*)"\n)?msgid "(.+)"$', re.MULTILINE)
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
    return _fill(_forms(code, message)[0], values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a message that agrees with `count`, which is also its `{count}`."""
    values["count"] = count
    template = plural_template(singular, plural, count)
    return template.format_map(values) if _language.get() == "en" else _fill(template, values)


def plural_template(singular: str, plural: str, count: int) -> str:
    """The form that agrees with `count`, not filled in. French keeps the singular for zero."""
    code = _language.get()
    if code != "en" and len(forms := _forms(code, singular)) > 1:
        return forms[abs(count) > 1]
    return singular if count == 1 else plural


def column_heading(column: str) -> str:
    """What stands over a column of a printed table. In English it is the column's own name."""
    code = _language.get()
    return column if code == "en" else _forms(code, column, COLUMN)[0]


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
def _forms(code: str, message: str, context: str | None = None) -> tuple[str, ...]:
    import polib

    if source := _entries(code).get((context, polib.escape(message))):
        for entry in polib.pofile(source, encoding="utf-8").translated_entries():
            return tuple(entry.msgstr_plural.values()) or (entry.msgstr,)
    return (message,)


@cache
def _entries(code: str) -> dict[tuple[str | None, str], str]:
    """Each entry's text, by context and message. Parsing them all would double a short command's time."""
    entries = {}
    for path in sorted((LOCALE / code).glob("*.po"), reverse=True):
        unwrapped = path.read_text(encoding="utf-8").replace('"\n"', "")
        for source in unwrapped.split("\n\n"):
            if found := _ENTRY_KEY.search(source):
                entries[found[1], found[2]] = source
    return entries
