"""Writing a project's records to a file."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..annotations import HoplensError
from ..annotations.formats import KINDS, Kind, choose_writer, write_parts
from ..annotations.team import GOLD
from .jobs import job
from .splitting import PARTS, checked_shares, part_finder, part_path
from .terminal import loss_lines, so_many

if TYPE_CHECKING:
    from .project import Project


@dataclass
class Written:
    path: Path
    kind: Kind
    parts: dict[Path, int]  # the files that were written, with how many records each
    losses: Counter[str] = field(default_factory=Counter)  # what the format cannot hold
    labels: str | None = None  # whose
    unsettled: int = 0  # of gold labels: sentences that somebody has accepted, and that are written as imported

    @property
    def count(self) -> int:
        return sum(self.parts.values())

    def lines(self) -> Iterator[str]:
        whose = f", with the labels of “{self.labels}”" if self.labels else ""
        yield from (f"{path}: {so_many(count, self.kind)} written{whose}." for path, count in self.parts.items())
        if self.unsettled:
            yield f"{self.unsettled:,} are written as imported, as they wait for another annotator or for adjudication."
        yield from loss_lines(f"Not held by {self.path}", self.losses)


def export(project: Project, path: Path, kind: Kind, format: str | None, split: Sequence[float]) -> Written:
    stored = {
        "sentences": lambda: (sentence for _, sentence in project.labelled_sentences()),
        "facts": project.knowledge.facts,
        "documents": project.knowledge.documents,
        "questions": project.questions.all,
    }
    if kind not in stored:
        raise HoplensError(f"{kind!r} cannot be exported. Choose from: {', '.join(KINDS)}.")
    choose_writer(path, kind, format)
    paths = [part_path(path, part) for part in PARTS[: len(checked_shares(split))]] if split else [path]
    for target in paths:
        refuse_to_overwrite(project, target)
    part_of = part_finder(stored[kind](), split) if split else lambda _: 0

    def part(number: int) -> Generator[Any]:
        with job(f"Exporting {paths[number].name}", stored[kind]()) as records:
            yield from (record for record in records if part_of(record) == number)

    with ExitStack() as reading:  # or a failed export would leave its transaction open
        parts = {target: reading.enter_context(closing(part(number))) for number, target in enumerate(paths)}
        written = write_files(project, path, parts, kind, format)
    if kind == "sentences":
        written.labels = project.annotator
    if written.labels == GOLD:
        written.unsettled = sum(1 for _ in project.gold.unsettled())
    return written


def write_files(
    project: Project, path: Path, parts: Mapping[Path, Iterable[Any]], kind: Kind, format: str | None
) -> Written:
    written = Written(path, kind, dict.fromkeys(parts, 0))

    def counted(part: Path) -> Iterator[Any]:
        for record in parts[part]:
            written.parts[part] += 1
            yield record

    written.losses = write_parts({part: counted(part) for part in parts}, kind, format, project.language)
    return written


def refuse_to_overwrite(project: Project, output: Path, *inputs: Path) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in (*project.own_files, *inputs)):
        raise HoplensError(f"{output} is an input, or one of the project's own files. Name another file to write.")
