"""The common complaints of the system, SQLite and the TOML, JSON and XML readers, in the user's language.

They exist only in English. A message whose placeholder is named `{cause}` has it passed through here.
"""

import re

from ledger.i18n import N_, _

# Each is as its library words it. `{what}` stands for the part that varies.
_CAUSES = (
    # The operating system
    N_("No such file or directory"),
    N_("Permission denied"),
    N_("Operation not permitted"),
    N_("Is a directory"),
    N_("Not a directory"),
    N_("File exists"),
    N_("File name too long"),
    N_("No space left on device"),
    N_("Disk quota exceeded"),
    N_("Read-only file system"),
    N_("Input/output error"),
    N_("Address already in use"),
    N_("Cannot assign requested address"),
    N_("Name or service not known"),
    # SQLite
    N_("database is locked"),
    N_("database or disk is full"),
    N_("database disk image is malformed"),
    N_("file is not a database"),
    N_("unable to open database file"),
    N_("attempt to write a readonly database"),
    N_("disk I/O error"),
    # TOML
    N_("Invalid value"),
    N_("Invalid statement"),
    N_("Invalid initial character for a key part"),
    N_("Invalid date or datetime"),
    N_("Cannot overwrite a value"),
    N_("Cannot declare {what} twice"),
    N_("Duplicate inline table key {what}"),
    N_("Expected newline or end of document after a statement"),
    N_("Expected '=' after a key in a key/value pair"),
    N_("Expected ']' at the end of a table declaration"),
    N_("Unclosed array"),
    N_("Unclosed inline table"),
    N_("Unterminated string"),
    N_("Illegal character '\\n'"),
    N_("Illegal character {what}"),
    N_("Unescaped '\\' in a string"),
    N_("Invalid hex value"),
    # JSON
    N_("Expecting value"),
    N_("Expecting property name enclosed in double quotes"),
    N_("Expecting {what} delimiter"),
    N_("Illegal trailing comma"),
    N_("Invalid control character"),
    N_("Invalid \\escape"),
    N_("Extra data"),
    # XML
    N_("syntax error"),
    N_("no element found"),
    N_("not well-formed (invalid token)"),
    N_("unclosed token"),
    N_("mismatched tag"),
    N_("duplicate attribute"),
    N_("junk after document element"),
    N_("undefined entity"),
)


def translated_cause(cause: str) -> str:
    """An uncommon cause stays in English, which is better than none."""
    for known in _CAUSES:
        if found := re.match(re.escape(known).replace(r"\{what\}", "(?P<what>.+)"), cause):
            translated = _(known)
            return cause if translated == known else translated.format_map(found.groupdict())
    return cause
