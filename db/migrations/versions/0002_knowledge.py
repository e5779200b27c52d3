"""Facts, documents and their indexes; questions; runs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _create_key_table("facts", head=sa.Text, relation=sa.Text, tail=sa.Text)
    op.create_index("ix_facts_tail_relation_head", "facts", ["tail", "relation", "head"])
    _create_key_table("hops", entity=sa.Text, relation=sa.Text, inverse=sa.Boolean)
    _create_key_table("names", name_key=sa.Text, entity=sa.Text)
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("title", sa.Text, nullable=False, index=True),
        sa.Column("document", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("digest", name="uq_documents_digest"),
    )
    op.create_table(
        "document_sentences",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Integer, sa.ForeignKey("documents.id"), nullable=False, index=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    _create_sentence_index()
    counter = op.create_table("knowledge_revision", sa.Column("revision", sa.Integer, nullable=False))
    op.bulk_insert(counter, [{"revision": 0}])
    op.create_table(
        "questions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("question", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("digest", name="uq_questions_digest"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("trace", sa.LargeBinary, nullable=False),
    )


def _create_sentence_index() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE VIRTUAL TABLE sentence_index USING fts5(title, text, content='', tokenize='porter ascii')")
        return
    # Stems as the configuration `english` does, but keeps the common words, which names may be made of.
    op.execute("CREATE TEXT SEARCH DICTIONARY hoplens (TEMPLATE = snowball, Language = english)")
    op.execute("CREATE TEXT SEARCH CONFIGURATION hoplens (COPY = english)")
    op.execute("ALTER TEXT SEARCH CONFIGURATION hoplens ALTER MAPPING REPLACE english_stem WITH hoplens")
    op.execute("CREATE TABLE sentence_index (rowid integer PRIMARY KEY, words tsvector NOT NULL)")
    op.execute("CREATE INDEX ix_sentence_index_words ON sentence_index USING gin (words)")


def _create_key_table(name: str, **columns: type[sa.Text | sa.Boolean]) -> None:
    """A table whose rows are all key."""
    op.create_table(
        name, *(sa.Column(*column, primary_key=True) for column in columns.items()), sqlite_with_rowid=False
    )
