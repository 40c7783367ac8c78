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

_language: ContextVar[str] = ContextVar("language", default="en")
# A translation writes "de~{name}" where the word must elide before a vowel.
_ELISION = re.compile(r"\b([Dd]|[Qq]u)e~(.)")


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
    code = _language.get()
    if code == "en":
        return (singular if count == 1 else plural).format_map(values)
    return _fill(_forms(code, singular)[-1 if abs(count) > 1 else 0], values)


def N_(message: str) -> str:
    """Mark a message that is declared now, and passed to `_` when it is shown."""
    return message


def listing(items: Iterable[str]) -> str:
    """Join as in "a, b and c"."""
    *most, last = list(items) or [""]
    return _("{most} and {last}", most=", ".join(most), last=last) if most else last


def _fill(template: str, values: dict[str, object]) -> str:
    text = template.format_map(values) if values else template
    return _ELISION.sub(_elide, text) if "~" in template else text


def _elide(found: re.Match[str]) -> str:
    stem, initial = found.groups()
    is_vowel = unicodedata.normalize("NFD", initial)[0].lower() in "aeiouœæ"
    return f"{stem}’{initial}" if is_vowel else f"{stem}e {initial}"


@cache
def _forms(code: str, message: str) -> tuple[str, ...]:
    # Files are parsed only until the message turns up, which keeps short commands quick.
    for path in sorted((LOCALE / code).glob("*.po")):
        if forms := _catalogue(path).get(message):
            return forms
    return (message,)


@cache
def _catalogue(path: Path) -> dict[str, tuple[str, ...]]:
    import polib

    return {
        entry.msgid: tuple(entry.msgstr_plural.values()) or (entry.msgstr,)
        for entry in polib.pofile(str(path), encoding="utf-8").translated_entries()
    }
