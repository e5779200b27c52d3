"""Parts of queries over the label tables, which several stores share."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, bindparam, exists, func, or_, select, update

from ..annotations import Layer
from .label_tables import IMPORTED, POSITION_STEP, heads, is_listed, sentences, versions

VERSION_COLUMNS = [versions.c[name] for name in ("id", "sentence_id", "annotator", "parent", "work")]


@lru_cache(maxsize=256)
def in_force(annotator: str) -> ColumnElement[bool]:
    """Picks one head for each sentence: the annotator's own, or else the imported one."""
    own = heads.alias("own")
    has_own = exists().where(own.c.sentence_id == heads.c.sentence_id, own.c.annotator == annotator)
    return or_(heads.c.annotator == annotator, (heads.c.annotator == IMPORTED) & ~has_own)


@lru_cache(maxsize=256)
def versions_in_force(annotator: str) -> Select[Any]:
    return head_versions().where(in_force(annotator))


def head_versions() -> Select[Any]:
    joined = sentences.join(heads).join(versions, versions.c.id == heads.c.version_id)
    return select(*VERSION_COLUMNS).select_from(joined).where(is_listed)


def imported_ids(connection: Connection, digests: Collection[str], *conditions: ColumnElement[bool]) -> Sequence[int]:
    return connection.scalars(
        select(sentences.c.id).join(versions).where(versions.c.id.in_(digests), *conditions)
    ).all()


def change_families(connection: Connection, ids: Collection[int], **values: object) -> None:
    """Of imported sentences, and of what splitting and merging has made of them."""
    family = sentences.c.position.between(bindparam("first"), bindparam("last"))
    if ranges := [{"first": number * POSITION_STEP, "last": (number + 1) * POSITION_STEP - 1} for number in ids]:
        connection.execute(update(sentences).where(family).values(values), ranges)


def label_key(layer: Layer, name: str) -> str:
    return f"{layer}:{name}"


def uses_label(layer: Layer, name: str) -> ColumnElement[bool]:
    key = msgspec.json.encode(label_key(layer, name)).decode()
    # SQLite's LIKE ignores letter case, and `replace` does not.
    return func.replace(heads.c.label_counts, f"{key}:", "") != heads.c.label_counts


def text_key(text: str) -> int:
    """A short stand-in for the text, to index."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
