"""Bringing files into a project."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..annotations import Document, Question, Sentence
from ..annotations.formats import Kind, Source, choose_reader
from ..annotations.tokens import split_into_sentences
from ..db.labels import batches
from .jobs import job

if TYPE_CHECKING:
    from .project import Project


@dataclass
class Imported:
    """What became of one file."""

    path: Path
    kind: Kind
    losses: Counter[str]  # what the file held and Hoplens does not keep
    read: int = 0
    added: int = 0  # the rest were in the project already


def import_files(
    project: "Project", paths: Iterable[str | Path], kind: Kind | None, format: str | None, encoding: str
) -> list[Imported]:
    sources = [Source(path, encoding) for path in paths]
    readers = [choose_reader(source, kind, format) for source in sources]
    results = []
    with project.database.write():
        for source, reader in zip(sources, readers, strict=True):
            result = Imported(source.path, reader.kind, source.losses)
            with job(f"Importing {source.path.name}", _counted(reader.read(source), result)) as records:
                result.added = add_records(project, reader.kind, records, source.path.name)
            results.append(result)
    return results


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
                new = project.questions.add(batch)
            texts = dict.fromkeys(text for record in new for text in texts_of(record, project.language))
            project.labels.add(map(Sentence, texts), source)
            added += len(new)
    return added


def texts_of(record: Document | Question, language: str) -> list[str]:
    texts = split_into_sentences(record, language).sentences if isinstance(record, Document) else [record.text]
    return [text for text in texts if text.strip()]


def _counted(records: Iterable[Any], result: Imported) -> Iterator[Any]:
    for record in records:
        result.read += 1
        yield record
