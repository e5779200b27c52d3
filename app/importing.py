"""Bringing files into a project."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ..annotations import Document, HoplensError, Question, Sentence
from ..annotations.completion import as_confirmed, as_suggestions
from ..annotations.formats import Kind, Problems, open_records
from ..annotations.tokens import split_into_sentences
from ..db.bulk import batches
from .jobs import job
from .terminal import so_many

if TYPE_CHECKING:
    from .project import Project

LabelsAs = Literal["confirmed", "suggestions"]
SUGGESTED = 0.9  # the confidence of a label that a file gives none
_LABELS_AS: dict[LabelsAs, Callable[[Sentence], Sentence]] = {
    "confirmed": as_confirmed,
    "suggestions": partial(as_suggestions, confidence=SUGGESTED),
}


@dataclass
class Imported:
    """What became of one file or folder."""

    path: Path
    kind: Kind
    format: str
    losses: Counter[str]  # what the file held and Hoplens does not keep
    problems: list[str] = field(default_factory=list)  # of the first records that were skipped
    skipped: int = 0
    read: int = 0
    added: int = 0  # the rest were in the project already

    @property
    def summary(self) -> str:
        others = (("already there", self.read - self.added), ("invalid and skipped", self.skipped))
        besides = "".join(f", {count:,} {what}" for what, count in others if count)
        return f"{so_many(self.added, self.kind)} added{besides}."


def import_files(
    project: Project, paths: Iterable[str | Path], kind: Kind | None, format: str | None, encoding: str,
    skip_invalid: bool, labels_as: LabelsAs | None,
) -> list[Imported]:  # fmt: skip
    if labels_as and labels_as not in _LABELS_AS:
        raise HoplensError(f"Labels can be imported as {' or '.join(_LABELS_AS)}, and not as {labels_as!r}.")
    problems, results = Problems(skip_invalid), []
    opened = {path: open_records(path, kind, format, encoding, project.language, problems) for path in distinct(paths)}
    with project.database.write():
        for path, given in opened.items():
            results.append(result := Imported(path, given.kind, given.format, given.losses))
            name, count, kept = path.name or path.resolve().name, problems.count, len(problems.messages)  # "." has none
            with job(f"Importing {name}", _counted(given.records, result, problems)) as records:
                result.added = add_records(project, result.kind, records, name, labels_as)
            result.skipped, result.problems = problems.count - count, problems.messages[kept:]
        problems.refuse_unless_skipped()
    return results


def distinct(paths: Iterable[str | Path]) -> list[Path]:
    """Either file of a brat pair stands for both."""
    given = dict.fromkeys(map(Path, paths))
    return [path for path in given if not (path.suffix == ".txt" and path.with_suffix(".ann") in given)]


def add_records(
    project: Project, kind: Kind, records: Iterable[Any], source: str, labels_as: LabelsAs | None = None
) -> int:
    """Returns how many were new. Documents and questions also become sentences to label."""
    if kind == "facts":
        return project.knowledge.add_facts(records, source)
    if kind == "sentences":
        return project.labels.add(records, source, labels_as and _LABELS_AS[labels_as])
    added = 0
    with project.database.write():
        for batch in batches(records):
            if kind == "documents":
                batch = [split_into_sentences(given, project.language) for given in batch]
                added += len(project.knowledge.add_documents(batch, source))
            else:
                added += len(project.questions.add(batch, source))
            project.labels.add(sentences_of(batch), source)
    return added


def sentences_of(records: Iterable[Document | Question]) -> Iterator[Sentence]:
    """Each text once. Documents must have been split."""
    titles: dict[str, str | None] = {}
    for record in records:
        for text in record.sentences if isinstance(record, Document) else [record.text]:
            titles.setdefault(text, record.title if isinstance(record, Document) else None)
    return (Sentence(text, document=title) for text, title in titles.items() if text.strip())


def _counted(records: Iterable[Any], result: Imported, problems: Problems) -> Iterator[Any]:
    """Once the import is bound to be refused, the rest is only read for its problems."""
    for record in records:
        result.read += 1
        if problems.are_skipped or not problems.count:
            yield record
