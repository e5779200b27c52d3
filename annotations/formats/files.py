"""Records from files and to them, in any format. Readers stream, and choose the format when none is named."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from ..knowledge import Document, Fact
from ..question import Question
from ..sentence import Sentence
from ..tokens import tokenized
from .catalogue import Kind, choose_reader, choose_writer
from .folder import Folder
from .output import drafted, write_pieces
from .source import Problems, Source


class Opened(NamedTuple):
    kind: Kind
    format: str
    records: Iterator[Any]
    losses: Counter[str]  # what is not kept of the records taken so far


def open_records(
    path: str | Path, kind: Kind | None = None, format: str | None = None, encoding: str = "utf-8",
    language: str = "en", problems: Problems | None = None,
) -> Opened:  # fmt: skip
    """A file or a folder. Without `problems`, reading stops at the first bad record."""
    if Path(path).is_dir():
        folder = Folder(path, kind, format, encoding, language, problems)
        return Opened(folder.kind, folder.format, folder.records(), folder.losses)
    source = Source(path, encoding, language, problems)
    reader = choose_reader(source, kind, format)
    return Opened(reader.kind, reader.names[0], reader.read(source), source.losses)


def read_sentences(
    path: str | Path, format: str | None = None, encoding: str = "utf-8", language: str = "en"
) -> Iterator[Sentence]:
    return open_records(path, "sentences", format, encoding, language).records


def read_questions(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Question]:
    return open_records(path, "questions", format, encoding).records


def read_facts(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Fact]:
    return open_records(path, "facts", format, encoding).records


def read_documents(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Document]:
    """`path` may be a folder of `.txt` and `.md` files."""
    return open_records(path, "documents", format, encoding).records


def write_records(
    path: str | Path, records: Iterable[Any], kind: Kind, format: str | None = None, language: str = "en"
) -> Counter[str]:
    """Returns what the format could not hold, counted. `language` picks the tokenizer, where one is needed."""
    return write_parts({Path(path): records}, kind, format, language)


def write_parts(parts: Mapping[Path, Iterable[Any]], kind: Kind, format: str | None, language: str) -> Counter[str]:
    """None of the files appears until all have been written."""
    losses: Counter[str] = Counter()
    with ExitStack() as drafts:
        for path, records in parts.items():
            writer = choose_writer(path, kind, format)
            draft = drafts.enter_context(drafted(path, writer.is_folder))
            pieces = writer.write((tokenized(s, language) for s in records) if writer.needs_tokens else records, losses)
            if writer.is_folder:
                draft.mkdir()
            for name, text in pieces if writer.is_folder else ():
                write_pieces(draft / name, [text])
            if not writer.is_folder:
                write_pieces(draft, pieces)
    return +losses
