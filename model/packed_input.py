"""The QA link's input: `[CLS] question [SEP] v1 # v2 … [SEP] d1 & d2 …` (UTMCQA 3.2), in training and in use."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..annotations import Hop
from .pieces import EncoderInput, Pieces
from .relation_names import name_words

MAX_CANDIDATES = 10
MAX_NAME_WORDS = 6


class PackedInput(NamedTuple):
    words: EncoderInput
    slot: int  # the row of the mask
    means: np.ndarray  # (2 × candidates, rows): averages each one's name, then its evidence


def pack(
    question: Sequence[str], slot: int | None, candidates: Sequence[tuple[str, Sequence[Hop]]], pieces: Pieces
) -> PackedInput:
    """`slot` is the question word's place. Of the candidates, each with its path, the first that fit go in."""
    slot = len(question) if slot is None else slot
    asked = [*question[:slot], None, *question[slot + 1 :]]
    room = pieces.special.window - 4 - pieces.count(asked)
    names: list[str] = []
    evidence: list[str] = []
    ranges, told = [], {}
    for name, path in candidates[:MAX_CANDIDATES]:
        spelt, stated = name.split()[:MAX_NAME_WORDS] or ["?"], [] if tuple(path) in told else _path_words(path)
        room -= pieces.count([*spelt, *stated]) + 2
        if room < 0:
            break
        names += ["#"] * bool(names) + spelt
        if stated:
            evidence += ["&"] * bool(evidence) + stated
            told[tuple(path)] = len(evidence) - len(stated), len(evidence)
        ranges.append(((len(names) - len(spelt), len(names)), told[tuple(path)]))
    words = EncoderInput(asked, names, evidence)
    means = np.zeros((len(ranges), 2, words.size), np.float32)
    for own, parts in zip(means, ranges, strict=True):
        for mean, (start, end), first in zip(own, parts, (1 + len(asked), 1 + len(asked) + len(names)), strict=True):
            mean[first + start : first + end] = 1 / (end - start)
    return PackedInput(words, 1 + slot, means.reshape(-1, words.size))


def _path_words(path: Sequence[Hop]) -> list[str]:
    """A candidate's evidence is its path, without the entities on the way: those differ within a group."""
    steps = (
        [
            "<" if hop.inverse else ">",
            *hop.operator.split(),
            *(name_words(hop.relation)[-MAX_NAME_WORDS:] if hop.relation else ()),
        ]
        for hop in path
    )
    return [word for step in steps for word in step]
