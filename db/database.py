"""Connections, transactions and the schema's version."""

import sqlite3
import threading
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, column, create_engine, event, inspect, select, table
from sqlalchemy.exc import DatabaseError

from ..annotations import HoplensError

MIGRATIONS = Path(__file__).parent / "migrations"
_LOCK_WAIT_SECONDS = 60


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_read_only = False
        self._thread = threading.local()

    @classmethod
    def open(cls, url: str | URL) -> "Database":
        """Creates the tables, or brings them up to date."""
        database = cls(create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS}, max_overflow=-1))
        event.listen(database.engine, "connect", _configure_sqlite)
        try:
            database._migrate()
        except DatabaseError as error:
            raise HoplensError(
                f"The database {database.engine.url.database} cannot be opened: {error.orig}."
            ) from error
        return database

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Generator[Connection]:
        """One consistent view. Inside `write`, it sees what that has written so far."""
        if writing := self._writing:
            yield writing
            return
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Generator[Connection]:
        """One transaction, on disk once the outermost `write` of this thread has ended."""
        if self.is_read_only:
            raise HoplensError("The project is open for reading only, so nothing in it can be changed.")
        if writing := self._writing:
            yield writing
            return
        with self.engine.begin() as connection:
            # Taking the lock first means that what a writer reads cannot change before it writes.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._thread.connection = None

    @property
    def _writing(self) -> Connection | None:
        return getattr(self._thread, "connection", None)

    def _migrate(self) -> None:
        # A migration's file name starts with its revision, so the usual case needs no slow import of Alembic.
        known = sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.read() as connection:
            stored = _schema_revision(connection)
        if stored == known[-1]:
            return
        if stored is not None and stored not in known:
            raise HoplensError(
                f"{self.engine.url.database} was written by a newer release of Hoplens (schema {stored}; "
                f"this release knows up to {known[-1]}). Upgrade Hoplens to open it."
            )
        from alembic import command
        from alembic.config import Config

        with self.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _schema_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(select(table("alembic_version", column("version_num"))))


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver would begin too late: after reads, and never for schema changes
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
