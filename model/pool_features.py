"""How the facts and sentences that QFE chooses from are laid out for it, in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import get_args

import numpy as np

from ..annotations import Evidence, Sentence, name_key
from ..annotations.knowledge import bare_title
from ..annotations.sentence import Record
from ..annotations.tokens import tokenized
from ..annotations.trace import AnswerType
from .pieces import EncoderInput, Pieces

ANSWER_TYPES: tuple[AnswerType, ...] = get_args(AnswerType)
SENTENCE_FEATURES = 8
PAIR_FEATURES = 4
MAX_TITLE_WORDS = 12


class PoolItem(Record, frozen=True):
    """Items of one `paragraph` stand together: a document's sentences, or the facts of one path."""

    evidence: Evidence
    paragraph: int
    carried: float = 0.0  # the score of the best proposal whose path runs through it
    on_best_path: bool = False


@dataclass(frozen=True)
class PoolLayout:
    """Rows count the encoder's output vectors of all `inputs`, laid end to end."""

    sentences: list[Sentence]
    inputs: list[EncoderInput]
    question_rows: np.ndarray  # (inputs, 1 + question words)
    word_rows: list[np.ndarray]  # of each sentence
    paragraph_rows: np.ndarray  # the start token that each sentence was read under
    features: np.ndarray
    pairs: np.ndarray

    @property
    def word_means(self) -> np.ndarray:
        """The (sentences, rows) matrix that averages each sentence's words."""
        means = np.zeros((len(self.sentences), sum(encoder_input.size for encoder_input in self.inputs)), np.float32)
        for mean, rows in zip(means, self.word_rows, strict=True):
            mean[rows] = 1 / len(rows)
        return means

    def chain_words(self, chain: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the chain's words, in the pool's order, and the sentence of each."""
        ordered = sorted(chain)
        rows = [self.word_rows[index] for index in ordered]
        return np.concatenate(rows), np.repeat(ordered, [len(words) for words in rows])


def lay_out(question: Sentence, pool: Sequence[PoolItem], pieces: Pieces, language: str) -> PoolLayout:
    """Each paragraph is read beside the question and its own title, in as many windows as it needs."""
    sentences = [tokenized(Sentence(item.evidence.text), language) for item in pool]
    titles = [item.evidence.sentence.title if item.evidence.sentence else "" for item in pool]
    asked = question.words
    inputs, starts, word_rows, paragraph_rows = [], [0], [], []
    for _, group in groupby(range(len(pool)), key=lambda index: pool[index].paragraph):
        members = list(group)
        heading = [*tokenized(Sentence(titles[members[0]]), language).words[:MAX_TITLE_WORDS], ":"]
        words = [word for index in members for word in sentences[index].words]
        rows, under = [], []
        for start, end in pieces.windows(words, beside=pieces.count([*asked, *heading])):
            inputs.append(EncoderInput(asked, [*heading, *words[start:end]]))
            under += [starts[-1]] * (end - start)
            starts.append(starts[-1] + inputs[-1].size)
            rows += range(starts[-1] - (end - start), starts[-1])
        cuts = np.cumsum([0, *(len(sentences[index].tokens) for index in members)])
        word_rows += np.split(np.array(rows), cuts[1:-1])
        paragraph_rows += [under[cut] for cut in cuts[:-1]]
    question_rows = np.array(starts[:-1])[:, None] + np.arange(1 + len(asked))
    features, pairs = _features(question.text, pool, titles)
    return PoolLayout(sentences, inputs, question_rows, word_rows, np.array(paragraph_rows), features, pairs)


def _features(question: str, pool: Sequence[PoolItem], titles: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    asked = f" {name_key(question)} "
    asked_words = set(asked.split())
    names = [name_key(bare_title(title)) for title in titles]
    texts = [f" {name_key(item.evidence.text)} " for item in pool]
    paragraphs = np.array([item.paragraph for item in pool])
    together = paragraphs[:, None] == paragraphs
    mentions = np.array([[bool(name) and f" {name} " in text for name in names] for text in texts]) & ~together
    follows = together & np.eye(len(pool), k=1, dtype=bool)

    features = []
    for item, name, text, has_previous in zip(pool, names, texts, follows.any(0), strict=True):
        sentence = item.evidence.sentence
        features.append([
            sentence.position == 0 if sentence else not has_previous,
            bool(name) and f" {name} " in asked,
            _share(set(name.split()), asked_words),
            _share(asked_words, set(text.split())),
            sentence is None,
            item.carried,
            item.on_best_path,
            item.carried * item.on_best_path,
        ])  # fmt: skip
    pairs = np.stack([together & ~np.eye(len(pool), dtype=bool), mentions, mentions.T, follows])
    return np.array(features, np.float32), pairs.astype(np.float32)


def _share(words: set[str], within: set[str]) -> float:
    return len(words & within) / max(1, len(words))
