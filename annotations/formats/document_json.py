"""Documents as `{"title", "text"}` records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from ..knowledge import Document
from .json_records import first_keys, json_lines, read_records, with_kept
from .source import Source


class DocumentRecord(Struct):
    title: str | int
    text: str
    bounds: tuple[tuple[int, int], ...] = ()


def recognises(source: Source) -> bool:
    return {"title", "text"} <= first_keys(source)


def read(source: Source) -> Iterator[Document]:
    example = '{"title": "Oslo", "text": "Oslo is a city."}'
    return read_records(
        source, DocumentRecord, document_from, example, lambda made, others: replace(made, extras=others)
    )


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    return json_lines(with_kept(replace(document, extras=""), document.extras) for document in documents)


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
