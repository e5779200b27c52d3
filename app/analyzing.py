"""Pre-labelling sentences with the model's suggestions."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..annotations import Sentence
from ..annotations.formats import choose_writer, open_records
from ..annotations.sentence import checked_layers
from ..db.bulk import batches
from .exporting import Written, refuse_to_overwrite, write_files
from .jobs import job

if TYPE_CHECKING:
    from .project import Project

SENTENCES_A_TURN = 1000


def analyze(project: Project, sentences: Iterable[Sentence | str], layers: Collection[str]) -> Iterator[Sentence]:
    wanted = checked_layers(layers)

    def analysed(some: Iterable[Sentence]) -> Iterator[Sentence]:
        for batch in batches(some):
            yield from project.suggester.analyze(batch, wanted)

    given = (Sentence(one) if isinstance(one, str) else one for one in sentences)
    yield from project.processes.in_turns(analysed, given, SENTENCES_A_TURN)


def analyze_file(
    project: Project, path: Path, output: Path, format: str | None, encoding: str, layers: Collection[str]
) -> Written:
    source, again = (open_records(path, "sentences", format, encoding, project.language) for _ in range(2))
    # Whatever is wrong with the request shows before the slow part.
    checked_layers(layers)
    choose_writer(output, "sentences")
    refuse_to_overwrite(project, output, path)
    total = sum(1 for _ in source.records)
    project.suggester.analyze([])
    with job("Analysing", analyze(project, again.records, layers), total) as analysed:
        if not project.processes.is_first:
            return Written(output, "sentences", {output: sum(1 for _ in analysed)})
        written = write_files(project, output, {output: analysed}, "sentences", None)
    written.losses += source.losses
    return written
