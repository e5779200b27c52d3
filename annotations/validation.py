"""What must hold of a sentence's labels before they are stored."""

from collections.abc import Sequence

from .errors import HoplensError
from .sentence import ROOT, Sentence, Span, Token
from .work import label_uses


def check_labels(sentence: Sentence) -> None:
    """An impossible tree may be stored, as a step towards a good one, but never as a confirmed layer."""
    problem = offset_problem(sentence) or _name_problem(sentence)
    if not problem and "dependencies" in sentence.confirmed:
        problem = tree_problem(sentence.tokens)
    if not problem and "constituents" in sentence.confirmed:
        problem = bracket_problem(sentence.constituents)
    if problem:
        raise HoplensError(f"These labels cannot be stored: {problem}.")


def offset_problem(sentence: Sentence) -> str | None:
    count, previous_end = len(sentence.tokens), 0
    for index, token in enumerate(sentence.tokens):
        if not previous_end <= token.start < token.end <= len(sentence.text):
            return f"token {index} ({token.start} to {token.end}) overlaps another or leaves the text"
        if token.head is not None and not ROOT <= token.head < count:
            return f"token {index} has head {token.head}, but the sentence has {count} tokens"
        previous_end = token.end
    spans = [span.range for span in sentence.entities + sentence.constituents]
    for start, end in spans + [end for relation in sentence.relations for end in (relation.head, relation.tail)]:
        if not 0 <= start < end <= count:
            return f"the span {start} to {end} does not fit the sentence's {count} tokens"
    return None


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


def bracket_problem(constituents: Sequence[Span]) -> str | None:
    still_open: list[Span] = []
    for span in sorted(constituents, key=lambda span: (span.start, -span.end)):
        while still_open and still_open[-1].end <= span.start:
            still_open.pop()
        if still_open and still_open[-1].end < span.end:
            return f"the brackets {still_open[-1].range} and {span.range} cross"
        still_open.append(span)
    return None


def _name_problem(sentence: Sentence) -> str | None:
    return next(
        (f"a label of {layer} has no name" for layer, name, _ in label_uses(sentence) if not name.strip()), None
    )
