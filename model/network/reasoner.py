"""Graph reasoning over the subgraph (UTMCQA 3.3.1, 3.3.2), and the QA link that ranks its entities (19–21)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from ..config import ModelConfig
from .layers import two_layers

ROUNDS = 3
ENTITY_FEATURES = 4
MAX_SHIFT = 2.0  # of a log-score: enough to reorder close paths, too little to overturn a clear one on a new KB


class Reasoner(nn.Module):
    """GRAFT-Net's update (22). A fact or sentence is the edge that it states, and passes gated messages both ways."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width // 3
        self.entity = nn.Linear(encoder_width + ENTITY_FEATURES, width)
        self.hop = nn.Linear(encoder_width + 1, width)
        self.question = nn.Linear(encoder_width + 2 * config.width, width)
        self.gate = nn.Linear(2 * width, 2 * width)
        self.message = nn.Linear(2 * width, 2 * width)
        self.update = two_layers(4 * width, width, width)
        self.link_slot, self.link_entity = nn.Linear(encoder_width, width), nn.Linear(width, width)
        self.shift = nn.Parameter(torch.zeros(1))  # untrained, the matcher's ranking stands

    def forward(
        self, question: Tensor, slot: Tensor, entities: Tensor, prior: Tensor,
        hops: Tensor, edges: Tensor, edge_weights: Tensor,
    ) -> Tensor:  # fmt: skip
        """Each entity's log-score.

        `question` holds the pooled analysis too. `edges` is (edges, 3): from, to and which of `hops`.
        """
        asked = self.question(question).tanh()[None]
        nodes, hop_vectors = self.entity(entities).tanh(), self.hop(hops).tanh()
        source, target, stated = edges[:, 0], edges[:, 1], hop_vectors[edges[:, 2]]
        gates = (self.gate(torch.cat([stated, stated * asked], 1)).sigmoid() * edge_weights[:, None]).chunk(2, 1)
        for _ in range(ROUNDS):
            onward = self.message(torch.cat([nodes[source], stated], 1)).chunk(2, 1)[0].relu() * gates[0]
            back = self.message(torch.cat([nodes[target], stated], 1)).chunk(2, 1)[1].relu() * gates[1]
            received = [_summed(nodes, target, onward).log1p(), _summed(nodes, source, back).log1p()]
            nodes = nodes + self.update(torch.cat([nodes, nodes * asked, *received], 1))
        link = cosine_similarity(self.link_slot(slot).relu()[None], self.link_entity(nodes).relu(), dim=1, eps=1e-4)
        return prior + MAX_SHIFT * (4 * self.shift).tanh() * link


def _summed(nodes: Tensor, receivers: Tensor, messages: Tensor) -> Tensor:
    return torch.zeros_like(nodes).scatter_add(0, receivers[:, None].expand_as(messages), messages)
