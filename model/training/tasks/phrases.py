"""The constituent parser's losses: a margin between trees (5, 9), and each span's likelihood, for its confidence."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import nll_loss, one_hot

from ....annotations import Sentence
from ...charts import all_spans, best_brackets
from ...config import ModelConfig, stack_name
from ...network.network import Network


class PhraseBatch(NamedTuple):
    lengths: np.ndarray
    spans: np.ndarray
    chart: np.ndarray  # (sentences, start, end): the gold labels


def phrase_batch(sentences: Sequence[Sentence], config: ModelConfig) -> PhraseBatch:
    lengths = np.array([len(sentence.tokens) for sentence in sentences])
    chart = np.zeros((len(sentences), lengths.max() + 1, lengths.max() + 1), np.int64)
    for row, sentence in enumerate(sentences):
        for (start, end), label in _stacks(sentence, config.phrase_stacks).items():
            chart[row, start, end] = label
    return PhraseBatch(lengths, all_spans(lengths), chart)


def phrase_losses(network: Network, batch: PhraseBatch, states: Tensor, mask: Tensor) -> dict[str, Tensor]:
    lengths, spans, chart = batch
    gold = torch.as_tensor(chart[tuple(spans.T)])
    scores = network.phrase_scorer(states, mask, torch.as_tensor(spans))

    # The rival is the tree that scores best once each wrong label has earned it a point.
    relative = scores - scores[:, :1]
    right = relative.gather(1, gold[:, None])[:, 0]
    with_cost = (relative + 1 - one_hot(gold, scores.shape[1])).max(1).values
    costed, in_rival = np.zeros(chart.shape, np.float32), np.zeros(chart.shape, np.float32)
    costed[tuple(spans.T)] = with_cost.detach().cpu().numpy()
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for row, brackets in zip(rows, best_brackets(costed[rows, : length + 1, : length + 1]), strict=True):
            in_rival[row, *zip(*brackets, strict=True)] = 1
    lead = with_cost * torch.as_tensor(in_rival[tuple(spans.T)]) - right
    margins = torch.zeros(len(lengths)).index_add(0, torch.as_tensor(spans[:, 0]), lead)
    return {"phrases": nll_loss(scores, gold, reduction="sum"), "tree margin": margins.relu().sum()}


def _stacks(sentence: Sentence, known: Sequence[str]) -> dict[tuple[int, int], int]:
    """Each phrase's label. A stack that the model lacks counts as its innermost part that it has."""
    stacks = defaultdict(list)
    for span in sentence.constituents:
        stacks[span.range].append(span.label)

    def label(stack: list[str]) -> int:
        parts = (stack_name(stack[first:]) for first in range(len(stack)))
        return next((1 + known.index(part) for part in parts if part in known), 0)

    return {tokens: label(stack) for tokens, stack in stacks.items()}
