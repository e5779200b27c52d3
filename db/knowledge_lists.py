"""The knowledge in pages, for people to look through."""

from sqlalchemy import func, select

from ..annotations import Document, Fact
from .database import Database
from .knowledge_tables import documents, facts, hops


class KnowledgeLists:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entities(self, limit: int) -> list[str]:
        """The first that head a fact."""
        query = select(hops.c.entity).where(~hops.c.inverse).distinct().order_by(hops.c.entity).limit(limit)
        with self._database.read() as connection:
            return list(connection.scalars(query))

    def relations(self) -> dict[str, int]:
        """With how many facts each has. It reads them all."""
        query = select(facts.c.relation, func.count()).group_by(facts.c.relation).order_by(facts.c.relation)
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def facts_with(self, part: str, value: str, limit: int) -> list[Fact]:
        """`part` is head, relation or tail."""
        with self._database.read() as connection:
            return [Fact(*row) for row in connection.execute(select(facts).where(facts.c[part] == value).limit(limit))]

    def titles_holding(self, typed: str, limit: int) -> dict[int, str]:
        holds = documents.c.title.icontains(typed, autoescape=True)
        query = select(documents.c.id, documents.c.title).where(holds).order_by(documents.c.title).limit(limit)
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def document(self, number: int) -> Document | None:
        with self._database.read() as connection:
            return connection.scalar(select(documents.c.document).filter_by(id=number))
