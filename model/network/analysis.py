"""The tagger and the parsers (UTMCQA 3.2). Position 0 is the start token, which stands for the root."""

import torch
from torch import Tensor, nn

from ..config import ModelConfig
from ..word_features import SHAPES
from .layers import NEVER, BiLSTM, Offsets, gather_rows, two_layers

SHAPE_WIDTH = 24


class Tagger(nn.Module):
    """tanh → BiLSTM, then scores for the POS and entity CRFs (1) and for arcs (6–8)."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = self.width = 2 * config.width
        self.shape = nn.Embedding(SHAPES, SHAPE_WIDTH)
        self.squash = nn.Linear(encoder_width + SHAPE_WIDTH, width)
        self.context = BiLSTM(width, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(config.dropout)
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
        squashed = self.squash(torch.cat([self.dropout(words), self.shape(shapes)], -1)).tanh()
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


class PhraseScorer(nn.Module):
    """Log-probabilities of a span's labels, from its two boundaries (2–4).

    Label 0 is "no phrase"; the rest follow `phrase_stacks`.
    """

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        # A linear map of [Hi − Hj, Hi + Hj] is one of Hi plus one of Hj, so it is computed by boundary, not by span.
        self.opening, self.closing = nn.Linear(4 * width, 2 * width), nn.Linear(4 * width, 2 * width)
        self.length = Offsets(width)
        self.norm = nn.LayerNorm(width)
        self.label = nn.Linear(width, 1 + len(config.phrase_stacks))
        nn.init.constant_(self.label.bias[1:], -6.0)  # most spans are no phrase

    def forward(self, states: Tensor, mask: Tensor, spans: Tensor) -> Tensor:
        """`spans` is (spans, 3): the row of the batch, the start and the end."""
        following = (states * mask[..., None])[:, 1:]
        boundaries = torch.cat([states, torch.cat([following, torch.zeros_like(states[:, :1])], 1)], 2).flatten(0, 1)
        row, start, end = spans[:, 0] * mask.shape[1], spans[:, 1], spans[:, 2]
        opens, opens_gate = (part.index_select(0, row + start) for part in self.opening(boundaries).chunk(2, 1))
        closes, closes_gate = (part.index_select(0, row + end) for part in self.closing(boundaries).chunk(2, 1))
        hidden = self.norm(opens + closes + opens_gate * closes_gate + self.length(end - start)).relu()
        return self.label(hidden).log_softmax(1)
