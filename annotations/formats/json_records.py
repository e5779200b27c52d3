"""JSON objects, one a line or all in one array: what the JSON formats share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import msgspec

from .source import Source

Shape = TypeVar("Shape", bound=msgspec.Struct)
Item = TypeVar("Item")

_ARRAY = re.compile(r"\[\s*(\{|\]\s*$)")
_OBJECT = re.compile(r'\{\s*["}]')
_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])


def is_json(source: Source) -> bool:
    return bool(_OBJECT.match(source.opening) or _ARRAY.match(source.opening))


def first_keys(source: Source) -> set[str]:
    """The keys of the first record; none when the file is not JSON."""
    if is_json(source):
        for place, raw in _raw_records(source):
            return set(_decoded(source, place, _FIELDS.decode, raw, "Each record is a JSON object on one line."))
    return set()


def read_records(source: Source, shape: type[Shape], build: Callable[[Shape], Item], example: str) -> Iterator[Item]:
    """Each record, checked against `shape`. `build` refuses one by raising ValueError."""
    decoder = msgspec.json.Decoder(shape)
    known = set(shape.__struct_encode_fields__)

    def decode(raw: Any) -> Item:
        record = build(decoder.decode(raw))
        source.losses.update(f"values of the field {key!r}" for key in _FIELDS.decode(raw) if key not in known)
        return record

    for place, raw in _raw_records(source):
        yield _decoded(source, place, decode, raw, f"A record looks like {example}")


def json_lines(records: Iterable[object], losses: Counter[str] | None = None) -> Iterator[str]:
    return (msgspec.json.encode(record).decode() + "\n" for record in records)


def _raw_records(source: Source) -> Iterator[tuple[str, str | msgspec.Raw]]:
    if not _ARRAY.match(source.opening):
        return ((f"line {number}", line) for number, line in source.filled_lines())
    decode = msgspec.json.Decoder(list[msgspec.Raw]).decode
    records = _decoded(source, "the array", decode, source.whole(), "Correct the JSON.")
    return ((f"record {number}", raw) for number, raw in enumerate(records, 1))


def _decoded(source: Source, place: str, decode: Callable[[Any], Item], raw: Any, remedy: str) -> Item:
    try:
        return decode(raw)
    except (msgspec.DecodeError, ValueError) as error:
        raise source.error(place, f"{error}. {remedy}") from error
    except RecursionError as error:
        raise source.error(place, f"the JSON is nested too deeply. {remedy}") from error
