"""The matcher: which relation name comes next on a path, and which of the question's words say so.

With `n` names, hop `i` follows name `i` from head to tail and hop `n + i` follows it back. Each hop is
scored for each of `OPERATORS`, the first of which is to follow it.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..config import ModelConfig
from ..operators import OPERATORS
from .layers import NEVER, BiLSTM, Offsets, masked_max, two_layers


class NameMatcher(nn.Module):
    """Once for each question and start: how well each word names each hop."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.word = nn.Linear(encoder_width, width)
        self.from_topic = Offsets(width)
        self.context = BiLSTM(width, width)
        self.norm = nn.LayerNorm(width)
        self.meaning = nn.Linear(encoder_width, width, bias=False)  # one map for both sides, so that unseen names work
        self.meaning_in_context = nn.Linear(width, width)
        self.word_direction, self.name_direction = nn.Linear(width, 32), nn.Linear(encoder_width, 32)
        self.name = nn.Linear(encoder_width, 2 * width)
        self.direction = nn.Parameter(torch.randn(2, 1, width) / 2)
        self.likeness = nn.Parameter(torch.tensor([4.0, 4.0, 3.0]))
        self.first_state = nn.Linear(width, width)
        self.asks = two_layers(width + encoder_width, width // 2, len(OPERATORS) - 1)
        self.operators = nn.Parameter(torch.randn(len(OPERATORS) - 1, width) / 2)

    def forward(
        self, words: Tensor, plain_words: Tensor, mask: Tensor, topic: Tensor,
        names: Tensor, plain_names: Tensor, name_mask: Tensor,
    ) -> tuple[Tensor, ...]:  # fmt: skip
        """`words`: (batch, words, width), `topic`: the mask's place, `names`: (names, their words, width)."""
        places = torch.arange(mask.shape[1])[None]
        placed = self.word(words) + self.from_topic(places - topic[:, None])
        states = self.norm(placed + self.context(placed, mask))
        name_weights = name_mask / name_mask.sum(1, keepdim=True)
        name_vectors = (names * name_weights[..., None]).sum(1)

        cosines = torch.einsum("bwe,nle->bwnl", plain_words, plain_names) * name_mask * mask[:, :, None, None]
        word_in_name = cosines.max(3).values
        name_in_question = (cosines.max(1).values * name_weights).sum(2)[:, None]
        asked = self.meaning(words) + self.meaning_in_context(states) / 4
        alike = asked @ self.meaning(name_vectors).t() / 4
        alike = alike + self.likeness[0] * word_in_name + self.likeness[1] * word_in_name**2
        alike = alike + self.likeness[2] * name_in_question
        forwards = self.word_direction(states) @ (1 + self.name_direction(name_vectors)).t() / 8
        matches = torch.cat([alike + forwards, alike - forwards], 2)  # (batch, words, hops)

        hops = (torch.cat(self.name(name_vectors).chunk(2, 1)).reshape(2, -1, states.shape[2]) + self.direction).tanh()
        asks = pad(4 * self.asks(torch.cat([states, words], 2)), (1, 0))  # (batch, words, operators)
        first_state = self.first_state(masked_max(states, mask)).tanh()
        return states, matches, asks, hops.flatten(0, 1), pad(self.operators, (0, 0, 1, 0)), first_state


class HopScorer(nn.Module):
    """Once for each path: scores for each operator and hop; and for ending here, or for "the right hop is missing"."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.key, self.query = nn.Linear(width, width // 2), nn.Linear(width, width // 2)
        self.used = nn.Parameter(torch.randn(width // 2))
        self.pointer = nn.Linear(width // 2, 1)
        self.expected_hop = nn.Linear(width, width)
        self.expected_operator = nn.Linear(width, len(OPERATORS) - 1)
        self.endings = two_layers(2 * width + 1, width, 2)

    def forward(
        self, words: Tensor, mask: Tensor, matches: Tensor, asks: Tensor, hops: Tensor, state: Tensor, used: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`state` and `used` have a row for each path; the question's tensors have as many, or one for all."""
        used = used.clamp(max=1)
        energy = self.pointer((self.key(words) + self.query(state)[:, None] + used[..., None] * self.used).tanh())
        energy = 2 * energy[..., 0] - 3 * used + (1 - mask) * NEVER
        pointer = energy.log_softmax(1)  # (paths, words)
        next_hop = _log_product(pointer[..., None] + asks, matches)  # (paths, operators, hops)
        next_hop = next_hop + (self.expected_hop(state) @ hops.t() / 16)[:, None]
        next_hop = next_hop + pad(self.expected_operator(state), (1, 0))[..., None]
        pointed_at = (pointer.exp()[..., None] * words).sum(1)
        endings = 4 * self.endings(torch.cat([state, pointed_at, energy.logsumexp(1, keepdim=True)], 1)) + 4
        return next_hop, endings, pointer


def _log_product(first: Tensor, second: Tensor) -> Tensor:
    """The log of the sum over words of exp(first + second), for each pair of their columns."""
    first_top, second_top = first.detach().amax(1, keepdim=True), second.detach().amax(1, keepdim=True)
    summed = (first - first_top).exp().transpose(1, 2) @ (second - second_top).exp()
    return (summed + 1e-30).log() + first_top.transpose(1, 2) + second_top


class PathState(nn.Module):
    """Takes one hop: spreads its score over the words, and moves the path's state on."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.cell = nn.GRUCell(2 * config.width, config.width)

    def forward(
        self, words: Tensor, pointer: Tensor, match: Tensor, hop: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor]:
        spread = (pointer + match).softmax(1)
        return self.cell(torch.cat([(spread[..., None] * words).sum(1), hop], 1), state), spread
