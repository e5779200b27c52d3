"""Plain text, one sentence a line."""

from collections.abc import Iterator

from ..sentence import Sentence
from .json_records import is_json
from .source import Source, format_suffix


def recognises(source: Source) -> bool:
    return format_suffix(source.path) in (".txt", "") and not is_json(source)


def read(source: Source) -> Iterator[Sentence]:
    return (Sentence(line) for _, line in source.filled_lines())
