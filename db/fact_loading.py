"""Storing facts with their indexes. They pass through a table of their own, so that each index is filled in order."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import (
    Column,
    Connection,
    FromClause,
    Insert,
    MetaData,
    Select,
    Table,
    Text,
    delete,
    func,
    literal,
    select,
    true,
)
from sqlalchemy.dialects import postgresql, sqlite

from ..annotations import name_key
from ..annotations.knowledge import NAMING, own_names
from .bulk import insert_new, insert_rows, streamed
from .engines import is_postgres
from .knowledge_tables import documents, facts, hops, names

MANY = 100_000
Row = tuple[str, str, str]


def load(connection: Connection, batches: Iterable[list[Row]]) -> int:
    """Returns how many were new."""
    with _like(connection, facts) as incoming:
        count = sum(insert_rows(connection, incoming, batch) for batch in batches)
        # Where they outnumber the rest, it is quicker to index all again. On PostgreSQL that would shut readers out.
        rest = select(func.count()).select_from(select(facts.c.head).limit(count).subquery())
        is_most = count >= MANY and not is_postgres(connection) and connection.execute(rest).scalar_one() < count
        for index in facts.indexes if is_most else ():
            index.drop(connection)
        added = _insert_sorted(connection, facts, select(incoming))
        for index in facts.indexes if is_most else ():
            index.create(connection)
        if added:
            _index(connection, facts if is_most else incoming)
    return added


def rebuild_indexes(connection: Connection) -> None:
    for table in (hops, names):
        connection.execute(delete(table))
    _index(connection, facts)
    for titles in connection.scalars(streamed(select(documents.c.title))).partitions(MANY):
        index_names(connection, ((title, title) for title in titles))


def index_names(connection: Connection, named: Iterable[tuple[str, str]]) -> None:
    insert_new(connection, names, _keyed(named))


def _index(connection: Connection, given: FromClause) -> None:
    head, relation, tail = given.c
    is_link = relation.not_in(NAMING)
    for start, inverse in ((head, False), (tail, True)):
        ways = select(start, relation, literal(inverse)).where(is_link).group_by(start, relation)
        connection.execute(_ignoring_known(connection, hops).from_select(list(hops.c), ways.order_by(start, relation)))
    entities = select(head).group_by(head).union(select(tail).where(is_link).group_by(tail)).order_by(head.name)
    with _like(connection, names) as named:
        for some in connection.scalars(streamed(entities)).partitions(MANY):
            insert_rows(connection, named, _keyed(own_names(some)))
        for pairs in connection.execute(streamed(select(tail, head).where(~is_link))).partitions(MANY):
            insert_rows(connection, named, _keyed((name, entity) for name, entity in pairs))
        _insert_sorted(connection, names, select(named))


def _keyed(named: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(key, entity) for name, entity in named if (key := name_key(name))]


def _insert_sorted(connection: Connection, table: Table, rows: Select) -> int:
    ordered = rows.where(true()).order_by(rows.selected_columns[0])  # SQLite's grammar needs the WHERE
    statement = _ignoring_known(connection, table).from_select(list(table.c), ordered)
    return connection.execute(statement.execution_options(preserve_rowcount=True)).rowcount


def _ignoring_known(connection: Connection, table: Table) -> Insert:
    return (postgresql if is_postgres(connection) else sqlite).insert(table).on_conflict_do_nothing()


@contextmanager
def _like(connection: Connection, table: Table) -> Iterator[Table]:
    """A temporary table with the same columns, and no index. If anything fails, it goes with the transaction."""
    columns = (Column(column.name, Text) for column in table.c)
    (temporary := Table(f"incoming_{table.name}", MetaData(), *columns, prefixes=["TEMPORARY"])).create(connection)
    yield temporary
    temporary.drop(connection)
