"""The traces of past runs."""

import secrets
import time
from threading import Lock
from typing import NamedTuple

import msgspec
from cachetools import LRUCache
from sqlalchemy import Column, Double, Integer, Table, Text, insert, select

from ..annotations import HoplensError, Trace
from ..annotations.trace import TRACE_FORMAT
from .database import Database
from .label_tables import Packed
from .schema import metadata

HELD_BYTES = 200_000_000

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("made_at", Double, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text),
    Column("format", Integer, nullable=False),
    Column("trace", Packed(Trace), nullable=False),
    Column("annotator", Text, nullable=False),  # whose labels it used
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
            "annotator": trace.inputs.annotator,
        }
        with self._database.write() as connection:
            return connection.execute(insert(runs).returning(runs.c.id), row).scalar_one()

    def get(self, run_id: int) -> Trace:
        return stored_trace(self._database, runs, run_id)

    def recent(self, limit: int = 50, annotator: str | None = None) -> list[RunSummary]:
        """Newest first: all, or those that used one annotator's labels."""
        query = select(*(runs.c[name] for name in RunSummary._fields)).order_by(runs.c.id.desc()).limit(limit)
        query = query if annotator is None else query.where(runs.c.annotator == annotator)
        with self._database.read() as connection:
            return [RunSummary(*row) for row in connection.execute(query)]


class VisitorsRuns(RunStore):
    """For a project that may not be changed. New runs are held in memory, under ids that nobody can guess."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._held: LRUCache[int, bytes] = LRUCache(HELD_BYTES, getsizeof=len)
        self._lock = Lock()

    def add(self, trace: Trace) -> int:
        run_id, encoded = (
            secrets.randbits(52),
            msgspec.msgpack.encode(trace),
        )  # as many bits as a browser's numbers hold
        with self._lock:
            self._held[run_id] = encoded
        return run_id

    def get(self, run_id: int) -> Trace:
        with self._lock:
            encoded = self._held.get(run_id)
        return msgspec.msgpack.decode(encoded, type=Trace) if encoded else super().get(run_id)


def stored_trace(database: Database, table: Table, row_id: int) -> Trace:
    """From a table with the columns `id`, `format` and `trace`."""
    with database.read() as connection:
        # The format is read first, as a newer trace may not decode.
        format = connection.scalar(select(table.c.format).where(table.c.id == row_id)) if abs(row_id) < 2**31 else None
        if format is None:
            raise HoplensError(f"This project has no run {row_id}.")
        if format > TRACE_FORMAT:
            raise HoplensError(
                f"Run {row_id} was stored by a newer release of Hoplens (trace format {format}; "
                f"this release reads up to {TRACE_FORMAT}). Upgrade Hoplens to open it."
            )
        return connection.execute(select(table.c.trace).where(table.c.id == row_id)).scalar_one()
