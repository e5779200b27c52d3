"""FEVER's Wikipedia pages as documents. Evidence cites a page's name and a line's number, so both stay as given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from ..knowledge import Document
from .document_json import document_from_sentences
from .fever import plain_sentence
from .json_records import first_keys, read_records
from .source import Source

MAX_LINE_NUMBER = 10_000  # each line before the last takes a place, given or not
_PAGE_EXAMPLE = r'{"id": "Oslo", "text": "Oslo is a city .", "lines": "0\tOslo is a city ."}'
_ROW_EXAMPLE = '{"page": "Oslo", "line": 0, "text": "Oslo is a city ."}'
_LINE = re.compile(r"(-?[0-9]+)(?:\t([^\t]*)|$)")  # the cells after the sentence are its links


class _Page(Struct):
    id: str
    lines: str
    text: str | None = None  # the same sentences, without their numbers


class _Row(Struct):
    page: str
    line: int
    text: str


def recognises_pages(source: Source) -> bool:
    keys = first_keys(source)
    return {"id", "lines"} <= keys and "title" not in keys


def recognises_rows(source: Source) -> bool:
    keys = first_keys(source)
    return {"page", "line", "text"} <= keys and "title" not in keys


def read_pages(source: Source) -> Iterator[Document]:
    def document(page: _Page) -> Document:
        sentences: dict[int, str] = {}
        for line in filter(None, page.lines.split("\n")):
            found = _LINE.match(line)
            if found and (number := _checked(int(found[1]))) not in sentences:
                sentences[number] = plain_sentence(found[2] or "")
            else:  # not refused, as the dump is not the user's to correct
                source.losses["lines without a number of their own"] += 1
        return _document(page.id, sentences)

    return _filled(source, read_records(source, _Page, document, _PAGE_EXAMPLE))


def read_rows(source: Source) -> Iterator[Document]:
    """A page's rows may lie anywhere in the file, so all are read before the first page is given."""
    pages: dict[str, dict[int, str]] = defaultdict(dict)

    def place(row: _Row) -> None:
        text = plain_sentence(row.text)
        if pages[row.page].setdefault(_checked(row.line), text) != text:
            raise ValueError(f"line {row.line} of {row.page!r} was given before, with another text")

    for _ in read_records(source, _Row, place, _ROW_EXAMPLE):
        pass
    yield from _filled(source, (_document(title, sentences) for title, sentences in pages.items()))


def _checked(number: int) -> int:
    if not 0 <= number <= MAX_LINE_NUMBER:
        raise ValueError(f"a sentence has the line number {number}, which must be from 0 to {MAX_LINE_NUMBER:,}")
    return number


def _document(title: str, sentences: Mapping[int, str]) -> Document:
    count = max(sentences, default=-1) + 1
    return document_from_sentences(title, [sentences.get(number, "") for number in range(count)])


def _filled(source: Source, documents: Iterator[Document]) -> Iterator[Document]:
    for document in documents:
        if document.text:
            yield document
        else:
            source.losses["empty pages"] += 1
