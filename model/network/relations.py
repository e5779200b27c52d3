"""The relation extractor (UTMCQA 12–15)."""

import torch
from torch import Tensor, nn

from ..config import ModelConfig
from .layers import NEVER, Offsets, two_layers

KERNELS = 128
POOLED_WORDS = 12  # spread over a range, so that a long one costs no more
GLANCES = 4


class RelationExtractor(nn.Module):
    """Convolution, max-pooled over each end and what lies between them; then two linear layers, a sigmoid a label."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.convolution = nn.Conv1d(2 * width, KERNELS, 3, padding=1)
        self.kind = nn.Embedding(2 + len(config.entity_labels), 32)
        self.as_head, self.as_tail = (nn.Linear(2 * width + KERNELS + 32, width) for _ in range(2))
        self.distance = Offsets(32)
        self.query, self.key = nn.Linear(2 * width, GLANCES * 32), nn.Linear(2 * width, 2 * GLANCES * 32)
        self.pair = nn.Linear(3 * width + KERNELS + 32 + GLANCES * 32, width)
        self.norm = nn.LayerNorm(width)
        self.rivals = nn.Linear(width, 2 * 64)
        self.dropout = nn.Dropout(2 * config.dropout)  # it learns from few sentences
        self.scorer = two_layers(width + 2 * 64, width, len(config.relation_labels))
        self.prior = nn.Parameter(torch.full((len(config.relation_labels),), -5.0))  # most pairs are unrelated

    def forward(self, states: Tensor, ends: Tensor, pairs: Tensor, sentence_of_word: Tensor | None = None) -> Tensor:
        """One sentence's (1 + words, width) states, and what `relation_candidates` gives.

        Training lays several end to end, with zeros between them, and says which each word is in.
        """
        words = states[1:]
        local = self.convolution(words.t()[None])[0].t().relu()
        starts, stops, heads, tails = ends[:, 0], ends[:, 1], pairs[:, 0], pairs[:, 1]
        pooled = torch.cat([_pooled(torch.cat([words, local], 1), starts, stops), self.kind(ends[:, 2])], 1)
        head, tail = self.as_head(pooled).index_select(0, heads), self.as_tail(pooled).index_select(0, tails)
        between = _pooled(local, stops[heads].minimum(stops[tails]), starts[heads].maximum(starts[tails]))

        # The word that states a relation often stands outside both ends and what is between them.
        queries = self.query(torch.cat([head, tail], 1)).reshape(-1, GLANCES, 32).transpose(0, 1)
        keys, values = self.key(words).reshape(-1, 2 * GLANCES, 32).transpose(0, 1).chunk(2, 0)
        energy = queries @ keys.transpose(1, 2) / 4
        if sentence_of_word is not None:
            energy = energy + (sentence_of_word[starts[heads], None] != sentence_of_word) * NEVER
        glanced = (energy.softmax(2) @ values).transpose(0, 1).flatten(1)
        parts = [head, tail, head * tail, between, self.distance(starts[tails] - starts[heads]), glanced]
        pair = self.dropout(self.norm(self.pair(torch.cat(parts, 1))))

        # A pair also hears of the others that share its head or its tail: one birthplace rules out the next.
        by_head, by_tail = self.rivals(pair).relu().chunk(2, 1)
        places = torch.arange(ends.shape[0])
        heard = []
        for end, said in ((heads, by_head), (tails, by_tail)):
            shares = (end[:, None] == places).float()
            heard.append((shares @ (shares.t() @ said)).log1p())
        return self.scorer(torch.cat([pair, *heard], 1)) + self.prior


def _pooled(vectors: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
    """The maximum over each range; zeros for an empty one."""
    sizes = (stops - starts).clamp(min=0)[:, None]
    places = (starts[:, None] + torch.arange(POOLED_WORDS) * sizes // POOLED_WORDS).clamp(max=vectors.shape[0] - 1)
    return nn.functional.embedding(places, vectors).max(1).values * (sizes > 0)
