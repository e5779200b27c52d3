"""The analysis heads (UTMCQA 3.2). Position 0 is the start token, which stands for the root."""

import torch
from torch import Tensor, nn

from ..config import ModelConfig
from ..word_features import SHAPES
from .layers import NEVER, BiLSTM, Offsets, gather_rows, masked_max, two_layers

SHAPE_WIDTH = 24
KERNELS = 128


class Tagger(nn.Module):
    """tanh → BiLSTM, then scores for the POS and entity CRFs (1) and for arcs (6–8)."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = self.width = 2 * config.width
        self.shape = nn.Embedding(SHAPES, SHAPE_WIDTH)
        self.squash = nn.Linear(encoder_width + SHAPE_WIDTH, width)
        self.context = BiLSTM(width, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.pos = nn.Linear(width, len(config.pos_tags))
        self.feature = nn.Linear(width, 1 + len(config.features))
        self.entity = nn.Linear(width, config.entity_tags)
        self.dependent = two_layers(width, config.width, config.width)
        self.head = two_layers(width, config.width, config.width)
        self.distance = Offsets(1)
        self.pos_transitions = nn.Parameter(torch.zeros(len(config.pos_tags), len(config.pos_tags)))
        self.entity_transitions = nn.Parameter(torch.zeros(config.entity_tags, config.entity_tags))
        tags = torch.arange(config.entity_tags)
        goes_on = (tags > 0) & (tags % 2 == 0)
        same_label = (tags[:, None] + 1) // 2 == (tags[None] + 1) // 2
        self.forbidden = nn.Buffer((goes_on & ~same_label) * NEVER, persistent=False)
        self.forbidden_first = nn.Buffer(goes_on * NEVER, persistent=False)

    def forward(self, words: Tensor, shapes: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        squashed = self.squash(torch.cat([words, self.shape(shapes)], -1)).tanh()
        states = self.dropout(self.norm(squashed + self.context(squashed, mask)))  # (batch, 1 + words, width)
        places = torch.arange(mask.shape[1])
        distances = places[None] - places[:, None]
        arcs = self.dependent(states) @ self.head(states).transpose(1, 2) / 4  # (batch, dependent, head)
        arcs = arcs + self.distance(distances)[..., 0] * (places > 0) + ((1 - mask[:, None]) + (distances == 0)) * NEVER
        entities = self.entity(states) + (places == 1)[:, None] * self.forbidden_first
        return (
            states,
            arcs.log_softmax(-1)[:, 1:],
            self.pos(states)[:, 1:],
            self.pos_transitions + 0,
            self.feature(states)[:, 1:],
            entities[:, 1:],
            self.entity_transitions + self.forbidden,
        )


class ArcLabeller(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.label = two_layers(4 * config.width, config.width, len(config.dependency_labels))

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        return self.label(torch.cat([states[:, 1:], gather_rows(states, heads)], -1))


class RelationExtractor(nn.Module):
    """Convolution, max-pooled over each span and what lies between them, then two linear layers (12, 13)."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.convolution = nn.Conv1d(2 * width, KERNELS, 3, padding=1)
        self.as_head, self.as_tail = nn.Linear(2 * width + KERNELS, width), nn.Linear(2 * width + KERNELS, width)
        self.distance = Offsets(32)
        self.label = two_layers(3 * width + KERNELS + 32, width, len(config.relation_labels))
        self.prior = nn.Parameter(torch.full((len(config.relation_labels),), -5.0))  # most pairs are unrelated

    def forward(self, states: Tensor, spans: Tensor, pairs: Tensor) -> Tensor:
        """One sentence's (1 + words, width) states, its (spans, 2) token ranges, and (pairs, 2) indexes of those."""
        words = states[1:]
        local = self.convolution(words.t()[None])[0].t().relu()
        places = torch.arange(words.shape[0])[None]

        def within(starts: Tensor, ends: Tensor) -> Tensor:
            return ((places >= starts[:, None]) & (places < ends[:, None])).float()

        starts, ends, heads, tails = spans[:, 0], spans[:, 1], pairs[:, 0], pairs[:, 1]
        pooled = masked_max(torch.cat([words, local], -1), within(starts, ends))
        head, tail = self.as_head(pooled)[heads], self.as_tail(pooled)[tails]
        between = masked_max(local, within(ends[heads].minimum(ends[tails]), starts[heads].maximum(starts[tails])))
        distance = self.distance(starts[tails] - starts[heads])
        return self.label(torch.cat([head, tail, head * tail, between, distance], -1)) + self.prior
