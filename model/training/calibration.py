"""Fits each layer's calibration to how often its suggestions are right on validation sentences."""

import numpy as np
from scipy.optimize import minimize

from ...annotations import Layer
from ..analysis_scoring import GoldSets, judged_layers
from ..confidence import log_odds
from ..runtime.model import Model


def fitted_calibration(model: Model, validation: GoldSets) -> dict[Layer, tuple[float, float]]:
    """`model` must be uncalibrated."""
    judged = judged_layers(model.analyze, validation)
    return {
        layer: platt_scaling(*np.array(found.suggestions).T) for layer, found in judged.items() if found.suggestions
    }


def platt_scaling(confidences: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    odds, signs = log_odds(confidences), 2 * right - 1

    def surprise(scaling: np.ndarray) -> float:
        change = ((scaling - (1, 0)) ** 2).sum()  # keeps a handful of examples from moving it far
        return np.logaddexp(0, -signs * (scaling[0] * odds + scaling[1])).sum() + change

    slope, offset = minimize(surprise, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x.round(3).tolist()
    return slope, offset
