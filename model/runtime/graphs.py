"""Running the exported graphs."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import cast

import msgspec
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..pieces import PIECES_PER_CORE, EncoderInput, Pieces, SpecialPieces, View

_workers = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "hoplens-model")  # more would wait on the interpreter


def in_parallel[Batch, Result](work: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterable[Result]:
    """A core for each batch is faster than all cores for one, and decodes one batch while the next is encoded.

    `work` must not call this in turn.
    """
    return _workers.map(work, batches) if len(batches) > 1 else map(work, batches)


class Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return cast(list[np.ndarray], self._session.run(None, inputs))


class Graphs:
    """A folder's graphs by name, each opened on first use."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._graphs: dict[str, Graph] = {}
        self._lock = Lock()

    def open_all(self) -> None:
        """After this, the folder may go."""
        for path in self._folder.glob("*.onnx"):
            self[path.stem]

    def __getitem__(self, name: str) -> Graph:
        with self._lock:
            if name not in self._graphs:
                self._graphs[name] = Graph(self._folder / f"{name}.onnx")
            return self._graphs[name]


class ExportedEncoder:
    def __init__(self, folder: Path) -> None:
        self.folder, self._graphs = folder, Graphs(folder)
        special = msgspec.json.decode((folder / "special.json").read_bytes(), type=SpecialPieces)
        self.pieces = Pieces(Tokenizer.from_file(str(folder / "tokenizer.json")), special)

    def open_all(self) -> None:
        self._graphs.open_all()

    def encode(self, inputs: Sequence[EncoderInput], view: View) -> tuple[list[np.ndarray], list[np.ndarray]]:
        graph = self._graphs["lower layers" if view.is_shallow else "all layers"]
        each = map if view == View.ANALYSIS else in_parallel  # the analysis runs whole batches side by side itself
        return self.pieces.encode(inputs, lambda arrays: graph(**arrays, view=np.array([view])), each, PIECES_PER_CORE)
