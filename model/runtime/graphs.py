"""Running the exported graphs."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import cast

import msgspec
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..pieces import EncoderInput, Pieces, SpecialPieces, View


class Graph:
    def __init__(self, path: Path, threads: int = 0) -> None:
        """With `threads` at 0, one for each core."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # or idle threads starve the next graph
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return cast(list[np.ndarray], self._session.run(None, inputs))


class Heads:
    """Each head's graph by its name in `Network`, opened on first use."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._graphs: dict[str, Graph] = {}
        self._lock = Lock()

    def __getitem__(self, name: str) -> Graph:
        with self._lock:
            if name not in self._graphs:
                self._graphs[name] = Graph(self._folder / f"{name}.onnx", threads=0 if name == "tagger" else 1)
            return self._graphs[name]


class ExportedEncoder:
    def __init__(self, folder: Path) -> None:
        self._graph = Graph(folder / "encoder.onnx")
        special = msgspec.json.decode((folder / "special.json").read_bytes(), type=SpecialPieces)
        self.pieces = Pieces(Tokenizer.from_file(str(folder / "tokenizer.json")), special)

    def encode(self, inputs: Sequence[EncoderInput], view: View) -> tuple[list[np.ndarray], list[np.ndarray]]:
        return self.pieces.encode(inputs, view, lambda arrays: self._graph(**arrays))
