"""Pre-labelling sentences with the model's suggestions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..annotations import Sentence, Token
from ..annotations.formats import Source, choose_reader, choose_writer
from ..db.labels import batches
from .exporting import Written, refuse_to_overwrite, write_file
from .jobs import job

if TYPE_CHECKING:
    from .project import Project


def analyze(project: "Project", sentences: Iterable[Sentence | str]) -> Iterator[Sentence]:
    for batch in batches(sentences):
        yield from project.model.analyze([_without_labels(sentence) for sentence in batch])


def analyze_file(project: "Project", path: Path, output: Path, format: str | None, encoding: str) -> Written:
    source = Source(path, encoding)
    reader = choose_reader(source, "sentences", format)
    # Whatever is wrong with the request shows before the slow part.
    choose_writer(output, "sentences")
    refuse_to_overwrite(project, output, path)
    total = sum(1 for _ in reader.read(source))
    project.load_model()
    with job("Analysing", analyze(project, reader.read(Source(path, encoding))), total) as analysed:
        written = write_file(project, output, analysed, "sentences", None)
    written.losses += source.losses
    return written


def _without_labels(given: Sentence | str) -> Sentence:
    if isinstance(given, str):
        return Sentence(given)
    tokens = tuple(Token(token.start, token.end) for token in given.tokens)
    return Sentence(given.text, tokens, id=given.id, extras=given.extras)
