"""Finding an entry, a turn or a table that someone asks for."""

from collections.abc import Iterator

from sqlite_utils import Database

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import suggesting
from projections.database.record import tables_of
from projections.database.tables import Table


def check_entry(n: int, newest: int) -> None:
    if not 1 <= n <= newest:
        raise Refusal(_("There is no entry {n}: the ledger has {count}.", n=n, count=newest))


def turn_end(db: Database, turn: int) -> int:
    """The entry that ended a turn, or the newest if the turn is still open."""
    # As text, which SQLite compares as a number: a bound integer can overflow.
    if ended := db.execute("SELECT ended_by FROM turns WHERE turn = ?", [str(turn)]).fetchone():
        return int(ended[0])
    current, newest = db.execute("SELECT turn, entries FROM campaign").fetchone()
    if turn != current:
        first = db.execute("SELECT turn FROM entries WHERE n = 1").fetchone()[0]
        raise Refusal(
            _(
                "There is no turn {turn}: the ledger runs from turn {first} to turn {last}.",
                turn=turn,
                first=first,
                last=current,
            )
        )
    return int(newest)


def find_table(rules_name: str, name: str) -> Table:
    tables = {table.name: table for table in tables_of(rules_name)}
    if name.lower() not in tables:
        message = _(
            "There is no table “{name}”: there are {names}.", name=name, names=", ".join(sorted(tables))
        )
        raise Refusal(suggesting(message, name, tables))
    return tables[name.lower()]


def rows_of(db: Database, table: Table) -> Iterator[Json]:
    columns = ", ".join(f'"{name}"' for name in table.columns)
    return db.query(f'SELECT {columns} FROM "{table.name}" ORDER BY {table.ordered_by}')
