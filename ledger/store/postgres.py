"""Entries on a PostgreSQL server: one table for all campaigns, and one stream for each."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from eventsourcing.persistence import IntegrityError, OperationalError, PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresFactory
from eventsourcing.utils import Environment
from psycopg.rows import dict_row
from psycopg.sql import Identifier

from ledger.errors import Unavailable
from ledger.i18n import _
from ledger.store.disk import WAIT_SECONDS, still_busy
from ledger.store.rows import pages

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
SELECT coalesce(max(nspname::text), current_schema()), count(*) > 0
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE pg_class.oid = to_regclass('campaign_streams')
"""


class _SchemaName(str):
    """The library quotes it in statements, but not in the f-string with which it looks its row type up."""

    def __format__(self, _spec: str) -> str:
        return Identifier(str(self)).as_string()


class _PagedRecorder(PostgresAggregateRecorder):
    def _insert_stored_events(
        self, curs: psycopg.Cursor[Any], stored_events: Sequence[StoredEvent], **_options: Any
    ) -> None:
        with curs.connection.transaction():
            curs.execute(
                "SELECT set_config('synchronous_commit', 'on', true)"
                " WHERE current_setting('synchronous_commit') = 'off'"
            )
            for page in pages(stored_events):
                super()._insert_stored_events(curs, page)


class _Factory(PostgresFactory):
    aggregate_recorder_class = _PagedRecorder


class Server:
    def __init__(self, options: dict[str, Any], stream: str, *, create: bool = False) -> None:
        self._options, self.stream = options, stream
        # The library's pool would wait, and then say only that it timed out: a plain connection says why.
        with self.explained(), closing(self._connect()) as connection:
            schema, has_tables = connection.execute(_WHERE_THE_TABLES_ARE).fetchall()[0]
        if not has_tables and not create:
            raise Unavailable(_("This PostgreSQL database holds no campaign."))
        settings = {
            **dict.fromkeys(("POSTGRES_DBNAME", "POSTGRES_HOST", "POSTGRES_USER", "POSTGRES_PASSWORD"), ""),
            "POSTGRES_POOL_SIZE": "1",
            "POSTGRES_MAX_OVERFLOW": "4",
            "POSTGRES_CONNECT_TIMEOUT": "2",  # for each of the library's ten attempts
            "POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT": str(WAIT_SECONDS),
            "ORIGINATOR_ID_TYPE": "text",
            "CREATE_TABLE": "no",
        }
        self._factory = _Factory(Environment("campaign", settings))
        self._factory.datastore.schema = _SchemaName(schema or "public")
        pool = self._factory.datastore.pool
        # Its settings have no place for the rest of an address, such as sslmode.
        pool.kwargs = options | {"row_factory": dict_row}
        pool.reconnect_timeout = 5
        try:
            with self.explained():
                pool.open(wait=True)
                self.entries = self._factory.aggregate_recorder("events")
                if not has_tables:
                    self._create_tables()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._factory.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.LockNotAvailable:
            raise still_busy() from None
        except (PersistenceError, psycopg.Error, UnicodeError) as error:
            raise _refusal(error) from None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self._locked(self.stream):
            yield

    def insert(self, rows: Sequence[StoredEvent]) -> bool:
        """False if another writer got in first."""
        try:
            try:
                self.entries.insert_events(rows)
            except IntegrityError:
                # The library writes again when a connection drops, even if the first try was committed.
                last = rows[-1]
                found = self.entries.select_events(self.stream, gt=last.originator_version - 1, limit=1)
                return list(found) == [last]
        except OperationalError as error:
            if isinstance(error.__cause__, psycopg.errors.DiskFull):
                raise _refusal(error) from None
            raise Unavailable(
                _(
                    "The PostgreSQL server was lost during the write, "
                    "which it has taken whole or not at all. "
                    "When it is back, look at “campaign log” before giving the order again."
                )
            ) from None
        except PersistenceError as error:
            raise _refusal(error) from None
        return True

    def announce(self, name: str) -> None:
        """List the campaign, once it is whole, for other hosts to join."""
        with self.explained(), closing(self._connect()) as connection:
            connection.execute("INSERT INTO campaign_streams VALUES (%s, %s)", (self.stream, name))

    def campaigns(self) -> dict[str, str]:
        """Their names, by stream."""
        with self.explained(), closing(self._connect()) as connection:
            return dict(
                connection.execute("SELECT stream, name FROM campaign_streams ORDER BY 2, 1").fetchall()
            )

    def _connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(autocommit=True, **self._options)

    @contextmanager
    def _locked(self, key: str) -> Iterator[psycopg.Connection[Any]]:
        """Held until the connection closes. The server ends it if this host vanishes."""
        with self.explained():
            connection = self._connect()
        with closing(connection):
            with self.explained():
                connection.execute(
                    f"BEGIN; SET LOCAL lock_timeout = '{WAIT_SECONDS}s';"
                    " SET LOCAL idle_in_transaction_session_timeout = '10min'"
                )
                connection.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (key,))
            yield connection

    def _create_tables(self) -> None:
        assert isinstance(self.entries, _PagedRecorder)
        with self._locked("campaign tables") as connection:
            self.entries.create_table()
            query = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = %s"
            if not connection.execute(query, ("campaign_streams",)).fetchall():
                connection.execute(_SCHEMA)
                connection.execute("COMMIT")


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
