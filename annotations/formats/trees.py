"""The check that keeps impossible dependency trees out of files."""

from collections.abc import Sequence

from ..sentence import ROOT, Token


def tree_problem(tokens: Sequence[Token]) -> str | None:
    """Why no more heads could make a tree of these. Tokens are numbered from 1, as in files."""
    roots = [str(index + 1) for index, token in enumerate(tokens) if token.head == ROOT]
    if len(roots) > 1:
        return f"several roots (tokens {', '.join(roots)})"
    reached_from: dict[int, int] = {}
    for start in range(len(tokens)):
        index = start
        while index is not None and index != ROOT and index not in reached_from:
            reached_from[index] = start
            index = tokens[index].head
        if index is not None and reached_from.get(index) == start:
            return f"a cycle through token {index + 1}"
    return None
