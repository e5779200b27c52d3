"""The nouns that hang on a mention by 's and "of". Each asks for a hop: "the owner of X's employer" needs two.

It goes by word order, since hasty questions are the ones that the parser gets wrong.
"""

from collections.abc import Iterator
from itertools import pairwise

from ...annotations import Sentence, TokenRange

CLITICS = ("'s", "’s", "'", "’")
# They speak of the noun after them, and lead nowhere else: "the *name* of X's owner".
TRANSPARENT = frozenset(("name", "title", "kind", "type", "sort", "number", "list", "count", "total", "rest", "part"))


def chained_nouns(question: Sentence, mention: TokenRange | None) -> list[TokenRange]:
    """Each with its modifiers, from the mention outwards."""
    if mention is None:
        return []
    words = [word.lower() for word in question.words]
    # In lower case, the tagger often takes the noun beside a name for more of the name.
    tags = [
        "NOUN" if t.pos == "PROPN" and w.islower() else t.pos
        for t, w in zip(question.tokens, question.words, strict=True)
    ]
    phrases = (*_possessed(words, tags, mention[1]), *_before_of(words, tags, mention[0]))
    return [(start, end) for start, end in phrases if words[end - 1].removesuffix("s") not in TRANSPARENT]


def asked_noun(question: Sentence) -> str:
    """The kind of thing that is wanted, if any: "in which *country*"."""
    words = [word.lower() for word in question.words]
    return next((noun for first, noun in pairwise(words) if first in ("which", "what")), "")


def _possessed(words: list[str], tags: list[str | None], end: int) -> Iterator[TokenRange]:
    while end < len(words) - 1 and words[end] in CLITICS:
        start = end = end + 1
        while end < len(words) and tags[end] in ("ADJ", "NOUN", "PROPN"):
            end += 1
        if "NOUN" not in tags[start:end]:
            return
        yield start, end


def _before_of(words: list[str], tags: list[str | None], start: int) -> Iterator[TokenRange]:
    while True:
        start -= start > 0 and tags[start - 1] == "DET"
        if start < 2 or words[start - 1] != "of" or tags[start - 2] != "NOUN":
            return
        start = end = start - 1
        while start and tags[start - 1] in ("ADJ", "NOUN"):
            start -= 1
        yield start, end
