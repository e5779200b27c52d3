"""Batches of endless passes over examples, each pass in a new order. A batch's number decides what it holds."""

import random
from collections.abc import Sequence
from functools import cache

from .data.labelled_sentences import LabelledSentence

SORTED_TOGETHER = 300  # sentences. More would pad less, and make a batch all of one length.


def shuffled_batch[Example](examples: Sequence[Example], number: int, size: int, seed: int) -> list[Example]:
    places = (divmod(place, len(examples)) for place in range(number * size, (number + 1) * size))
    return [examples[_order(len(examples), seed + epoch)[index]] for epoch, index in places]


class SentenceBatches:
    """About `words` words each, in sentences of like length: the heads' work grows with the longest."""

    def __init__(self, examples: Sequence[LabelledSentence], words: int, seed: int) -> None:
        self._examples, self._words, self._chance = examples, words, random.Random(seed)
        self._batches: list[list[LabelledSentence]] = []

    def __getitem__(self, number: int) -> list[LabelledSentence]:
        while number >= len(self._batches):
            self._batches += self._one_pass()
        return self._batches[number]

    def _one_pass(self) -> list[list[LabelledSentence]]:
        examples = self._chance.sample(self._examples, len(self._examples))
        batches, words = [[]], 0
        for number, first in enumerate(range(0, len(examples), SORTED_TOGETHER)):
            # Up and down by turns, so that a batch that spans two groups is of like length too.
            for example in sorted(examples[first : first + SORTED_TOGETHER], key=_length, reverse=number % 2 == 1):
                if words >= self._words:
                    batches.append([])
                    words = 0
                batches[-1].append(example)
                words += _length(example)
        return self._chance.sample(batches, len(batches))


def _length(example: LabelledSentence) -> int:
    return len(example.sentence.tokens)


@cache
def _order(length: int, seed: int) -> list[int]:
    return random.Random(seed).sample(range(length), length)
