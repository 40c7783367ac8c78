"""Keeps the French catalogues in step with the source: `python -m tools.catalogue`.

It adds new messages untranslated, drops those that are gone, and compiles all for gettext. A message belongs
to the first catalogue below whose folders use it. `columns` holds the headings and keywords of tables,
and `examples` the free texts in the orders' examples.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polib
from babel.messages.extract import extract_from_file

from campaigns import shipped
from ledger.campaign import Ledger
from ledger.i18n import COLUMN, DOMAIN, KEYWORD, LOCALE
from ledger.i18n.keywords import KEYWORDS
from ledger.inputs.setup import read_setup
from projections.database.projector import projector_of
from projections.database.record import tables_of
from projections.order_guide import example_texts
from tools import GAMES, ROOT

FRENCH = LOCALE / "fr"
COMPILED = FRENCH / "LC_MESSAGES" / f"{DOMAIN}.mo"

# Paths are matched by their longest prefix.
FOLDERS = {
    "base": ["ledger", "projections", "commands"],
    **{
        view.folder.name: [package.replace(".", "/") for package in (view.rules_package, view.package)]
        for view in GAMES.values()
    },
    "site": ["projections/site", "projections/drawing", "commands/web", "commands/forms"],
    "desk": ["commands/desk", "commands/cli/desk.py"],
    "host": ["commands/host", "commands/cli/host.py", "commands/outbound.py", "commands/desk/templates/host"],
    "libraries": ["ledger/i18n/causes.py", "commands/console/click_words.py"],
}
CATALOGUES = [*FOLDERS, "examples", "columns"]
_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2), "Nn_": (1, 2)}
_STRAIGHT = re.compile(r"(?<=[a-zé])'(?=[a-zéèêà])")
_BREAKABLE = re.compile(r"(?<=«) | (?=»)|(?<=[^\s,]) (?=[:;?!](?:\s|$))")
_HEADER = {
    "Language": "fr",
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=2; plural=(n > 1);",
}


class Message(NamedTuple):
    singular: str
    plural: str = ""
    context: str | None = None


def message_of(entry: polib.POEntry) -> Message:
    return Message(entry.msgid, entry.msgid_plural, entry.msgctxt)


def source_files() -> list[Path]:
    paths = (path for package in FOLDERS["base"] for path in (ROOT / package).rglob("*"))
    return sorted(path for path in paths if path.suffix in (".py", ".html"))


def messages_in(path: Path) -> Iterator[Message]:
    if path.suffix == ".html":
        for _line, message, _comments, _context in extract_from_file(
            "jinja2.ext:babel_extract", path, _KEYWORDS
        ):
            yield Message(message) if isinstance(message, str) else Message(*message[:2])
        return
    # Not Babel, which misses a call inside an f-string.
    for arguments in marked_arguments(path):
        if all(isinstance(argument, ast.Constant) for argument in arguments):
            yield Message(*map(ast.literal_eval, arguments))


def marked_arguments(path: Path) -> Iterator[list[ast.expr]]:
    """For each call that translates or marks a message, the expressions of its singular and any plural."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _KEYWORDS:
            yield node.args[: 2 if _KEYWORDS[node.func.id] else 1]


@cache
def messages() -> dict[str, set[Message]]:
    """The messages that each catalogue should hold."""
    found: dict[str, set[Message]] = {name: set() for name in CATALOGUES}
    for path in source_files():
        found[_name_for(path)].update(messages_in(path))
    for folder in shipped().values():
        game = Ledger.in_memory(read_setup(folder / "campaign.toml")).public_game()
        found["examples"].update(map(Message, example_texts(game.rules)))
        columns = [name for table in tables_of(game.rules_name) for name in table.shown or table.columns]
        columns += [name for row in projector_of(game.rules_name).standings(game.state) for name in row]
        found["columns"].update(Message(name, "", COLUMN) for name in [*columns, "table", "about"])
    found["columns"].update(Message(word, "", KEYWORD) for word in (*KEYWORDS, *GAMES))
    seen: set[Message] = set()
    for used in found.values():
        used -= seen
        seen |= used
    return found


def translated() -> dict[Message, polib.POEntry]:
    entries = (
        entry for path in FRENCH.glob("*.po") for entry in polib.pofile(str(path)).translated_entries()
    )
    return {message_of(entry): entry for entry in entries}


def catalogue_of(entries: Iterable[polib.POEntry]) -> polib.POFile:
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = _HEADER
    catalogue.extend(entries)
    return catalogue


def write(known: dict[Message, polib.POEntry]) -> None:
    for name, used in messages().items():
        entries = (_spaced(known.get(message) or _form(message)) for message in sorted(used))
        catalogue_of(entries).save(str(FRENCH / f"{name}.po"))
    COMPILED.write_bytes(catalogue_of(translated().values()).to_binary())


def _spaced(entry: polib.POEntry) -> polib.POEntry:
    """With the no-break spaces and the apostrophes of French print, which few keyboards type."""

    def typeset(text: str) -> str:
        return _STRAIGHT.sub("’", _BREAKABLE.sub("\xa0", text))

    entry.msgstr = typeset(entry.msgstr)
    entry.msgstr_plural = {n: typeset(text) for n, text in entry.msgstr_plural.items()}
    return entry


def _name_for(path: Path) -> str:
    folders = [(folder, name) for name, folders in FOLDERS.items() for folder in folders]
    return max((len(folder), name) for folder, name in folders if path.is_relative_to(ROOT / folder))[1]


def _form(message: Message) -> polib.POEntry:
    singular, plural, context = message
    forms = {0: "", 1: ""} if plural else {}
    return polib.POEntry(msgid=singular, msgid_plural=plural, msgstr_plural=forms, msgctxt=context)


if __name__ == "__main__":
    write(translated())
    for path in sorted(FRENCH.glob("*.po")):
        print(f"{path.name}: {len(polib.pofile(str(path)).untranslated_entries())} to translate")
