"""QFE's losses: the evidence chain with its coverage penalty, the answer's type, and its span."""

import re
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from ...network.network import Network
from ...pieces import View
from ...pool_features import ANSWER_TYPES, PoolLayout, lay_out
from ..data.labelled_sentences import tokens_within
from ..data.reading_questions import ReadingQuestion


def reading_losses(network: Network, batch: Sequence[ReadingQuestion]) -> dict[str, Tensor]:
    encoder = network.encoder
    layouts = [lay_out(example.sentence, example.pool, encoder.pieces, network.config.language) for example in batch]
    encoded = iter(encoder.encode([text for layout in layouts for text in layout.inputs], View.READING)[0])
    losses: dict[str, Tensor] = defaultdict(lambda: torch.zeros(()))
    for example, layout in zip(batch, layouts, strict=True):
        vectors = torch.cat([next(encoded) for _ in layout.inputs])
        for name, loss in _losses(network, example, layout, vectors).items():
            losses[name] = losses[name] + loss / len(batch)
    return losses


def _losses(network: Network, example: ReadingQuestion, layout: PoolLayout, vectors: Tensor) -> dict[str, Tensor]:
    features, pairs = torch.as_tensor(layout.features), torch.as_tensor(layout.pairs)
    sentences = torch.cat([torch.as_tensor(layout.word_means) @ vectors, vectors[layout.paragraph_rows]], 1)
    x, y, z = network.sentence_layer(sentences, features, pairs, vectors[layout.question_rows].mean(0))

    end, unpicked = len(x), list(example.evidence)
    picked = last = torch.zeros(1, end)
    attended, evidence_loss, coverage_loss = torch.zeros(len(y)), torch.zeros(()), torch.zeros(())
    for _ in range(len(unpicked) + 1):
        scores, attention, z = network.extractor(x, y, pairs, z, picked, last)
        choices = (unpicked[:1] if example.in_order else unpicked) or [end]
        pick = choices[int(scores[0, choices].argmax())]
        evidence_loss = evidence_loss - scores[0, pick]
        coverage_loss = coverage_loss + attended.minimum(attention[0]).sum()
        attended = attended + attention[0]
        unpicked = [index for index in unpicked if index != pick]
        last = (torch.arange(end) == pick).float()[None]
        picked = picked + last

    rows, sentence_of_word = layout.chain_words(example.evidence)
    types, span = network.answer_layer(vectors[rows], torch.as_tensor(sentence_of_word), x, y, features)
    type_loss = -types[ANSWER_TYPES.index(example.answer_type)]
    losses = {"evidence": evidence_loss, "coverage": coverage_loss, "answer type": type_loss}
    if example.answer_type == "span" and (places := _answer_places(example, layout)):
        losses["span"] = -torch.stack([span[first, 0] + span[final, 1] for first, final in places]).logsumexp(0)
    return losses


def _answer_places(example: ReadingQuestion, layout: PoolLayout) -> list[tuple[int, int]]:
    """The first and last word of the answer, wherever the chain spells it out."""
    places, offset = [], 0
    for index in sorted(example.evidence):
        sentence = layout.sentences[index]
        for found in re.finditer(rf"(?<!\w){re.escape(example.answer)}(?!\w)", sentence.text, re.IGNORECASE):
            if tokens := tokens_within(sentence, *found.span()):
                places.append((offset + tokens[0], offset + tokens[1] - 1))
        offset += len(sentence.tokens)
    return places
