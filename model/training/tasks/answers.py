"""The losses of reading a chain: the answer's type and its span. The answer layer and a hub reader share them."""

import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from ....annotations.trace import AnswerType
from ...network.hub_reader import HubReader
from ...network.layers import NEVER
from ...network.network import Network
from ...pieces import GLUED, View, padded
from ...pool_layout import ANSWER_TYPES, Layout, WordedPool, lay_out, worded
from ..data.reading_questions import ReadingQuestion, imperfect_chain
from . import Lesson, Losses
from .pools import encoded


class Chain(NamedTuple):
    pool: WordedPool
    answer_type: AnswerType
    spans: list[tuple[int, int, int]]  # wherever the answer is spelt out: the text, and its first and last word


def answers_lesson(
    batch: Sequence[ReadingQuestion], chance: random.Random, vary: Callable[[WordedPool], WordedPool]
) -> Lesson:
    chains = []
    for example in batch:
        items, answer_type = imperfect_chain(example, chance)
        pool = worded(example.sentence, items)
        texts = {"choice": [0], "span": range(1, len(pool.words))}.get(answer_type, ())
        spans = [(text, *words) for text in texts for words in _places(example.answer, pool.words[text])]
        chains.append(Chain(vary(pool), answer_type, spans))
    return partial(_losses, chains)


def _places(answer: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Whatever the spaces and the letter case."""
    wanted, bare = "".join(answer.lower().split()), [word.removeprefix(GLUED).lower() for word in words]
    word_at = {offset: place for place, offset in enumerate(accumulate(map(len, bare), initial=0))}
    spans = (found.span() for found in re.finditer(re.escape(wanted), "".join(bare)))
    return [(word_at[start], word_at[end] - 1) for start, end in spans if start in word_at and end in word_at]


def _losses(batch: Sequence[Chain], network: Network | HubReader) -> Losses:
    if not batch:
        return {}
    layouts = [lay_out(chain.pool, network.encoder.pieces, together=True) for chain in batch]
    read = encoded(network.encoder, [chain.pool for chain in batch], layouts, View.READING)
    joined = () if isinstance(network, HubReader) else (network.sentence_layer(*read.arguments)[0], read.features)
    types, ends = network.answer_layer(read.vectors, read.owners, *joined)

    marks = padded([_marks(chain, layout) for chain, layout in zip(batch, layouts, strict=True)])
    right, open_rows = torch.as_tensor(marks).split(2, 2)
    likelihood = ((ends + ~open_rows * NEVER).log_softmax(1) + ~right * NEVER).logsumexp(1)
    has_span = right.any(1).float()
    return {
        "answer type": cross_entropy(types, torch.tensor([ANSWER_TYPES.index(chain.answer_type) for chain in batch])),
        "span": -2 * (likelihood * has_span).sum() / has_span.sum().clamp(min=1),
    }


def _marks(chain: Chain, layout: Layout) -> np.ndarray:
    """For each row: whether it is the answer's first word, whether its last, and whether it could be either."""
    marks = np.zeros((len(layout.texts), 3), bool)
    for text, *words in chain.spans:
        marks[:, :2] |= (layout.texts == text)[:, None] & (layout.places[:, None] == words)
    marks[:, 2] = layout.texts == 0 if chain.answer_type == "choice" else layout.texts > 0
    return marks
