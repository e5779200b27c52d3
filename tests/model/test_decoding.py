"""Each decoder against brute-force enumeration."""

from itertools import product

import numpy as np
import pytest
import torch

from hoplens.model.decoding import best_tree, marginals, viterbi
from hoplens.model.training.tasks.crf import crf_loss

LENGTHS = np.array([4, 1, 3])
TAGS = 3


def sequence_scores(scores, transitions, length):
    return {
        tags: scores[range(length), tags].sum() + transitions[tags[:-1], tags[1:]].sum()
        for tags in product(range(TAGS), repeat=length)
    }


@pytest.fixture(params=range(5))
def crf(request):
    chance = np.random.default_rng(request.param)
    scores, transitions = 2 * chance.normal(size=(3, 4, TAGS)), 2 * chance.normal(size=(TAGS, TAGS))
    return scores, transitions, [sequence_scores(row, transitions, n) for row, n in zip(scores, LENGTHS, strict=True)]


def test_viterbi_finds_the_best_sequence(crf):
    scores, transitions, sequences = crf
    for tags, length, options in zip(viterbi(scores, transitions, LENGTHS), LENGTHS, sequences, strict=True):
        assert tuple(tags[:length]) == max(options, key=options.get)


def test_marginals_sum_over_all_sequences(crf):
    scores, transitions, sequences = crf
    for found, length, options in zip(marginals(scores, transitions, LENGTHS), LENGTHS, sequences, strict=True):
        expected = np.zeros((length, TAGS))
        for tags, score in options.items():
            expected[range(length), tags] += np.exp(score)
        assert found[:length] == pytest.approx(expected / expected.sum(1, keepdims=True))


def test_partial_labels_reward_every_allowed_sequence(crf):
    scores, transitions, sequences = crf
    allowed = np.ones(scores.shape, bool)
    allowed[:, 0, 1] = False
    expected = sum(
        np.logaddexp.reduce(list(options.values()))
        - np.logaddexp.reduce([score for tags, score in options.items() if tags[0] != 1])
        for options in sequences
    )
    mask = np.arange(4) < LENGTHS[:, None]
    assert crf_loss(*map(torch.tensor, (scores, transitions, mask, allowed))).item() == pytest.approx(expected)


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = word and heads[word - 1]
        return word == 0

    return heads.count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1)))


@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
def test_the_best_tree_has_one_root_and_the_highest_score(words):
    trees = [heads for heads in product(range(words + 1), repeat=words) if is_tree(heads)]
    for seed in range(25):
        arcs = np.random.default_rng(seed).normal(size=(words, words + 1))
        assert tuple(best_tree(arcs)) == max(trees, key=lambda heads: arcs[range(words), heads].sum())
