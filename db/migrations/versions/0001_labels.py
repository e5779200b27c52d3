"""Sentences, their versions, the history of actions, and label sets."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sentences",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("position", sa.BigInteger, nullable=False, index=True),
        sa.Column("retired", sa.Boolean, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("text_key", sa.BigInteger, nullable=False, index=True),
        sa.Column("folded_text", sa.Text, nullable=False),
    )
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("annotator", sa.Text, nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("side_effects", sa.LargeBinary, nullable=False),
        sa.Index("ix_actions_annotator_state_revision", "annotator", "state", "revision"),
    )
    op.create_table(
        "versions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("sentence_id", sa.Integer, sa.ForeignKey("sentences.id"), nullable=False, index=True),
        sa.Column("annotator", sa.Text, nullable=False),
        sa.Column("parent", sa.Text),
        sa.Column("action_id", sa.Integer, sa.ForeignKey("actions.id"), index=True),
        sa.Column("work", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "heads",
        sa.Column("sentence_id", sa.Integer, sa.ForeignKey("sentences.id"), primary_key=True),
        sa.Column("annotator", sa.Text, primary_key=True),
        sa.Column("version_id", sa.Text, sa.ForeignKey("versions.id"), nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("flagged", sa.Boolean, nullable=False),
        sa.Column("is_correction", sa.Boolean, nullable=False),
        sa.Column("label_counts", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "label_sets",
        sa.Column("layer", sa.Text, primary_key=True),
        sa.Column("labels", sa.LargeBinary, nullable=False),
    )
    state = op.create_table(
        "label_state",
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.bulk_insert(state, [{"identity": uuid4().hex, "revision": 0}])
