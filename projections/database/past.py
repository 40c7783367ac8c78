"""The public tables as they were, from the present ones and a few entries."""

from sqlite_utils import Database

from ledger.core.history import voided_by
from ledger.i18n import speaking
from ledger.public import PublicLedger
from projections.database import undo, waypoints
from projections.database.building import Progress
from projections.database.catching_up import connect, quietly, tables_at
from projections.database.entry_rows import ENTRY_COLUMNS
from projections.database.lookup import check_entry, find_table
from projections.database.picture import copy_picture
from projections.database.projection import Projection
from projections.database.record import tables_of


def past_tables(
    present: Database, ledger: PublicLedger, n: int, only: str | None = None, progress: Progress = quietly
) -> Database:
    """As `tables_at`. With `only`, that table and `campaign` are the only ones that can be trusted."""
    check_entry(n, ledger.head()[0])
    rules_name = ledger.opened.rules
    tables = wanted = tables_of(rules_name)
    if only:
        table = find_table(rules_name, only)
        wanted = [table, *(find_table(rules_name, name) for name in table.rests_on)]
    with present.atomic():  # one moment of it, whoever writes meanwhile
        if not (waypoint := waypoints.nearest(present, n)):
            return tables_at(ledger, n, progress)
        game, db = waypoint.game, connect(None)
        (built_by,) = present.execute("SELECT built_by FROM campaign").fetchone()
        with db.atomic():
            for table in tables:
                table.create(db)
            for table in wanted:
                undo.copy_as_it_was(present, db, table, waypoint.mark, game.n)
    voided = voided_by(ledger.published(game.n, n))
    with_entries = any(table.name in ENTRY_COLUMNS for table in wanted)
    with db.atomic(), speaking(game.state.language):
        lines = progress(ledger.published(game.n, n), n - game.n)
        Projection(db, game, voided, with_entries=with_entries, with_waypoints=False).run(lines, built_by)
        if not only:
            copy_picture(db.conn, ledger)
            for table in tables:
                table.create_indexes(db)
    return db
