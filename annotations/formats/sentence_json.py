"""Hoplens's own sentence format: each `Sentence` record as a line of JSON, with nothing left out."""

from collections.abc import Iterator

from ..sentence import ROOT, Sentence
from .json_records import first_keys, read_records
from .source import Source

_EXAMPLE = '{"text": "Ada left", "tokens": [{"start": 0, "end": 3}, {"start": 4, "end": 8}]}'


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return "text" in keys and not keys & {"title", "question"}


def read(source: Source) -> Iterator[Sentence]:
    return read_records(source, Sentence, _checked, _EXAMPLE)


def _checked(sentence: Sentence) -> Sentence:
    """Offsets must fit. A tree with a cycle passes, as it is a state that the editor stores and flags."""
    if not sentence.text.strip():
        raise ValueError("the text is empty")
    count, previous_end = len(sentence.tokens), 0
    for index, token in enumerate(sentence.tokens):
        if not previous_end <= token.start < token.end <= len(sentence.text):
            raise ValueError(f"token {index} ({token.start} to {token.end}) overlaps another or leaves the text")
        if token.head is not None and not ROOT <= token.head < count:
            raise ValueError(f"token {index} has head {token.head}, but the sentence has {count} tokens")
        previous_end = token.end
    spans = [span.range for span in sentence.entities + sentence.constituents]
    for start, end in spans + [end for relation in sentence.relations for end in (relation.head, relation.tail)]:
        if not 0 <= start < end <= count:
            raise ValueError(f"the span {start} to {end} does not fit the sentence's {count} tokens")
    return sentence
