"""ComplexWebQuestions' web snippets, each as a document."""

from collections.abc import Iterator

from msgspec import Struct

from ..knowledge import Document
from .json_records import first_keys, read_records
from .source import Source

_EXAMPLE = '{"question_ID": "q1", "web_snippets": [{"title": "Avel", "snippet": "Avel is a town."}]}'


class _Snippet(Struct):
    title: str
    snippet: str


class _Record(Struct):
    web_snippets: list[_Snippet]


def recognises(source: Source) -> bool:
    return "web_snippets" in first_keys(source)


def read(source: Source) -> Iterator[Document]:
    for snippets in read_records(source, _Record, lambda record: record.web_snippets, _EXAMPLE):
        yield from (Document(" ".join(found.title.split()), " ".join(found.snippet.split())) for found in snippets)
