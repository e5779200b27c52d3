"""The CRF's loss. Labels may be partial: it rewards every tag sequence that the data allows."""

import torch
from torch import Tensor

from ...network.layers import NEVER


def log_partition(scores: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """`scores`: (batch, words, tags); `transitions[a, b]`: from tag a to tag b."""
    total = scores[:, 0]
    for step_scores, present in zip(scores.unbind(1)[1:], mask.unbind(1)[1:], strict=True):
        moved = (total[:, :, None] + transitions).logsumexp(1) + step_scores
        total = torch.where(present[:, None] > 0, moved, total)
    return total.logsumexp(1)


def crf_loss(scores: Tensor, transitions: Tensor, mask: Tensor, allowed: Tensor) -> Tensor:
    both = log_partition(torch.cat([scores, scores + ~allowed * NEVER]), transitions, mask.repeat(2, 1))
    everything, right = both.chunk(2)
    return (everything - right).sum()
