"""doccano's JSONL: spans as `label`, or as `entities` with `relations`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..sentence import Layer, Sentence
from .json_records import compact, decode_any, first_fields, json_lines, kept_fields, read_raw
from .losses import TEXT, count_unheld
from .originals import matched
from .source import Source
from .standoff import Arrow, Mark, arrows_of, marked_sentence, marks_of

NAME = "doccano"
_EXAMPLE = '{"text": "Ada left", "label": [[0, 3, "PER"]]}'


class _Entity(Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None


class _Relation(Struct):
    from_id: int | str
    to_id: int | str
    type: str


class _Record(Struct):
    text: str
    id: int | str | None = None
    label: list[tuple[int, int, str] | str] | str | int | float | None = (
        None  # a name alone is a class of the whole text
    )
    labels: list[tuple[int, int, str] | str] | None = None  # in early releases
    entities: list[_Entity | tuple[int, int, str]] | None = None
    relations: list[_Relation] | None = None


_decode = msgspec.json.Decoder(_Record).decode


def recognises(source: Source) -> bool:
    fields = first_fields(source)
    if "text" not in fields or fields.keys() & {"title", "question", "claim", "tokens", "spans", "confirmed"}:
        return False
    has_lists = any(bytes(fields.get(name, b""))[:1] == b"[" for name in ("label", "labels", "entities"))
    return has_lists and b'"start"' not in bytes(fields.get("entities", b""))


def read(source: Source) -> Iterator[Sentence]:
    def sentence(raw: str) -> Sentence:
        record = _decode(raw)
        given = [field for field in (record.label, record.labels, record.entities) if isinstance(field, list)]
        spans = [one for field in given for one in field if not isinstance(one, str)]
        marks = [
            Mark(*one) if isinstance(one, tuple) else Mark(one.start_offset, one.end_offset, one.label) for one in spans
        ]
        at = {one.id: (one.start_offset, one.end_offset) for one in spans if isinstance(one, _Entity)}
        for relation in record.relations or ():
            if unknown := {relation.from_id, relation.to_id} - at.keys():
                raise ValueError(f"a relation names the entity {unknown.pop()!r}, which the record lacks")
        arrows = [Arrow(at[one.from_id], at[one.to_id], one.type) for one in record.relations or ()]
        confirmed: list[Layer] = ["entities"] if spans or [] in given else []
        if record.relations is not None:
            confirmed.append("relations")
        made = marked_sentence(source, record.text, marks, arrows, confirmed)
        return replace(made, id=None if record.id is None else str(record.id), extras={NAME: compact(raw)})

    return read_raw(source, sentence, _EXAMPLE)


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[str]:
    return json_lines(_record(sentence, losses) for sentence in sentences)


def _record(sentence: Sentence, losses: Counter[str]) -> dict[str, Any]:
    """One that was read as `label` stays so, until it has a relation."""
    count_unheld(sentence, losses, NAME, ("entities", "relations", TEXT))
    marks, arrows, kept, original = marks_of(sentence), arrows_of(sentence, losses), {}, _Record("")
    with suppress(msgspec.DecodeError, KeyError):
        original, kept = _decode(sentence.extras[NAME]), kept_fields(sentence.extras[NAME])
    record = (kept or ({"id": sentence.id} if sentence.id else {})) | {"text": sentence.text}
    listed = [
        n
        for n in ("label", "labels", "entities")
        if isinstance(f := getattr(original, n), list) and all(isinstance(one, tuple) for one in f)
    ]
    if listed and not arrows and original.relations is None:
        return record | {listed[0]: [mark[:3] for mark in marks]}
    if kept and not marks and original.entities is None:
        return record
    entities, relations = _listed(marks, arrows, kept)
    record = {key: value for key, value in record.items() if key not in listed} | {"entities": entities}
    return record | ({"relations": relations} if relations or "relations" in sentence.confirmed else {})


def _listed(marks: list[Mark], arrows: list[Arrow], kept: dict[str, Any]) -> tuple[list[dict], list[dict]]:
    """Each label keeps the id and the other fields that it was read with."""
    given = (decode_any(kept.get(name, b"[]")) or () for name in ("entities", "relations"))
    old_spans, old_arrows = ([one for one in items if isinstance(one, dict)] for items in given)
    taken = {one["id"] for one in (*old_spans, *old_arrows) if isinstance(one.get("id"), int)}
    fresh = (number for number in count() if number not in taken)
    were = ((((one["start_offset"], one["end_offset"]), one["label"]), one) for one in old_spans)
    entities, id_at = [], {}
    for mark, old in zip(marks, matched([(mark[:2], mark.label) for mark in marks], were), strict=True):
        entities.append(old if old and old.get("id") is not None else {**(old or {}), "id": next(fresh)})
        entities[-1].update(start_offset=mark.start, end_offset=mark.end, label=mark.label)
        id_at.setdefault(mark[:2], entities[-1]["id"])
    ends = [((id_at[arrow.head], id_at[arrow.tail]), arrow.label) for arrow in arrows]
    were = ((((one["from_id"], one["to_id"]), one["type"]), one) for one in old_arrows)
    relations = [
        (old or {"id": next(fresh)}) | {"from_id": head, "to_id": tail, "type": label}
        for ((head, tail), label), old in zip(ends, matched(ends, were), strict=True)
    ]
    return entities, relations
