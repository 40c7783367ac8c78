"""The referee's drawing among the public tables. Its table exists only while there is one."""

import sqlite3

from ledger.core.picture import Picture
from ledger.public import PublicLedger


def picture_in(connection: sqlite3.Connection) -> Picture | None:
    if not connection.execute("SELECT 1 FROM main.sqlite_master WHERE name = '_picture'").fetchone():
        return None
    row = connection.execute("SELECT digest, width, height FROM _picture").fetchone()
    return Picture(*row) if row else None


def has_present_picture(connection: sqlite3.Connection, ledger: PublicLedger) -> bool:
    return picture_in(connection) == ledger.picture()


def copy_picture(connection: sqlite3.Connection, ledger: PublicLedger) -> None:
    if has_present_picture(connection, ledger):
        return
    connection.execute("PRAGMA secure_delete = ON")  # it may be taken back because it showed too much
    connection.execute("DROP TABLE IF EXISTS _picture")
    if file := ledger.picture_file():
        connection.execute("CREATE TABLE _picture (digest TEXT, width INTEGER, height INTEGER, jpeg BLOB)")
        connection.execute("INSERT INTO _picture VALUES (?, ?, ?, ?)", [*file.picture, file.jpeg])
