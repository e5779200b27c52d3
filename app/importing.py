"""Bringing files into a project."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..annotations import Document, HoplensError, Question, Sentence
from ..annotations.formats import Folder, Kind, Source, choose_reader
from ..annotations.tokens import split_into_sentences
from ..db.labels import batches
from .jobs import job

if TYPE_CHECKING:
    from .project import Project


@dataclass
class Imported:
    """What became of one file or folder."""

    path: Path
    kind: Kind
    losses: Counter[str]  # what the file held and Hoplens does not keep
    read: int = 0
    added: int = 0  # the rest were in the project already


def import_files(
    project: "Project", paths: Iterable[str | Path], kind: Kind | None, format: str | None, encoding: str
) -> list[Imported]:
    opened = [_opened(Path(path), kind, format, encoding) for path in paths]
    with project.database.write():
        for result, given in opened:
            name = result.path.name or result.path.resolve().name  # "." has none
            with job(f"Importing {name}", _counted(given, result)) as records:
                result.added = add_records(project, result.kind, records, name)
    return [result for result, _ in opened]


def add_records(project: "Project", kind: Kind, records: Iterable[Any], source: str) -> int:
    """Returns how many were new. Documents and questions also become sentences to label."""
    if kind == "facts":
        return project.knowledge.add_facts(records)
    if kind == "sentences":
        return project.labels.add(records, source)
    added = 0
    with project.database.write():
        for batch in batches(records):
            if kind == "documents":
                new = project.knowledge.add_documents(split_into_sentences(given, project.language) for given in batch)
            else:
                new = project.questions.add(batch, source)
            texts = dict.fromkeys(text for record in new for text in texts_of(record, project.language))
            project.labels.add(map(Sentence, texts), source)
            added += len(new)
    return added


def texts_of(record: Document | Question, language: str) -> list[str]:
    texts = split_into_sentences(record, language).sentences if isinstance(record, Document) else [record.text]
    return [text for text in texts if text.strip()]


def _opened(path: Path, kind: Kind | None, format: str | None, encoding: str) -> tuple[Imported, Iterator[Any]]:
    if not path.is_dir():
        source = Source(path, encoding)
        reader = choose_reader(source, kind, format)
        return Imported(path, reader.kind, source.losses), reader.read(source)
    if kind not in (None, "documents"):
        raise HoplensError(f"{path} is a folder, which is read as documents. Name the files that hold {kind}.")
    folder = Folder(path, encoding)
    return Imported(path, "documents", folder.losses), folder.documents(format)


def _counted(records: Iterable[Any], result: Imported) -> Iterator[Any]:
    for record in records:
        result.read += 1
        yield record
