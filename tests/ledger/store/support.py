"""Looking into a campaign's files, and damaging them."""

import json
import sqlite3
from contextlib import closing

from campaigns import shipped
from tests.conftest import Cli

PAY = "Bahamut: pay Souricette 1"
FIRST_WAR = shipped()["first-war"] / "orders.txt"


def sql(path, *statements):
    """The rows of the last statement."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def tamper(cli, statement):
    """Change the store as only damage could, past its triggers."""
    path = cli.folder / "ledger.db"
    triggers = sql(path, "SELECT name FROM sqlite_master WHERE type = 'trigger'")
    sql(path, *(f"DROP TRIGGER {name}" for (name,) in triggers), statement)


def entries(cli):
    return [json.loads(line) for line in cli("export").stdout.splitlines()]


def treasury(cli, nation="Bahamut"):
    return next(row["treasury"] for row in cli.json("show", "nations") if row["name"] == nation)


def declarations(number, word="news"):
    return "".join(f'Bahamut: declare "{word} {n}"\n' for n in range(number))


def file_of(cli, text, name="orders.txt"):
    path = cli.folder.parent / name
    path.write_text(text, encoding="utf-8")
    return path


def beside(cli, name):
    return Cli(cli.folder.parent / name)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def public_rows(cli):
    """What public.db holds as it lies on disk, without any command having a chance to heal it."""
    path = cli.folder / "public.db"
    names = sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    return {name: sql(path, f'SELECT * FROM "{name}"') for (name,) in names}


def check_sound(cli):
    """The audit passes, and the public tables are what a rebuild gives."""
    assert cli.json("verify")["failed"] == 0
    shown = public_rows(cli)
    cli("rebuild")
    assert shown == public_rows(cli)
