"""The documents and questions that sentences come from: what the editor looks up in them, and changes."""

from collections.abc import Collection

from sqlalchemy import func, select, update

from ..annotations import Document, Question, name_key
from . import text_search
from .database import Database
from .knowledge import next_revision
from .knowledge_tables import document_sentences, documents, endpoint_names, names
from .questions import questions


class SourceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entities_like(self, typed: str, limit: int, of_endpoint: bool = False) -> list[str]:
        """Those with a name or alias that starts with `typed`, then those with a later word that does."""
        key = name_key(typed)
        found: dict[str, None] = {}
        tables = (names, endpoint_names) if of_endpoint else (names,)
        searches = [(table, table.c.name_key.between(key, key + chr(0x10FFFF))) for table in tables]
        with self._database.read() as connection:
            for table, condition in (*searches, (names, names.c.name_key.contains(f" {key}"))):
                if key and len(found) < limit:
                    query = select(table.c.entity).where(condition).order_by(*table.c).limit(limit)
                    found |= dict.fromkeys(connection.scalars(query))
        return list(found)[:limit]

    def documents_holding(self, sentence: str) -> dict[int, Document]:
        holders = select(document_sentences.c.document_id).where(document_sentences.c.text == sentence)
        query = select(documents.c.id, documents.c.document).where(documents.c.id.in_(holders))
        with self._database.read() as connection:
            return dict(connection.execute(query.order_by(documents.c.id)).all())

    def document(self, document_id: int) -> Document:
        with self._database.read() as connection:
            return connection.execute(select(documents.c.document).filter_by(id=document_id)).scalar_one()

    def document_titled(self, title: str) -> int | None:
        """The one that evidence means by this title: the first."""
        with self._database.read() as connection:
            return connection.scalar(select(func.min(documents.c.id)).where(documents.c.title == title))

    def set_bounds(self, document_id: int, document: Document) -> None:
        """`document` has the stored title and text, divided into other sentences."""
        with self._database.write() as connection:
            text_search.remove_sentences(connection, document_id)
            connection.execute(update(documents).filter_by(id=document_id).values(document=document))
            text_search.add_sentences(connection, {document_id: document})
            next_revision(connection)

    def questions_asking(self, texts: Collection[str]) -> dict[str, tuple[int, Question]]:
        """By text, the id and record of the first question that has it."""
        query = select(questions.c.id, questions.c.question).where(~questions.c.removed, questions.c.text.in_(texts))
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(questions.c.id.desc()))
            return {question.text: (number, question) for number, question in rows}

    def questions_citing(self, title: str) -> dict[int, Question]:
        """Those whose evidence is in the project's document of that title, and not in a context of their own."""
        with self._database.read() as connection:
            return {
                number: question
                for number, question in connection.execute(
                    select(questions.c.id, questions.c.question).filter_by(removed=False)
                )
                if not question.context and any(cited.title == title for cited in question.evidence_sentences)
            }

    def question(self, question_id: int) -> Question:
        with self._database.read() as connection:
            return connection.execute(select(questions.c.question).filter_by(id=question_id)).scalar_one()

    def set_question(self, question_id: int, question: Question) -> None:
        """Its digest stays, so that importing the same file again does not bring the old one back."""
        with self._database.write() as connection:
            connection.execute(update(questions).filter_by(id=question_id).values(question=question))
