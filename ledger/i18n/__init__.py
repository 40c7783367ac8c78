"""The message catalogue: English in the source, other languages in gettext files under `locale/`."""

import gettext
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from ledger.i18n.french import elides, plural_of
from ledger.i18n.naming import Listing, marked, names, shown

LANGUAGES = ("en", "fr")
LOCALE = Path(__file__).parent / "locale"
DOMAIN = "campaign"
COLUMN = "column"  # the gettext context of column headings
KEYWORD = "keyword"  # and that of stored keywords

_LOCALES = [LOCALE]
_language: ContextVar[str] = ContextVar("language", default="en")
# A translation writes "de~{name}" where the word must elide before a vowel.
_ELISION = re.compile(r"\b([Dd]|[Qq]u)e~(?=\{(\w+))")
_MARKER = re.compile(r"\{(\w+):((?i:le|de|à|que)(?: accord)?|[^{}]*\|[^{}]*)\}")  # see `ledger.i18n.naming`
# A message that ends with a quotation cites a player, who may have typed the marks too.
_LAST_WORDS = re.compile(r"\{(text|because|phrase|label|words)\}\s?[”»]$")
# A value that is a renamed player's name is shown as their new one, except under these placeholders.
_LITERAL = frozenset({"name", "old", "new", "cell", "agreement", "unit", "text", "because"})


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
    if code != "en":
        return _fill(_catalogue(code).gettext(message), values)
    if "~" in message or names().shown_as or message[-1:] == "”":
        return _fill(message, values)
    return message.format_map(values) if values else message  # a rebuild comes here a million times


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a message that agrees with `count`, which is also its `{count}`."""
    values["count"] = count
    return _fill(_catalogue(_language.get()).ngettext(singular, plural, abs(count)), values)


def column_heading(column: str) -> str:
    """What stands over a column of a printed table. In English it is the column's own name."""
    return in_context(COLUMN, column)


def in_context(context: str, word: str) -> str:
    return _catalogue(_language.get()).pgettext(context, word)


def translated_cause(cause: str) -> str:
    """Another library's complaint, by its first words (`causes.py`). An uncommon one stays in English."""
    words = cause.replace(": ", " ").split(" ")
    for start in (" ".join(words[:count]) for count in range(len(words), 1, -1)):
        if (translated := _(start)) != start:
            return translated
    return cause


def N_(message: str) -> str:
    """Mark a message that is declared now, and passed to `_` when it is shown."""
    return message


def listing(items: Iterable[str]) -> str:
    """Join as in "a, b and c"."""
    items = list(items)
    *most, last = items or [""]
    text = Listing(_("{most} and {last}").format(most=", ".join(most), last=last) if most else last)
    text.items = items
    return text


def percent(share: float) -> str:
    """Rounding never makes a certainty."""
    number = round(100 * share)
    if number == 0 and share > 1e-9:
        return "<\N{NO-BREAK SPACE}" + _("{number}%", number=1)
    if number == 100 and share < 1 - 1e-9:
        return ">\N{NO-BREAK SPACE}" + _("{number}%", number=99)
    return _("{number}%", number=number)


def counted_name(name: str, count: int) -> str:
    """A campaign's own word for a unit, after a number. Only a French plural is guessed."""
    if abs(count) < 2:
        return name
    return names().plurals.get(name) or (plural_of(name) if _language.get() == "fr" else name)


def _fill(template: str, values: dict[str, object]) -> str:
    if "~" in template:  # a turn of the ledger, which in one game is a day
        word = names().turn_word
        template = template.replace("~tour", word).replace("~Tour", word.capitalize())
    if not values:
        return template
    if cited := _LAST_WORDS.search(template[-20:]):
        values[cited[1]] = quotable(str(values[cited[1]]), _language.get())
    if names().shown_as:
        values = {key: value if key in _LITERAL else _renamed(value) for key, value in values.items()}
    if _language.get() == "en":
        return template.format_map(values)
    if "cause" in values:  # by convention, the English words of another library
        values["cause"] = translated_cause(str(values["cause"]))
    template, markers = _prepared(template)
    for key, (placeholder, marker) in markers.items():
        value = values[placeholder]
        text = value if isinstance(value, str) else str(value)
        values[key] = (
            ("’" if elides(getattr(text, "name", text)) else "e ")
            if marker == "~"
            else marked(text, marker, placeholder)
        )
    return template.format_map(values)


@cache
def _prepared(template: str) -> tuple[str, dict[str, tuple[str, str]]]:
    """The template with a plain placeholder for each marker, and what each of those asks for."""
    markers: dict[str, tuple[str, str]] = {}

    def stand_in(placeholder: str, marker: str) -> str:
        markers[key := f"_{len(markers)}"] = placeholder, marker
        return f"{{{key}}}"

    template = _ELISION.sub(lambda found: found[1] + stand_in(found[2], "~"), template)
    return _MARKER.sub(lambda found: stand_in(found[1], found[2]), template), markers


def _renamed(value: object) -> object:
    if isinstance(value, Listing):
        return listing(map(shown, value.items))
    return shown(value) if isinstance(value, str) else value


def add_catalogue(folder: Path) -> None:
    """A game's own translations, if it has any, laid out as in `locale/`. They change none of ours."""
    if folder.is_dir():
        _LOCALES.append(folder)
        _catalogue.cache_clear()


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    ours, *games = (gettext.translation(DOMAIN, folder, [code], fallback=True) for folder in _LOCALES)
    for catalogue in games:
        ours.add_fallback(catalogue)
    return ours


_MARKS = [('"', '"'), ("“", "”"), ("«", "»"), ("„", "“"), ("‘", "’")]
_WHOLLY_QUOTED = re.compile("|".join(f"{left}([^{left}{right}]+){right}([.!?]*)" for left, right in _MARKS))
_INNER = {"en": re.compile("“([^“”]*)”"), "fr": re.compile(r"«\s?([^«»]*?)\s?»")}
_INNER_MARKS = {"en": r"‘\1’", "fr": r"“\1”"}


def quotable(text: str, language: str) -> str:
    """Without the marks that are round it already. A quotation within it takes the language's inner marks."""
    if found := _WHOLLY_QUOTED.fullmatch(text.strip()):
        text = "".join(part.strip() for part in found.groups() if part)
    return _INNER[language].sub(_INNER_MARKS[language], text)
