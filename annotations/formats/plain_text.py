"""Plain text, one sentence a line."""

import re
from collections.abc import Iterator

from ..sentence import Sentence
from .json_records import is_json
from .source import Source, format_suffix

_CELL_BOUNDARY = re.compile(r'[\t|]|[,;](?:[A-Za-z]|"\w)')


def recognises(source: Source) -> bool:
    return format_suffix(source.path) in (".txt", "") and not is_json(source)


def may_be_a_table(source: Source) -> bool:
    return all(_CELL_BOUNDARY.search(line) for line in source.sample)


def read(source: Source) -> Iterator[Sentence]:
    return (Sentence(line) for _, line in source.filled_lines())
