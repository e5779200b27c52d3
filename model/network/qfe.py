"""The Query Focused Extractor and its answer layer (Nishida et al. 2019), for one question at a time."""

import torch
from torch import Tensor, nn

from ..config import ModelConfig
from ..pool_features import ANSWER_TYPES, PAIR_FEATURES, SENTENCE_FEATURES
from .layers import NEVER, BiLSTM, two_layers


class SentenceLayer(nn.Module):
    """The vectors `x` and `y`, and the first state `z`. Sentences that are linked see each other."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.sentence = nn.Linear(2 * encoder_width, width)
        self.features = nn.Linear(SENTENCE_FEATURES, width, bias=False)
        self.salience = nn.Linear(width, 1)
        self.neighbours = two_layers((1 + PAIR_FEATURES) * width, width, width)
        self.norm = nn.LayerNorm(width)
        self.question = nn.Linear(encoder_width, width)
        self.first_state = nn.Linear(width, width)

    def forward(self, sentences: Tensor, features: Tensor, pairs: Tensor, question: Tensor) -> tuple[Tensor, ...]:
        """`sentences`: each one's mean word vector beside its paragraph's. `pairs`: (kinds, sentences, sentences)."""
        x = self.sentence(sentences) + self.features(2 * features)
        weights = pairs * self.salience(x).sigmoid().t()
        neighbours = (weights / (1 + weights.sum(2, keepdim=True))) @ x
        x = self.norm(x + self.neighbours(torch.cat([x, neighbours.transpose(0, 1).flatten(1)], 1)))
        return x, self.question(question), self.first_state(x.max(0, keepdim=True).values).tanh()


class Extractor(nn.Module):
    """One step for each chain of a beam. `picked` marks its sentences, and `last` the newest of them."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.cell = nn.GRUCell(width, width)
        self.glimpse_key, self.glimpse_query = nn.Linear(width, width), nn.Linear(width, width)
        self.glimpse = nn.Linear(width, 1)
        self.end_of_evidence = nn.Parameter(torch.randn(1, width))
        self.from_sentence, self.from_state = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.from_links = nn.Linear(PAIR_FEATURES + 2, width)
        self.score = nn.Linear(width, 1)

    def forward(
        self, x: Tensor, y: Tensor, pairs: Tensor, z: Tensor, picked: Tensor, last: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The log-probability of each sentence and then of ending, the attention over the question, the new `z`."""
        started = last.sum(1, keepdim=True)
        z = started * self.cell(last @ x, z) + (1 - started) * z
        attention = self.glimpse((self.glimpse_key(y) + self.glimpse_query(z)[:, None]).tanh())[..., 0].softmax(1)
        state = self.from_state(torch.cat([attention @ y, z], 1))

        links = (picked @ pairs).clamp(max=1).permute(1, 2, 0)  # (beam, sentences, kinds)
        progress = torch.cat(
            [picked.sum(1, keepdim=True) / 2, (picked @ pairs[0] * picked).sum(1, keepdim=True) / 2], 1
        )
        links = torch.cat([links, 0 * links[:, :1]], 1)
        links = torch.cat([links, progress[:, None] + 0 * links[..., :1]], 2)
        options = self.from_sentence(torch.cat([x, self.end_of_evidence]))
        scores = 3 * self.score((options + state[:, None] + self.from_links(2 * links)).tanh())[..., 0]
        return (scores + torch.cat([picked, 1 - started], 1) * NEVER).log_softmax(1), attention, z


class AnswerLayer(nn.Module):
    """Reads the chain alone: its words, each joined with its sentence's vector."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.word = nn.Linear(encoder_width + width, width)
        self.context = BiLSTM(width, width)
        self.span = two_layers(2 * width, width, 2)
        self.answer_type = two_layers(2 * width + SENTENCE_FEATURES, width, len(ANSWER_TYPES))

    def forward(
        self, words: Tensor, sentence_of_word: Tensor, x: Tensor, y: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities of the type, and of each word as the span's first and last."""
        joined = self.word(torch.cat([words, x[sentence_of_word]], 1))[None]
        states = torch.cat([joined, self.context(joined, torch.ones_like(joined[..., 0]))], 2)[0]
        summary = torch.cat([x[sentence_of_word].mean(0), y.mean(0), 4 * features[sentence_of_word].mean(0)])
        return self.answer_type(summary).log_softmax(0), self.span(states).log_softmax(0)
