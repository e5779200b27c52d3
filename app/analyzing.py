"""Pre-labelling sentences with the model's suggestions."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..annotations import Sentence
from ..annotations.formats import choose_writer, open_records
from ..annotations.sentence import checked_layers
from ..db.labels import batches
from .exporting import Written, refuse_to_overwrite, write_files
from .jobs import job

if TYPE_CHECKING:
    from .project import Project


def analyze(project: "Project", sentences: Iterable[Sentence | str], layers: Collection[str]) -> Iterator[Sentence]:
    wanted = checked_layers(layers)
    for batch in batches(Sentence(given) if isinstance(given, str) else given for given in sentences):
        yield from project.suggester.analyze(batch, wanted)


def analyze_file(
    project: "Project", path: Path, output: Path, format: str | None, encoding: str, layers: Collection[str]
) -> Written:
    source, again = (open_records(path, "sentences", format, encoding, project.language) for _ in range(2))
    # Whatever is wrong with the request shows before the slow part.
    checked_layers(layers)
    choose_writer(output, "sentences")
    refuse_to_overwrite(project, output, path)
    total = sum(1 for _ in source.records)
    project.suggester.analyze([])
    with job("Analysing", analyze(project, again.records, layers), total) as analysed:
        written = write_files(project, output, {output: analysed}, "sentences", None)
    written.losses += source.losses
    return written
