"""A document whose text a person has changed."""

from difflib import SequenceMatcher
from itertools import takewhile

from .knowledge import Document
from .tokens import split_into_sentences


def rewritten(old: Document, title: str, text: str, language: str) -> Document:
    """Only what changed is split anew, since a person may have corrected the other sentences' bounds."""
    if text == old.text:
        return Document(title, text, old.bounds, old.extras)
    head = _shared_start(old.text, text)
    tail = _shared_start(old.text[head:][::-1], text[head:][::-1])
    shift = len(text) - len(old.text)
    # A sentence that touches the change may now run on into it, and so may the one before that.
    before = [bounds for bounds in old.bounds if bounds[1] < head][:-1]
    after = [(start + shift, end + shift) for start, end in old.bounds if start > len(old.text) - tail][1:]
    first, last = before[-1][1] if before else 0, after[0][0] if after else len(text)
    between = split_into_sentences(Document(title, text[first:last]), language).bounds
    bounds = (*before, *((first + start, first + end) for start, end in between), *after)
    return Document(title, text, bounds, old.extras)


def moved_positions(old: Document, new: Document) -> dict[int, range]:
    """For each old sentence, the new ones that stand for it. There are none for one that was deleted."""
    moved = {}
    for _, start, end, first, last in SequenceMatcher(None, old.sentences, new.sentences, False).get_opcodes():
        for offset, position in enumerate(range(start, end)):
            one_for_one = end - start == last - first
            moved[position] = range(first + offset, first + offset + 1) if one_for_one else range(first, last)
    return moved


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))
