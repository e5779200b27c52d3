"""What one set of analysis heads makes of a batch of sentences."""

from typing import NamedTuple

import numpy as np

from ...config import ModelConfig
from ..graphs import Graphs


class Scores(NamedTuple):
    """After the first two, the tagger's outputs."""

    config: ModelConfig
    heads: Graphs
    states: np.ndarray
    arcs: np.ndarray
    pos: np.ndarray
    pos_transitions: np.ndarray
    features: np.ndarray
    entities: np.ndarray
    entity_transitions: np.ndarray
