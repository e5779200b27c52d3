"""Records from files and to them, in any format. Readers stream, and choose the format when none is named."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..knowledge import Document, Fact
from ..question import Question
from ..sentence import Sentence
from ..tokens import tokenized
from .catalogue import Kind, choose_reader, choose_writer
from .folder import Folder
from .output import write_whole
from .source import Source


def read_sentences(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Sentence]:
    return _read(Source(path, encoding), "sentences", format)


def read_questions(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Question]:
    return _read(Source(path, encoding), "questions", format)


def read_facts(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Fact]:
    return _read(Source(path, encoding), "facts", format)


def read_documents(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Document]:
    """`path` may be a folder of `.txt` and `.md` files."""
    if Path(path).is_dir():
        return Folder(path, encoding).documents(format)
    return _read(Source(path, encoding), "documents", format)


def write_records(
    path: str | Path, records: Iterable[Any], kind: Kind, format: str | None = None, language: str = "en"
) -> Counter[str]:
    """Returns what the format could not hold, counted. `language` picks the tokenizer, where one is needed."""
    writer = choose_writer(Path(path), kind, format)
    if writer.needs_tokens:
        records = (tokenized(sentence, language) for sentence in records)
    losses: Counter[str] = Counter()
    write_whole(Path(path), writer.write(records, losses))
    return +losses


def _read(source: Source, kind: Kind, format: str | None) -> Iterator[Any]:
    return choose_reader(source, kind, format).read(source)
