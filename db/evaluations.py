"""Evaluations, with each question's outcome and trace."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text, delete, func, insert, select

from ..annotations import Trace
from ..annotations.evaluation import Outcome, Plan
from .database import Database
from .label_tables import Packed
from .runs import stored_trace
from .schema import metadata

# Ids are never used again, so that an old link cannot open another run.
evaluations = Table(
    "evaluations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plan", Packed(Plan), nullable=False),
    Column("annotator", Text, nullable=False),  # whose labels it used
    sqlite_autoincrement=True,
)
outcomes = Table(
    "outcomes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("evaluation_id", Integer, ForeignKey("evaluations.id"), nullable=False, index=True),
    Column("outcome", Packed(Outcome), nullable=False),
    Column("format", Integer, nullable=False),
    Column("trace", Packed(Trace), nullable=False),
    sqlite_autoincrement=True,
)


class EvaluationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, plan: Plan, annotator: str) -> int:
        row = {"plan": plan, "annotator": annotator}
        with self._database.write() as connection:
            return connection.execute(insert(evaluations).returning(evaluations.c.id), row).scalar_one()

    def add_outcome(self, evaluation: int, outcome: Outcome, trace: Trace) -> None:
        row = {"evaluation_id": evaluation, "outcome": outcome, "format": trace.format, "trace": trace}
        with self._database.write() as connection:
            connection.execute(insert(outcomes), row)

    def plans(self, annotator: str | None = None) -> dict[int, Plan]:
        """Newest first: all, or those that used one annotator's labels."""
        query = select(evaluations.c.id, evaluations.c.plan).order_by(evaluations.c.id.desc())
        query = query if annotator is None else query.where(evaluations.c.annotator == annotator)
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def done(self, evaluation: int) -> int:
        query = select(func.count()).select_from(outcomes).filter_by(evaluation_id=evaluation)
        with self._database.read() as connection:
            return connection.execute(query).scalar_one()

    def outcomes(self, evaluation: int) -> dict[int, Outcome]:
        query = select(outcomes.c.id, outcomes.c.outcome).filter_by(evaluation_id=evaluation).order_by(outcomes.c.id)
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def trace(self, outcome: int) -> Trace:
        return stored_trace(self._database, outcomes, outcome)

    def remove(self, evaluation: int) -> None:
        with self._database.write() as connection:
            connection.execute(delete(outcomes).filter_by(evaluation_id=evaluation))
            connection.execute(delete(evaluations).filter_by(id=evaluation))
