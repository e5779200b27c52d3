"""Copying a whole project from SQLite into an empty PostgreSQL database."""

from sqlalchemy import Connection, LargeBinary, column, delete, func, select, sql, type_coerce

from ..annotations import HoplensError

# Each of these declares its tables.
from . import evaluations, questions, runs, team_tables, text_search  # noqa: F401
from .bulk import insert_new
from .database import Database
from .knowledge_tables import knowledge_revision
from .label_tables import Packed, label_state
from .schema import metadata

_ROWS_AT_ONCE = 5000
_LAST_IDS = sql.table("sqlite_sequence", column("name"), column("seq"))  # of the tables whose ids are never used again
_MADE_WITH_A_ROW = (label_state, knowledge_revision)


def require_empty(database: Database) -> None:
    with database.read() as connection:
        tables = (table for table in metadata.sorted_tables if table not in _MADE_WITH_A_ROW)
        if any(connection.scalar(select(1).select_from(table).limit(1)) for table in tables):
            raise HoplensError(f"The database {database.name} holds a project already. Name an empty one.")


def copy_all(source: Connection, target: Database) -> int:
    """All or nothing. Returns how many rows there were."""
    copied = 0
    with target.write() as connection:
        require_empty(target)
        for table in metadata.sorted_tables:
            connection.execute(delete(table))
            # As bytes, so that records which this release would write differently arrive as they are.
            columns = [type_coerce(c, LargeBinary) if isinstance(c.type, Packed) else c for c in table.c]
            for rows in source.execute(select(*columns)).partitions(_ROWS_AT_ONCE):
                copied += insert_new(connection, table, map(tuple, rows))
            if (key := table.autoincrement_column) is not None:
                last = source.scalar(select(_LAST_IDS.c.seq).where(_LAST_IDS.c.name == table.name))
                if last := last or source.scalar(select(func.max(key))):
                    connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, key.name), last)))
        text_search.index_all(connection)
        connection.exec_driver_sql("ANALYZE")
    return copied


def retire(source: Connection) -> None:
    """A server that still has the file open is refused, and so keeps its edits in the browser for the new database."""
    refusal = "SELECT RAISE(ABORT, 'This project has moved to PostgreSQL. Start Hoplens again.')"
    for table in metadata.sorted_tables:
        for change in ("INSERT", "UPDATE", "DELETE"):
            trigger = f"moved_{table.name}_{change} BEFORE {change} ON {table.name}"
            source.exec_driver_sql(f"CREATE TRIGGER IF NOT EXISTS {trigger} BEGIN {refusal}; END")
