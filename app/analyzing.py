"""Pre-labelling sentences with the model's suggestions."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..annotations import Sentence
from ..annotations.formats import Source, choose_reader, choose_writer
from ..annotations.sentence import checked_layers
from ..db.labels import batches
from .exporting import Written, refuse_to_overwrite, write_file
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
    source = Source(path, encoding)
    reader = choose_reader(source, "sentences", format)
    # Whatever is wrong with the request shows before the slow part.
    checked_layers(layers)
    choose_writer(output, "sentences")
    refuse_to_overwrite(project, output, path)
    total = sum(1 for _ in reader.read(source))
    project.suggester.analyze([])
    with job("Analysing", analyze(project, reader.read(Source(path, encoding)), layers), total) as analysed:
        written = write_file(project, output, analysed, "sentences", None)
    written.losses += source.losses
    return written
