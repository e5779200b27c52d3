"""Chart decoders: the best constituent tree, alone or together with a dependency tree.

`spans[row, start, end]` is a span's score. A tree is binary, and scores the sum of its spans; a span that is no
phrase scores zero. The rows of a batch have one length.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Brackets = list[tuple[int, int]]


def best_brackets(spans: np.ndarray) -> list[Brackets]:
    """By CKY. Outer spans come first."""
    rows, words = len(spans), spans.shape[1] - 1
    # A span stands in both charts: under its start and size, and under its end and size.
    by_start, by_end = np.zeros((2, rows, words + 1, words + 1), spans.dtype)
    splits = np.zeros((rows, words + 1, words + 1), np.int16)
    for size in range(1, words + 1):
        count, best = words - size + 1, spans.diagonal(size, 1, 2)
        if size > 1:
            options = by_start[:, :count, 1:size] + by_end[:, size:, size - 1 : 0 : -1]
            best, splits[:, :count, size] = best + options.max(2), 1 + options.argmax(2)
        by_start[:, :count, size] = by_end[:, size:, size] = best

    def brackets(split: list[list[int]]) -> Brackets:
        found, waiting = [], [(0, words)]
        while waiting:
            start, end = waiting.pop()
            found.append((start, end))
            if end - start > 1:
                middle = start + split[start][end - start]
                waiting += [(middle, end), (start, middle)]
        return found

    return [brackets(split) for split in splits.tolist()]


def best_joint(spans: np.ndarray, arcs: np.ndarray) -> tuple[Brackets, np.ndarray]:
    """One sentence's best pair of trees in which every span has one head word, as in HPSG.

    `arcs` and the heads returned are as in `best_tree`. Time grows with the fourth power of the length.
    """
    words = len(arcs)
    # [start, size, word]: the span's best score when that word heads it; and when that word, outside it, governs it.
    headed, governed = np.full((2, words + 1, words + 1, words), -np.inf)
    for size in range(1, words + 1):
        starts = np.arange(words - size + 1)
        if size == 1:
            best = np.where(np.eye(words), 0, -np.inf)
        else:
            left, right = (starts[:, None], np.arange(1, size)), _right_parts(starts, size)
            best = np.maximum(headed[left] + governed[right], governed[left] + headed[right]).max(1)
        headed[starts, size] = best + spans.diagonal(size)[:, None]
        inside = headed[starts[:, None], size, starts[:, None] + np.arange(size)]
        governed[starts, size] = (inside[:, None] + sliding_window_view(arcs[:, 1:], size, 0)).max(2)

    heads, found = np.zeros(words, np.int64), []
    waiting = [(0, words, int((headed[0, words] + arcs[:, 0]).argmax()))]
    while waiting:
        start, size, head = waiting.pop()
        found.append((start, start + size))
        if size > 1:
            cuts = np.arange(1, size)
            left, right = (start, cuts, head), (start + cuts, size - cuts, head)
            cut = 1 + int(np.maximum(headed[left] + governed[right], governed[left] + headed[right]).argmax())
            for first, length in ((start + cut, size - cut), (start, cut)):
                own = head
                if not first <= head < first + length:
                    own = int((headed[first, length] + arcs[:, 1 + head]).argmax())
                    heads[own] = 1 + head
                waiting.append((first, length, own))
    return found, heads


def _right_parts(starts: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    cuts = np.arange(1, size)
    return starts[:, None] + cuts, size - cuts


def fits_together(brackets: Brackets, heads: np.ndarray) -> bool:
    """Whether each span has just one word whose head lies outside it, and only that word governs words outside."""
    for start, end in brackets:
        inside = (heads > start) & (heads <= end)
        tops = np.flatnonzero(~inside[start:end])
        if len(tops) != 1 or {*heads[:start][inside[:start]], *heads[end:][inside[end:]]} - {1 + start + tops[0]}:
            return False
    return True


def is_projective(heads: np.ndarray) -> bool:
    places = np.arange(1, len(heads) + 1)
    low, high = np.minimum(places, heads), np.maximum(places, heads)
    return not ((low[:, None] < low) & (low < high[:, None]) & (high[:, None] < high)).any()


def all_spans(lengths: np.ndarray) -> np.ndarray:
    """The row, start and end of every span of every sentence."""
    places = np.arange(lengths.max() + 1)
    return np.argwhere((places[:, None] < places) & (places <= lengths[:, None, None]))
