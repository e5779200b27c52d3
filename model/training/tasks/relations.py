"""The relation extractor's loss: one sigmoid a label (14, 15), for the labels that a sentence's set marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...config import ModelConfig
from ...network.network import Network
from ...word_features import relation_candidates
from ..data.labelled_sentences import LabelledSentence


class RelationBatch(NamedTuple):
    """The sentences that have candidate pairs, end to end, each after its start token."""

    words: np.ndarray  # (words, 2): the row of the batch, and the place in it
    ends: np.ndarray
    pairs: np.ndarray
    gold: np.ndarray
    known: np.ndarray  # like `gold`, (pairs, labels)


def relation_batch(batch: Sequence[LabelledSentence], config: ModelConfig) -> RelationBatch | None:
    parts, labels, words_before, ends_before = [], config.relation_labels, 0, 0
    for row, example in enumerate(batch):
        sentence = example.sentence
        ends, pairs = relation_candidates(sentence, config.entity_labels)
        if not example.relation_labels or not len(pairs):
            continue
        place_of = {tuple(pair): place for place, pair in enumerate(ends[pairs][..., :2].reshape(-1, 4).tolist())}
        gold = np.zeros((len(pairs), len(labels)), np.float32)
        for relation in sentence.relations:
            if (place := place_of.get((*relation.head, *relation.tail))) is not None:
                gold[place, labels.index(relation.label)] = relation.confidence if example.is_soft else 1
        known = np.ones_like(gold) * np.isin(labels, example.relation_labels)
        words = np.array([(row, place) for place in range(1 + len(sentence.tokens))])
        parts.append((words, ends + np.array([words_before, words_before, 0]), pairs + ends_before, gold, known))
        words_before, ends_before = words_before + len(words), ends_before + len(ends)
    return RelationBatch(*map(np.concatenate, zip(*parts, strict=True))) if parts else None


def relation_scores(network: Network, batch: RelationBatch, states: Tensor) -> Tensor:
    words, ends, pairs = map(torch.as_tensor, batch[:3])
    rows, places = words.unbind(1)
    is_word = places > 0
    return network.relation_extractor(
        states[rows, places] * is_word[:, None], ends, pairs, torch.where(is_word, rows, -1)[1:]
    )


def relation_loss(network: Network, batch: RelationBatch, states: Tensor) -> Tensor:
    gold, known = map(torch.as_tensor, batch[3:])
    return binary_cross_entropy_with_logits(relation_scores(network, batch, states), gold, known, reduction="sum")
