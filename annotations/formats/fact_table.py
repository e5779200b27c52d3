"""Facts as a table of head, relation and tail: TSV, or CSV as spreadsheets save it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ..knowledge import Fact
from . import entity_table
from .json_records import is_json
from .source import Source, format_suffix
from .tables import cells_of

_COLUMN_NAMES = (
    {"head", "subject", "source"},
    {"relation", "predicate", "property", "relationship"},
    {"tail", "object", "target", "value"},
)
_HEADER = "head\trelation\ttail\n"


class _Header(NamedTuple):
    rows: int  # filled lines up to and including the header
    columns: list[int]  # of head, relation and tail
    width: int


def recognises(source: Source) -> bool:
    if is_json(source):
        return False
    # Prose has commas too, so only a table's suffix lets them count.
    delimiter = _delimiter(source) if format_suffix(source.path) in (".tsv", ".csv") else "\t"
    if _header(source, delimiter):
        return True
    has_triples = any(len(cells_of(line, delimiter)) == 3 for line in source.sample)
    return has_triples and not entity_table.names_its_entities(source)


def is_entity_table(source: Source) -> bool:
    return entity_table.recognises(source) and not _header(source, _delimiter(source))


def read(source: Source, delimiter: str | None = None) -> Iterator[Fact]:
    delimiter = delimiter or _delimiter(source)
    header = _header(source, delimiter) or _Header(0, [0, 1, 2], 3)
    head, relation, tail = header.columns
    if header.rows > 1:
        source.losses["lines above the header"] += header.rows - 1
    for number, line in islice(source.filled_lines(), header.rows, None):
        cells = line.split(delimiter)
        if len(cells) == header.width == 3 and '"' not in line:  # as nearly all are, which halves the time
            fact = Fact(cells[head].strip(), cells[relation].strip(), cells[tail].strip())
            if fact.head and fact.relation and fact.tail:
                yield fact
                continue
        cells = cells_of(line, delimiter)
        if not cells or (line.startswith("sep=") and len(line) == 5):  # Excel's hint at the delimiter
            continue
        if not (max(header.columns) < len(cells) <= header.width and cells[head] and cells[relation] and cells[tail]):
            between = "tabs" if delimiter == "\t" else repr(delimiter)
            remedy = f"Give a head, a relation and a tail on one line, separated by {between}."
            source.report(number, f"{line[:80]!r} is not a fact. {remedy}")
            continue
        if len(cells) > 3 and (others := sum(map(bool, cells)) - 3):
            source.losses["cells in other columns"] += others
        yield Fact(cells[head], cells[relation], cells[tail])


def write(facts: Iterable[Fact], losses: Counter[str]) -> Iterator[str]:
    for count, fact in enumerate(facts):
        cells = [fact.head, fact.relation, fact.tail]
        if count == 0 and _columns(cells):
            yield _HEADER  # or this fact would be read as the header
        yield "\t".join(map(_quoted, cells)) + "\n"


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') or "\t" in cell else cell


def _delimiter(source: Source) -> str:
    """The header's; or a tab wherever the file has one; or else the mark that gives most rows three cells."""
    marks = "\t;,"
    if with_header := next((mark for mark in marks if _header(source, mark)), None):
        return with_header
    if any("\t" in line for line in source.sample):
        return "\t"
    return max(marks, key=lambda mark: sum(len(cells_of(line, mark)) == 3 for line in source.sample))


def _header(source: Source, delimiter: str) -> _Header | None:
    """A title may stand above the header, but no fact."""
    for rows, line in enumerate(source.sample, 1):
        cells = cells_of(line, delimiter)
        if columns := _columns(cells):
            return _Header(rows, columns, len(cells))
        if sum(map(bool, cells)) >= 3:
            break
    return None


def _columns(cells: list[str]) -> list[int] | None:
    found = [[place for place, cell in enumerate(cells) if cell.casefold() in names] for names in _COLUMN_NAMES]
    return [places[0] for places in found] if all(found) else None
