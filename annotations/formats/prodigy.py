"""Prodigy's JSONL: `spans`, with `tokens` and `relations` where the recipe has them."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..sentence import Layer, Sentence
from .json_records import first_keys, read_records
from .source import Source
from .standoff import Arrow, Characters, Mark, marked_sentence

NAME = "prodigy"
UNCHECKED = 0.5
_EXAMPLE = '{"text": "Ada left", "spans": [{"start": 0, "end": 3, "label": "PER"}], "answer": "accept"}'


class _Span(Struct):
    start: int
    end: int
    label: str | None = None
    kb_id: str | None = None
    answer: str = "accept"


class _Relation(Struct):
    label: str
    head: int | None = None
    child: int | None = None
    head_span: _Span | None = None
    child_span: _Span | None = None


class _Task(Struct):
    text: str
    tokens: list[_Span] = []
    spans: list[_Span] | None = None
    relations: list[_Relation] | None = None
    answer: str | None = None
    _view_id: str | None = None


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return "text" in keys and "question" not in keys and bool(keys & {"spans", "_input_hash", "_task_hash"})


def read(source: Source) -> Iterator[Sentence]:
    def sentence(task: _Task) -> Sentence:
        def end_of(span: _Span | None, token: int | None) -> Characters:
            if span is None and (token is None or not 0 <= token < len(task.tokens)):
                raise ValueError(f"a relation ends on the token {token}, which the record lacks")
            found = span or task.tokens[token or 0]
            return found.start, found.end

        is_refused, confidence = task.answer in ("reject", "ignore"), None if task.answer else UNCHECKED
        spans = [span for span in task.spans or () if span.label and span.answer == "accept" and not is_refused]
        relations = [] if is_refused else task.relations or []
        if refused := len(task.spans or ()) + len(task.relations or ()) - len(spans) - len(relations):
            source.losses["labels that were rejected or ignored, or have no name"] += refused
        marks = [Mark(span.start, span.end, span.label or "", span.kb_id, confidence) for span in spans]
        arrows = [
            Arrow(end_of(r.head_span, r.head), end_of(r.child_span, r.child), r.label, confidence) for r in relations
        ]
        # A yes to one highlighted span says nothing of the others.
        is_whole = task.answer == "accept" and task._view_id not in ("ner", "spans", "choice", "classification", "text")
        has_spans = task.spans is not None or task._view_id in ("ner_manual", "spans_manual")
        confirmed: list[Layer] = ["entities"] if is_whole and has_spans else []
        if is_whole and task.relations is not None:
            confirmed.append("relations")
        return marked_sentence(
            source, task.text, marks, arrows, confirmed, [(one.start, one.end) for one in task.tokens]
        )

    return read_records(source, _Task, sentence, _EXAMPLE, lambda made, others: replace(made, extras={NAME: others}))
