"""Dependency and constituent trees of a batch of sentences."""

from collections.abc import Collection

import numpy as np

from ....annotations import Layer, Span
from ...charts import Brackets, all_spans, best_brackets, best_joint, fits_together, is_projective
from ...confidence import calibrated
from ...config import SPACE_IN_A_LABEL
from ...decoding import best_tree, softmax
from ...pieces import padded
from .scores import Scores

MAX_JOINT_WORDS = 24
SPANS_AT_ONCE = 20_000


class Parser:
    """Decodes the trees among `layers`. When both are, those of a short sentence are decoded together."""

    def __init__(self, of_arcs: Scores, of_phrases: Scores, mask: np.ndarray, layers: Collection[Layer]) -> None:
        self._of_arcs, self._of_phrases = of_arcs, of_phrases
        self.lengths = mask.sum(1).astype(int) - 1
        own_arcs = [scores[:length, : length + 1] for scores, length in zip(of_arcs.arcs, self.lengths, strict=True)]
        self.heads = list(map(best_tree, own_arcs)) if "dependencies" in layers else []
        self.brackets: dict[int, Brackets] = {}
        if "constituents" not in layers:
            return
        self.scores, self.labels, self.chances = self._charts(mask)
        for length in np.unique(self.lengths):
            rows = np.flatnonzero(self.lengths == length)
            self.brackets |= zip(
                rows.tolist(), best_brackets(self.scores[rows, : length + 1, : length + 1]), strict=True
            )
        for row, tree in enumerate(self.heads):
            size = len(tree) + 1
            # Trees that fit together are the joint best already. Joint spans cannot cross, as "what is it in?" must.
            if len(tree) <= MAX_JOINT_WORDS and not fits_together(self._phrases(row), tree) and is_projective(tree):
                self.brackets[row], self.heads[row] = best_joint(self.scores[row, :size, :size], own_arcs[row])

    def dependencies(self) -> dict[str, list[list]]:
        """Fields of `Token`."""
        config, graphs, states, arcs, *_ = self._of_arcs
        heads, names = padded(self.heads), np.array(config.dependency_labels, object)
        (scores,) = graphs["arc_labeller"](states=states, heads=heads)
        labels = softmax(np.where((heads == 0)[..., None] == (names == "root"), scores, -np.inf))
        chances = np.exp(np.take_along_axis(arcs, heads[..., None], 2))[..., 0] * labels.max(2)
        return {
            "head": (heads - 1).tolist(),
            "dependency": names[labels.argmax(2)].tolist(),
            "head_confidence": calibrated(chances, "dependencies", config).tolist(),
        }

    def constituents(self) -> list[tuple[Span, ...]]:
        config = self._of_phrases.config
        stacks = [
            [label.replace(SPACE_IN_A_LABEL, " ") for label in stack.split(" ")] for stack in config.phrase_stacks
        ]

        def spans(row: int) -> tuple[Span, ...]:
            phrases = self._phrases(row)
            places = (row, *zip(*phrases, strict=True))
            confidences = calibrated(self.chances[places], "constituents", config).tolist()
            return tuple(
                Span(start, end, label, confidence=confidence)
                for (start, end), stack, confidence in zip(phrases, self.labels[places], confidences, strict=True)
                for label in stacks[stack]
            )

        return list(map(spans, range(len(self.lengths))))

    def _phrases(self, row: int) -> Brackets:
        """The whole sentence is always one."""
        whole, *parts = self.brackets[row]
        return [whole, *(part for part in parts if self.scores[row, *part] > 0)]

    def _charts(self, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each span's score against being no phrase, its best label, and that label's probability."""
        size = (len(mask), mask.shape[1], mask.shape[1])
        scores, labels, chances = np.zeros(size, np.float32), np.zeros(size, np.int16), np.zeros(size, np.float32)
        every = all_spans(self.lengths)
        for first in range(0, len(every), SPANS_AT_ONCE):
            spans = every[first : first + SPANS_AT_ONCE]
            (found,) = self._of_phrases.heads["phrase_scorer"](states=self._of_phrases.states, mask=mask, spans=spans)
            places, stacks = tuple(spans.T), found[:, 1:].argmax(1)
            best = found[np.arange(len(spans)), 1 + stacks]
            scores[places], labels[places], chances[places] = np.maximum(0, best - found[:, 0]), stacks, np.exp(best)
        return scores, labels, chances
