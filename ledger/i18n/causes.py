"""How other libraries begin the complaints that a referee meets: a full disk, a busy store, a typing slip.

They exist only in English, and are all that a message says of the cause. They are listed here for the
catalogue, in which `ledger.i18n.translated_cause` looks them up.
"""

from ledger.i18n import N_

CAUSES = (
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
    # TOML and JSON, which are written by hand
    N_("Invalid value"),
    N_("Invalid statement"),
    N_("Invalid initial character for a key part"),
    N_("Cannot overwrite a value"),
    N_("Cannot declare"),
    N_("Duplicate inline table key"),
    N_("Expected newline or end of document after a statement"),
    N_("Expected '=' after a key in a key/value pair"),
    N_("Expected ']' at the end of a table declaration"),
    N_("Unclosed array"),
    N_("Unclosed inline table"),
    N_("Unterminated string"),
    N_("Illegal character '\\n'"),
    N_("Illegal character"),
    N_("Unescaped '\\' in a string"),
    N_("Expecting value"),
    N_("Expecting property name enclosed in double quotes"),
    N_("Expecting ',' delimiter"),
    N_("Expecting ':' delimiter"),
    N_("Illegal trailing comma"),
    N_("Invalid control character"),
    N_("Invalid \\escape"),
    N_("Extra data"),
)
