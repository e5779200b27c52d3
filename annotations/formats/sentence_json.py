"""Hoplens's own sentence format: each `Sentence` record as a line of JSON, with nothing left out."""

from collections.abc import Iterator

from ..errors import HoplensError
from ..sentence import Sentence
from ..validation import check_labels
from .json_records import first_keys, read_records
from .source import Source

_EXAMPLE = '{"text": "Ada left", "tokens": [{"start": 0, "end": 3}, {"start": 4, "end": 8}]}'


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return "text" in keys and not keys & {"title", "question"}


def read(source: Source) -> Iterator[Sentence]:
    return read_records(source, Sentence, _checked, _EXAMPLE)


def _checked(sentence: Sentence) -> Sentence:
    if not sentence.text.strip():
        raise ValueError("the text is empty")
    try:
        check_labels(sentence)
    except HoplensError as error:
        raise ValueError(str(error).removesuffix(".")) from error
    return sentence
