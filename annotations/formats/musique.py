"""MuSiQue's questions. It labels whole paragraphs and repeats titles, where Hoplens cites a title and a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from ..knowledge import Document, name_key
from ..question import Question, SentenceReference
from ..tokens import split_into_sentences
from .document_json import document_from_sentences
from .json_records import first_keys, read_records
from .source import Source

_EXAMPLE = '{"id": "2hop__1_2", "question": "…", "paragraphs": [{"idx": 0, "title": "Oslo", "paragraph_text": "…"}]}'
_KIND = re.compile(r"[0-9]+hop")


class _Paragraph(Struct):
    title: str
    paragraph_text: str
    idx: int | None = None
    is_supporting: bool | None = None


class _Step(Struct):
    answer: str | None = None
    paragraph_support_idx: int | None = None


class _Record(Struct):
    question: str
    paragraphs: list[_Paragraph]
    id: str | int | None = None
    question_decomposition: list[_Step] | None = None
    answer: str | int | None = None
    answer_aliases: list[str] | None = None
    answerable: bool | None = None


def recognises(source: Source) -> bool:
    return {"question", "paragraphs"} <= first_keys(source)


def read(source: Source) -> Iterator[Question]:
    return read_records(source, _Record, _question_from, _EXAMPLE)


def _question_from(record: _Record) -> Question:
    by_title: dict[str, list[str]] = defaultdict(list)
    cited: list[SentenceReference] = []
    for place, paragraph in enumerate(record.paragraphs):
        index = place if paragraph.idx is None else paragraph.idx
        steps = [step for step in record.question_decomposition or () if step.paragraph_support_idx == index]
        sentences = split_into_sentences(Document(paragraph.title, paragraph.paragraph_text)).sentences
        earlier = by_title[paragraph.title]
        if sentences and (steps or paragraph.is_supporting):
            cited += [SentenceReference(paragraph.title, len(earlier) + n) for n in _supporting(sentences, steps)]
        earlier += sentences
    answers = [str(answer) for answer in (record.answer, *(record.answer_aliases or ())) if answer not in (None, "")]
    is_answerable = record.answerable is not False
    kind = _KIND.match(str(record.id))
    return Question(
        text=record.question,
        id=None if record.id is None else str(record.id),
        answers=tuple(dict.fromkeys(answers)) if is_answerable else (),
        evidence_sentences=tuple(cited) if is_answerable else (),
        context=tuple(document_from_sentences(title, sentences) for title, sentences in by_title.items()),
        kind=kind[0] if kind else None,
    )


def _supporting(sentences: list[str], steps: list[_Step]) -> list[int]:
    """For each step, the sentences that hold its answer as whole words, or else the first."""
    keys = [f" {name_key(sentence)} " for sentence in sentences]
    holding = ([n for n, key in enumerate(keys) if f" {name_key(step.answer or '')} " in key] for step in steps)
    return sorted({n for found in holding for n in found or [0]}) or [0]
