"""Walking a dependency tree that a person may have left unfinished or even circular."""

from collections.abc import Iterator

from ...annotations import ROOT, Sentence, TokenRange


def upwards(sentence: Sentence, index: int) -> Iterator[int]:
    """The token, its head, that one's head, and so on."""
    seen: set[int] = set()
    current: int | None = index
    while current is not None and current != ROOT and current not in seen:
        yield current
        seen.add(current)
        current = sentence.tokens[current].head


def top_token(sentence: Sentence, tokens: TokenRange) -> int:
    """The token by which a range hangs in the tree."""
    return min(range(*tokens), key=lambda index: sum(1 for _ in upwards(sentence, index)))


def dependency(sentence: Sentence, index: int) -> str:
    """Without its subtype."""
    return (sentence.tokens[index].dependency or "").partition(":")[0]


def dependents(sentence: Sentence, head: int, *labels: str) -> list[int]:
    return [
        index
        for index, token in enumerate(sentence.tokens)
        if token.head == head and dependency(sentence, index) in labels
    ]
