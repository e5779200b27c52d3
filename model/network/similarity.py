"""Similarity (UTMCQA 16–18), the ranker over it (23–26), and the QA link (19–21)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, normalize

from ..config import ModelConfig
from .layers import BiLSTM

RANKER_WIDTH = 16


class Similarity(nn.Module):
    """A text's unit vector, from the mean of its words'. The dot product of two is their similarity."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        self.projection = nn.Linear(encoder_width, config.width)

    def forward(self, means: Tensor) -> Tensor:
        return normalize(self.projection(means), dim=-1)


class Ranker(nn.Module):
    """Adds similarity and term frequency, and lets a BiLSTM over the list, in that order, correct the sum."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.ones(2))
        self.context = BiLSTM(2, RANKER_WIDTH)
        self.correction = nn.Linear(RANKER_WIDTH, 1)

    def forward(self, scores: Tensor) -> Tensor:
        """(lists, items, 2) gives (lists, items)."""
        summed = scores @ self.weights
        order = summed.argsort(dim=1, descending=True)
        listed = self.context(scores.gather(1, order[..., None].expand(-1, -1, 2)), torch.ones_like(summed))
        return summed + torch.zeros_like(summed).scatter(1, order, self.correction(listed)[..., 0])


class QaLink(nn.Module):
    """How well each candidate fills the question's masked slot, as log-odds."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        self.slot, self.candidate = nn.Linear(encoder_width, config.width), nn.Linear(2 * encoder_width, config.width)
        self.sharpness = nn.Parameter(torch.tensor(1.0))

    def forward(self, slot: Tensor, candidates: Tensor) -> Tensor:
        """A candidate is the mean of its name's words beside the mean of its evidence's, all from the packed input."""
        link = cosine_similarity(self.slot(slot).relu()[None], self.candidate(candidates).relu(), dim=1, eps=1e-4)
        return 12 * self.sharpness * link
