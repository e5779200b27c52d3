"""A matcher that goes by shared words alone, to measure the learned one against."""

from collections.abc import Mapping

import numpy as np

from ...annotations import Hop, Sentence, TokenRange
from ..decoding import softmax
from ..relation_names import name_words
from ..term_frequency import stems
from .matcher import PathMemory, ScoredHop

SHARPNESS = 6.0
ENDING = 0.25  # a path ends unless a hop shares more than this with the words that are left


class TermMatcher:
    def __init__(self, question: Sentence, mention: TokenRange | None) -> None:
        masked = range(*mention or (0, 0))
        self.stems = [set() if index in masked else stems(word) for index, word in enumerate(question.words)]

    def score(self, memory: PathMemory | None, hops: Mapping[Hop, float]) -> tuple[list[ScoredHop], float]:
        used = memory.used if memory else np.zeros(len(self.stems))
        shares, spreads = [], []
        for hop in hops:
            wanted, spread = stems(" ".join(name_words(hop.relation))), np.zeros(len(used))
            for stem in wanted:
                free = (index for index, own in enumerate(self.stems) if stem in own and not used[index])
                if (place := next(free, None)) is not None:
                    spread[place] = 1
            shares.append(spread.sum() / max(1, len(wanted)))
            spreads.append(spread)
        logits = SHARPNESS * np.array([*shares, ENDING if memory else -1.0]) + np.log([*hops.values(), 1])
        *probabilities, ending = softmax(logits).tolist()
        scored = [
            ScoredHop(probability, spread / max(1, spread.sum()), PathMemory(np.zeros(0), used + spread))
            for probability, spread in zip(probabilities, spreads, strict=True)
        ]
        return scored, ending if memory else 0.0
