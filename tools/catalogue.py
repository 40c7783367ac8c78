"""Keeps the French catalogues in step with the source: `python -m tools.catalogue [NAME …]`.

It adds new messages untranslated, and drops those that are gone. A message belongs to the first catalogue
below whose folders use it.
"""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

ROOT = Path(__file__).parent.parent
FRENCH = ROOT / "ledger" / "locale" / "fr"

# Paths are matched by their longest prefix.
CATALOGUES = {
    "base": ["ledger", "projections", "commands"],
    "nations": ["ledger/rules/nations", "projections/nations"],
    "operations": ["ledger/rules/operations", "projections/operations"],
    "civil_war": ["ledger/rules/civil_war", "projections/civil_war"],
    "site": ["projections/site", "projections/drawing", "commands/web"],
}
_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
_HEADER = {
    "Language": "fr",
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=2; plural=(n > 1);",
}

Message = tuple[str, str]  # the singular, and the plural if there is one


def _catalogue_of(path: Path) -> str:
    folders = [(folder, name) for name, folders in CATALOGUES.items() for folder in folders]
    return max((len(folder), name) for folder, name in folders if path.is_relative_to(ROOT / folder))[1]


def _messages_in(path: Path) -> Iterator[Message]:
    method = "python" if path.suffix == ".py" else "jinja2.ext:babel_extract"
    for _line, message, _comments, _context in extract_from_file(method, path, _KEYWORDS):
        yield (message, "") if isinstance(message, str) else (message[0], message[1])


@cache
def messages() -> dict[str, dict[str, str]]:
    """Each catalogue's messages, with their plurals."""
    found: dict[str, dict[str, str]] = {name: {} for name in CATALOGUES}
    for package in CATALOGUES["base"]:
        for path in sorted(path for path in (ROOT / package).rglob("*") if path.suffix in (".py", ".html")):
            found[_catalogue_of(path)].update(_messages_in(path))
    seen: set[str] = set()
    for name, used in found.items():
        found[name] = {singular: plural for singular, plural in used.items() if singular not in seen}
        seen.update(used)
    return found


def update(names: list[str]) -> None:
    known = {
        entry.msgid: entry
        for path in FRENCH.glob("*.po")
        for entry in polib.pofile(str(path)).translated_entries()
    }
    for name in names:
        catalogue = polib.POFile(wrapwidth=0)
        catalogue.metadata = _HEADER
        for singular, plural in sorted(messages()[name].items()):
            entry = known.get(singular)
            if entry is None or entry.msgid_plural != plural:
                forms = {0: "", 1: ""} if plural else {}
                entry = polib.POEntry(msgid=singular, msgid_plural=plural, msgstr_plural=forms)
            catalogue.append(entry)
        if catalogue:
            catalogue.save(str(FRENCH / f"{name}.po"))
        print(f"{name}: {len(catalogue)} messages, {len(catalogue.untranslated_entries())} to translate")


if __name__ == "__main__":
    update(sys.argv[1:] or list(CATALOGUES))
