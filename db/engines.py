"""What differs between SQLite and PostgreSQL in connecting, and in beginning a transaction."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

from ..annotations import HoplensError

LOCK_WAIT_SECONDS = 60
_CONNECT_SECONDS = 10
_POOL = {"pool_size": 20, "max_overflow": -1, "pool_use_lifo": True}  # or every connection would fill its own cache


class Beginnings(NamedTuple):
    read: str  # gives one consistent view
    write: str  # waits until no other transaction writes, so that what this one reads cannot change before it writes


BEGINNINGS = {
    "sqlite": Beginnings("BEGIN", "BEGIN IMMEDIATE"),
    "postgresql": Beginnings(
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'; SELECT pg_advisory_xact_lock(hashtext('hoplens'))",
    ),
}


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def postgres_url(text: str) -> URL:
    """The message never repeats `text`, which may hold a password."""
    try:
        url = make_url(text)
    except ArgumentError, ValueError:
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise HoplensError("The database must be PostgreSQL, named like postgresql://USER@HOST:PORT/NAME.")
    return url.set(drivername="postgresql+psycopg")


def engine_for(url: str | URL) -> Engine:
    if make_url(url).get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, **_POOL)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    options = {"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8"}
    engine = create_engine(url, connect_args=options, pool_pre_ping=True, **_POOL)
    event.listen(engine, "handle_error", _explain_postgres_limits)
    return engine


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver would begin too late: after reads, and never for schema changes
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "threads=2", "cache_size=-16000"):
        connection.execute(f"PRAGMA {pragma}")


def _explain_postgres_limits(context: ExceptionContext) -> None:
    import psycopg

    error = context.original_exception
    cause = str(error).partition("\n")[0]
    if isinstance(error, psycopg.errors.ProgramLimitExceeded):
        raise HoplensError(
            f"A fact, title or question is longer than PostgreSQL can index, about 2,700 bytes: {cause}."
        )
    if isinstance(error, psycopg.DataError):
        raise HoplensError(f"PostgreSQL cannot hold this value: {cause}.")
