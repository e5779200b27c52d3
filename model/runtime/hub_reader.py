"""The hub reader, fetched and loaded when a chain is first read. Nothing else waits for it."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from ...annotations import HoplensError
from .cache import exported_graphs, is_exported
from .graphs import ExportedEncoder, Graphs
from .weights import read_config, versions


class ExportedReader(NamedTuple):
    encoder: ExportedEncoder
    heads: Graphs


class HubReaderLoader:
    """`weights` hold the low-rank change; with none, there is no such reader. `source` replaces the one they name."""

    def __init__(self, weights: Path | None, source: str | None, precision: str, report: Callable[[str], None]) -> None:
        if weights and not read_config(weights).reader_rank:
            raise HoplensError(f"{weights} holds no reader. `hoplens train --recipe reader` writes one.")
        self._weights, self._source, self._precision, self._report = weights, source, precision, report
        self.version = versions(weights) if weights else None
        self.activity = ""  # what loading is busy with, or why it failed
        self.has_failed = False
        self._reader: ExportedReader | None = None
        self._lock = Lock()

    @property
    def is_pending(self) -> bool:
        """Whether `get` would have to fetch or prepare it first."""
        if self._reader or self.has_failed or not self.version:
            return False
        return not is_exported(self.version, self._precision)

    def start(self) -> None:
        """`get`, in the background."""
        if not self._lock.locked():
            Thread(target=self.get, name="hoplens-reader", daemon=True).start()

    def get(self) -> ExportedReader | None:
        """None if there is none to be had, which is reported once. The model's own answer layer then reads."""
        with self._lock:
            if self._weights and self.version and not (self._reader or self.has_failed):
                source = self._source or read_config(self._weights).encoder
                try:
                    graphs = exported_graphs(self._weights, self.version, source, "reader", self._precision, self._tell)
                    self._reader = ExportedReader(ExportedEncoder(graphs[0]), Graphs(graphs[1]))
                except HoplensError as error:
                    self._tell(f"{error} Until then the model's own answer layer reads, and is right less often.")
                    self.has_failed = True
            return self._reader

    def _tell(self, activity: str) -> None:
        self.activity = activity
        self._report(activity)
