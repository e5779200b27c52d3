"""Imported questions."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Column, Integer, LargeBinary, Table, Text, func, insert, select

from ..annotations import Question
from .bulk import digest_of, not_yet_stored
from .database import Database
from .label_tables import Packed
from .labels import batches
from .schema import metadata

questions = Table(
    "questions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("question", Packed(Question), nullable=False),
    Column("text", Text, nullable=False, index=True),
)


class QuestionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, given: Iterable[Question]) -> list[Question]:
        """All or none. Returns those that were new."""
        added: list[Question] = []
        with self._database.write() as connection:
            for batch in batches(given):
                if fresh := not_yet_stored(connection, questions.c.digest, {digest_of(q): q for q in batch}):
                    rows = [{"digest": key, "question": q, "text": q.text} for key, q in fresh.items()]
                    connection.execute(insert(questions), rows)
                    added += fresh.values()
        return added

    def all(self) -> Iterator[Question]:
        """In the order of import."""
        with self._database.read() as connection:
            yield from connection.scalars(select(questions.c.question).order_by(questions.c.id))

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.execute(select(func.count()).select_from(questions)).scalar_one()
