"""Labels on characters, as most annotation tools keep them, to labels on tokens and back."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

from ..sentence import Layer, Relation, Sentence, Span, Token
from ..tokens import token_bounds
from .source import Source

MAX_TEXT = 1_000_000  # characters. It is tokenised at once
Characters = tuple[int, int]


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    entity: str | None = None
    confidence: float | None = None


class Arrow(NamedTuple):
    head: Characters
    tail: Characters
    label: str
    confidence: float | None = None


def marked_sentence(
    source: Source, text: str, marks: Sequence[Mark], arrows: Sequence[Arrow], confirmed: Collection[Layer],
    bounds: Sequence[Characters] = (),
) -> Sentence:  # fmt: skip
    """`bounds` are the file's own tokens, if it has any. A token is split where a span starts or ends inside it."""
    if not text.strip():
        raise ValueError("the text is empty")
    if len(text) > MAX_TEXT:
        raise ValueError(f"a labelled text may have at most {MAX_TEXT:,} characters")
    for one in (*marks, *arrows):
        if not one.label.strip():
            raise ValueError("a label has no name")
    ranges = {(mark.start, mark.end) for mark in marks} | {end for one in arrows for end in (one.head, one.tail)}
    trimmed = {given: _trimmed(text, *given) for given in ranges}
    if not (ranges or bounds or confirmed):
        return Sentence(text)
    bounds = _checked(text, bounds) if bounds else token_bounds(text, source.language)
    cuts = {at for start, end in trimmed.values() if start < end for at in (start, end)}
    starts, ends = {start: n for n, (start, _) in enumerate(bounds)}, {end: n + 1 for n, (_, end) in enumerate(bounds)}
    if any(start not in starts or end not in ends for start, end in trimmed.values() if start < end):
        bounds = _checked(text, [piece for token in bounds for piece in _pieces(*token, cuts)])
        starts, ends = {s: n for n, (s, _) in enumerate(bounds)}, {e: n + 1 for n, (_, e) in enumerate(bounds)}
    on = {given: (starts[s], ends[e]) for given, (s, e) in trimmed.items() if s < e and s in starts and e in ends}
    spans = {Span(*on[m[:2]], m.label, m.entity, m.confidence): None for m in marks if m[:2] in on}
    relations = {Relation(on[a.head], on[a.tail], *a[2:]): None for a in arrows if a.head in on and a.tail in on}
    if len(spans) + len(relations) < len(marks) + len(arrows):
        source.losses["labels that are repeated, or lie on no word"] += (
            len(marks) + len(arrows) - len(spans) - len(relations)
        )
    if narrowed := sum(given != trimmed[given] for given in on):
        source.losses["spaces at the ends of spans"] += narrowed
    entities = tuple(sorted(spans, key=lambda span: (span.start, -span.end)))
    return Sentence(text, tuple(starmap(Token, bounds)), entities, tuple(relations), confirmed=tuple(confirmed))


def marks_of(sentence: Sentence) -> list[Mark]:
    tokens = sentence.tokens
    return [
        Mark(tokens[s.start].start, tokens[s.end - 1].end, s.label, s.entity, s.confidence) for s in sentence.entities
    ]


def arrows_of(sentence: Sentence, losses: Counter[str]) -> list[Arrow]:
    """Those between entities, which are all that such tools can draw."""
    tokens = sentence.tokens
    at = {span.range: (tokens[span.start].start, tokens[span.end - 1].end) for span in sentence.entities}
    held = [
        Arrow(at[r.head], at[r.tail], r.label, r.confidence)
        for r in sentence.relations
        if r.head in at and r.tail in at
    ]
    if len(held) < len(sentence.relations):
        losses["relations with an end that is no entity"] += len(sentence.relations) - len(held)
    return held


def code_points(text: str, units: int) -> int:
    """An offset that counts UTF-16, as Java and JavaScript do."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "surrogatepass"))


def _trimmed(text: str, start: int, end: int) -> Characters:
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"the span {start} to {end} does not fit the text's {len(text)} characters")
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def _checked(text: str, bounds: Sequence[Characters]) -> list[Characters]:
    """Whitespace is never a token."""
    tokens = [token for given in bounds if (token := _trimmed(text, *given))[0] < token[1]]
    if any(first[1] > second[0] for first, second in pairwise(tokens)):
        raise ValueError("two tokens overlap, or are out of order")
    return tokens


def _pieces(start: int, end: int, cuts: set[int]) -> list[Characters]:
    return list(pairwise((start, *(at for at in range(start + 1, end) if at in cuts), end)))
