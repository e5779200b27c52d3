"""From words to the encoder's padded input, the same way in training and in use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..annotations.sentence import Record

if TYPE_CHECKING:
    from torch import Tensor

MAX_PIECES_PER_WORD = 12  # more says nothing new, and one URL would fill a window
PIECES_PER_BATCH = 1024  # small batches pad less, and a CPU gains nothing from larger ones
PIECES_PER_CORE = 384  # the same, where each core runs batches of its own
PIECES_PER_GPU_BATCH = 60_000
GLUED = "\u2060"  # before a word that follows the last with no space, which some tokenizers spell differently


class View(IntEnum):
    """Each family of tasks reads its own learned mix of the encoder's layers."""

    ANALYSIS = 0
    MATCHING = 1
    READING = 2
    SCREENING = 3

    @property
    def is_shallow(self) -> bool:
        """These run on the most text, and so on the lower layers alone."""
        return self in (View.ANALYSIS, View.SCREENING)


class SpecialPieces(Record, frozen=True):
    start: int
    separator: int
    mask: int
    unknown: int
    window: int
    second_segment: int


class EncoderInput(NamedTuple):
    """Up to three segments of words. `None` stands for the mask."""

    first: Sequence[str | None]
    second: Sequence[str] = ()
    third: Sequence[str] = ()

    @property
    def size(self) -> int:
        """How many vectors come back: the start token's, then one a word."""
        return 1 + len(self.first) + len(self.second) + len(self.third)


class Pieces:
    def __init__(self, tokenizer: Tokenizer, special: SpecialPieces) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a typed "[SEP]" stays text
        self.tokenizer = tokenizer
        self.special = special
        self.of_word = lru_cache(maxsize=200_000)(self._of_word)

    def _of_word(self, word: str | None) -> list[int]:
        if word is None:
            return [self.special.mask]
        pieces = self.tokenizer.encode(word[1:] if word[:1] == GLUED else f" {word}", add_special_tokens=False).ids
        return pieces[:MAX_PIECES_PER_WORD] or [self.special.unknown]

    def count(self, words: Sequence[str | None]) -> int:
        return sum(map(len, map(self.of_word, words)))

    def windows(self, words: Sequence[str], beside: int = 0) -> list[tuple[int, int]]:
        """Ranges that cover `words`, each of which fits the encoder `beside` that many other pieces."""
        room = self.special.window - 3 - beside
        if self.count(words) <= room:
            return [(0, len(words))]
        ranges, start, used = [], 0, 0
        for index, word in enumerate(words):
            size = len(self.of_word(word))
            if used + size > room:
                ranges.append((start, index))
                start, used = index, 0
            used += size
        return [*ranges, (start, len(words))]

    def encode[Vectors: (np.ndarray, Tensor)](
        self,
        inputs: Sequence[EncoderInput],
        encoder: Callable[[dict[str, np.ndarray]], Sequence[Vectors]],
        each: Callable[..., Iterable[Sequence[Vectors]]] = map,
        budget: int = PIECES_PER_BATCH,
    ) -> tuple[list[Vectors], list[Vectors]]:
        """Runs inputs of like length together. For each, its unpadded vectors in context and out of context."""
        rows = [self._row(encoder_input) for encoder_input in inputs]
        in_context, alone = {}, {}
        groups = list(by_length([len(row["pieces"]) for row in rows], budget))
        batches = [{name: _padded_ids([rows[place][name] for place in group]) for name in rows[0]} for group in groups]
        for places, encoded in zip(groups, each(encoder, batches), strict=True):
            for place, first, second in zip(places, *encoded, strict=True):
                in_context[place], alone[place] = first[: inputs[place].size], second[: inputs[place].size]
        order = range(len(inputs))
        return [in_context[place] for place in order], [alone[place] for place in order]

    def _row(self, encoder_input: EncoderInput) -> dict[str, list[int]]:
        pieces, segments, firsts, lasts = [self.special.start], [0], [0], [0]
        for words, segment in zip(encoder_input, (0, *2 * [self.special.second_segment]), strict=True):
            for word in words:
                firsts.append(len(pieces))
                pieces += self.of_word(word)
                lasts.append(len(pieces) - 1)
            if words:
                pieces.append(self.special.separator)
            segments += [segment] * (len(pieces) - len(segments))
        return {"pieces": pieces, "segments": segments, "present": [1] * len(pieces), "firsts": firsts, "lasts": lasts}


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Places in `lengths`, grouped so that a padded group stays within `budget` and is mostly not padding."""
    group: list[int] = []
    filled = 0
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = (len(group) + 1) * lengths[place]
        if group and (size > budget or size - filled - lengths[place] > budget // 12):
            yield group
            group, filled = [], 0
        group.append(place)
        filled += lengths[place]
    if group:
        yield group


def _padded_ids(rows: Sequence[list[int]]) -> np.ndarray:
    result = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for target, row in zip(result, rows, strict=True):
        target[: len(row)] = row
    return result


def padded(rows: Sequence[np.ndarray], fill: float = 0) -> np.ndarray:
    result = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), fill, dtype=rows[0].dtype)
    for target, row in zip(result, rows, strict=True):
        target[: len(row)] = row
    return result
