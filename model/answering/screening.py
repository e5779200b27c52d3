"""The first, cheap reading of a pool: each paragraph alone, on the encoder's lower layers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...annotations import Sentence
from ..pieces import EncoderInput, View
from ..pool_features import PoolItem
from ..pool_layout import Layout, WordedPool, lay_out, worded
from ..runtime.model import Model


class Screened(NamedTuple):
    items: Sequence[PoolItem]
    worded: WordedPool
    odds: np.ndarray  # of each item being evidence, as a logarithm


class Screener:
    """For one question. As its pool grows, only the new paragraphs are encoded."""

    def __init__(self, model: Model, question: Sentence) -> None:
        self.model, self.question = model, question
        self._vectors: dict[tuple[str, ...], np.ndarray] = {}

    def screen(self, items: Sequence[PoolItem]) -> Screened:
        pool = worded(self.question, items)
        layout = lay_out(pool, self.model.encoder.pieces, together=False)
        bodies = [tuple(one.second) for one in layout.inputs]
        new = [body for body in dict.fromkeys(bodies) if body not in self._vectors]
        vectors, _ = self.model.encoder.encode([EncoderInput(pool.words[0], body) for body in new], View.SCREENING)
        self._vectors |= zip(new, vectors, strict=True)
        arrays = sentence_inputs(pool, layout, [self._vectors[body] for body in bodies])
        return Screened(items, pool, self.model.heads["screener"](**arrays)[1][0])


def sentence_inputs(pool: WordedPool, layout: Layout, vectors: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """What a sentence layer takes, as a batch of one."""
    arrays = {"owners": layout.owners, "starts": layout.starts, "features": pool.features, "pairs": pool.pairs}
    return {name: array[None] for name, array in (arrays | {"vectors": np.concatenate(vectors)}).items()}
