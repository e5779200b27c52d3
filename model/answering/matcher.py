"""The matcher in use: given a path so far, how likely each next hop is, and which words name it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...annotations import Hop, Sentence, TokenRange
from ..decoding import softmax
from ..operators import OPERATORS
from ..pieces import EncoderInput, View, padded
from ..runtime.model import Model
from ..word_features import with_topic_masked


class PathMemory(NamedTuple):
    state: np.ndarray
    used: np.ndarray  # how much of the path's hops has fallen on each of the matcher's words


class ScoredHop(NamedTuple):
    probability: float
    spread: np.ndarray  # over the question's tokens; what it lacks of 1 is named by no word
    memory: PathMemory


class Matcher:
    """For one question and one start."""

    def __init__(self, model: Model, question: Sentence, mention: TokenRange | None) -> None:
        self.model, self.length = model, len(question.tokens)
        start, end = mention or (self.length, self.length)
        masked = EncoderInput(with_topic_masked(question.words, (start, end)))
        (self.words,), (self.plain_words,) = model.encoder.encode([masked], View.MATCHING)
        self.topic = 1 + start
        self.tokens = [*range(start), *range(end, self.length)]
        self.rows = [*range(1, self.topic), *range(self.topic + 1, masked.size)]

    def score(self, memory: PathMemory | None, hops: Mapping[Hop, float]) -> tuple[list[ScoredHop], float]:
        """Each hop, and the probability of ending here. They leave room for the right hop being missing.

        `hops` gives each one's prior weight. `memory` is none at the start, where a path cannot end.
        """
        names = {name: place for place, name in enumerate(dict.fromkeys(hop.relation for hop in hops))}
        vectors = self.model.name_vectors(list(names) or ["none"])
        mask = np.ones((1, len(self.words)), np.float32)
        words, matches, asks, hop_vectors, operator_vectors, first_state = self.model.heads["name_matcher"](
            words=self.words[None],
            plain_words=self.plain_words[None],
            mask=mask,
            topic=np.array([self.topic]),
            names=padded([name.in_context for name in vectors]),
            plain_names=padded([name.alone for name in vectors]),
            name_mask=padded([np.ones(len(name.alone), np.float32) for name in vectors]),
        )
        state, used = memory or PathMemory(first_state[0], 0 * mask[0])
        scores, endings, pointer = self.model.heads["hop_scorer"](
            words=words, mask=mask, matches=matches, asks=asks, hops=hop_vectors, state=state[None], used=used[None]
        )
        columns = [names[hop.relation] + len(names) * hop.inverse for hop in hops]
        operators = [OPERATORS.index(hop.operator) for hop in hops]
        weighted = scores[0, operators, columns] + np.log(list(hops.values()))
        ending = endings[0, 0] if memory else -np.inf
        *probabilities, ends_here, _ = softmax(np.array([*weighted, ending, endings[0, 1]], float)).tolist()
        if not hops:
            return [], ends_here

        states, spreads = self.model.heads["path_state"](
            words=words,
            pointer=pointer,
            match=matches[0].T[columns] + asks[0].T[operators],
            hop=hop_vectors[columns] + operator_vectors[operators],
            state=np.tile(state, (len(hops), 1)),
        )
        on_tokens = np.zeros((len(hops), self.length))
        on_tokens[:, self.tokens] = spreads[:, self.rows]
        memories = map(PathMemory, states, used + spreads, strict=True)
        return list(map(ScoredHop, probabilities, on_tokens, memories, strict=True)), ends_here
