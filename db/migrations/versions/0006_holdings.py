"""Sources can be removed. Facts and documents had none, and so become one. An endpoint's names can be copied."""

import json
import zlib
from collections.abc import Callable
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"
EARLIER = "earlier facts and documents"


def upgrade() -> None:
    text = sa.Text(collation="C" if op.get_bind().dialect.name == "postgresql" else None)
    holdings = op.create_table(
        "holdings",
        sa.Column("source", text, primary_key=True),
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("kind", text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("held", sa.LargeBinary, nullable=False),
    )
    keys = (sa.Column(name, text, primary_key=True) for name in ("name_key", "entity"))
    op.create_table("endpoint_names", *keys, sqlite_with_rowid=False)
    for table in ("sentences", "questions"):
        op.add_column(table, sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false()))
    _hold(holdings, "facts", f"SELECT '{EARLIER}', head, relation, tail FROM facts", list)
    _hold(holdings, "documents", f"SELECT '{EARLIER}', digest FROM documents", lambda row: row[0].hex())
    _hold(holdings, "questions", "SELECT source, digest FROM questions ORDER BY 1", lambda row: row[0].hex())
    imported = (
        "SELECT s.source, v.id FROM sentences s JOIN versions v ON v.sentence_id = s.id WHERE v.action_id IS NULL"
    )
    _hold(holdings, "sentences", imported, lambda row: row[0])


def _hold(holdings: sa.Table, kind: str, query: str, key_of: Callable[[Any], Any]) -> None:
    connection = op.get_bind()
    for rows in connection.execute(sa.text(query).execution_options(stream_results=True)).partitions(100_000):
        by_source: dict[str, list] = {}
        for row in rows:
            by_source.setdefault(row[0], []).append(key_of(row[1:]))
        for source, keys in by_source.items():
            held = json.dumps(keys).encode()
            digest = blake2b(kind.encode() + held, digest_size=16).digest()
            batch = {
                "source": source,
                "digest": digest,
                "kind": kind,
                "size": len(keys),
                "held": zlib.compress(held, 1),
            }
            connection.execute(holdings.insert(), batch)
