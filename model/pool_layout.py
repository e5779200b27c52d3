"""How a question and its pool of facts and sentences are laid out for an encoder, in training and in use."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self, get_args

import numpy as np

from ..annotations import Sentence
from ..annotations.knowledge import readable_title
from ..annotations.trace import AnswerType
from .pieces import GLUED, EncoderInput, Pieces
from .pool_features import PoolItem, pool_features

ANSWER_TYPES: tuple[AnswerType, ...] = get_args(AnswerType)
MAX_TITLE_WORDS, MAX_TITLE_PIECES = 16, 60
SHORTLIST_PIECES, SHORTLIST_ITEMS = 320, 14
ALWAYS_LISTED = 3  # the best items, however long
# Words only mark where a span may begin and end, which a pattern does twenty times as fast as spaCy.
_WORD = re.compile(r"(\s*)((?:[^\W\u2e80-\u9fff]+[\u0300-\u036f]*)+|'s\b|\S)")


class WordedPool(NamedTuple):
    """Its texts are numbered: the question is 0, and item `i` has its title at `2i + 1` and its own at `2i + 2`."""

    words: list[list[str]]  # of each text
    paragraphs: list[int]
    features: np.ndarray
    pairs: np.ndarray

    def only(self, items: Sequence[int]) -> Self:
        words = [self.words[0], *(self.words[2 * item + part] for item in items for part in (1, 2))]
        pairs = self.pairs[:, items][:, :, items]
        return type(self)(words, [self.paragraphs[item] for item in items], self.features[list(items)], pairs)


class Layout(NamedTuple):
    """Rows count the encoder's output vectors of all `inputs`, laid end to end."""

    inputs: list[EncoderInput]
    texts: np.ndarray  # the number of each row's text; -1 for a start token, a colon, and the question repeated
    places: np.ndarray  # of each row's word in its text
    starts: np.ndarray  # the row of the start token that each item was read under

    @property
    def owners(self) -> np.ndarray:
        """Each row's item, or -1. A title goes with the item after it."""
        return (self.texts - 1) // 2


def worded(question: Sentence, pool: Sequence[PoolItem]) -> WordedPool:
    ends = {token.end for token in question.tokens}
    words = [[GLUED * (token.start in ends) + question.text[token.start : token.end] for token in question.tokens]]
    titles = {item.title: _words(readable_title(item.title))[:MAX_TITLE_WORDS] for item in pool}
    for item in pool:
        words += titles[item.title], _words(item.evidence.text)
    return WordedPool(words, [item.paragraph for item in pool], *pool_features(question.text, pool))


def _words(text: str) -> list[str]:
    return [word if space else GLUED + word for space, word in _WORD.findall(f" {text}")]


def spelt(words: Sequence[str]) -> str:
    """The text that `words` came from, with single spaces."""
    return "".join(word[1:] if word[0] == GLUED else f" {word}" for word in words).lstrip()


def lay_out(pool: WordedPool, pieces: Pieces, together: bool) -> Layout:
    """Each input holds the question and one paragraph or, if `together`, as many as fit. Nothing is cut off."""
    asked = pool.words[0]
    inputs: list[EncoderInput] = []
    texts, places, starts, body, room = [], [], {}, [], 0
    whole_room = pieces.special.window - 3 - pieces.count(asked)
    for item, paragraph in enumerate(pool.paragraphs):
        title, words = pool.words[2 * item + 1 : 2 * item + 3]
        while pieces.count(title) > MAX_TITLE_PIECES:
            title = title[:-1]
        heading = [*title, GLUED + ":"] if title else []
        is_new = not item or paragraph != pool.paragraphs[item - 1]
        for first, end in pieces.windows(words, beside=pieces.count([*asked, *heading])):
            size = pieces.count(words[first:end])
            if size + is_new * pieces.count(heading) > room or (is_new and not together) or not inputs:
                body, room, is_new = [], whole_room, True
                texts += [-1, *[-1 if inputs else 0] * len(asked)]
                places += [0, *range(len(asked))]
                inputs.append(EncoderInput(asked, body))
            starts.setdefault(item, len(texts) - inputs[-1].size)
            if is_new and heading:
                body += heading
                texts += [*[2 * item + 1] * len(title), -1]
                places += range(len(heading))
                room -= pieces.count(heading)
            body += words[first:end]
            texts += [2 * item + 2] * (end - first)
            places += range(first, end)
            room, is_new = room - size, False
    return Layout(inputs, np.array(texts), np.array(places), np.array(list(starts.values())))


def shortlisted(pool: WordedPool, scores: np.ndarray, pieces: Pieces, room: int = SHORTLIST_PIECES) -> list[int]:
    """The best items that fit in `room` pieces, in the pool's order."""
    listed, titled = [], set()
    for item in np.argsort(-scores, kind="stable")[:SHORTLIST_ITEMS].tolist():
        size = pieces.count(pool.words[2 * item + 2])
        size += 0 if pool.paragraphs[item] in titled else 1 + pieces.count(pool.words[2 * item + 1])
        if size <= room or len(listed) < ALWAYS_LISTED:
            listed.append(item)
            titled.add(pool.paragraphs[item])
            room -= size
    return sorted(listed)
