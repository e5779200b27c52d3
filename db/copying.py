"""Copying a whole project between databases of one schema: to move it, back it up and restore it."""

from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, MetaData, Table, column, delete, event, func, select, sql, update

from ..annotations import HoplensError
from . import text_search
from .bulk import insert_new, streamed
from .database import Database, schema_revision
from .engines import engine_for, is_postgres, sqlite_url
from .full_text import index_of
from .knowledge_tables import knowledge_revision
from .label_tables import label_state

_ROWS_AT_ONCE = 5000
_LAST_IDS = sql.table("sqlite_sequence", column("name"), column("seq"))  # of the tables whose ids are never used again
_MADE_WITH_A_ROW = (label_state.name, knowledge_revision.name)


def move(source: Connection, target: Database) -> int:
    """From SQLite into an empty database. Returns how many rows there were.

    A server that still has the file open is then refused, and so keeps its edits in the browser for the new database.
    """
    with target.write() as connection:
        tables = _tables(source)
        if any(connection.scalar(select(1).select_from(t).limit(1)) for t in tables if t.name not in _MADE_WITH_A_ROW):
            raise HoplensError(f"The database {target.name} holds a project already. Name an empty one.")
        copied = _copy(source, connection)
    refusal = "SELECT RAISE(ABORT, 'This project has moved to PostgreSQL. Start Hoplens again.')"
    for table in tables:
        for change in ("INSERT", "UPDATE", "DELETE"):
            trigger = f"moved_{table.name}_{change} BEFORE {change} ON {table.name}"
            source.exec_driver_sql(f"CREATE TRIGGER IF NOT EXISTS {trigger} BEGIN {refusal}; END")
    return copied


def write_snapshot(database: Database, path: Path) -> None:
    """As a new SQLite file, of one moment, while others go on writing. It signs nobody in."""
    with closing(Database(engine_for(sqlite_url(path)))) as copy:
        if database.engine.dialect.name == "sqlite":
            with database.engine.connect() as source:
                source.exec_driver_sql("VACUUM INTO ?", (str(path),))
        else:
            with database.read() as source:
                copy.migrate(schema_revision(source) or "base")
                with copy.write() as target:
                    _copy(source, target)
        with copy.write() as target:
            for table in _tables(target):
                if table.name in ("sessions", "leases"):
                    target.execute(delete(table))


def replace_all(source: Database, target: Database) -> None:
    """In one transaction. The target keeps its identity and its revisions go on, so a running app notices."""
    with source.read() as given, target.write() as connection:
        identity, labels = connection.execute(select(label_state)).one()
        knowledge = connection.execute(select(knowledge_revision)).scalar_one()
        _copy(given, connection)
        connection.execute(update(label_state).values(identity=identity, revision=label_state.c.revision + labels + 1))
        connection.execute(update(knowledge_revision).values(revision=knowledge_revision.c.revision + knowledge + 1))


def _copy(source: Connection, target: Connection) -> int:
    """In place of all that `target` holds. One of the two is SQLite."""
    copied, tables = 0, _tables(target if is_postgres(source) else source)
    index_of(target).clear(target)
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        for rows in source.execute(streamed(select(table))).partitions(_ROWS_AT_ONCE):
            copied += insert_new(target, table, map(tuple, rows))
        if is_postgres(target) and (key := table.autoincrement_column) is not None:
            last = source.scalar(select(_LAST_IDS.c.seq).where(_LAST_IDS.c.name == table.name))
            if last := last or source.scalar(select(func.max(key))):
                sequence = func.pg_get_serial_sequence(table.name, key.name)
                target.execute(select(func.setval(sequence, func.greatest(last, func.nextval(sequence)))))
    text_search.index_all(target)
    if is_postgres(target):
        target.exec_driver_sql("ANALYZE")
    return copied


def _tables(sqlite: Connection) -> list[Table]:
    """As the file has them, so that any schema can be copied, and records go as the bytes that they are."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def for_any_database(_inspector: Any, _table: Table, found: dict[str, Any]) -> None:
        found["type"] = found["type"].as_generic()

    metadata.reflect(sqlite, only=lambda name, _: not name.startswith(("sentence_index", "alembic_")))
    return metadata.sorted_tables
