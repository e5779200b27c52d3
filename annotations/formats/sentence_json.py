"""Hoplens's own sentence format: each `Sentence` record as a line of JSON, with nothing left out."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ..errors import HoplensError
from ..sentence import Sentence
from ..validation import check_labels
from .json_records import first_keys, json_lines, read_records, with_kept
from .source import Source

NAME = "jsonl"
_EXAMPLE = '{"text": "Ada left", "tokens": [{"start": 0, "end": 3}, {"start": 4, "end": 8}]}'


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return "text" in keys and not keys & {"title", "question"}


def read(source: Source) -> Iterator[Sentence]:
    return read_records(
        source, Sentence, _checked, _EXAMPLE, lambda s, others: replace(s, extras=s.extras | {NAME: others})
    )


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[str]:
    def record(sentence: Sentence) -> object:
        if NAME not in sentence.extras:
            return sentence
        extras = {name: value for name, value in sentence.extras.items() if name != NAME}
        return with_kept(replace(sentence, extras=extras), sentence.extras[NAME])

    return json_lines(map(record, sentences))


def _checked(sentence: Sentence) -> Sentence:
    if not sentence.text.strip():
        raise ValueError("the text is empty")
    try:
        check_labels(sentence)
    except HoplensError as error:
        raise ValueError(str(error).removesuffix(".")) from error
    return sentence
