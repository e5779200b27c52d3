"""Losses of the tagger, the parsers and the relation extractor."""

import calendar
import random
from collections.abc import Sequence

import numpy as np
import torch
from spacy.lang.en.lex_attrs import like_num
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss, one_hot
from torch.nn.utils.rnn import pad_sequence

from ...config import ModelConfig
from ...network.network import Network
from ...pieces import EncoderInput, View, padded
from ...word_features import relation_candidates, shapes
from ..data.labelled_sentences import UNTYPED, LabelledSentence
from .crf import crf_loss
from .phrases import phrase_losses

IGNORED = -100
NUMBER_LABELS = ("TIME", "NUM")
HIDDEN_NAMES = 0.1  # the share of entities whose words are masked, so that context counts for unseen names


def analysis_losses(network: Network, batch: Sequence[LabelledSentence], chance: random.Random) -> dict[str, Tensor]:
    """Each layer's loss a word, over the sentences that confirm it."""
    config, sentences = network.config, [example.sentence for example in batch]
    words, _ = network.encoder.encode([_with_names_hidden(example, chance) for example in batch], View.ANALYSIS)
    shape_ids = _tensor([shapes(sentence.words) for sentence in sentences])
    whole_mask = _tensor([np.ones(len(vectors), np.float32) for vectors in words])
    states, arcs, pos, pos_transitions, features, entities, entity_transitions = network.tagger(
        pad_sequence(words, batch_first=True), shape_ids, whole_mask
    )
    mask, losses = whole_mask[:, 1:], {}

    def confirming(layer: str) -> list[int]:
        return [row for row, sentence in enumerate(sentences) if layer in sentence.confirmed]

    gold = _tensor([_token_labels(example, config) for example in batch], IGNORED)
    if (gold[..., 1] != IGNORED).any():
        losses["features"] = cross_entropy(features.transpose(1, 2), gold[..., 1], reduction="sum")
    if rows := confirming("dependencies"):
        tags, _, heads, labels = gold[rows].unbind(2)
        allowed = one_hot(tags.clamp(min=0), len(config.pos_tags)).bool() | (tags == IGNORED)[..., None]
        label_scores = network.arc_labeller(states[rows], heads.clamp(min=0))
        losses["pos"] = crf_loss(pos[rows], pos_transitions, mask[rows], allowed)
        losses["heads"] = nll_loss(arcs[rows].transpose(1, 2), heads, reduction="sum")
        losses["dependencies"] = cross_entropy(label_scores.transpose(1, 2), labels, reduction="sum")
    if rows := confirming("constituents"):
        losses |= phrase_losses(network, [sentences[row] for row in rows], states[rows], whole_mask[rows])
    if rows := confirming("entities"):
        allowed = _tensor([_allowed_entity_tags(example, config) for example in batch], True)[rows]
        losses["entities"] = crf_loss(entities[rows], entity_transitions, mask[rows], allowed)
    related = [_relation_loss(network, example, row) for example, row in zip(batch, states, strict=True)]
    if related := [loss for loss in related if loss is not None]:
        losses["relations"] = torch.stack(related).sum()
    return {name: loss / mask.sum() for name, loss in losses.items()}


def _tensor(rows: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    return torch.as_tensor(padded(rows, fill))


def _with_names_hidden(example: LabelledSentence, chance: random.Random) -> EncoderInput:
    words: list[str | None] = list(example.sentence.words)
    for span in example.sentence.entities:
        if chance.random() < HIDDEN_NAMES:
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


def _relation_loss(network: Network, example: LabelledSentence, states: Tensor) -> Tensor | None:
    if not example.relation_labels:
        return None
    sentence, labels = example.sentence, network.config.relation_labels
    ends, pairs = relation_candidates(sentence, network.config.entity_labels)
    if not len(pairs):
        return None
    own_states = states[: 1 + len(sentence.tokens)]
    scores = network.relation_extractor(own_states, torch.as_tensor(ends), torch.as_tensor(pairs))
    row_of = {tuple(pair): row for row, pair in enumerate(ends[pairs][..., :2].reshape(-1, 4).tolist())}
    gold = np.zeros(scores.shape, np.float32)
    for relation in sentence.relations:
        if (row := row_of.get((*relation.head, *relation.tail))) is not None:
            gold[row, labels.index(relation.label)] = 1
    known = torch.tensor([label in example.relation_labels for label in labels], dtype=torch.float32)
    return binary_cross_entropy_with_logits(scores, torch.as_tensor(gold), known, reduction="sum")
