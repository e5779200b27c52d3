"""Connections, transactions and the schema's version."""

import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, column, inspect, select, table
from sqlalchemy.exc import DatabaseError

from ..annotations import HoplensError
from ..annotations.errors import READ_ONLY
from .engines import BEGINNINGS, LOCK_WAIT_SECONDS, engine_for

MIGRATIONS = Path(__file__).parent / "migrations"


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_read_only = False
        self._thread = threading.local()
        self._begin = BEGINNINGS[engine.dialect.name]
        self._turn = threading.Lock()

    @classmethod
    def open(cls, url: str | URL, back_up: Callable[[Database], object] | None = None) -> Database:
        """Creates the tables or, after `back_up`, brings them up to date."""
        database = cls(engine_for(url))
        try:
            database._bring_up_to_date(back_up)
        except DatabaseError as error:
            cause = " ".join(str(error.orig).split())
            raise HoplensError(f"The database {database.name} cannot be opened: {cause}.") from error
        return database

    @property
    def name(self) -> str:
        """Without the password."""
        url = self.engine.url
        return f"{url.database} at {url.host}" if url.host else str(url.database)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Generator[Connection]:
        """One consistent view. Inside `write`, it sees what that has written so far."""
        if writing := self._writing:
            yield writing
            return
        with self.engine.connect() as connection:
            connection.exec_driver_sql(self._begin.read)
            yield connection

    @contextmanager
    def write(self) -> Generator[Connection]:
        """One transaction, on disk once the outermost `write` of this thread has ended."""
        if self.is_read_only:
            raise HoplensError(READ_ONLY)
        if writing := self._writing:
            yield writing
            return
        # Threads queue here, as SQLite would have them sleep and try again, and pass some over for seconds.
        if not self._turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise TimeoutError("The project's database is busy with a long change. Try again when that has ended.")
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(self._begin.write)
                self._thread.connection = connection
                yield connection
        finally:
            self._thread.connection = None
            self._turn.release()

    @property
    def _writing(self) -> Connection | None:
        return getattr(self._thread, "connection", None)

    def _bring_up_to_date(self, back_up: Callable[[Database], object] | None) -> None:
        # A migration's file name starts with its revision, so the usual case needs no slow import of Alembic.
        known = sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.read() as connection:
            stored = schema_revision(connection)
        if stored == known[-1]:
            return
        if stored is not None and stored not in known:
            raise HoplensError(
                f"{self.name} was written by a newer release of Hoplens (schema {stored}; "
                f"this release knows up to {known[-1]}). Upgrade Hoplens to open it."
            )
        if stored and back_up:
            back_up(self)
        self.migrate("head")

    def migrate(self, revision: str) -> None:
        from alembic import command
        from alembic.config import Config

        with self.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, revision)


def schema_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(select(table("alembic_version", column("version_num"))))
