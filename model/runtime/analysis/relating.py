"""Relations between a sentence's entities and nouns."""

from collections.abc import Mapping

import numpy as np

from ....annotations import Relation, Sentence
from ....annotations.fixes import renamed
from ...confidence import calibrated, sigmoid
from ...word_features import relation_candidates
from .scores import Scores

LIKELY = 0.4  # before calibration


def suggested_relations(
    sentence: Sentence, of_batch: Scores, row: int, nearest: Mapping[str, str]
) -> tuple[Relation, ...]:
    """A pair may have several labels. `nearest` gives the entity labels that stand in for those the heads lack."""
    config, heads, states = of_batch.config, of_batch.heads, of_batch.states[row, : 1 + len(sentence.tokens)]
    known = renamed(sentence, "entities", lambda name, _: nearest.get(name, name)) if nearest else sentence
    ends, pairs = relation_candidates(known, config.entity_labels)
    if not len(pairs):
        return ()
    (scores,) = heads["relation_extractor"](states=states, ends=ends, pairs=pairs)
    chances = sigmoid(scores)
    rows, labels = np.nonzero(chances > LIKELY)
    confidences = calibrated(chances[rows, labels], "relations", config).tolist()
    return tuple(
        Relation((head[0], head[1]), (tail[0], tail[1]), config.relation_labels[label], confidence)
        for (head, tail), label, confidence in zip(ends[pairs[rows]].tolist(), labels, confidences, strict=True)
        if (head[2] and tail[2]) or config.relation_labels[label] in config.noun_relations
    )
