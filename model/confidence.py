"""Calibration: a confidence of 0.8 should be right four times in five."""

import numpy as np

from ..annotations import Layer
from .config import ModelConfig

DIGITS = 4


def log_odds(chances: np.ndarray) -> np.ndarray:
    clipped = np.clip(chances.astype(np.float64), 10**-DIGITS, 1 - 10**-DIGITS)
    return np.log(clipped / (1 - clipped))


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(scores / 2)) / 2


def calibrated(chances: np.ndarray, layer: Layer, config: ModelConfig) -> np.ndarray:
    """Platt scaling, which keeps the order of a layer's confidences."""
    slope, offset = config.calibration.get(layer, (1.0, 0.0))
    return sigmoid(slope * log_odds(chances) + offset).round(DIGITS)
