"""Label Studio's JSON: tasks whose annotations and predictions hold `labels` and `relation` results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..sentence import Layer, Sentence
from .json_records import compact, decode_any, first_keys, json_array, read_raw
from .losses import CONFIDENCES, TEXT, count_unheld
from .originals import matched
from .source import Source
from .standoff import Arrow, Characters, Mark, arrows_of, code_points, marked_sentence, marks_of

NAME = "label-studio"
UNNAMED = "related"  # a relation may have no label there
UNSCORED = 0.5
_EXAMPLE = '{"data": {"text": "Ada left"}, "annotations": [{"result": […]}]}'


class _Value(Struct):
    start: Any = None  # a path, in an HTML task
    end: Any = None
    text: Any = None
    labels: list[str] = []


class _Result(Struct):
    type: str = ""
    id: str | int | None = None
    value: _Value | None = None
    score: float | None = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str = "right"
    labels: list[str] | None = None

    @property
    def is_span(self) -> bool:
        value = self.value
        return bool(self.type == "labels" and value and value.labels and type(value.start) is type(value.end) is int)


class _Answer(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    score: float | None = None


class _Task(Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Answer] = []
    predictions: list[_Answer | int] = []  # an export gives only their ids

    @property
    def text(self) -> str:
        texts = [value for value in self.data.values() if isinstance(value, str)]
        text = self.data.get("text", texts[0] if len(texts) == 1 else None)
        if not isinstance(text, str):
            raise ValueError(f"its data has no string named `text` among: {', '.join(self.data) or 'nothing'}")
        return text

    @property
    def chosen(self) -> tuple[str, int] | None:
        """Whose labels are read: the ground truth, the last annotation, or else the last prediction."""
        done = [(one.ground_truth, place) for place, one in enumerate(self.annotations) if not one.was_cancelled]
        if done:
            return "annotations", max(done)[1]
        given = [place for place, one in enumerate(self.predictions) if isinstance(one, _Answer)]
        return ("predictions", given[-1]) if given else None


_decode = msgspec.json.Decoder(_Task).decode


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return "data" in keys and not keys & {"text", "question", "claim", "version"}


def read(source: Source) -> Iterator[Sentence]:
    def sentence(raw: str) -> Sentence:
        task = _decode(raw)
        text, chosen = task.text, task.chosen
        answer: _Answer = getattr(task, chosen[0])[chosen[1]] if chosen else _Answer()
        is_given = bool(chosen and chosen[0] == "annotations")

        def confidence(result: _Result) -> float | None:
            score = result.score if result.score is not None else answer.score
            return None if is_given else UNSCORED if score is None else min(max(score, 0.0), 1.0)

        marks = [Mark(*at, label, None, confidence(answer.result[n])) for (at, label), n in _spans(text, answer)]
        arrows = [Arrow(*at, label, confidence(answer.result[n])) for (at, label), n in _relations(text, answer)]
        confirmed: list[Layer] = ["entities", "relations"] if arrows else ["entities"]
        # A task that was only classified says nothing of entities.
        has_spans = (marks or not answer.result) and all(r.is_span for r in answer.result if r.type == "labels")
        made = marked_sentence(source, text, marks, arrows, confirmed if is_given and has_spans else ())
        if unread := sum(not one.is_span and one.type != "relation" for one in answer.result):
            source.losses["results that are no spans of text, which only an export to Label Studio shows"] += unread
        if (others := len(task.annotations) - is_given) > 0:
            source.losses["further annotations of a task, which only an export to Label Studio shows"] += others
        return replace(made, id=None if task.id is None else str(task.id), extras={NAME: compact(raw)})

    return read_raw(source, sentence, _EXAMPLE)


def _spans(text: str, answer: _Answer) -> list[tuple[tuple[Characters, str], int]]:
    """Each with its place among the results."""
    spans = ((n, one.value) for n, one in enumerate(answer.result) if one.is_span and one.value)
    return [((_characters(text, value), label), n) for n, value in spans for label in value.labels]


def _relations(text: str, answer: _Answer) -> list[tuple[tuple[tuple[Characters, Characters], str], int]]:
    at, found = {one.id: _characters(text, one.value) for one in answer.result if one.is_span and one.value}, []
    for n, one in enumerate(answer.result):
        if one.type == "relation" and one.from_id in at and one.to_id in at:
            ends = at[one.from_id], at[one.to_id]
            ways = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(one.direction, [ends])
            found += [((way, label), n) for way in ways for label in one.labels or [UNNAMED]]
    return found


def _characters(text: str, value: _Value) -> Characters:
    """It counts code points, and its early releases UTF-16. The span's own text tells which."""
    start, end = value.start, value.end
    if not isinstance(value.text, str) or text[start:end] == value.text:
        return start, end
    for start, end in ((value.start, value.end), (code_points(text, value.start), code_points(text, value.end))):
        if text[start:end].split() == value.text.replace("\\n", "\n").split():
            return start, end
    raise ValueError(
        f"the span {value.start} to {value.end} is {text[value.start : value.end]!r}, and not {value.text!r}"
    )


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[str]:
    return json_array(_task(sentence, losses) for sentence in sentences)


def _task(sentence: Sentence, losses: Counter[str]) -> object:
    """Labels go into an annotation once a person stands behind any, and otherwise into a prediction."""
    count_unheld(sentence, losses, NAME, ("entities", "relations", TEXT, CONFIDENCES))
    text, marks, arrows = sentence.text, marks_of(sentence), arrows_of(sentence, losses)
    scores = [one.confidence for one in (*marks, *arrows)]
    kind = "annotations" if None in scores or "entities" in sentence.confirmed else "predictions"
    task: dict[str, Any] = {"data": {"text": text}}
    chosen, answer, old = None, _Answer(), []
    with suppress(msgspec.DecodeError, ValueError, KeyError):
        if (original := _decode(raw := sentence.extras[NAME])).text == text:
            answer = getattr(original, chosen[0])[chosen[1]] if (chosen := original.chosen) else answer
            were = {label for label, _ in (*_spans(text, answer), *_relations(text, answer))}
            are = {(m[:2], m.label) for m in marks} | {(a[:2], a.label) for a in arrows}
            if were == are and (chosen[0] == kind if chosen else kind == "predictions"):
                return msgspec.Raw(raw)
            task = decode_any(raw)
            old = task[chosen[0]][chosen[1]].get("result", []) if chosen else []
    if NAME in sentence.extras and not old and len(task) == 1:
        losses["fields of tasks that were split or merged"] += 1
    made: dict[str, Any] = {"result": _results(text, marks, arrows, answer, old)}
    if kind == "predictions" and scores:
        made["score"] = round(fmean(filter(None, scores)) if any(scores) else 0, 4)
    if chosen and chosen[0] == kind:
        task[kind][chosen[1]] |= made
    elif scores or kind == "annotations":
        task[kind] = [*task.get(kind, ()), made]
    return task


def _results(text: str, marks: Sequence[Mark], arrows: Sequence[Arrow], answer: _Answer, old: list[dict]) -> list[dict]:
    """`old` are `answer`'s results as they were written."""
    spans, relations = _spans(text, answer), _relations(text, answer)
    names = (
        {key: old[spans[0][1]].get(key) for key in ("from_name", "to_name")}
        if spans
        else {"from_name": "label", "to_name": "text"}
    )
    taken, results, id_at = {one.id for one in answer.result}, [], {}
    fresh = (name for number in range(len(marks) + len(taken)) if (name := f"s{number}") not in taken)
    for mark, place in zip(marks, matched([(mark[:2], mark.label) for mark in marks], spans), strict=True):
        is_kept = place is not None and old[place].get("id") not in (None, id_at.get(mark[:2]))
        result = old[place] if place is not None and is_kept else {"id": next(fresh), **names, "type": "labels"}
        value = {"start": mark.start, "end": mark.end, "text": text[mark.start : mark.end], "labels": [mark.label]}
        results.append(_scored(result | {"value": result.get("value", {}) | value}, mark.confidence))
        id_at.setdefault(mark[:2], result["id"])
    for arrow in arrows:
        ends = {"from_id": id_at[arrow.head], "to_id": id_at[arrow.tail]}
        results.append(
            _scored({"type": "relation", **ends, "direction": "right", "labels": [arrow.label]}, arrow.confidence)
        )
    # Other results stay, unless they are about a span that has gone.
    gone = {answer.result[place].id for _, place in spans} - {result.get("id") for result in results} - {None}
    read = {place for _, place in (*spans, *relations)}
    others = (
        n for n, one in enumerate(answer.result) if n not in read and gone.isdisjoint((one.id, one.from_id, one.to_id))
    )
    return results + [old[place] for place in others]


def _scored(result: dict[str, Any], confidence: float | None) -> dict[str, Any]:
    result.pop("score", None)
    return result if confidence is None else result | {"score": confidence}
