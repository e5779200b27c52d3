"""The term-frequency score that similarity is combined with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..annotations import name_key

STEM_LETTERS = 4


def stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in name_key(text).split()}


def term_scores(question: str, texts: Sequence[str]) -> np.ndarray:
    """The share of the question's words that each text holds, the words that few of `texts` hold counting most."""
    asked = set(name_key(question).split())
    held = [asked.intersection(name_key(text).split()) for text in texts]
    rarity = {word: np.log(1 + len(texts) / count) for word, count in Counter(w for h in held for w in h).items()}
    whole = sum(sorted(rarity.values())) or 1
    return np.array([sum(sorted(rarity[word] for word in words)) / whole for words in held], np.float32)
