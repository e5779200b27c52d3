"""Graph reasoning over the subgraph (UTMCQA 3.3.1, 3.3.2), and the link from its entities to the question's slot."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from ..config import ModelConfig
from .layers import two_layers

ROUNDS = 3
ENTITY_FEATURES = 8
MAX_SHIFT = 2.0  # of a log-score: enough to reorder close paths, too little to overturn a clear one on a new KB


class Reasoner(nn.Module):
    """GRAFT-Net's update (22). Entities send to the facts and sentences that state something of them, and back."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width, analysed = config.width // 3, encoder_width + 2 * config.width
        self.dropout = nn.Dropout(3 * config.dropout)  # runs are slow to make, so there are few to learn from
        self.question = nn.Linear(analysed, width)
        self.entity = nn.Linear(encoder_width + ENTITY_FEATURES, width)
        self.statement = nn.Linear(analysed, width)
        self.hop = nn.Linear(encoder_width + 1, width)
        self.gate = nn.Linear(3 * width, 4 * width)
        self.from_source, self.from_target = nn.Linear(2 * width, width), nn.Linear(2 * width, width)
        self.to_entity = nn.Linear(2 * width, 2 * width)
        self.update_statement = two_layers(4 * width, width, width)
        self.update_entity = two_layers(4 * width, width, width)
        self.link_slot, self.link_entity = nn.Linear(encoder_width, width), nn.Linear(width, width)
        # Untrained, the matcher's ranking stands.
        self.shift, self.by_features = nn.Parameter(torch.zeros(1)), nn.Parameter(torch.zeros(ENTITY_FEATURES))

    def forward(
        self, question: Tensor, slot: Tensor, entities: Tensor, prior: Tensor, statements: Tensor,
        hops: Tensor, edges: Tensor, edge_weights: Tensor,
    ) -> Tensor:  # fmt: skip
        """Each entity's log-score.

        `question` and `statements` hold encoder vectors beside the pooled analysis. `edges` is (edges, 4): from,
        to, by which of `statements`, and as which of `hops`.
        """
        asked = self.question(self.dropout(question)).tanh()[None]
        nodes, stated = self.entity(self.dropout(entities)).tanh(), self.statement(self.dropout(statements)).tanh()
        source, target, by = edges[:, 0], edges[:, 1], edges[:, 2]
        hop = self.hop(self.dropout(hops)).tanh()[edges[:, 3]]
        gate = self.gate(torch.cat([hop, hop * asked, stated[by] * asked], 1)).sigmoid() * edge_weights[:, None]
        gates = gate.chunk(4, 1)
        for _ in range(ROUNDS):
            from_source = self.from_source(torch.cat([nodes[source], hop], 1)).relu() * gates[0]
            from_target = self.from_target(torch.cat([nodes[target], hop], 1)).relu() * gates[1]
            heard = [_received(stated, by, from_source), _received(stated, by, from_target)]
            stated = stated + self.update_statement(torch.cat([stated, stated * asked, *heard], 1))
            onward, back = self.to_entity(torch.cat([stated[by], hop], 1)).relu().chunk(2, 1)
            heard = [_received(nodes, target, onward * gates[2]), _received(nodes, source, back * gates[3])]
            nodes = nodes + self.update_entity(torch.cat([nodes, nodes * asked, *heard], 1))
        link = cosine_similarity(self.link_slot(slot).relu()[None], self.link_entity(nodes).relu(), dim=1, eps=1e-4)
        by_features = 8 * entities[:, -ENTITY_FEATURES:] @ self.by_features
        return prior + by_features + MAX_SHIFT * (4 * self.shift).tanh() * link


def _received(nodes: Tensor, receivers: Tensor, messages: Tensor) -> Tensor:
    return torch.zeros_like(nodes).scatter_add(0, receivers[:, None].expand_as(messages), messages).log1p()
