"""Facts as a table with a row for each entity and a column for each relation."""

import re
from collections.abc import Iterator

from ..knowledge import ALIAS, Fact
from .source import Source, format_suffix
from .tables import SUFFIXES, Header, cells_of, find_header, rows_under

_NAMING = ("name", "entity", "title", "label", "id")  # the column of the entities, best first; or else the first one
_NUMBER = re.compile(r"[-+\d][\d.,/: -]*")
_TOO_MANY_FOR_CHANCE = 8  # rows


def recognises(source: Source) -> bool:
    """Three columns could be facts without a header, and are taken for a table only on good grounds."""
    if format_suffix(source.path) not in SUFFIXES or not (header := _header(source)):
        return False
    rows = [cells_of(line, header.delimiter) for line in source.sample[header.above + 1 :]]
    firsts, seconds = ([row[column] for row in rows if len(row) > column] for column in (0, 1))
    if header.keys[0] in _NAMING:
        return True
    if not firsts or len(set(firsts)) < len(firsts) or header.names[0] in firsts or header.names[1] in seconds:
        return False
    has_no_relations = len(set(seconds)) == len(seconds) >= _TOO_MANY_FOR_CHANCE or any(map(_NUMBER.fullmatch, seconds))
    return has_no_relations if len(header.names) == 3 else all(len(row) != 3 for row in rows) or len(rows[0]) > 3


def names_its_entities(source: Source) -> bool:
    header = _header(source)
    return bool(header and (header.keys[0] in _NAMING or len(header.names) != 3) and recognises(source))


def read(source: Source) -> Iterator[Fact]:
    """A cell may hold several values, on lines of their own or with | between them."""
    if not source.sample:
        return
    if not (header := _header(source)):
        raise source.error(1, "it has no header. Name each column's relation in a row above the others.")
    own = next(
        (header.keys.index(key) for key in _NAMING if key in (header.keys if key == "name" else header.keys[:2])), 0
    )
    relations = [ALIAS if name.casefold() in ("alias", "aliases") else name for name in header.names]
    for number, cells in rows_under(source, header):
        if not (entity := " ".join(cells[own].splitlines())):
            source.report(number, f"the row names no entity in column {own + 1}. Fill it in, or remove the row.")
            continue
        values = [
            (relation, value.strip())
            for place, (relation, cell) in enumerate(zip(relations, cells, strict=True))
            for value in re.split(r"[|\n]", cell)
            if place != own and value.strip()
        ]
        source.losses["cells in a column without a name"] += sum(not relation for relation, _ in values)
        source.losses["rows with nothing but a name"] += not values
        yield from (Fact(entity, relation, value) for relation, value in values if relation)


def _header(source: Source) -> Header | None:
    """The first row that is as wide as any near it, and has no numbers."""
    wide = find_header(source, lambda keys: len(keys) > 1)
    if wide is None:
        return None
    for delimiter in (wide.delimiter, *"\t;,"):
        rows = [cells_of(line, delimiter) for line in source.sample]
        width = max(map(len, rows[: wide.above + 4]))
        above = next(place for place, row in enumerate(rows) if 2 * len(row) > width or not width)
        if sum(len(row) > 1 for row in rows) > sum(map(bool, rows)) / 2 and len(names := rows[above]) > 1:
            return None if any(map(_NUMBER.fullmatch, names)) else Header(above, names, delimiter)
    return None
