"""Similarity's squared error (18), and the ranker's triplet margin (26)."""

import random
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ....annotations import Question, Sentence
from ....annotations.tokens import tokenized
from ...network.network import Network
from ...pieces import EncoderInput, View
from ...term_frequency import term_scores
from ..data.reading_questions import context_pool
from . import Lesson, Losses

EVIDENCE, DISTRACTORS = 2, 2  # sentences of each question; those of the batch's other questions are rivals too
MAX_WORDS = 40
MARGIN = 0.3
RELATED = 0.3  # the similarity of a distractor: on the subject, but no evidence


def similarity_lesson(batch: Sequence[Question], chance: random.Random) -> Lesson:
    sentences, owners, is_evidence = [], [], []
    for row, question in enumerate(batch):
        cited = {(reference.title, reference.sentence) for reference in question.evidence_sentences}
        pool = [item.evidence.sentence for item in context_pool(question.context) if item.evidence.sentence]
        chance.shuffle(pool)
        for wanted, count in ((True, EVIDENCE), (False, DISTRACTORS)):
            chosen = [sentence for sentence in pool if ((sentence.title, sentence.position) in cited) == wanted][:count]
            sentences += chosen
            owners += [row] * len(chosen)
            is_evidence += [wanted] * len(chosen)
    texts = [question.text for question in batch] + [sentence.text for sentence in sentences]
    inputs = [EncoderInput(tokenized(Sentence(text)).words[:MAX_WORDS]) for text in texts]
    titled = [f"{sentence.title} {sentence.text}" for sentence in sentences]
    terms = np.stack([term_scores(question.text, titled) for question in batch])
    return partial(_losses, inputs, owners, is_evidence, terms)


def _losses(
    inputs: Sequence[EncoderInput], owners: list[int], is_evidence: list[bool], terms: np.ndarray, network: Network
) -> Losses:
    count = len(terms)
    encoded, _ = network.encoder.encode(inputs, View.ANALYSIS)
    vectors = network.similarity(torch.stack([words.mean(0) for words in encoded]))
    similarity = vectors[:count] @ vectors[count:].t()

    own = torch.tensor(owners) == torch.arange(count)[:, None]
    right = own & torch.tensor(is_evidence)
    errors = (similarity - torch.where(right, 1.0, own * RELATED)) ** 2
    scores = network.ranker(torch.stack([similarity, torch.as_tensor(terms)], 2))
    triplets = right[:, :, None] & ~right[:, None]
    shortfall = (MARGIN + scores[:, None] - scores[:, :, None]).relu()
    weights = triplets * torch.where(own, count, 1)[:, None]  # a question's own distractors are the hard ones
    return {
        "similarity": _mean(errors, own) + _mean(errors, ~own),
        "ranking sentences": _mean(shortfall, weights),
    }


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)
