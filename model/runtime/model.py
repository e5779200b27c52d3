"""A loaded model, with what it has computed before."""

import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from threading import Lock
from typing import Literal, NamedTuple

import numpy as np
from cachetools import LRUCache

from ...annotations import HoplensError, Layer, Sentence
from ...annotations.sentence import LAYERS
from ...annotations.tokens import tokenized
from ..config import DEFAULT_ENCODER, ModelConfig
from ..pieces import EncoderInput, View
from ..relation_names import name_words
from .analysis.analyzer import Analyzer
from .cache import Exporter, exported_graphs
from .graphs import ExportedEncoder, Graphs
from .hub_reader import HubReaderLoader
from .weights import SHIPPED_READER, SHIPPED_WEIGHTS, read_config, versions


class Remembered[Value]:
    """A function of texts that computes in batches, and only those that it has not seen lately."""

    def __init__(self, compute: Callable[[list[str]], Sequence[Value]], size: int) -> None:
        self._compute, self._known, self._lock = compute, LRUCache[str, Value](size), Lock()

    def __call__(self, texts: Sequence[str]) -> list[Value]:
        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            found |= zip(missing, self._compute(missing), strict=True)
            with self._lock:
                self._known.update(found)
        return [found[text] for text in texts]


class NameVectors(NamedTuple):
    """Of a name's words."""

    in_context: np.ndarray
    alone: np.ndarray


class Model:
    def __init__(
        self, config: ModelConfig, version: str, encoder: ExportedEncoder, heads: Graphs, hub_reader: HubReaderLoader,
        tuned: Analyzer | None = None,
    ) -> None:  # fmt: skip
        self.version, self.language, self.skip_chance = version, config.language, config.skip_chance
        self.encoder, self.heads, self.hub_reader = encoder, heads, hub_reader
        self.analyzer = Analyzer(config, encoder, heads, tuned)
        self.analyses_of = Remembered(lambda texts: self.analyzer.analyze(list(map(Sentence, texts))), 4000)
        self.text_vectors = Remembered(self._encode_texts, 50_000)
        self.name_vectors = Remembered(self._encode_names, 10_000)

    def analyze(self, sentences: Sequence[Sentence], layers: Collection[Layer] = LAYERS) -> list[Sentence]:
        """The labels of `layers` are replaced by suggestions, and all else is kept."""
        return [analysis.sentence for analysis in self.analyzer.analyze(sentences, layers)]

    def _encode_texts(self, texts: list[str]) -> list[np.ndarray]:
        """For similarity."""
        words = [tokenized(Sentence(text), self.language).words for text in texts]
        parts = [[EncoderInput(row[a:b]) for a, b in self.encoder.pieces.windows(row)] for row in words]
        encoded = iter(self.encoder.encode([part for own in parts for part in own], View.ANALYSIS)[0])
        means = np.stack([np.concatenate([next(encoded) for _ in own]).mean(0) for own in parts])
        return list(self.heads["similarity"](means=means)[0])

    def _encode_names(self, names: list[str]) -> list[NameVectors]:
        encoded = self.encoder.encode([EncoderInput(name_words(name)) for name in names], View.MATCHING)
        # Copies, so that a remembered name does not keep its whole batch alive.
        return [NameVectors(first[1:].copy(), second[1:].copy()) for first, second in zip(*encoded, strict=True)]


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def load_model(
    weights: Path | None = None,
    encoder: str | None = None,
    report: Callable[[str], None] = _to_stderr,
    precision: Literal["int8", "fp32"] = "int8",
    reader_weights: Path | None = None,
    reader: str | None = None,
) -> Model:
    """`encoder` and `reader` are other places to find what the weights name. `report` hears of slow, one-off steps.

    The shipped reader goes with any English model on the default encoder.
    """
    weights = weights or SHIPPED_WEIGHTS
    config, version = read_config(weights), versions(weights)
    if config.reader_rank:
        raise HoplensError(f"{weights} holds a reader alone. Name it as `reader_weights`, not as `weights`.")
    if config.tuned_layers:
        raise HoplensError(f"{weights} is part of a project's version, and is used through `hoplens versions`.")
    if (config.language, config.encoder) == ("en", DEFAULT_ENCODER):
        reader_weights = reader_weights or SHIPPED_READER
    hub_reader = HubReaderLoader(reader_weights, reader, precision, report)
    graphs = exported_graphs(weights, version, encoder or config.encoder, "encoder", precision, report)
    name = "-".join((*version, *(hub_reader.version or ())[:1]))
    return Model(config, name, ExportedEncoder(graphs[0]), Graphs(graphs[1]), hub_reader)


def tuned_model(
    base: Model, labels: Path | None, answers: Path | None, encoder: str | None = None,
    report: Callable[[str], None] = _to_stderr, export: Exporter | None = None,
) -> Model:  # fmt: skip
    """`base`, with the weights that have learnt from a project's labels, and those that have from its answers."""
    names = [base.version]

    def parts(weights: Path) -> tuple[ModelConfig, ExportedEncoder, Graphs]:
        config, version = read_config(weights), versions(weights)
        folders = exported_graphs(weights, version, encoder or config.encoder, "encoder", "int8", report, export)
        own, heads = (
            base.encoder if folders[0] == base.encoder.folder else ExportedEncoder(folders[0]),
            Graphs(folders[1]),
        )
        names.append(version[1])
        for graphs in (own, heads):  # another process may clear them away, once it has switched to another version
            graphs.open_all()
        return config, own, heads

    config, own_encoder, heads = parts(answers) if answers else (base.analyzer.config, base.encoder, base.heads)
    tuned = Analyzer(*parts(labels)) if labels else None
    return Model(config, "-".join(names), own_encoder, heads, base.hub_reader, tuned)
