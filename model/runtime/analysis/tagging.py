"""POS tags and entity spans from a batch's CRF scores."""

import numpy as np

from ....annotations import Layer, Span
from ...confidence import calibrated
from ...config import ModelConfig
from ...decoding import marginals, viterbi
from .scores import Scores


def pos_tags(scores: Scores, lengths: np.ndarray) -> dict[str, list[list]]:
    """Fields of `Token`."""
    config = scores.config
    tags, confidences = _best(scores.pos, scores.pos_transitions, lengths, "pos", config)
    feature_sets = np.fromiter([(), *((name,) for name in config.features)], object)
    return {
        "pos": np.array(config.pos_tags, object)[tags].tolist(),
        "features": feature_sets[scores.features.argmax(2)].tolist(),
        "pos_confidence": confidences.tolist(),
    }


def entity_spans(
    scores: np.ndarray, transitions: np.ndarray, lengths: np.ndarray, config: ModelConfig
) -> list[tuple[Span, ...]]:
    """A span is as sure as the least sure of its words and the word after it, which says where it ends."""

    def spans(tags: list[int], confidences: list[float], length: int) -> tuple[Span, ...]:
        found = []
        for start, tag in enumerate(tags[:length]):
            if tag % 2:
                end = next((place for place in range(start + 1, length) if tags[place] != tag + 1), length)
                confidence = min(confidences[start : min(end + 1, length)])
                found.append(Span(start, end, config.entity_labels[tag // 2], confidence=confidence))
        return tuple(found)

    tags, confidences = _best(scores, transitions, lengths, "entities", config)
    return list(map(spans, tags.tolist(), confidences.tolist(), lengths.tolist(), strict=True))


def _best(
    scores: np.ndarray, transitions: np.ndarray, lengths: np.ndarray, layer: Layer, config: ModelConfig
) -> tuple[np.ndarray, np.ndarray]:
    tags = viterbi(scores, transitions, lengths)
    chances = np.take_along_axis(marginals(scores, transitions, lengths), tags[..., None], 2)[..., 0]
    return tags, calibrated(chances, layer, config)
