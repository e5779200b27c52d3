"""JSON objects, one a line, spread over lines or all in one array: what the JSON formats share."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, TextIO

import msgspec

from .source import MAX_LINE, Place, Source

_ARRAY = re.compile(r"\[\s*(\{|\]\s*$)")
_OBJECT = re.compile(r'\{\s*["}]')
_SPREAD = re.compile(r"\{[^\S\n]*\n")
_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])
decode_any = msgspec.json.Decoder(float_hook=float).decode  # the usual one refuses a number such as 1e999
_RECOGNISED_AMONG = 5  # records, since the first may be broken
_CHUNK = 1 << 20
MAX_NESTING = 500
_NO_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"{}\[\]]++', re.DOTALL)


def is_json(source: Source) -> bool:
    return bool(_OBJECT.match(source.opening) or _ARRAY.match(source.opening))


def first_fields(source: Source) -> dict[str, msgspec.Raw]:
    """Of the first record that can be read; none when the file is not JSON."""
    errors = []
    for place, raw in _raw_records(source) if is_json(source) else ():
        try:
            return _FIELDS.decode(_shallow(raw))
        except (msgspec.DecodeError, RecursionError) as error:
            errors.append(source.error(place, f"{_cause(error)}. Each record is a JSON object on one line."))
            if len(errors) == _RECOGNISED_AMONG:
                break
    if errors:
        raise errors[0]
    return {}


def first_keys(source: Source) -> set[str]:
    return set(first_fields(source))


def read_raw[Item](source: Source, build: Callable[[str], Item], example: str) -> Iterator[Item]:
    """`build` gets each record's JSON, and refuses one by raising ValueError."""
    for place, raw in _raw_records(source):
        try:
            item = build(_shallow(raw))
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            source.report(place, f"{_cause(error)}. A record looks like {example}")
        else:
            yield item


def read_records[Shape: msgspec.Struct, Item](
    source: Source, shape: type[Shape], build: Callable[[Shape], Item], example: str,
    keep: Callable[[Item, str], Item] | None = None,
) -> Iterator[Item]:  # fmt: skip
    """Each record, checked against `shape`. Other fields go to `keep` as one JSON object, or are counted as lost."""
    decoder, known = msgspec.json.Decoder(shape), set(shape.__struct_encode_fields__)

    def decode(raw: str) -> Item:
        item = build(decoder.decode(raw))
        others = {key: value for key, value in _FIELDS.decode(raw).items() if key not in known}
        if keep and others:
            return keep(item, compact(msgspec.json.encode(others)))
        source.losses.update(f"values of the field {key!r}" for key in others)
        return item

    return read_raw(source, decode, example)


def compact(raw: str | bytes) -> str:
    """The same record however it was laid out, and on one line."""
    formatted = msgspec.json.format(raw, indent=-1)
    return formatted if isinstance(formatted, str) else bytes(formatted).decode()


def kept_fields(others: str | None) -> dict[str, Any]:
    """What a reader has kept. It comes from a file, which anybody may have written."""
    try:
        return _FIELDS.decode(others) if others else {}
    except msgspec.DecodeError, RecursionError:
        return {}


def with_kept(record: object, others: str | None) -> object:
    if not others:
        return record
    fields: Mapping[str, Any] = msgspec.to_builtins(record)
    return dict(fields) | {key: value for key, value in kept_fields(others).items() if key not in fields}


def json_lines(records: Iterable[object]) -> Iterator[str]:
    return (msgspec.json.encode(record).decode() + "\n" for record in records)


def json_array(records: Iterable[object]) -> Iterator[str]:
    yield "["
    for number, record in enumerate(records):
        yield ("," * bool(number)) + "\n" + msgspec.json.encode(record).decode()
    yield "\n]\n"


def _raw_records(source: Source) -> Iterator[tuple[Place, str]]:
    if not (_ARRAY.match(source.opening) or _SPREAD.match(source.opening)):
        yield from source.filled_lines()
        return
    with source.open() as file:
        yield from _spread_records(source, file)


def _spread_records(source: Source, file: TextIO) -> Iterator[tuple[Place, str]]:
    """Only a parser can tell where each ends. The standard one can start anywhere, so a large array is never held."""
    find_end, text, at, line, number, open_arrays = json.JSONDecoder().raw_decode, "", 0, 1, 1, 0
    while True:
        gap = _BETWEEN.match(text, at)
        assert gap
        at, line, open_arrays = (
            gap.end(),
            line + gap[0].count("\n"),
            open_arrays + gap[0].count("[") - gap[0].count("]"),
        )
        try:
            _, end = find_end(text, at)
        except (ValueError, RecursionError) as error:
            if len(text) - at <= MAX_LINE and (more := file.read(max(_CHUNK, len(text) - at))):
                text, at = text[at:] + more, 0
                continue
            if at == len(text) and not open_arrays:
                return
            line += text.count("\n", at, getattr(error, "pos", at))
            size = f", or it has over {MAX_LINE:,} characters" * (len(text) - at > MAX_LINE)
            cause = (
                "the array is cut short" if at == len(text) else f"record {number} is broken ({_cause(error)}){size}"
            )
            raise source.error(line, f"{cause}. Correct the JSON.") from error
        yield f"line {line}, record {number}", text[at:end]
        at, line, number = end, line + text.count("\n", at, end), number + 1


def _shallow(raw: str) -> str:
    """A parser's own limit is the size of its thread's stack, so what one thread accepts could break another."""
    if raw.count("[") + raw.count("{") > MAX_NESTING:
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NO_BRACKET.sub("", raw))
        if any(depth > MAX_NESTING for depth in depths):
            raise RecursionError
    return raw


def _cause(error: Exception) -> str:
    return "the JSON is nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", str(error))
