"""Losses of the tagger, the parsers and the relation extractor."""

import calendar
import random
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from spacy.lang.en.lex_attrs import like_num
from torch.nn.functional import cross_entropy, nll_loss, one_hot

from ....annotations.sentence import LAYERS, Layer
from ...config import ModelConfig
from ...network.layers import padded_rows
from ...network.network import Network
from ...pieces import EncoderInput, View, padded
from ...word_features import shapes
from ..data.labelled_sentences import UNTYPED, LabelledSentence
from . import Lesson, Losses
from .crf import crf_loss
from .phrases import PhraseBatch, phrase_batch, phrase_losses
from .relations import RelationBatch, relation_batch, relation_loss

IGNORED = -100
NUMBER_LABELS = ("TIME", "NUM")
HIDDEN_NAMES = 0.1  # the share of entities whose words are masked, so that context counts for unseen names


class AnalysisBatch(NamedTuple):
    inputs: list[EncoderInput]
    shapes: np.ndarray
    mask: np.ndarray
    labels: np.ndarray  # POS, feature, head and dependency
    entity_tags: np.ndarray  # those allowed
    confirming: dict[Layer, list[int]]  # rows
    phrases: PhraseBatch | None
    relations: RelationBatch | None


def analysis_lesson(
    batch: Sequence[LabelledSentence], config: ModelConfig, chance: random.Random, hidden: float = HIDDEN_NAMES
) -> Lesson:
    sentences = [example.sentence for example in batch]
    confirming: dict[Layer, list[int]] = {
        layer: [row for row, s in enumerate(sentences) if layer in s.confirmed] for layer in LAYERS
    }
    with_phrases = [sentences[row] for row in confirming["constituents"]]
    prepared = AnalysisBatch(
        [_with_names_hidden(example, hidden, chance) for example in batch],
        padded([shapes(sentence.words) for sentence in sentences]),
        padded([np.ones(1 + len(sentence.tokens), np.float32) for sentence in sentences]),
        padded([_token_labels(example, config) for example in batch], IGNORED),
        padded([_allowed_entity_tags(example, config) for example in batch], True),
        confirming,
        phrase_batch(with_phrases, config) if with_phrases else None,
        relation_batch(batch, config),
    )
    return partial(_losses, prepared)


def _losses(batch: AnalysisBatch, network: Network) -> Losses:
    """Each layer's loss a word, over the sentences that confirm it."""
    words, _ = network.encoder.encode(batch.inputs, View.ANALYSIS)
    whole_mask, gold = torch.as_tensor(batch.mask), torch.as_tensor(batch.labels)
    states, arcs, pos, pos_transitions, features, entities, entity_transitions = network.tagger(
        padded_rows(words), torch.as_tensor(batch.shapes), whole_mask
    )
    mask, losses = whole_mask[:, 1:], {}
    confirming = {layer: torch.tensor(rows) for layer, rows in batch.confirming.items() if rows}
    if (batch.labels[..., 1] != IGNORED).any():
        losses["features"] = cross_entropy(features.transpose(1, 2), gold[..., 1], reduction="sum")
    if (rows := confirming.get("pos")) is not None:
        tags = gold[rows][..., 0]
        allowed = one_hot(tags.clamp(min=0), len(network.config.pos_tags)).bool() | (tags == IGNORED)[..., None]
        losses["pos"] = crf_loss(pos[rows], pos_transitions, mask[rows], allowed)
    if (rows := confirming.get("dependencies")) is not None:
        _, _, heads, labels = gold[rows].unbind(2)
        label_scores = network.arc_labeller(states[rows], heads.clamp(min=0))
        losses["heads"] = nll_loss(arcs[rows].transpose(1, 2), heads, reduction="sum")
        losses["dependencies"] = cross_entropy(label_scores.transpose(1, 2), labels, reduction="sum")
    if batch.phrases:
        rows = confirming["constituents"]
        losses |= phrase_losses(network, batch.phrases, states[rows], whole_mask[rows])
    if (rows := confirming.get("entities")) is not None:
        allowed = torch.as_tensor(batch.entity_tags)[rows]
        losses["entities"] = crf_loss(entities[rows], entity_transitions, mask[rows], allowed)
    if batch.relations:
        losses["relations"] = relation_loss(network, batch.relations, states)
    return {name: loss / float(batch.mask[:, 1:].sum()) for name, loss in losses.items()}


def _with_names_hidden(example: LabelledSentence, share: float, chance: random.Random) -> EncoderInput:
    words: list[str | None] = list(example.sentence.words)
    for span in example.sentence.entities:
        if chance.random() < share:
            words[chance.randrange(span.start, span.end)] = None
    return EncoderInput(words)


def _token_labels(example: LabelledSentence, config: ModelConfig) -> np.ndarray:
    def place(label: str | None, labels: tuple[str, ...]) -> int:
        return labels.index(label) if label in labels else IGNORED

    rows = []
    for token in example.sentence.tokens:
        feature = next((1 + index for index, name in enumerate(config.features) if name in token.features), 0)
        trusted = example.marks_features or (feature and "dependencies" not in example.sentence.confirmed)
        rows.append([
            place(token.pos, config.pos_tags),
            feature if trusted else IGNORED,
            IGNORED if token.head is None else token.head + 1,
            place(token.dependency, config.dependency_labels),
        ])  # fmt: skip
    return np.array(rows)


def _allowed_entity_tags(example: LabelledSentence, config: ModelConfig) -> np.ndarray:
    sentence = example.sentence
    label_of_tag = np.array(["", *np.repeat(config.entity_labels, 2)])
    begins = np.arange(config.entity_tags) % 2 == 1
    allowed = np.tile(label_of_tag == "", (len(sentence.tokens), 1))
    for index, word in enumerate(sentence.words):
        labels = example.unsure.get(index, ())
        if not example.marks_numbers and (like_num(word) or word[0].isdigit() or word in calendar.month_name):
            labels += NUMBER_LABELS
        if labels:
            allowed[index] |= np.isin(label_of_tag, labels)
    free_from = 0
    for span in sentence.entities:
        if span.start >= free_from:  # the tagger is flat, so the first of overlapping spans stands
            fits = ~np.isin(label_of_tag, ("", *NUMBER_LABELS)) if span.label == UNTYPED else label_of_tag == span.label
            allowed[span.start], allowed[span.start + 1 : span.end] = fits & begins, fits & ~begins
            allowed[span.end : span.end + 1, 1:] &= begins[1:]  # an open word after it does not lengthen it
            free_from = span.end
    return allowed
