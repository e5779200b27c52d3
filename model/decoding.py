"""Decoders, as pure functions of scores."""

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def viterbi(scores: np.ndarray, transitions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The best tags of each sequence. `scores`: (batch, words, tags); past a length, tags mean nothing."""
    batch, words, tags = scores.shape
    best = scores[:, 0]
    previous = np.tile(np.arange(tags), (words, batch, 1))
    for word in range(1, words):
        going = lengths > word
        options = best[going][:, :, None] + transitions
        previous[word, going] = options.argmax(1)
        best = best.copy()
        best[going] = options.max(1) + scores[going, word]
    chosen = np.empty((batch, words), dtype=np.int64)
    tag = best.argmax(1)
    for word in reversed(range(words)):
        chosen[:, word] = tag
        tag = previous[word, np.arange(batch), tag]
    return chosen


def marginals(scores: np.ndarray, transitions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each tag's probability at each word, by the forward-backward algorithm."""
    emitted, moves = softmax(scores.astype(np.float64)), np.exp(transitions.astype(np.float64))
    forward, backward = emitted.copy(), np.ones_like(emitted)
    for word in range(1, scores.shape[1]):
        forward[:, word] = _normalised(forward[:, word - 1] @ moves * emitted[:, word])
    for word in reversed(range(1, scores.shape[1])):
        going = lengths > word
        backward[going, word - 1] = _normalised((backward[going, word] * emitted[going, word]) @ moves.T)
    return _normalised(forward * backward)


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(-1, keepdims=True)


def best_tree(arcs: np.ndarray) -> np.ndarray:
    """Each word's head in the best tree with one root. In `arcs[word, head]` and the result, head 0 is the root."""
    scores = np.vstack([np.full(arcs.shape[1], -np.inf), arcs])
    np.fill_diagonal(scores, -np.inf)
    heads = _chu_liu_edmonds(scores)
    if np.count_nonzero(heads[1:]) != len(arcs) - 1:
        scores[:, 0] -= np.ptp(arcs) * len(arcs) + 1  # so dear that no tree pays for it twice
        heads = _chu_liu_edmonds(scores)
    return heads[1:]


def _cycle(heads: np.ndarray) -> list[int]:
    head_of, walk_of = heads.tolist(), {0: 0}
    for start in range(1, len(head_of)):
        walk, node = [], start
        while node not in walk_of:
            walk_of[node] = start
            walk.append(node)
            node = head_of[node]
        if walk_of[node] == start:
            return walk[walk.index(node) :]
    return []


def _chu_liu_edmonds(scores: np.ndarray) -> np.ndarray:
    heads = scores.argmax(1)
    cycle = np.array(_cycle(heads))
    if not len(cycle):
        return heads
    rest = np.delete(np.arange(len(heads)), cycle)
    entering = scores[cycle[:, None], rest] - scores[cycle, heads[cycle]][:, None]
    leaving = scores[rest[:, None], cycle]
    contracted = np.full((len(rest) + 1, len(rest) + 1), -np.inf)  # the cycle is the last node
    contracted[:-1, :-1], contracted[:-1, -1], contracted[-1, :-1] = (
        scores[rest[:, None], rest],
        leaving.max(1),
        entering.max(0),
    )
    inner = _chu_liu_edmonds(contracted)
    outer, cycle_head = inner[:-1], inner[-1]
    heads[rest] = np.where(outer == len(rest), cycle[leaving.argmax(1)], rest[outer % len(rest)])
    heads[cycle[entering[:, cycle_head].argmax()]] = rest[cycle_head]
    return heads


def rounded(values: np.ndarray) -> tuple[float, ...]:
    """Probabilities, as a trace keeps them."""
    return tuple(values.astype(float).round(4).tolist())
