"""QFE in use: picks the evidence chain by beam search, and reads it."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...annotations import Answer, Sentence
from ...annotations.trace import AnswerType, Pick
from ..pieces import View
from ..pool_features import ANSWER_TYPES, PoolItem, lay_out
from ..runtime.model import Model

BEAM = 4
MAX_CHAIN = 8
MAX_SPAN_WORDS = 16


class Chain(NamedTuple):
    picked: tuple[int, ...]
    log_probability: float
    state: np.ndarray
    picks: tuple[Pick, ...]


class Reader:
    def __init__(self, model: Model, question: Sentence, pool: Sequence[PoolItem]) -> None:
        self.model, self.pool = model, pool
        layout = self.layout = lay_out(question, pool, model.encoder.pieces, model.language)
        vectors = self.vectors = np.concatenate(model.encoder.encode(layout.inputs, View.READING)[0])
        self.x, self.y, self.first_state = model.heads["sentence_layer"](
            sentences=np.hstack([layout.word_means @ vectors, vectors[layout.paragraph_rows]]),
            features=layout.features,
            pairs=layout.pairs,
            question=vectors[layout.question_rows].mean(0),
        )

    def extract(self, may_end: Callable[[Sequence[int]], bool], among: Collection[int] | None = None) -> Chain | None:
        """The likeliest chain that `may_end`, if the beam meets one. `among` limits what it may pick."""
        end = len(self.pool)
        options = np.array(range(end) if among is None else sorted(among))
        beam, best = [Chain((), 0.0, self.first_state[0], ())], None
        while beam:
            longer = []
            for chain, scores, attention, state in zip(beam, *self._step(beam), strict=True):
                shown = _rounded(np.exp(scores)), _rounded(attention[1:])
                if chain.picked and may_end(chain.picked):
                    total = chain.log_probability + float(scores[end])
                    if best is None or total > best.log_probability:
                        best = Chain(chain.picked, total, state, (*chain.picks, Pick(None, *shown)))
                for index in options[np.argsort(-scores[options], kind="stable")[:BEAM]].tolist():
                    if index not in chain.picked and len(chain.picked) < MAX_CHAIN:
                        total = chain.log_probability + float(scores[index])
                        longer.append(Chain((*chain.picked, index), total, state, (*chain.picks, Pick(index, *shown))))
            hopeful = [chain for chain in longer if best is None or chain.log_probability > best.log_probability]
            beam = sorted(hopeful, key=lambda chain: -chain.log_probability)[:BEAM]
        return best

    def read(self, chain: Sequence[int]) -> tuple[dict[AnswerType, float], Answer | None]:
        """The probability of each answer type, and the best span within one of the chain's sentences."""
        rows, sentence_of_word = self.layout.chain_words(chain)
        types, ends = self.model.heads["answer_layer"](
            words=self.vectors[rows],
            sentence_of_word=sentence_of_word,
            x=self.x,
            y=self.y,
            features=self.layout.features,
        )
        spans = []
        for index in chain:
            if self.pool[index].evidence.sentence:
                firsts, lasts = np.exp(ends[sentence_of_word == index]).T
                for first, chance in enumerate(firsts):
                    last = first + int(lasts[first : first + MAX_SPAN_WORDS].argmax())
                    spans.append((float(chance * lasts[last]), index, (first, last + 1)))
        probabilities = dict(zip(ANSWER_TYPES, _rounded(np.exp(types)), strict=True))
        if not spans:
            return probabilities, None
        score, index, tokens = max(spans)
        return probabilities, Answer(self.layout.sentences[index].text_of(tokens), round(score, 4))

    def _step(self, beam: list[Chain]) -> list[np.ndarray]:
        picked, last = np.zeros((2, len(beam), len(self.pool)), np.float32)
        for row, chain in enumerate(beam):
            picked[row, list(chain.picked)] = last[row, list(chain.picked[-1:])] = 1
        states = np.stack([chain.state for chain in beam])
        return self.model.heads["extractor"](
            x=self.x, y=self.y, pairs=self.layout.pairs, z=states, picked=picked, last=last
        )


def _rounded(values: np.ndarray) -> tuple[float, ...]:
    return tuple(values.astype(float).round(4).tolist())
