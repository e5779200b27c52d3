"""Spans as a tag for each token: IOB1, IOB2, BILOU and BIOES."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from ..sentence import Span

Scheme = Literal["iob1", "iob2", "bilou", "bioes"]
TAG = re.compile(r"O|[BIELUS]-\S.*")


def spans_from_tags(tags: Sequence[str]) -> list[Span]:
    """In any of the schemes, which never give the same tags different meanings."""
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        is_open = spans and spans[-1].end == index and tags[index - 1][0] in "BI"
        if is_open and tag[0] in "ILE" and spans[-1].label == tag[2:]:
            spans[-1] = replace(spans[-1], end=index + 1)
        elif tag != "O":
            spans.append(Span(index, index + 1, tag[2:]))
    return spans


def scheme_of(sentences: Sequence[Sequence[str]]) -> Scheme:
    marks = {tag[0] for tags in sentences for tag in tags}
    if marks & set("LUES"):
        return "bilou" if marks & set("LU") else "bioes"
    firsts = Counter(tags[span.start][0] for tags in sentences for span in spans_from_tags(tags))
    return "iob1" if firsts["I"] > firsts["B"] else "iob2"


def tags_from_spans(spans: Sequence[Span], length: int, scheme: Scheme) -> list[str]:
    """The spans are `flattened`."""
    tags = ["O"] * length
    for span in spans:
        marks = ["B", *"I" * (span.end - span.start - 1)]
        if scheme == "iob1" and not (span.start and tags[span.start - 1][2:] == span.label):
            marks[0] = "I"
        elif scheme in ("bilou", "bioes"):
            last, alone = "LU" if scheme == "bilou" else "ES"
            marks[-1] = last if len(marks) > 1 else alone
        tags[span.start : span.end] = (f"{mark}-{span.label}" for mark in marks)
    return tags


def flattened(spans: Sequence[Span], losses: Counter[str]) -> list[Span]:
    """In order. Of those that overlap, the first and longest stands."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if kept and span.start < kept[-1].end:
            losses["entities that overlap another"] += 1
        else:
            kept.append(span)
    return kept
