"""Predictions as HotpotQA's own scorer reads them: `{"answer": {id: text}, "sp": {id: [[title, number], …]}}`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .json_records import json_lines


def write(predictions: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Every id is in both parts, as the scorer expects. Facts have no place in it."""
    answers, support = {}, {}
    for prediction in predictions:
        answers[prediction["id"]] = next((answer["text"] for answer in prediction["answers"]), "")
        cited = ((found["title"], found["sentence"]) for found in prediction["evidence"] if "title" in found)
        support[prediction["id"]] = list(dict.fromkeys(cited))
    yield from json_lines([{"answer": answers, "sp": support}])
