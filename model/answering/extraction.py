"""QFE in use: reads a shortlist in one piece, so that each hop sees the others, and picks the chain by beam search."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...annotations.trace import Pick
from ..decoding import rounded
from ..pieces import View
from ..pool_layout import WordedPool, lay_out
from ..runtime.model import Model
from .screening import sentence_inputs

BEAM = 8
NEGLIGIBLE = 0.02  # of the likeliest whole chain's probability
MAX_CHAIN = 8
SCREENING_WEIGHT = 0.45  # of the screener's log-odds, beside the second reading's
EAGERNESS = 0.3  # added to every sentence's log-odds, since the extractor tends to stop early
CLAIM_EAGERNESS = -2.5  # in its place: one proof settles a claim, though other sentences may speak of it too


class Chain(NamedTuple):
    picked: tuple[int, ...]
    probability: float
    state: np.ndarray
    picks: tuple[Pick, ...]


class Extractor:
    def __init__(
        self, model: Model, pool: WordedPool, screened: np.ndarray | None = None, eagerness: float = EAGERNESS
    ) -> None:
        self.model, self.size = model, len(pool.paragraphs)
        layout = lay_out(pool, model.encoder.pieces, together=True)
        arrays = sentence_inputs(pool, layout, model.encoder.encode(layout.inputs, View.READING)[0])
        x, odds = model.heads["sentence_layer"](**arrays)
        if screened is not None:
            odds = (1 - SCREENING_WEIGHT) * odds + SCREENING_WEIGHT * screened
        self.odds = odds[0]  # of each item by itself
        question = arrays["vectors"][:, : 1 + len(pool.words[0])]
        self._given = {"x": x, "odds": odds + eagerness, "pairs": arrays["pairs"], "question": question}
        self._given["question_mask"] = np.ones(question.shape[:2], np.float32)

    def extract(
        self, may_end: Callable[[Sequence[int]], bool], among: Collection[int] | None = None, first: Sequence[int] = ()
    ) -> Chain | None:
        """Of the chains that `may_end`, the one that shares most with all that the beam meets, each by its probability.

        The likeliest alone would be too short, since doubt about a further pick is split among its rivals.
        `among` limits what may be picked, and every chain starts with `first`.
        """
        options = np.array(range(self.size) if among is None else sorted(among))
        beam, ended = [Chain((), 1.0, 0 * self._given["x"][0, 0], ())], []
        while beam:
            longer = []
            for chain, scores, attention, state in zip(beam, *self._step(beam), strict=True):
                chances = np.exp(scores.astype(float))
                after = partial(_after, chain, chances, (rounded(chances), rounded(attention[1:])), state)
                due = first[len(chain.picked) :][:1]
                if chain.picked and not due and may_end(chain.picked):
                    ended.append(after(None))
                if len(chain.picked) < MAX_CHAIN or due:
                    likeliest = options[np.argsort(-scores[options], kind="stable")[:BEAM]].tolist()
                    longer += [after(index) for index in due or likeliest if index not in chain.picked]
            floor = NEGLIGIBLE * max((chain.probability for chain in ended), default=0)
            beam = [chain for chain in _merged(longer)[:BEAM] if chain.probability >= floor]
        return max(ended, key=lambda chain: sum(_shared(chain, one) * one.probability for one in ended), default=None)

    def _step(self, beam: list[Chain]) -> list[np.ndarray]:
        picked, last = np.zeros((2, len(beam), self.size), np.float32)
        for row, chain in enumerate(beam):
            picked[row, list(chain.picked)] = last[row, list(chain.picked[-1:])] = 1
        states = np.stack([chain.state for chain in beam])
        return self.model.heads["extractor"](**self._given, z=states, picked=picked, last=last)


def _after(
    chain: Chain, chances: np.ndarray, shown: tuple[tuple[float, ...], ...], state: np.ndarray, index: int | None
) -> Chain:
    picked = chain.picked if index is None else (*chain.picked, index)
    probability = chain.probability * chances[-1 if index is None else index]
    return Chain(picked, probability, state, (*chain.picks, Pick(index, *shown)))


def _merged(chains: Iterable[Chain]) -> list[Chain]:
    """Likeliest first. Orders of the same picks add up, under the likeliest of them."""
    merged: dict[frozenset[int], Chain] = {}
    for chain in sorted(chains, key=lambda chain: -chain.probability):
        kept = merged.get(picks := frozenset(chain.picked))
        merged[picks] = kept._replace(probability=kept.probability + chain.probability) if kept else chain
    return sorted(merged.values(), key=lambda chain: -chain.probability)


def _shared(one: Chain, other: Chain) -> float:
    """F1."""
    return 2 * len(set(one.picked) & set(other.picked)) / (len(one.picked) + len(other.picked))
