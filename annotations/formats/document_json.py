"""Documents as `{"title", "text"}` records."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from ..knowledge import Document
from .json_records import first_keys, read_records
from .source import Source


class DocumentRecord(Struct):
    title: str | int
    text: str
    bounds: tuple[tuple[int, int], ...] = ()


def recognises(source: Source) -> bool:
    return {"title", "text"} <= first_keys(source)


def read(source: Source) -> Iterator[Document]:
    return read_records(source, DocumentRecord, document_from, '{"title": "Oslo", "text": "Oslo is a city."}')


def document_from(record: DocumentRecord) -> Document:
    offsets = [0, *(offset for bound in record.bounds for offset in bound), len(record.text)]
    if any(earlier > later for earlier, later in pairwise(offsets)):
        raise ValueError("`bounds` must be ranges of the text, in order")
    return Document(str(record.title), record.text, record.bounds)


def document_from_sentences(title: str, sentences: Sequence[str]) -> Document:
    """Evidence cites sentences by number, so an empty one keeps its place."""
    text, bounds = "", []
    for sentence in sentences:
        if text[-1:].strip() and sentence[:1].strip():
            text += " "
        start = len(text) + len(sentence) - len(sentence.lstrip())
        bounds.append((start, start + len(sentence.strip())))
        text += sentence
    return Document(title, text, tuple(bounds))
