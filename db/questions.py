"""Imported questions."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Column, Integer, LargeBinary, Table, Text, func, insert, select, update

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
    Column("source", Text, nullable=False, index=True),  # the set that it belongs to
)
IMPORTED, REGRESSION_CASES = "imported questions", "regression cases"


class QuestionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, given: Iterable[Question], source: str = IMPORTED) -> list[Question]:
        """All or none. Returns those that were new."""
        added: list[Question] = []
        with self._database.write() as connection:
            for batch in batches(given):
                if fresh := not_yet_stored(connection, questions.c.digest, {digest_of(q): q for q in batch}):
                    rows = [
                        {"digest": key, "question": q, "text": q.text, "source": source} for key, q in fresh.items()
                    ]
                    connection.execute(insert(questions), rows)
                    added += fresh.values()
        return added

    def keep_as_regression_case(self, question: Question) -> None:
        """In place of an earlier case with its text. The question may be in another set too."""
        case = {"text": question.text, "source": REGRESSION_CASES}
        with self._database.write() as connection:
            earlier = update(questions).filter_by(**case).values(question=question)
            if not connection.execute(earlier).rowcount:
                connection.execute(insert(questions).values(digest=digest_of(case), question=question, **case))

    def all(self, source: str | None = None) -> Iterator[Question]:
        """Of one set or of all, in the order of import."""
        query = select(questions.c.question).order_by(questions.c.id)
        with self._database.read() as connection:
            yield from connection.scalars(query if source is None else query.where(questions.c.source == source))

    def sets(self) -> dict[str, int]:
        """Each one's name and size."""
        query = select(questions.c.source, func.count()).group_by(questions.c.source).order_by(questions.c.source)
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def texts_holding(self, words: Iterable[str], limit: int) -> list[tuple[str, str]]:
        """Each with its set."""
        holds = (questions.c.text.icontains(word, autoescape=True) for word in words)
        query = select(questions.c.text, questions.c.source).where(*holds).order_by(questions.c.id).limit(limit)
        with self._database.read() as connection:
            return [(text, source) for text, source in connection.execute(query)]

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.execute(select(func.count()).select_from(questions)).scalar_one()
