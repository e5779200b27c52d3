"""The traces of past runs."""

import time
from typing import NamedTuple

from sqlalchemy import Column, Double, Integer, Table, Text, insert, select

from ..annotations import HoplensError, Trace
from ..annotations.trace import TRACE_FORMAT
from .database import Database
from .label_tables import Packed
from .schema import metadata

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("made_at", Double, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text),
    Column("format", Integer, nullable=False),
    Column("trace", Packed(Trace), nullable=False),
)


class RunSummary(NamedTuple):
    """Enough to list a run without reading its trace."""

    id: int
    made_at: float  # seconds since the epoch
    question: str
    answer: str | None  # the best one


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, trace: Trace) -> int:
        """Returns the run's id."""
        row = {
            "made_at": time.time(),
            "question": trace.question.text,
            "answer": trace.answers[0].text if trace.answers else None,
            "format": trace.format,
            "trace": trace,
        }
        with self._database.write() as connection:
            return connection.execute(insert(runs).returning(runs.c.id), row).scalar_one()

    def get(self, run_id: int) -> Trace:
        with self._database.read() as connection:
            # The format is read first, as a newer trace may not decode.
            format = connection.scalar(select(runs.c.format).where(runs.c.id == run_id))
            if format is None:
                raise HoplensError(f"This project has no run {run_id}.")
            if format > TRACE_FORMAT:
                raise HoplensError(
                    f"Run {run_id} was stored by a newer release of Hoplens (trace format {format}; "
                    f"this release reads up to {TRACE_FORMAT}). Upgrade Hoplens to open it."
                )
            return connection.execute(select(runs.c.trace).where(runs.c.id == run_id)).scalar_one()

    def recent(self, limit: int = 50) -> list[RunSummary]:
        """Newest first."""
        query = select(*(runs.c[name] for name in RunSummary._fields)).order_by(runs.c.id.desc()).limit(limit)
        with self._database.read() as connection:
            return [RunSummary(*row) for row in connection.execute(query)]
