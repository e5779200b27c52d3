"""Which sentences a model would learn the most from."""

from collections.abc import Collection, Sequence

import numpy as np

from ..annotations import Layer, Sentence
from ..annotations.choices import choices, confidences, differing_places
from .runtime.model import Model


def uncertain_and_diverse(
    model: Model, sentences: Sequence[Sentence], layers: Collection[Layer], count: int
) -> list[int]:
    """Places in `sentences`, best first. Each has the most expected errors, less its likeness to those before it."""
    analyses = model.analyzer.analyze(sentences, layers)
    worth = np.array(
        [sum(1 - c for layer in layers for c in confidences(a.sentence, layer).values()) for a in analyses]
    )
    vectors = np.stack([analysis.mean for analysis in analyses])
    vectors -= vectors.mean(0)  # or all would be alike
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    likeness, chosen = np.zeros(len(worth)), []
    for _ in range(min(count, len(worth))):
        scores = (worth + 0.01) * (1 - likeness)
        scores[chosen] = -1
        chosen.append(int(scores.argmax()))
        likeness = np.maximum(likeness, vectors @ vectors[chosen[-1]])
    return chosen


def disagreement(opinions: Sequence[Sentence], layer: Layer) -> int:
    """At how many places these labels for one text differ."""
    return len(differing_places(*(choices(sentence, layer) for sentence in opinions)))
