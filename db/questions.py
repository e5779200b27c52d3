"""Imported questions."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from sqlalchemy import Boolean, Column, Integer, LargeBinary, Table, Text, false, func, insert, select, update

from ..annotations import Question
from .bulk import batches, digest_of, not_yet_stored
from .database import Database
from .holdings import hold
from .label_tables import Packed
from .schema import metadata

questions = Table(
    "questions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("question", Packed(Question), nullable=False),
    Column("text", Text, nullable=False, index=True),
    Column("source", Text, nullable=False, index=True),  # the set that it belongs to
    Column("removed", Boolean, nullable=False, server_default=false()),  # it may hold annotators' work, so it stays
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
                by_digest = {digest_of(replace(question, extras="")): question for question in batch}
                hold(connection, source, "questions", [digest.hex() for digest in by_digest])
                hidden = update(questions).where(questions.c.removed, questions.c.digest.in_(by_digest))
                added += connection.scalars(hidden.values(removed=False, source=source).returning(questions.c.question))
                if fresh := not_yet_stored(connection, questions.c.digest, by_digest):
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
            earlier = update(questions).filter_by(**case).values(question=question, removed=False)
            hold(connection, REGRESSION_CASES, "questions", [digest_of(case).hex()])
            if not connection.execute(earlier).rowcount:
                connection.execute(insert(questions).values(digest=digest_of(case), question=question, **case))

    def all(self, source: str | None = None) -> Iterator[Question]:
        """Of one set or of all, in the order of import."""
        query = select(questions.c.question).where(~questions.c.removed).order_by(questions.c.id)
        with self._database.read() as connection:
            yield from connection.scalars(query if source is None else query.where(questions.c.source == source))

    def sets(self) -> dict[str, int]:
        """Each one's name and size."""
        query = select(questions.c.source, func.count()).where(~questions.c.removed).group_by(questions.c.source)
        with self._database.read() as connection:
            return dict(connection.execute(query.order_by(questions.c.source)).all())

    def texts_holding(self, words: Iterable[str], limit: int) -> list[tuple[str, str]]:
        """Each with its set."""
        holds = (questions.c.text.icontains(word, autoescape=True) for word in words)
        query = select(questions.c.text, questions.c.source).where(~questions.c.removed, *holds)
        with self._database.read() as connection:
            return [(text, source) for text, source in connection.execute(query.order_by(questions.c.id).limit(limit))]

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.execute(select(func.count()).where(~questions.c.removed)).scalar_one()
