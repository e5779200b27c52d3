"""Adding and reading many rows at once."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import batched
from typing import Any

import msgspec
from sqlalchemy import Column, Connection, Executable, Table, select
from sqlalchemy.dialects.sqlite import insert

from .engines import is_postgres

_BATCH = 1000


def batches[Item](items: Iterable[Item]) -> Iterator[tuple[Item, ...]]:
    return batched(items, _BATCH, strict=False)


def insert_new(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> int:
    """Returns how many were new."""
    return insert_rows(connection, table, sorted(rows))


def insert_rows(connection: Connection, table: Table, rows: list[Any]) -> int:
    """Tuples go straight to the driver, which is several times faster."""
    if not rows:
        return 0
    if not is_postgres(connection):
        statement = insert(table).on_conflict_do_nothing().compile(connection)
        return connection.exec_driver_sql(str(statement), rows).rowcount
    arrays = ", ".join(f"%b::{column.type.compile(connection.dialect)}[]" for column in table.c)
    statement = (
        f"INSERT INTO {table.name} ({', '.join(table.c.keys())}) SELECT * FROM unnest({arrays}) ON CONFLICT DO NOTHING"
    )
    return connection.exec_driver_sql(statement, tuple(map(list, zip(*rows, strict=True)))).rowcount


def streamed[Query: Executable](query: Query) -> Query:
    """Or PostgreSQL's driver would hold all the rows at once."""
    return query.execution_options(yield_per=1000)


def digest_of(content: object) -> bytes:
    return blake2b(msgspec.json.encode(content), digest_size=16).digest()


def not_yet_stored[Item](connection: Connection, column: Column[bytes], given: dict[bytes, Item]) -> dict[bytes, Item]:
    """Those of `given` whose digest is not in `column`."""
    stored = set(connection.scalars(select(column).where(column.in_(given))))
    return {digest: item for digest, item in given.items() if digest not in stored}
