"""The documents and questions that sentences come from: what the editor looks up in them, and changes."""

from collections.abc import Collection

from sqlalchemy import delete, func, insert, select, update

from ..annotations import Document, Question, name_key
from . import text_search
from .database import Database
from .knowledge_tables import document_sentences, documents, knowledge_revision, names, sentence_index
from .questions import questions


class SourceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entities_like(self, typed: str, limit: int) -> list[str]:
        """Those with a name or alias that starts with `typed`, then those with a later word that does."""
        key = name_key(typed)
        found: dict[str, None] = {}
        starting = names.c.name_key.between(key, key + chr(0x10FFFF))
        with self._database.read() as connection:
            for condition in (starting, names.c.name_key.contains(f" {key}")):
                if key and len(found) < limit:
                    query = select(names.c.entity).where(condition).order_by(*names.c).limit(limit)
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
        own = document_sentences.c.document_id == document_id
        with self._database.write() as connection:
            # The index keeps no text, so it must be told what it held.
            for old in connection.execute(select(document_sentences).where(own)).all():
                indexed = {"rowid": old.id, "title": name_key(document.title), "text": name_key(old.text)}
                connection.execute(insert(sentence_index).values(sentence_index="delete", **indexed))
            connection.execute(delete(document_sentences).where(own))
            last = connection.scalar(select(func.max(document_sentences.c.id))) or 0
            rows = [
                {"document_id": document_id, "position": position, "text": text}
                for position, text in enumerate(document.sentences)
                if text
            ]
            connection.execute(insert(document_sentences), rows)
            text_search.index_sentences(connection, after=last)
            connection.execute(update(documents).filter_by(id=document_id).values(document=document))
            connection.execute(update(knowledge_revision).values(revision=knowledge_revision.c.revision + 1))

    def questions_asking(self, texts: Collection[str]) -> dict[str, tuple[int, Question]]:
        """By text, the id and record of the first question that has it."""
        query = select(questions.c.id, questions.c.question).where(questions.c.text.in_(texts))
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(questions.c.id.desc()))
            return {question.text: (number, question) for number, question in rows}

    def questions_citing(self, title: str) -> dict[int, Question]:
        """Those whose evidence is in the project's document of that title, and not in a context of their own."""
        with self._database.read() as connection:
            return {
                number: question
                for number, question in connection.execute(select(questions.c.id, questions.c.question))
                if not question.context and any(cited.title == title for cited in question.evidence_sentences)
            }

    def question(self, question_id: int) -> Question:
        with self._database.read() as connection:
            return connection.execute(select(questions.c.question).filter_by(id=question_id)).scalar_one()

    def set_question(self, question_id: int, question: Question) -> None:
        """Its digest stays, so that importing the same file again does not bring the old one back."""
        with self._database.write() as connection:
            connection.execute(update(questions).filter_by(id=question_id).values(question=question))
