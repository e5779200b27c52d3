"""Writing a project's records to a file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..annotations import HoplensError
from ..annotations.formats import KINDS, Kind, write_records
from ..annotations.team import GOLD
from .jobs import job

if TYPE_CHECKING:
    from .project import Project


@dataclass
class Written:
    path: Path
    kind: Kind
    count: int = 0
    losses: Counter[str] = field(default_factory=Counter)  # what the format cannot hold
    labels: str | None = None  # whose
    unsettled: int = 0  # of gold labels: sentences that somebody has accepted, and that are written as imported


def export(project: "Project", path: Path, kind: Kind, format: str | None) -> Written:
    stored = {
        "sentences": lambda: (sentence for _, sentence in project.labelled_sentences()),
        "facts": project.knowledge.facts,
        "documents": project.knowledge.documents,
        "questions": project.questions.all,
    }
    if kind not in stored:
        raise HoplensError(f"{kind!r} cannot be exported. Choose from: {', '.join(KINDS)}.")
    refuse_to_overwrite(project, path)
    with job(f"Exporting {kind}", stored[kind]()) as records:
        written = write_file(project, path, records, kind, format)
    if kind == "sentences":
        written.labels = project.annotator
    if written.labels == GOLD:
        written.unsettled = sum(1 for _ in project.gold.unsettled())
    return written


def write_file(project: "Project", path: Path, records: Iterable[Any], kind: Kind, format: str | None) -> Written:
    written = Written(path, kind)

    def counted() -> Iterator[Any]:
        for record in records:
            written.count += 1
            yield record

    written.losses = write_records(path, counted(), kind, format, project.language)
    return written


def refuse_to_overwrite(project: "Project", output: Path, *inputs: Path) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in (*project.own_files, *inputs)):
        raise HoplensError(f"{output} is an input, or one of the project's own files. Name another file to write.")
