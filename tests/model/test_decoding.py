"""Each decoder against brute-force enumeration."""

from itertools import product

import numpy as np
import pytest
import torch

from hoplens.model.charts import best_brackets, best_joint, fits_together, is_projective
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


def binary_trees(start, end):
    """Each as its brackets."""
    if end - start == 1:
        return [[(start, end)]]
    return [
        [(start, end), *left, *right]
        for middle in range(start + 1, end)
        for left, right in product(binary_trees(start, middle), binary_trees(middle, end))
    ]


def headed_trees(start, end):
    """Each as its brackets, its head word, and the head of every other word."""
    if end - start == 1:
        return [([(start, end)], start, {})]
    return [
        ([(start, end), *left[0], *right[0]], top, left[2] | right[2] | {below: 1 + top})
        for middle in range(start + 1, end)
        for left, right in product(headed_trees(start, middle), headed_trees(middle, end))
        for top, below in ((left[1], right[1]), (right[1], left[1]))
    ]


def joint_trees(words):
    return [
        (brackets, tuple(heads.get(word, 0) for word in range(words))) for brackets, _, heads in headed_trees(0, words)
    ]


@pytest.mark.parametrize("words", [1, 2, 3, 6])
def test_cky_finds_the_best_brackets_of_each_row(words):
    spans = np.random.default_rng(words).normal(size=(20, words + 1, words + 1))
    for found, chart in zip(best_brackets(spans), spans, strict=True):
        assert found == max(binary_trees(0, words), key=lambda tree: sum(chart[span] for span in tree))


@pytest.mark.parametrize("words", [1, 2, 3, 4, 6])
def test_joint_decoding_finds_the_best_pair_of_trees(words):
    trees = joint_trees(words)
    for seed in range(10):
        chance = np.random.default_rng(seed)
        spans, arcs = chance.normal(size=(words + 1, words + 1)), chance.normal(size=(words, words + 1))
        brackets, heads = best_joint(spans, arcs)
        assert (brackets, tuple(heads)) == max(
            trees, key=lambda tree: sum(spans[span] for span in tree[0]) + arcs[range(words), tree[1]].sum()
        )


def test_trees_fit_together_exactly_when_joint_decoding_could_give_them():
    joint = joint_trees(4)
    for heads in filter(is_tree, product(range(5), repeat=4)):
        assert is_projective(np.array(heads)) == any(heads == other for _, other in joint)
        for brackets in binary_trees(0, 4):
            assert fits_together(brackets, np.array(heads)) == ((brackets, heads) in joint)
