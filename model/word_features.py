"""What the heads are told about words, besides the encoder's vectors."""

import re
from collections.abc import Sequence

import numpy as np

from ..annotations import Sentence, TokenRange

SHAPES = 7
MAX_PAIR_DISTANCE = 8  # in spans; it keeps the pairs of a long sentence linear in its length
MAX_NAME_WORDS = 12
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")


def shapes(words: Sequence[str]) -> np.ndarray:
    """Letter case, which an uncased encoder cannot see. Shape 0 is the start token's."""
    caseless = all(word == word.lower() for word in words[1:])

    def shape(word: str) -> int:
        if word[0].isupper():
            return 1 if word.isupper() and len(word) > 1 else 2
        if word[0].isalpha():
            return 3 if caseless else 4  # lower case says little where nothing is capitalised
        return 5 if word[0].isdigit() else 6

    return np.array([0, *map(shape, words)])


def name_words(name: str) -> list[str]:
    """The words of a relation's name. Of a dotted or URL-like name, only the last part names the relation."""
    last_part = name if " " in name else re.split(r"[./#:]|__", name.strip("./#:_"))[-1]
    return _WORD.findall(_CAMEL_CASE.sub(" ", last_part))[:MAX_NAME_WORDS] or [name]


def relation_ends(sentence: Sentence) -> list[TokenRange]:
    """What a relation may join: the entities, and outside them each run of nouns or of proper nouns."""
    ends = {entity.range for entity in sentence.entities}
    taken = {index for start, end in ends for index in range(start, end)}
    tags = [None if index in taken else token.pos for index, token in enumerate(sentence.tokens)]
    start = 0
    for index, tag in enumerate([*tags, "end"]):
        if index and tag != tags[start]:
            if tags[start] in ("NOUN", "PROPN"):
                ends.add((start, index))
            start = index
    return sorted(ends)


def nearby_pairs(spans: int) -> list[tuple[int, int]]:
    return [
        (head, tail)
        for head in range(spans)
        for tail in range(max(0, head - MAX_PAIR_DISTANCE), min(spans, head + MAX_PAIR_DISTANCE + 1))
        if head != tail
    ]


def with_topic_masked(words: Sequence[str], mention: TokenRange) -> list[str | None]:
    """One mask stands for the entity that a path starts from, so that the matcher learns wordings and not names."""
    return [*words[: mention[0]], None, *words[mention[1] :]]
