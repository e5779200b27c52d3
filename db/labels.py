"""Sentences, and each annotator's labels for them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import (
    Row,
    Select,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from ..annotations import Layer, Sentence
from ..annotations.work import Work, label_uses
from .bulk import batches, streamed
from .database import Database
from .holdings import hold
from .label_queries import (
    VERSION_COLUMNS,
    change_families,
    head_versions,
    imported_ids,
    label_key,
    text_key,
    uses_label,
    versions_in_force,
)
from .label_sets import LabelSetStore
from .label_tables import IMPORTED, POSITION_STEP, heads, is_listed, label_state, sentences, versions


class Version(NamedTuple):
    """One state of an annotator's work on a stored sentence."""

    id: str
    sentence_id: int
    annotator: str
    parent: str | None
    work: Work


class Place(NamedTuple):
    """Where a stored sentence stands in the project."""

    id: int
    position: int
    source: str
    retired: bool  # or removed


class LabelStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.sets = LabelSetStore(database)
        self._identity: str | None = None

    def add(self, given: Iterable[Sentence], source: str, change: Callable[[Sentence], Sentence] | None = None) -> int:
        """Returns how many were new. The nth copy of a record is new unless an earlier call also held n copies.

        `change` is made to the new ones. One that was removed comes back, with the work that was done on it.
        """
        added = 0
        with self.database.write() as connection:
            for batch in batches(_with_digests(given)):
                digests = [digest for digest, _ in batch]
                hold(connection, source, "sentences", digests)
                if stored := set(connection.scalars(select(versions.c.id).where(versions.c.id.in_(digests)))):
                    hidden = imported_ids(connection, stored, sentences.c.removed)
                    change_families(connection, hidden, removed=False, source=source)
                    added += len(hidden)
                fresh = {digest: change(one) if change else one for digest, one in batch if digest not in stored}
                ids = self.add_places([sentence.text for sentence in fresh.values()], source)
                made = [
                    Version(digest, sentence_id, IMPORTED, None, Work(sentence))
                    for sentence_id, (digest, sentence) in zip(ids, fresh.items(), strict=True)
                ]
                self.add_versions(made, action_id=None)
                self._add_heads(made)
                added += len(made)
            if added:
                self.next_revision()
        return added

    def sentences(self, annotator: str) -> Iterator[Sentence]:
        """All of them, in order, with the annotator's corrections."""
        return (version.work.sentence for version in self.in_order(annotator))

    def in_order(self, annotator: str) -> Iterator[Version]:
        with self.database.read() as connection:
            for row in connection.execute(streamed(versions_in_force(annotator).order_by(sentences.c.position))):
                yield Version(*row)

    def corrections_for(self, texts: Iterable[str], annotator: str) -> dict[str, Sentence]:
        """By text: the annotator's latest correction or else, where a file gave labels, the first such sentence."""
        found: dict[str, Sentence] = {}
        # Later rows win.
        order = (versions.c.annotator != IMPORTED, versions.c.action_id.nulls_first(), sentences.c.position.desc())
        query = versions_in_force(annotator).where(heads.c.is_correction).order_by(*order)
        with self.database.read() as connection:
            for batch in batches(set(texts)):
                rows = connection.execute(query.where(sentences.c.text_key.in_(map(text_key, batch))))
                by_text = {row.work.sentence.text: row.work.sentence for row in rows}
                found |= {text: by_text[text] for text in batch if text in by_text}
        return found

    def revision(self) -> int:
        """Grows with every change to any sentence or label."""
        with self.database.read() as connection:
            return connection.execute(select(label_state.c.revision)).scalar_one()

    def identity(self) -> str:
        """Tells this store from any other, so that a browser's unsent edits cannot reach the wrong project."""
        if self._identity is None:
            with self.database.read() as connection:
                self._identity = str(connection.scalar(select(label_state.c.identity)))
        return self._identity

    def next_revision(self) -> int:
        with self.database.write() as connection:
            connection.execute(update(label_state).values(revision=label_state.c.revision + 1))
            return self.revision()

    def current(self, sentence_ids: Collection[int], annotator: str) -> dict[int, Version]:
        """The version in force of each sentence that is not retired."""
        with self.database.read() as connection:
            return {
                row.sentence_id: Version(*row)
                for batch in batches(sentence_ids)
                for row in connection.execute(versions_in_force(annotator).where(sentences.c.id.in_(batch)))
            }

    def with_text(self, text: str, annotator: str) -> list[Version]:
        """The one that `corrections_for` would use comes first."""
        order = (versions.c.annotator == IMPORTED, ~heads.c.is_correction, versions.c.action_id.desc().nulls_last())
        query = versions_in_force(annotator).where(sentences.c.text_key == text_key(text))
        found = self.versions(query.order_by(*order, sentences.c.position))
        return [version for version in found if version.work.sentence.text == text]

    def heads_of(self, sentence_ids: Collection[int]) -> list[Version]:
        """Every annotator's, and the imported ones."""
        return self.versions(head_versions().where(sentences.c.id.in_(sentence_ids)))

    def heads_using(self, layer: Layer, name: str) -> list[Version]:
        return self.versions(head_versions().where(uses_label(layer, name)))

    def version(self, version_id: str) -> Version | None:
        return next(iter(self.versions(select(*VERSION_COLUMNS).where(versions.c.id == version_id))), None)

    def place(self, sentence_id: int) -> Place | None:
        query = select(sentences.c.id, sentences.c.position, sentences.c.source, ~is_listed).filter_by(id=sentence_id)
        with self.database.read() as connection:
            row = connection.execute(query).first()
        return Place(*row) if row else None

    def add_places(self, texts: Sequence[str], source: str, positions: Sequence[int] = ()) -> range:
        """Returns the new sentences' ids. Without `positions`, they go last."""
        with self.database.write() as connection:
            first = (connection.scalar(select(func.max(sentences.c.id))) or 0) + 1
            ids = range(first, first + len(texts))
            rows = [
                {
                    "id": sentence_id,
                    "position": positions[n] if positions else sentence_id * POSITION_STEP,
                    "retired": False,
                    "source": source,
                    "text_key": text_key(text),
                    "folded_text": text.casefold(),
                }
                for n, (sentence_id, text) in enumerate(zip(ids, texts, strict=True))
            ]
            self._execute_many(insert(sentences), rows)
        return ids

    def set_retired(self, sentence_id: int, retired: bool) -> None:
        with self.database.write() as connection:
            connection.execute(update(sentences).where(sentences.c.id == sentence_id).values(retired=retired))

    def add_versions(self, made: Sequence[Version], action_id: int | None) -> None:
        self._execute_many(insert(versions), [version._asdict() | {"action_id": action_id} for version in made])

    def move_heads(self, to: Sequence[Version]) -> None:
        with self.database.write():
            self.remove_heads(to)
            self._add_heads(to)

    def remove_heads(self, of: Sequence[Version]) -> None:
        matching = (heads.c.sentence_id == bindparam("sentence")) & (heads.c.annotator == bindparam("owner"))
        keys = [{"sentence": version.sentence_id, "owner": version.annotator} for version in of]
        self._execute_many(delete(heads).where(matching), keys)

    def _add_heads(self, to: Sequence[Version]) -> None:
        counts = [Counter(use[:2] for use in label_uses(version.work.sentence)) for version in to]
        rows = [
            {
                "sentence_id": version.sentence_id,
                "annotator": version.annotator,
                "version_id": version.id,
                "status": version.work.status,
                "flagged": version.work.flag is not None,
                "is_correction": version.work.is_correction,
                "label_counts": msgspec.json.encode({label_key(*label): n for label, n in uses.items()}).decode(),
            }
            for version, uses in zip(to, counts, strict=True)
        ]
        self._execute_many(insert(heads), rows)
        self.sets.include(label for uses in counts for label in uses)

    def _execute_many(self, statement: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            with self.database.write() as connection:
                connection.execute(statement, rows)

    def versions(self, query: Select[Any]) -> list[Version]:
        with self.database.read() as connection:
            rows: Sequence[Row[Any]] = connection.execute(query).all()
        return [Version(*row) for row in rows]


def _with_digests(given: Iterable[Sentence]) -> Iterator[tuple[str, Sentence]]:
    copies: Counter[str] = Counter()
    for sentence in given:
        # A file's name and a record's unknown fields make no other sentence of it.
        bare = replace(sentence, document=None, extras={k: v for k, v in sentence.extras.items() if k != "jsonl"})
        digest = blake2b(msgspec.json.encode(bare), digest_size=12).hexdigest()
        copies[digest] += 1
        yield f"{digest}.{copies[digest]}", sentence
