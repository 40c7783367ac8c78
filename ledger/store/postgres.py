"""Campaigns on a PostgreSQL server: they share its tables, and each has a stream of its own."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import psycopg
from eventsourcing.persistence import (
    IntegrityError,
    InterfaceError,
    OperationalError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.rows import dict_row, tuple_row
from psycopg.sql import SQL, Identifier

from ledger.errors import Unavailable
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.store.disk import WAIT_SECONDS, still_busy
from ledger.store.rows import pages
from ledger.store.tables import CREATE_TABLES, TABLE_NAMES, Execute, Row

_POOL_SECONDS = 10
# A process has few connections, however many campaigns it has open: a server takes 100 by default.
_POOLED = 8  # and fewer than the library's ten attempts, each of which may meet one that was cut
_UNPOOLED = threading.BoundedSemaphore(12)
_SCHEMA = """
CREATE FUNCTION campaign_events_stay() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = 'entries are never updated or deleted';
END $$;
CREATE TRIGGER entries_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON campaign_events
    FOR EACH STATEMENT EXECUTE FUNCTION campaign_events_stay();

-- A plan made while the table was small would scan it for each row of a long file.
CREATE FUNCTION campaign_events_follow() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT SET enable_seqscan = off AS $$
BEGIN
    IF NEW.originator_version <> 1 + coalesce(
        (SELECT originator_version FROM campaign_events WHERE originator_id = NEW.originator_id
         ORDER BY originator_version DESC LIMIT 1), 0)
    THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'entries are only added after the newest';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER entries_follow_each_other BEFORE INSERT ON campaign_events
    FOR EACH ROW EXECUTE FUNCTION campaign_events_follow();

CREATE TABLE campaign_streams (stream text PRIMARY KEY, name text NOT NULL);
"""

# Not always the first schema of the path: one named after the role may have been made since.
_WHERE_THE_TABLES_ARE = """
SELECT coalesce(max(nspname::text), current_schema()), count(*) > 0, bool_or(pg_has_role(relowner, 'USAGE'))
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE pg_class.oid = to_regclass('campaign_streams')
"""
_COMMIT_TO_DISK = """
SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'
"""
_RIGHTS = ["SELECT", "INSERT", "UPDATE", "DELETE"]
_HAS_RIGHTS = """
SELECT bool_and(has_table_privilege(to_regclass(name), needed) IS TRUE), current_user
FROM unnest(%s::text[]) AS name, unnest(%s::text[]) AS needed
"""


class _SchemaName(str):
    """The library quotes it in statements, but not in the f-string with which it looks its row type up."""

    def __format__(self, _spec: str) -> str:
        return Identifier(str(self)).as_string()


class _Pools:
    """The campaigns of one database share a pool, which closes with the last of them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[object, PostgresDatastore] = {}
        self._users: Counter[object] = Counter()

    @contextmanager
    def shared(self, options: dict[str, Any], schema: str) -> Iterator[PostgresDatastore]:
        key = schema, *options.items()
        with self._lock:
            datastore = self._open[key] = self._open.get(key) or _datastore(options, schema)
            self._users[key] += 1
        try:
            yield datastore
        finally:
            with self._lock:
                self._users[key] -= 1
                if not self._users[key]:
                    self._open.pop(key).close()


_POOLS = _Pools()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except psycopg.errors.LockNotAvailable:
        raise still_busy() from None
    except (PersistenceError, psycopg.Error, UnicodeError) as error:
        raise _refusal(error) from None


class Server:
    explained = staticmethod(explained)

    def __init__(self, options: dict[str, Any], stream: str, *, create: bool = False) -> None:
        self._options, self.stream = options, stream
        # The library's pool would wait, and then say only that it timed out: a plain connection says why.
        with self.explained(), self._connected() as connection:
            schema, has_entries, is_owner = connection.execute(_WHERE_THE_TABLES_ARE).fetchall()[0]
            self.has_rights, self._role = connection.execute(_HAS_RIGHTS, (TABLE_NAMES, _RIGHTS)).fetchall()[
                0
            ]
        if not has_entries and not create:
            raise Unavailable(_("This PostgreSQL database holds no campaign."))
        self._in_use = ExitStack()
        self._datastore = self._in_use.enter_context(_POOLS.shared(options, schema or "public"))
        try:
            with self.explained():
                self.entries = PostgresAggregateRecorder(self._datastore, events_table_name="campaign_events")
                if not has_entries:
                    self._create_tables()
            if not self.has_rights and (is_owner or not has_entries):
                self._add_private_tables()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._in_use.close()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self._locked(self.stream):
            yield

    @contextmanager
    def sole_sender(self) -> Iterator[Callable[[], object]]:
        def check() -> None:
            with self.explained():
                connection.execute("SELECT 1")  # the lock lasts as long as its connection

        with self._locked(f"{self.stream} sender") as connection:
            yield check

    def insert(self, rows: Sequence[StoredEvent]) -> bool:
        """False if another writer got in first."""
        try:
            try:
                self._insert(rows)
            except IntegrityError:
                # The write is tried again when a connection drops, even if the first try was committed.
                last = rows[-1]
                found = self.entries.select_events(self.stream, gt=last.originator_version - 1, limit=1)
                return list(found) == [last]
        except OperationalError as error:
            if isinstance(error.__cause__, psycopg.errors.DiskFull):
                raise _refusal(error) from None
            raise Unavailable(
                terminal_or_page(
                    _(
                        "The PostgreSQL server was lost during the write, "
                        "which it has taken whole or not at all. "
                        "When it is back, look at “campaign log” before giving the order again."
                    ),
                    _(
                        "The PostgreSQL server was lost during the write, which it has taken whole or not at "
                        "all. When it is back, look at the history before giving the order again."
                    ),
                )
            ) from None
        except PersistenceError as error:
            raise _refusal(error) from None
        return True

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Execute]:
        def execute(sql: str, values: dict[str, object]) -> list[Row]:
            cursor.execute(re.sub(r":(\w+)", r"%(\1)s", sql), values)
            return cursor.fetchall() if cursor.description else []

        if not self.has_rights:
            raise self._lacks_rights()
        with self.explained(), self._pooled() as connection:
            cursor = connection.cursor(row_factory=tuple_row)
            if write:  # the pool commits, or rolls back
                _begin_locked(connection, f"{self.stream} tables")
                connection.execute(_COMMIT_TO_DISK)
            yield execute

    def announce(self, name: str) -> None:
        """List the campaign, once it is whole, for other hosts to join."""
        with self.explained(), self._connected() as connection:
            connection.execute("INSERT INTO campaign_streams VALUES (%s, %s)", (self.stream, name))

    def campaigns(self) -> dict[str, str]:
        """Their names, by stream."""
        with self.explained(), self._connected() as connection:
            return dict(
                connection.execute("SELECT stream, name FROM campaign_streams ORDER BY 2, 1").fetchall()
            )

    @contextmanager
    def _pooled(self) -> Iterator[psycopg.Connection[Any]]:
        while True:
            with self._datastore.pool.connection(_POOL_SECONDS) as connection:
                try:
                    connection.execute("")
                except psycopg.OperationalError:  # the server has closed it, and the pool now drops it
                    continue
                yield connection
                return

    @contextmanager
    def _connected(self) -> Iterator[psycopg.Connection[Any]]:
        if not _UNPOOLED.acquire(timeout=WAIT_SECONDS):
            raise still_busy()
        try:
            with self.explained():
                connection = psycopg.connect(autocommit=True, **self._options)
            with closing(connection):
                yield connection
        finally:
            _UNPOOLED.release()

    @contextmanager
    def _locked(self, key: str) -> Iterator[psycopg.Connection[Any]]:
        """Held until the connection closes. The server ends it if this host vanishes."""
        with self._connected() as connection:
            with self.explained():
                _begin_locked(connection, key)
            yield connection

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def _insert(self, rows: Sequence[StoredEvent]) -> None:
        """Page by page: `insert_events` would hold several copies of a long file."""
        make = self.entries.construct_pg_stored_event
        with self._datastore.transaction(commit=True) as cursor:
            cursor.execute(_COMMIT_TO_DISK)
            for page in pages(rows):
                values = [
                    make(row.originator_id, row.originator_version, row.topic, row.state) for row in page
                ]
                cursor.execute(self.entries.insert_events_statement, (values,))

    def _create_tables(self) -> None:
        with self._locked("campaign tables") as connection:
            self.entries.create_table()
            query = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = %s"
            if not connection.execute(query, ("campaign_streams",)).fetchall():
                connection.execute(_SCHEMA)
                connection.execute("COMMIT")

    def _add_private_tables(self) -> None:
        """Beside the entries. If the server refuses, orders can still be given."""
        with suppress(Unavailable, psycopg.Error), self._locked("campaign tables") as connection:
            connection.execute(SQL("SET LOCAL search_path = {}").format(Identifier(self._datastore.schema)))
            connection.execute("; ".join([*CREATE_TABLES, "COMMIT"]))
            self.has_rights = connection.execute(_HAS_RIGHTS, (TABLE_NAMES, _RIGHTS)).fetchall()[0][0]

    def _lacks_rights(self) -> Unavailable:
        tables = ", ".join(Identifier(self._datastore.schema, name).as_string() for name in TABLE_NAMES)
        grant = f"GRANT {', '.join(_RIGHTS)} ON {tables} TO {Identifier(self._role).as_string()};"
        return Unavailable(
            terminal_or_page(
                _(
                    "Invitations, news and “restore” need more rights on the PostgreSQL server. "
                    "Nothing is lost, and orders can still be given. The owner of its tables must run "
                    "“campaign status” once with this version, then give the server this command:"
                )
                + f"\n    {grant}",
                _(
                    "Invitations, news and restoring need more rights on the PostgreSQL server: ask "
                    "whoever looks after it. Nothing is lost, and orders can still be given."
                ),
            )
        )


def _datastore(options: dict[str, Any], schema: str) -> PostgresDatastore:
    datastore = PostgresDatastore(
        dbname="",
        host="",
        port="",
        user="",
        password="",
        max_overflow=_POOLED - 1,
        connect_timeout=2,  # for each of ten attempts
        idle_in_transaction_session_timeout=WAIT_SECONDS,
        originator_id_type="text",
    )
    datastore.schema = _SchemaName(schema)
    # Its settings have no place for the rest of an address, such as sslmode.
    datastore.pool.kwargs = options | {"row_factory": dict_row}
    datastore.pool.reconnect_timeout = 5
    datastore.pool.open()
    return datastore


def _begin_locked(connection: psycopg.Connection[Any], key: str) -> None:
    connection.execute(
        f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{WAIT_SECONDS}s';"
        " SET LOCAL idle_in_transaction_session_timeout = '10min'"
    )
    connection.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (key,))


def _refusal(error: Exception) -> Unavailable:
    # Only the first line: the details may quote a row and its secrets.
    cause = " ".join(str(error).partition("\n")[0].removeprefix("connection failed: ").split())
    if "password" in cause:
        return Unavailable(
            _(
                "The PostgreSQL server wants another password ({cause}). "
                "Put it in the PGPASSWORD variable, or in the file ~/.pgpass.",
                cause=cause,
            )
        )
    return Unavailable(_("The PostgreSQL server can't be used ({cause}). Nothing was changed.", cause=cause))
