"""The beam search over chains, with an extractor whose probabilities are written down."""

import numpy as np

from hoplens.model.answering.extraction import Extractor

# After the picks so far: the probability of each of four items, and then of ending.
NEXT = {
    (): (0.6, 0.4, 0, 0, 0),
    (0,): (0, 0.3, 0.3, 0, 0.4),
    (1,): (0.9, 0, 0, 0, 0.1),
}


class Written(Extractor):
    def __init__(self):
        self.size, self._given = 4, {"x": np.zeros((1, 1, 1))}

    def _step(self, beam):
        chances = np.array([NEXT.get(chain.picked, (0, 0, 0, 0, 1)) for chain in beam]) + 1e-9
        return np.log(chances), np.ones((len(beam), 2)), np.zeros((len(beam), 1))


def test_orders_of_the_same_picks_add_up_and_the_likelier_order_is_shown():
    chain = Written().extract(lambda _: True)
    assert [pick.evidence for pick in chain.picks] == [1, 0, None]
    assert round(chain.probability, 2) == 0.54


def test_a_chain_starts_with_what_is_pinned_however_unlikely():
    assert Written().extract(lambda _: True, first=[3, 2]).picked == (3, 2)


def test_a_chain_keeps_to_what_it_may_pick_and_where_it_may_end():
    assert Written().extract(lambda _: True, among=[0]).picked == (0,)
    assert Written().extract(lambda picks: 2 in picks).picked == (0, 2)
    assert Written().extract(lambda _: False) is None
