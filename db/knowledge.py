"""Facts and documents, as the model asks for them."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import astuple
from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    Connection,
    Text,
    any_,
    bindparam,
    func,
    insert,
    select,
    update,
)

from ..annotations import ALIAS, Document, DocumentSentence, Fact, Hop
from . import text_search
from .bulk import batches, digest_of, not_yet_stored, streamed
from .database import Database
from .fact_loading import MANY, index_names, load
from .holdings import OTHER, hold
from .knowledge_tables import document_sentences, documents, facts, hops, knowledge_revision, names

_ANY_DOCUMENT = select(documents.c.id).limit(1)


class _Lookups:
    """A run makes dozens of these, so the statements are built once, and take any number of values as one array."""

    def __init__(self, dialect: str) -> None:
        self._is_json = dialect == "sqlite"
        values = select(func.json_each(bindparam("given")).table_valued("value").c.value)

        def given(column: Column[str]) -> ColumnElement[bool]:
            return column.in_(values) if self._is_json else column == any_(bindparam("given", type_=ARRAY(Text)))

        self.named = select(names).where(given(names.c.name_key)).order_by(names.c.name_key, names.c.entity)
        self.hops = select(hops.c.relation, hops.c.inverse).where(given(hops.c.entity)).distinct()
        self.follow = {
            inverse: select(facts.c.head, facts.c.tail)
            .where(given(start), facts.c.relation == bindparam("relation"))
            .order_by(start, end)
            .limit(bindparam("limit"))
            for inverse, start, end in ((False, facts.c.head, facts.c.tail), (True, facts.c.tail, facts.c.head))
        }

    def array(self, values: Collection[str]) -> str | list[str]:
        return json.dumps(list(values), ensure_ascii=False) if self._is_json else list(values)


class KnowledgeCounts(NamedTuple):
    facts: int
    documents: int
    sentences: int


class KnowledgeStore:
    """Satisfies the model's `Knowledge` protocol, which says what each query returns."""

    def __init__(self, database: Database) -> None:
        self._database, self._lookups = database, _Lookups(database.engine.dialect.name)

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        with self._database.read() as connection:
            for key, entity in connection.execute(self._lookups.named, {"given": self._lookups.array(keys)}):
                found.setdefault(key, []).append(entity)
        return found

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        with self._database.read() as connection:
            rows = connection.execute(self._lookups.hops, {"given": self._lookups.array(entities)})
            return sorted(Hop(*row) for row in rows)

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        if hop.relation == ALIAS:
            return []
        values = {"given": self._lookups.array(entities), "relation": hop.relation, "limit": limit}
        with self._database.read() as connection:
            rows = connection.execute(self._lookups.follow[hop.inverse], values).all()
        return [Fact(head, hop.relation, tail) for head, tail in rows]

    def has_documents(self) -> bool:
        with self._database.read() as connection:
            return connection.scalar(_ANY_DOCUMENT) is not None

    def sentences_about(self, entity: str, limit: int) -> list[DocumentSentence]:
        with self._database.read() as connection:
            own = text_search.sentences_titled(connection, entity, limit)
            return own + text_search.sentences_naming(connection, entity, limit - len(own))

    def sentences_around(self, sentence: DocumentSentence) -> list[DocumentSentence]:
        with self._database.read() as connection:
            return text_search.sentences_around(connection, sentence)

    def search(self, text: str, limit: int) -> list[DocumentSentence]:
        with self._database.read() as connection:
            return text_search.best_sentences(connection, text, limit)

    def add_facts(self, given: Iterable[Fact], source: str = OTHER) -> int:
        """All or none. Returns how many were new."""
        rows = map(astuple, given)
        with self._database.write() as connection:

            def held() -> Iterator[list[Any]]:
                while batch := list(islice(rows, MANY)):
                    hold(connection, source, "facts", batch)
                    yield batch

            if added := load(connection, held()):
                next_revision(connection)
        return added

    def add_documents(self, given: Iterable[Document], source: str = OTHER) -> list[Document]:
        """All or none. They must have been split into sentences. Returns those that were new."""
        added: list[Document] = []
        with self._database.write() as connection:
            for batch in batches(given):
                by_digest = {digest_of((document.title, document.text)): document for document in batch}
                hold(connection, source, "documents", [digest.hex() for digest in by_digest])
                if fresh := not_yet_stored(connection, documents.c.digest, by_digest):
                    _insert_documents(connection, fresh)
                    added += fresh.values()
            if added:
                next_revision(connection)
        return added

    def facts(self) -> Iterator[Fact]:
        """All of them, aliases too, in alphabetical order."""
        with self._database.read() as connection:
            yield from (Fact(*row) for row in connection.execute(streamed(select(facts).order_by(*facts.c))))

    def some_entities(self, count: int) -> list[str]:
        """The heads of about so many facts, from all over the alphabet."""
        with self._database.read() as connection:
            stride = 1 + connection.execute(select(func.count()).select_from(facts)).scalar_one() // count
            return list(
                islice(connection.scalars(streamed(select(facts.c.head).order_by(facts.c.head))), 0, None, stride)
            )

    def documents(self) -> Iterator[Document]:
        with self._database.read() as connection:
            yield from connection.scalars(streamed(select(documents.c.document).order_by(documents.c.id)))

    def counts(self) -> KnowledgeCounts:
        queries = (select(func.count()).select_from(table) for table in (facts, documents, document_sentences))
        with self._database.read() as connection:
            return KnowledgeCounts(*(connection.execute(query).scalar_one() for query in queries))

    def revision(self) -> int:
        """Grows with every change."""
        with self._database.read() as connection:
            return connection.execute(select(knowledge_revision)).scalar_one()


def _insert_documents(connection: Connection, fresh: dict[bytes, Document]) -> None:
    rows = [{"digest": digest, "title": document.title, "document": document} for digest, document in fresh.items()]
    first = (connection.scalar(select(func.max(documents.c.id))) or 0) + 1
    connection.execute(insert(documents), [row | {"id": number} for number, row in enumerate(rows, first)])
    text_search.add_sentences(connection, dict(enumerate(fresh.values(), first)))
    index_names(connection, ((document.title, document.title) for document in fresh.values()))


def next_revision(connection: Connection) -> None:
    connection.execute(update(knowledge_revision).values(revision=knowledge_revision.c.revision + 1))
