"""The tables behind the label store.

A version is one state of one annotator's work on one sentence, and never changes. A head points at the version in
force. An action is whatever made a set of versions: undoing it points their heads back at their parents.
"""

import zlib
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    TypeDecorator,
    false,
)

from ..annotations.label_sets import LabelSet
from ..annotations.work import SideEffect, Work
from .schema import metadata

IMPORTED = ""  # stands as the annotator of what a file held; everybody starts from it
POSITION_STEP = 1 << 24  # leaves room to order a sentence's pieces by their code point offsets


class Packed(TypeDecorator[Any]):
    """A record as compressed JSON. History keeps whole sentences, which shrink about fivefold."""

    impl = LargeBinary
    cache_ok = True

    def __init__(self, record_type: Any) -> None:
        super().__init__()
        self.record_type = record_type

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes:
        return zlib.compress(msgspec.json.encode(value), level=1)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return value and msgspec.json.decode(zlib.decompress(value), type=self.record_type)


sentences = Table(
    "sentences",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("position", BigInteger, nullable=False, index=True),
    Column("retired", Boolean, nullable=False),  # replaced by a split or a merge
    Column("source", Text, nullable=False),
    Column("text_key", BigInteger, nullable=False, index=True),
    Column("folded_text", Text, nullable=False),
    Column("removed", Boolean, nullable=False, server_default=false()),  # with its source
)
is_listed = ~sentences.c.retired & ~sentences.c.removed
actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("annotator", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("revision", Integer, nullable=False),  # when its state last changed
    Column("made_at", Double, nullable=False),
    Column("side_effects", Packed(tuple[SideEffect, ...]), nullable=False),
    Index("ix_actions_annotator_state_revision", "annotator", "state", "revision"),
)
versions = Table(
    "versions",
    metadata,
    Column("id", Text, primary_key=True),  # an edit's id, or a digest of what was imported: either is stored once
    Column("sentence_id", Integer, ForeignKey("sentences.id"), nullable=False, index=True),
    Column("annotator", Text, nullable=False),
    Column("parent", Text),
    Column("action_id", Integer, ForeignKey("actions.id"), index=True),
    Column("work", Packed(Work), nullable=False),
)
heads = Table(
    "heads",
    metadata,
    Column("sentence_id", Integer, ForeignKey("sentences.id"), primary_key=True),
    Column("annotator", Text, primary_key=True),
    Column("version_id", Text, ForeignKey("versions.id"), nullable=False),
    # The rest repeats what filters and charts need, so that they read no versions.
    Column("status", Text, nullable=False),
    Column("flagged", Boolean, nullable=False),
    Column("is_correction", Boolean, nullable=False),
    Column("label_counts", Text, nullable=False),  # JSON: {"layer:label": uses}
    sqlite_with_rowid=False,
)
label_sets = Table(
    "label_sets",
    metadata,
    Column("layer", Text, primary_key=True),
    Column("labels", Packed(LabelSet), nullable=False),
)
label_state = Table(
    "label_state",
    metadata,
    Column("identity", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
)
