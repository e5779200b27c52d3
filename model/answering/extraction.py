"""QFE in use: reads a shortlist in one piece, so that each hop sees the others, and picks the chain by beam search."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...annotations.trace import Pick
from ..decoding import rounded
from ..pieces import View
from ..pool_layout import WordedPool, lay_out
from ..runtime.model import Model
from .screening import sentence_inputs

BEAM = 4
MAX_CHAIN = 8
SCREENING_WEIGHT = 0.3  # of the screener's log-odds, beside the second reading's
EAGERNESS = 0.8  # added to every sentence's log-odds, since the extractor tends to stop early


class Chain(NamedTuple):
    picked: tuple[int, ...]
    log_probability: float
    state: np.ndarray
    picks: tuple[Pick, ...]


class Extractor:
    def __init__(self, model: Model, pool: WordedPool, screened: np.ndarray | None = None) -> None:
        self.model, self.size = model, len(pool.paragraphs)
        layout = lay_out(pool, model.encoder.pieces, together=True)
        arrays = sentence_inputs(pool, layout, model.encoder.encode(layout.inputs, View.READING)[0])
        x, odds = model.heads["sentence_layer"](**arrays)
        if screened is not None:
            odds = (1 - SCREENING_WEIGHT) * odds + SCREENING_WEIGHT * screened
        self.odds = odds[0]  # of each item by itself
        question = arrays["vectors"][:, : 1 + len(pool.words[0])]
        self._given = {"x": x, "odds": odds + EAGERNESS, "pairs": arrays["pairs"], "question": question}
        self._given["question_mask"] = np.ones(question.shape[:2], np.float32)

    def extract(self, may_end: Callable[[Sequence[int]], bool], among: Collection[int] | None = None) -> Chain | None:
        """The likeliest chain that `may_end`, if the beam meets one. `among` limits what it may pick."""
        end = self.size
        options = np.array(range(end) if among is None else sorted(among))
        beam, best = [Chain((), 0.0, 0 * self._given["x"][0, 0], ())], None
        while beam:
            longer = []
            for chain, scores, attention, state in zip(beam, *self._step(beam), strict=True):
                shown = rounded(np.exp(scores)), rounded(attention[1:])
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

    def _step(self, beam: list[Chain]) -> list[np.ndarray]:
        picked, last = np.zeros((2, len(beam), self.size), np.float32)
        for row, chain in enumerate(beam):
            picked[row, list(chain.picked)] = last[row, list(chain.picked[-1:])] = 1
        states = np.stack([chain.state for chain in beam])
        return self.model.heads["extractor"](**self._given, z=states, picked=picked, last=last)
