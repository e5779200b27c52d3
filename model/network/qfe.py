"""The Query Focused Extractor and its answer layer (Nishida et al. 2019).

`vectors`, `owners` and `starts` are a `Layout`'s, with a row for each question of a batch.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..config import ModelConfig
from ..pool_features import PAIR_FEATURES, SENTENCE_FEATURES
from ..pool_layout import ANSWER_TYPES
from .layers import NEVER, gather_rows, masked_max, two_layers

ROUNDS = 2


class SentenceLayer(nn.Module):
    """Each sentence's vector `x`, and its log-odds of being evidence. Linked sentences see each other."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.word_weight = nn.Linear(encoder_width, 1)
        self.dropout = nn.Dropout(config.dropout)
        self.sentence = nn.Linear(2 * encoder_width, width)
        self.features = nn.Linear(SENTENCE_FEATURES, width, bias=False)
        self.rounds = nn.ModuleList(_Round(width) for _ in range(ROUNDS))
        self.evidence = nn.Linear(width, 1)

    def forward(
        self, vectors: Tensor, owners: Tensor, starts: Tensor, features: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`features`: (batch, sentences, kinds). `pairs`: (batch, kinds, sentences, sentences)."""
        holds = (owners[:, None] == torch.arange(starts.shape[1])[:, None]).float()
        words = (self.word_weight(vectors).transpose(1, 2) + (1 - holds) * NEVER).softmax(2) @ vectors
        x = self.sentence(self.dropout(torch.cat([words, gather_rows(vectors, starts)], 2)))
        x, present = x + self.features(2 * features), holds.amax(2)
        for listen in self.rounds:
            x = listen(x, pairs, present)
        return x, self.evidence(x)[..., 0] - 2


class _Round(nn.Module):
    """A sentence hears from its neighbours of each kind, and from the whole pool, the salient ones most."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.salience = nn.Linear(width, 1)
        self.message = nn.Linear(width, width // 4)
        self.update = two_layers(width + (1 + PAIR_FEATURES) * (width // 4), width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, pairs: Tensor, present: Tensor) -> Tensor:
        salience = self.salience(x)[..., 0].sigmoid() * present
        weights = pad(pairs, (0, 0, 0, 0, 0, 1), value=1.0) * salience[:, None, None]
        heard = (weights / (0.5 + weights.sum(3, keepdim=True))) @ (2 * self.message(x))[:, None]
        return self.norm(x + self.update(torch.cat([x, heard.transpose(1, 2).flatten(2)], 2)))


class Extractor(nn.Module):
    """One step of each chain. `picked` marks its sentences, and `last` the newest of them.

    `z`, `picked` and `last` have a row for each chain; the rest have as many, or one for a whole beam.
    """

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.question = nn.Linear(encoder_width, width)
        self.first_state = nn.Linear(width, width)
        self.cell = nn.GRUCell(width, width)
        self.glimpse_key, self.glimpse_query = nn.Linear(width, width), nn.Linear(width, width)
        self.glimpse = nn.Linear(width, 1)
        self.end_of_evidence = nn.Parameter(torch.randn(width))
        self.from_sentence, self.from_state = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.from_links = nn.Linear(PAIR_FEATURES + 2, width)
        self.score = nn.Linear(width, 1)

    def forward(
        self, x: Tensor, odds: Tensor, pairs: Tensor, question: Tensor, question_mask: Tensor,
        z: Tensor, picked: Tensor, last: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:  # fmt: skip
        """The log-probability of each sentence and then of ending, the attention over the question, the new `z`.

        `odds` are the sentences' own log-odds, which the step corrects; `NEVER` bars one.
        """
        started, y = last.sum(1, keepdim=True), self.question(question)
        first = self.first_state(masked_max(x, (odds > NEVER / 2).float())).tanh()
        z = started * self.cell((last[:, None] @ x)[:, 0], z) + (1 - started) * first
        energy = self.glimpse((self.glimpse_key(y) + self.glimpse_query(z)[:, None]).tanh())[..., 0]
        attention = (energy + (1 - question_mask) * NEVER).softmax(1)
        state = self.from_state(torch.cat([(attention[:, None] @ y)[:, 0], z], 1))

        links = (picked[:, None, None] @ pairs)[:, :, 0].transpose(1, 2)  # (chains, sentences, kinds)
        progress = torch.stack([picked.sum(1), (links[..., 0] * picked).sum(1)], 1)[:, None] / 2
        links = pad(links.clamp(max=1), (0, 0, 0, 1))
        links = torch.cat([links, progress + 0 * links[..., :1]], 2)
        options = self.from_sentence(torch.cat([x, self.end_of_evidence + 0 * x[:, :1]], 1))
        scores = 2 * self.score((options + state[:, None] + self.from_links(2 * links)).tanh())[..., 0]
        scores = scores + pad(odds, (0, 1)) + torch.cat([picked, 1 - started], 1) * NEVER
        return scores.log_softmax(1), attention, z


class AnswerLayer(nn.Module):
    """Reads the chain alone: its words, each joined with its sentence's vector."""

    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.dropout = nn.Dropout(config.dropout)
        self.span = two_layers(encoder_width + width, width, 2)
        self.answer_type = two_layers(encoder_width + width + SENTENCE_FEATURES, width, len(ANSWER_TYPES))

    def forward(self, vectors: Tensor, owners: Tensor, x: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of each type, and of each row as the span's first and last."""
        vectors, in_chain = self.dropout(vectors), (owners >= 0).float()[..., None]
        sentences = gather_rows(torch.cat([x, 4 * features], 2), owners.clamp(min=0)) * in_chain
        summary = torch.cat([vectors[:, 0], sentences.sum(1) / in_chain.sum(1)], 1)
        return self.answer_type(summary), self.span(torch.cat([vectors, sentences[..., : x.shape[2]]], 2))
