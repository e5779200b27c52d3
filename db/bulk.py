"""Adding many rows quickly, each only once."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Column, Connection, Table, select
from sqlalchemy.dialects.sqlite import insert

Item = TypeVar("Item")


def insert_new(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> int:
    """Returns how many were new. Sorted tuples go straight to the driver, which is several times faster."""
    ordered = sorted(rows)
    statement = insert(table).on_conflict_do_nothing().compile(connection)
    return connection.exec_driver_sql(str(statement), ordered).rowcount if ordered else 0


def digest_of(content: object) -> bytes:
    return blake2b(msgspec.json.encode(content), digest_size=16).digest()


def not_yet_stored(connection: Connection, column: Column[bytes], given: dict[bytes, Item]) -> dict[bytes, Item]:
    """Those of `given` whose digest is not in `column`."""
    stored = set(connection.scalars(select(column).where(column.in_(given))))
    return {digest: item for digest, item in given.items() if digest not in stored}
