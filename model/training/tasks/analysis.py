"""Losses of the tagger, the parser and the relation extractor."""

import calendar
from collections.abc import Sequence

import numpy as np
import torch
from spacy.lang.en.lex_attrs import like_num
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss, one_hot
from torch.nn.utils.rnn import pad_sequence

from ....annotations.labels import GENERIC_RELATIONS
from ...config import ModelConfig
from ...network.network import Network
from ...pieces import EncoderInput, View, padded
from ...word_features import nearby_pairs, relation_ends, shapes
from ..data.labelled_sentences import UNTYPED, LabelledSentence
from .crf import crf_loss

IGNORED = -100
NUMBER_LABELS = ("TIME", "NUM")


def analysis_losses(network: Network, batch: Sequence[LabelledSentence]) -> dict[str, Tensor]:
    """Each layer's loss a word, over the sentences that confirm it."""
    config, sentences = network.config, [example.sentence for example in batch]
    words, _ = network.encoder.encode([EncoderInput(sentence.words) for sentence in sentences], View.ANALYSIS)
    shape_ids = _tensor([shapes(sentence.words) for sentence in sentences])
    mask = _tensor([np.ones(len(vectors), np.float32) for vectors in words])
    states, arcs, pos, pos_transitions, features, entities, entity_transitions = network.tagger(
        pad_sequence(words, batch_first=True), shape_ids, mask
    )
    mask, losses = mask[:, 1:], {}

    if rows := [row for row, sentence in enumerate(sentences) if "dependencies" in sentence.confirmed]:
        gold = _tensor([_token_labels(example, config) for example in batch], IGNORED)[rows]
        tags, marked, heads, labels = gold.unbind(2)
        allowed = one_hot(tags.clamp(min=0), len(config.pos_tags)).bool()
        label_scores = network.arc_labeller(states[rows], heads.clamp(min=0))
        losses["pos"] = crf_loss(pos[rows], pos_transitions, mask[rows], allowed)
        losses["features"] = cross_entropy(features[rows].transpose(1, 2), marked, reduction="sum")
        losses["heads"] = nll_loss(arcs[rows].transpose(1, 2), heads, reduction="sum")
        losses["dependencies"] = cross_entropy(label_scores.transpose(1, 2), labels, reduction="sum")
    if rows := [row for row, sentence in enumerate(sentences) if "entities" in sentence.confirmed]:
        allowed = _tensor([_allowed_entity_tags(example, config) for example in batch], True)[rows]
        losses["entities"] = 1.5 * crf_loss(entities[rows], entity_transitions, mask[rows], allowed)
    related = [_relation_loss(network, example, row) for example, row in zip(batch, states, strict=True)]
    if related := [loss for loss in related if loss is not None]:
        losses["relations"] = torch.stack(related).sum()
    return {name: loss / mask.sum() for name, loss in losses.items()}


def _tensor(rows: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    return torch.from_numpy(padded(rows, fill))


def _token_labels(example: LabelledSentence, config: ModelConfig) -> np.ndarray:
    def place(label: str | None, labels: tuple[str, ...]) -> int:
        return labels.index(label) if label in labels else IGNORED

    rows = []
    for token in example.sentence.tokens:
        feature = next((1 + index for index, name in enumerate(config.features) if name in token.features), 0)
        rows.append([
            place(token.pos, config.pos_tags),
            feature if example.marks_features else IGNORED,
            IGNORED if token.head is None else token.head + 1,
            place(token.dependency, config.dependency_labels),
        ])  # fmt: skip
    return np.array(rows)


def _allowed_entity_tags(example: LabelledSentence, config: ModelConfig) -> np.ndarray:
    sentence = example.sentence
    label_of_tag = np.array(["", *np.repeat(config.entity_labels, 2)])
    begins = np.arange(config.entity_tags) % 2 == 1
    allowed = np.tile(label_of_tag == "", (len(sentence.tokens), 1))
    if not example.marks_numbers:
        for index, word in enumerate(sentence.words):
            if like_num(word) or word[0].isdigit() or word in calendar.month_name:
                allowed[index] |= np.isin(label_of_tag, NUMBER_LABELS)
    free_from = 0
    for span in sentence.entities:
        if span.start >= free_from:  # the tagger is flat, so the first of overlapping spans stands
            fits = label_of_tag != "" if span.label == UNTYPED else label_of_tag == span.label
            allowed[span.start], allowed[span.start + 1 : span.end] = fits & begins, fits & ~begins
            free_from = span.end
    return allowed


def _relation_loss(network: Network, example: LabelledSentence, states: Tensor) -> Tensor | None:
    sentence, labels = example.sentence, network.config.relation_labels
    ends = relation_ends(sentence)
    pairs = nearby_pairs(len(ends))
    if not example.relation_labels or not pairs:
        return None
    scores = network.relation_extractor(states[: 1 + len(sentence.tokens)], torch.tensor(ends), torch.tensor(pairs))
    row_of = {(ends[head], ends[tail]): row for row, (head, tail) in enumerate(pairs)}
    gold = torch.zeros_like(scores)
    for relation in sentence.relations:
        if (row := row_of.get((relation.head, relation.tail))) is not None:
            gold[row, labels.index(relation.label)] = 1
    known = torch.tensor([label in example.relation_labels for label in labels])
    weight = 1.0 if example.relation_labels == GENERIC_RELATIONS else 0.5  # a lead sentence has dozens of pairs
    return weight * binary_cross_entropy_with_logits(scores[:, known], gold[:, known], reduction="sum")
