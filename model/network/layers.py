"""Small layers that several heads use."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

NEVER = -1e4  # a log-probability of zero that stays finite under addition


def gather_rows(vectors: Tensor, index: Tensor) -> Tensor:
    """`vectors[b, index[b, i]]`: (batch, n, width) and (batch, m) give (batch, m, width)."""
    return vectors.gather(1, index[:, :, None].expand(-1, -1, vectors.shape[2]))


def padded_rows(rows: Sequence[Tensor]) -> Tensor:
    """As `pad_sequence`, whose copy for each row would keep a GPU waiting."""
    lengths = torch.tensor([len(row) for row in rows], device="cpu")
    present = torch.arange(int(lengths.max()), device="cpu") < lengths[:, None]
    places = present.flatten().nonzero()[:, 0].to(rows[0].device)
    empty = rows[0].new_zeros(present.numel(), rows[0].shape[1])
    return empty.index_copy(0, places, torch.cat(list(rows))).unflatten(0, present.shape)


def masked_max(vectors: Tensor, mask: Tensor) -> Tensor:
    """The maximum over the last axis but one, where `mask` is 1. With nothing to pool, zeros."""
    return (vectors + (1 - mask[..., None]) * NEVER).max(-2).values * mask.max(-1, keepdim=True).values


def two_layers(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class BiLSTM(nn.Module):
    """Padding never reaches a word. Packed sequences would do the same, but are slow on a CPU."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.leftward = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1])[None].to(mask.device)
        mirrored = (mask.sum(1, keepdim=True).long() - 1 - places).clamp(min=0)
        leftward = gather_rows(self.leftward(gather_rows(vectors, mirrored))[0], mirrored)
        return torch.cat([self.rightward(vectors)[0], leftward], -1)


class Offsets(nn.Module):
    """An embedding of signed distances in words, the far ones alike."""

    def __init__(self, width: int, farthest: int = 16) -> None:
        super().__init__()
        self.farthest = farthest
        self.table = nn.Embedding(2 * farthest + 1, width)
        nn.init.normal_(self.table.weight, std=0.1)

    def forward(self, distances: Tensor) -> Tensor:
        return self.table(distances.clamp(-self.farthest, self.farthest) + self.farthest)
