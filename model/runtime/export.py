"""Exports a weights file's modules as ONNX graphs. It runs once, in a process of its own, which torch leaves with."""

import sys
import warnings
from pathlib import Path

import msgspec
import torch
from torch import Tensor, nn

from ...annotations import HoplensError
from ..network.hub_reader import HubReader
from ..network.network import Network, network_for
from ..network.reasoner import ENTITY_FEATURES
from ..operators import OPERATORS
from ..pool_features import PAIR_FEATURES, SENTENCE_FEATURES
from .int8 import quantize
from .weights import ANALYSIS_HEADS, read_config

# An input's type and axes. A named axis varies in size.
Signature = dict[str, tuple[type, *tuple[str | int, ...]]]


def head_signatures(network: Network | HubReader) -> dict[str, Signature]:
    wide, plain, width = network.encoder.width, network.encoder.word_width, network.config.width
    rows: Signature = {"vectors": (float, 1, "rows", wide), "owners": (int, 1, "rows")}
    if isinstance(network, HubReader):
        return {"answer_layer": rows}
    pairs = (float, 1, PAIR_FEATURES, "sentences", "sentences")
    x, features = (float, 1, "sentences", width), (float, 1, "sentences", SENTENCE_FEATURES)
    sentence_layer: Signature = {**rows, "starts": (int, 1, "sentences"), "features": features, "pairs": pairs}
    return {
        "tagger": {
            "words": (float, "batch", "words", wide), "shapes": (int, "batch", "words"),
            "mask": (float, "batch", "words"),
        },
        "arc_labeller": {"states": (float, "batch", "words and root", 2 * width), "heads": (int, "batch", "words")},
        "phrase_scorer": {
            "states": (float, "batch", "words", 2 * width), "mask": (float, "batch", "words"),
            "spans": (int, "spans", 3),
        },
        "relation_extractor": {
            "states": (float, "words", 2 * width), "ends": (int, "ends", 3), "pairs": (int, "pairs", 2),
        },
        "similarity": {"means": (float, "texts", wide)},
        "ranker": {"scores": (float, 1, "texts", 2)},
        "qa_link": {"slot": (float, wide), "candidates": (float, "candidates", 2 * wide)},
        "name_matcher": {
            "words": (float, 1, "words", wide), "plain_words": (float, 1, "words", plain), "mask": (float, 1, "words"),
            "topic": (int, 1), "names": (float, "names", "length", wide),
            "plain_names": (float, "names", "length", plain), "name_mask": (float, "names", "length"),
        },
        "hop_scorer": {
            "words": (float, 1, "words", width), "mask": (float, 1, "words"), "matches": (float, 1, "words", "hops"),
            "asks": (float, 1, "words", len(OPERATORS)), "hops": (float, "hops", width), "state": (float, 1, width),
            "used": (float, 1, "words"),
        },
        "path_state": {
            "words": (float, 1, "words", width), "pointer": (float, 1, "words"), "match": (float, "paths", "words"),
            "hop": (float, "paths", width), "state": (float, "paths", width),
        },
        "reasoner": {
            "question": (float, wide + 2 * width), "slot": (float, wide),
            "entities": (float, "entities", wide + ENTITY_FEATURES), "prior": (float, "entities"),
            "statements": (float, "statements", wide + 2 * width), "hops": (float, "hops", wide + 1),
            "edges": (int, "edges", 4), "edge_weights": (float, "edges"),
        },
        "screener": sentence_layer,
        "sentence_layer": sentence_layer,
        "extractor": {
            "x": x, "odds": (float, 1, "sentences"), "pairs": pairs, "question": (float, 1, "asked", wide),
            "question_mask": (float, 1, "asked"), "z": (float, "beam", width), "picked": (float, "beam", "sentences"),
            "last": (float, "beam", "sentences"),
        },
        "answer_layer": {**rows, "x": x, "features": features},
    }  # fmt: skip


def export(precision: str, weights: Path, encoder: Path, encoder_graph: Path | None, head_graphs: Path | None) -> None:
    network = network_for(read_config(weights), encoder)
    network.load(weights)
    network.eval()
    depths = {"all layers": network.encoder.depth, "lower layers": network.encoder.analysis_depth}
    if isinstance(network, HubReader):
        network.merge()
        del depths["lower layers"]
    if encoder_graph:
        per_piece, per_word = (int, "batch", "pieces"), (int, "batch", "words")
        signature: Signature = dict.fromkeys(("pieces", "segments", "present"), per_piece)
        signature |= {"firsts": per_word, "lasts": per_word, "view": (int, 1)}
        if precision == "int8":
            quantize(network.encoder)
        for name, depth in depths.items():
            _write_graph(_AtDepth(network.encoder, depth).eval(), signature, encoder_graph / f"{name}.onnx")
        network.encoder.pieces.tokenizer.save(str(encoder_graph / "tokenizer.json"))
        (encoder_graph / "special.json").write_bytes(msgspec.json.encode(network.encoder.pieces.special))
    if head_graphs:
        for name, signature in head_signatures(network).items():
            if name in ANALYSIS_HEADS or not network.config.tuned_layers:
                _write_graph(network.get_submodule(name), signature, head_graphs / f"{name}.onnx")


class _AtDepth(nn.Module):
    def __init__(self, encoder: nn.Module, depth: int) -> None:
        super().__init__()
        self.encoder, self.depth = encoder, depth

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.encoder(*inputs, self.depth)


def _write_graph(module: nn.Module, signature: Signature, path: Path) -> None:
    sizes = {"words": 5, "words and root": 6, "rows": 7}
    example = tuple(
        torch.full(
            [sizes.get(axis, 3) if isinstance(axis, str) else axis for axis in axes],
            name != "segments",  # RoBERTa has only one
            dtype=torch.int64 if kind is int else torch.float32,
        )
        for name, (kind, *axes) in signature.items()
    )
    varying = {
        name: {place: axis for place, axis in enumerate(axes) if isinstance(axis, str)}
        for name, (_, *axes) in signature.items()
    }
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # about what tracing might freeze; a test compares each graph with its module
        torch.onnx.export(module, example, path, input_names=list(signature), dynamic_axes=varying, dynamo=False)


if __name__ == "__main__":
    try:
        folders = (Path(folder) if folder else None for folder in sys.argv[4:6])
        export(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), *folders)
    except HoplensError as error:
        sys.exit(str(error))
