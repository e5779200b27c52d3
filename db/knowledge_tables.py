"""The tables behind the knowledge store. The indexes can be rebuilt from `facts` and `documents`."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from ..annotations import Document
from ..annotations.knowledge import KnowledgeChange
from .label_tables import Packed
from .schema import metadata

facts = Table(
    "facts",
    metadata,
    Column("head", Text, primary_key=True),
    Column("relation", Text, primary_key=True),
    Column("tail", Text, primary_key=True),
    Index("ix_facts_tail_relation_head", "tail", "relation", "head"),
    sqlite_with_rowid=False,
)
# One row however many facts share it, so that a hub's hops cost no more than a leaf's.
hops = Table(
    "hops",
    metadata,
    Column("entity", Text, primary_key=True),
    Column("relation", Text, primary_key=True),
    Column("inverse", Boolean, primary_key=True),
    sqlite_with_rowid=False,
)
names = Table(
    "names",
    metadata,
    Column("name_key", Text, primary_key=True),
    Column("entity", Text, primary_key=True),
    sqlite_with_rowid=False,
)
endpoint_names = Table(
    "endpoint_names",
    metadata,
    Column("name_key", Text, primary_key=True),
    Column("entity", Text, primary_key=True),
    sqlite_with_rowid=False,
)
documents = Table(
    "documents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("title", Text, nullable=False, index=True),
    Column("document", Packed(Document), nullable=False),
)
document_sentences = Table(
    "document_sentences",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", Integer, ForeignKey("documents.id"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("text", Text, nullable=False),
)
knowledge_changes = Table(
    "knowledge_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("change", Packed(KnowledgeChange), nullable=False),
)
knowledge_revision = Table("knowledge_revision", metadata, Column("revision", Integer, nullable=False))
