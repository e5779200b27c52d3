"""Relations between a sentence's entities and nouns."""

import numpy as np

from ....annotations import Relation, Sentence
from ....annotations.labels import GENERIC_RELATIONS
from ...confidence import calibrated, sigmoid
from ...config import ModelConfig
from ...word_features import relation_candidates
from ..graphs import Graphs

LIKELY = 0.4  # before calibration


def suggested_relations(
    sentence: Sentence, states: np.ndarray, heads: Graphs, config: ModelConfig
) -> tuple[Relation, ...]:
    """A pair may have several labels. Only the generic ones have been taught on common nouns."""
    ends, pairs = relation_candidates(sentence, config.entity_labels)
    if not len(pairs):
        return ()
    (scores,) = heads["relation_extractor"](states=states, ends=ends, pairs=pairs)
    chances = sigmoid(scores)
    rows, labels = np.nonzero(chances > LIKELY)
    confidences = calibrated(chances[rows, labels], "relations", config).tolist()
    return tuple(
        Relation((head[0], head[1]), (tail[0], tail[1]), config.relation_labels[label], confidence)
        for (head, tail), label, confidence in zip(ends[pairs[rows]].tolist(), labels, confidences, strict=True)
        if (head[2] and tail[2]) or config.relation_labels[label] in GENERIC_RELATIONS
    )
