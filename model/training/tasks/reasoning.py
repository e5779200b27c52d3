"""The reasoner's loss: the likelihood of the right entities among those of the subgraph."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...network.network import Network
from ..data.runs import RankingQuestion


def reasoning_losses(batch: Sequence[RankingQuestion], network: Network) -> dict[str, Tensor]:
    losses = []
    for arrays, right in batch:
        scores = network.reasoner(**{name: torch.as_tensor(array) for name, array in arrays.items()})[: len(right)]
        losses.append(scores.logsumexp(0) - scores[torch.tensor(right)].logsumexp(0))
    return {"ranking": torch.stack(losses).mean()} if losses else {}
