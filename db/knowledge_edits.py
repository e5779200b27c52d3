"""Changing single facts and documents, with their indexes and a history."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select, update

from ..annotations import Document, Fact, HoplensError, name_key
from ..annotations.knowledge import NAMING, KnowledgeChange, names_given
from . import text_search
from .bulk import digest_of
from .database import Database
from .fact_loading import index_names
from .knowledge import KnowledgeStore, next_revision
from .knowledge_tables import documents, facts, hops, knowledge_changes, names

EDITED = "the Knowledge page"  # as a source


class KnowledgeEdits:
    def __init__(self, database: Database) -> None:
        self._database, self._store = database, KnowledgeStore(database)

    def make(self, change: KnowledgeChange) -> None:
        """Refuses one whose first state is no longer there, or whose second is there already."""
        (old_fact, new_fact), (old_document, new_document) = change.facts, change.documents
        with self._database.write() as connection:
            if old_fact:
                _remove_fact(connection, old_fact)
            if new_fact and not self._store.add_facts([new_fact], EDITED):
                raise HoplensError(f"The project already holds the fact “{new_fact.text}”.")
            if new_document and document_id(connection, new_document):
                raise HoplensError(f"The project already holds this text under the title “{new_document.title}”.")
            if old_document:
                _replace_document(connection, old_document, new_document)
            elif new_document:
                self._store.add_documents([new_document], EDITED)
            connection.execute(insert(knowledge_changes), {"change": change})
            next_revision(connection)

    def history(self, before: int | None, limit: int) -> dict[int, KnowledgeChange]:
        """Newest first, from the one before the id `before`."""
        query = select(knowledge_changes).order_by(knowledge_changes.c.id.desc()).limit(limit)
        with self._database.read() as connection:
            return dict(connection.execute(query.where(knowledge_changes.c.id < before) if before else query).all())


def document_id(connection: Connection, document: Document) -> int | None:
    return connection.scalar(select(documents.c.id).filter_by(digest=digest_of((document.title, document.text))))


def _remove_fact(connection: Connection, fact: Fact) -> None:
    row = {"head": fact.head, "relation": fact.relation, "tail": fact.tail}
    if not connection.execute(delete(facts).filter_by(**row)).rowcount:
        raise HoplensError(f"The project no longer holds the fact “{fact.text}”.")
    for inverse, end, entity in ((False, facts.c.head, fact.head), (True, facts.c.tail, fact.tail)):
        if connection.scalar(select(end).where(end == entity, facts.c.relation == fact.relation).limit(1)) is None:
            connection.execute(delete(hops).filter_by(entity=entity, relation=fact.relation, inverse=inverse))
    _withdraw_names(connection, names_given([(fact.head, fact.relation, fact.tail)]))


def _replace_document(connection: Connection, old: Document, new: Document | None) -> None:
    """It keeps its id, and so its place among those that share its title."""
    number = document_id(connection, old)
    if number is None:
        raise HoplensError(f"The document “{old.title}” has been changed or removed since.")
    text_search.remove_sentences(connection, number)
    if new:
        row = {"digest": digest_of((new.title, new.text)), "title": new.title, "document": new}
        connection.execute(update(documents).filter_by(id=number).values(row))
        text_search.add_sentences(connection, {number: new})
        index_names(connection, [(new.title, new.title)])
    else:
        connection.execute(delete(documents).filter_by(id=number))
    _withdraw_names(connection, [(old.title, old.title)])


def _withdraw_names(connection: Connection, named: Iterable[tuple[str, str]]) -> None:
    """Those that nothing else gives."""
    for name, entity in named:
        connection.execute(delete(names).filter_by(name_key=name_key(name), entity=entity))
        naming = facts.c.relation.in_(NAMING)
        giving = (
            select(facts).where(facts.c.head == entity, naming),
            select(facts).where(facts.c.head == entity).limit(1),
            select(facts).where(facts.c.tail == entity, ~naming).limit(1),
        )
        titles = connection.scalars(select(documents.c.title).filter_by(title=entity).limit(1)).all()
        rows = [(head, relation, tail) for query in giving for head, relation, tail in connection.execute(query)]
        index_names(connection, [*names_given(rows), *((title, title) for title in titles)])
