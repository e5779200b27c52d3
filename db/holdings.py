"""Which records each source gave, so that one can be removed without taking what another gave too."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Column, Connection, Integer, LargeBinary, Table, Text, delete, func, insert, select

from .bulk import digest_of
from .label_tables import Packed
from .schema import metadata

OTHER = "other"  # the source of what names none
_KEYS_AT_ONCE = 1_000_000

holdings = Table(
    "holdings",
    metadata,
    Column("source", Text, primary_key=True),
    Column("digest", LargeBinary, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("held", Packed(list[str | tuple[str, str, str]]), nullable=False),  # a batch of facts, or of digests
)


class Given(NamedTuple):
    alone: set[Any]
    shared: dict[str, set[Any]]  # by the source that takes them over


def hold(connection: Connection, source: str, kind: str, keys: Sequence[Hashable]) -> None:
    held = msgspec.Raw(msgspec.json.encode(keys))
    batch = {"source": source, "digest": digest_of([kind, held])}
    if not connection.scalar(select(1).select_from(holdings).filter_by(**batch)):
        connection.execute(insert(holdings), batch | {"kind": kind, "size": len(keys), "held": held})


def given_by_source(connection: Connection) -> dict[str, Counter[str]]:
    query = select(holdings.c.source, holdings.c.kind, func.sum(holdings.c.size))
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for source, kind, size in connection.execute(query.group_by(holdings.c.source, holdings.c.kind)):
        found[source][kind] = int(size)
    return dict(sorted(found.items()))


def release(connection: Connection, source: str, kind: str) -> Iterator[Given]:
    """What the source gave, a part at a time. It is forgotten once the last has been taken."""
    own = holdings.c.source == source
    for keys in _gathered(_batches(connection, own, kind)):
        shared: dict[str, set[Any]] = defaultdict(set)
        for other, held in _batches(connection, ~own, kind):
            if common := keys.intersection(held):
                keys -= common
                shared[other] |= common
        yield Given(keys, shared)
    connection.execute(delete(holdings).where(own, holdings.c.kind == kind))


def _batches(connection: Connection, whose: Any, kind: str) -> Iterator[tuple[str, list[Any]]]:
    listed = select(holdings.c.source, holdings.c.digest).where(whose, holdings.c.kind == kind)
    for source, digest in connection.execute(listed.order_by(holdings.c.source)).all():
        held = select(holdings.c.held).filter_by(source=source, digest=digest)
        yield source, connection.execute(held).scalar_one()


def _gathered(batches: Iterator[tuple[str, list[Any]]]) -> Iterator[set[Any]]:
    keys: set[Any] = set()
    for _, held in batches:
        keys.update(held)
        if len(keys) >= _KEYS_AT_ONCE:
            yield keys
            keys = set()
    if keys:
        yield keys
