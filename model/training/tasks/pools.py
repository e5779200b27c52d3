"""Several questions' pools, encoded and padded into one batch."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...network.encoder import Encoder
from ...network.layers import padded_rows
from ...pieces import View, padded
from ...pool_features import PAIR_FEATURES
from ...pool_layout import Layout, WordedPool


class Encoded(NamedTuple):
    vectors: Tensor
    owners: Tensor
    starts: Tensor
    features: Tensor
    pairs: Tensor
    present: Tensor  # (batch, items)

    @property
    def arguments(self) -> tuple[Tensor, ...]:
        """As `SentenceLayer` takes them."""
        return self[:-1]


def encoded(encoder: Encoder, pools: Sequence[WordedPool], layouts: Sequence[Layout], view: View) -> Encoded:
    vectors, _ = encoder.encode(list(chain.from_iterable(layout.inputs for layout in layouts)), view)
    vectors = torch.cat(vectors).split([len(layout.texts) for layout in layouts])
    present = padded([np.ones(len(pool.paragraphs), np.float32) for pool in pools])
    pairs = np.zeros((len(pools), PAIR_FEATURES, present.shape[1], present.shape[1]), np.float32)
    for own, pool in zip(pairs, pools, strict=True):
        own[:, : len(pool.paragraphs), : len(pool.paragraphs)] = pool.pairs
    arrays = (
        padded([layout.owners for layout in layouts], -1),
        padded([layout.starts for layout in layouts]),
        padded([pool.features for pool in pools]),
        pairs,
        present,
    )
    return Encoded(padded_rows(vectors), *map(torch.as_tensor, arrays))
