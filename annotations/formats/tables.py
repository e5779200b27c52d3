"""CSV and TSV with a header, as spreadsheets save them: what the table formats share."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .json_records import is_json
from .source import MAX_LINE, Source, format_suffix

SUFFIXES = (".csv", ".tsv")
MAX_ROW_LINES = 1000
_DELIMITERS = "\t;,"


class Header(NamedTuple):
    above: int  # filled lines
    names: list[str]  # as they are written
    delimiter: str

    @property
    def keys(self) -> list[str]:
        return [name.casefold() for name in self.names]


def find_header(source: Source, fits: Callable[[list[str]], bool]) -> Header | None:
    """`fits` gets a row's cells in lower case. A title may stand above the header."""
    if is_json(source):
        return None
    for above, line in enumerate(source.sample[:6]):
        headers = [Header(above, cells_of(line, delimiter), delimiter) for delimiter in _DELIMITERS]
        widest = max(headers, key=lambda header: len(header.names))
        if len(widest.names) == 1 and format_suffix(source.path) == ".csv" and line[-1] not in _DELIMITERS:
            widest = widest._replace(delimiter="\t")  # so that the commas of a single column need no quotes
        if fits(widest.keys):
            return widest
    return None


def is_table(source: Source, fits: Callable[[list[str]], bool]) -> bool:
    header = format_suffix(source.path) in (*SUFFIXES, ".txt") and find_header(source, fits)
    return bool(header and (len(header.names) > 1 or format_suffix(source.path) in SUFFIXES))


def rows_under(source: Source, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each filled row with its line's number, as wide as the header."""
    rows = _rows(source, header.delimiter, skipped=header.above + 1)
    source.losses["lines above the header"] += sum(
        not line.startswith("sep=") for line in source.sample[: header.above]
    )
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(header.names) :]):
            remedy = f"Put quotes around a cell that holds {header.delimiter!r}."
            source.report(number, f"this row has {len(cells)} cells, and the header {len(header.names)}. {remedy}")
        elif any(cell.strip() for cell in cells):
            yield number, [cell.strip() for cell in (cells + [""] * len(header.names))[: len(header.names)]]


def cells_of(line: str, delimiter: str) -> list[str]:
    """Without the empty cells that spreadsheets leave at the end of a row."""
    cells = line.split(delimiter)
    if '"' in line:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True))
        except csv.Error:  # the quotes are part of a name, as in: "Weird Al" Yankovic
            cells = line.split(delimiter)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rows(source: Source, delimiter: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    lines, ahead = source.lines(), deque[tuple[int, str]]()

    def following(first: str) -> Iterator[str]:
        """A quoted cell may go on over further lines. They stay `ahead` until the row is known to be whole."""
        yield f"{first}\n"
        for place in range(MAX_ROW_LINES):
            if place == len(ahead) and (more := next(lines, None)):
                ahead.append(more)
            if place < len(ahead):
                yield f"{ahead[place][1]}\n"

    while numbered := ahead.popleft() if ahead else next(lines, None):
        number, line = numbered
        if skipped:
            skipped -= bool(line.strip())
            continue
        reader = csv.reader(following(line), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells = next(reader) if '"' in line else line.split(delimiter)
        except csv.Error:
            cells = line.split(delimiter)
        else:
            for _ in range(reader.line_num - 1):
                ahead.popleft()
        yield number, cells
