"""Accounts, leases, trainings and likely mistakes. Runs and evaluations say whose labels they used."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("password_hash", sa.Text),
    )
    op.create_table(
        "sessions",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("name", sa.Text, sa.ForeignKey("accounts.name"), nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "leases",
        sa.Column("sentence_id", sa.Integer, sa.ForeignKey("sentences.id"), primary_key=True),
        sa.Column("annotator", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table("work_settings", sa.Column("settings", sa.LargeBinary, nullable=False))
    op.create_table(
        "trainings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("training", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "suspects",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("annotator", sa.Text, nullable=False),
        sa.Column("doubt", sa.Double, nullable=False),
        sa.Column("dismissed", sa.Boolean, nullable=False),
        sa.Column("suspect", sa.LargeBinary, nullable=False),
    )
    _add_annotator("runs", "runs", "id")
    _add_annotator("evaluations", "outcomes", "evaluation_id")
    if op.get_bind().dialect.name == "postgresql":
        _order_text_as_sqlite_does()


def _add_annotator(name: str, holding_traces: str, key: str) -> None:
    op.add_column(name, sa.Column("annotator", sa.Text, nullable=False, server_default=""))
    table = sa.table(name, sa.column("id"), sa.column("annotator"))
    traces, connection = sa.table(holding_traces, sa.column(key), sa.column("trace")), op.get_bind()
    for number in connection.scalars(sa.select(table.c.id)).all():
        if packed := connection.scalar(sa.select(traces.c.trace).where(traces.c[key] == number).limit(1)):
            annotator = json.loads(zlib.decompress(packed))["inputs"].get("annotator", "")
            op.execute(table.update().where(table.c.id == number).values(annotator=annotator))


def _order_text_as_sqlite_does() -> None:
    """By code point, whatever the server's locale, or a run would depend on where its facts are kept."""
    tables = (
        "sentences actions versions heads label_sets facts hops names documents document_sentences questions runs "
        "evaluations accounts sessions leases suspects"
    )
    for table in tables.split():
        for column in sa.inspect(op.get_bind()).get_columns(table):
            if isinstance(column["type"], sa.Text):
                op.alter_column(table, column["name"], type_=sa.Text(collation="C"))
