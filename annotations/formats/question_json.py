"""Questions as JSON records. HotpotQA's and 2Wiki's records are the same, with other names for some fields."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Raw, Struct, json

from ..knowledge import Fact
from ..question import Question, SentenceReference
from .document_json import DocumentRecord, document_from, document_from_sentences
from .json_records import first_keys, json_lines, read_records
from .source import Source

_EXAMPLE = '{"id": "q1", "question": "What is the capital of Norway?", "answers": ["Oslo"]}'
# A number keeps its spelling: 1.10 is not 1.1.
_ANSWERS = json.Decoder(float_hook=str)


class QuestionRecord(Struct):
    question: str
    id: str | int | None = None
    _id: str | int | None = None
    answers: Raw = Raw(b"null")
    answer: Raw = Raw(b"null")
    type: str | None = None
    topic_entity: str | list[str] | None = None
    context: list[tuple[str, list[str]] | DocumentRecord] | None = None
    supporting_facts: list[tuple[str, int]] | None = None
    evidences: list[tuple[str, str, str]] | None = None


def recognises(source: Source) -> bool:
    return "question" in first_keys(source)


def read(source: Source) -> Iterator[Question]:
    return read_records(source, QuestionRecord, _question_from, _EXAMPLE)


def write(questions: Iterable[Question], losses: Counter[str]) -> Iterator[str]:
    return json_lines(map(_record_from, questions))


def _question_from(record: QuestionRecord) -> Question:
    identifier = record._id if record.id is None else record.id
    topics = record.topic_entity or ()
    return Question(
        text=record.question,
        id=None if identifier is None else str(identifier),
        answers=_answers(record.answers) or _answers(record.answer),
        evidence_sentences=tuple(SentenceReference(*cited) for cited in record.supporting_facts or ()),
        evidence_facts=tuple(Fact(*fact) for fact in record.evidences or ()),
        context=tuple(
            document_from(given) if isinstance(given, DocumentRecord) else document_from_sentences(*given)
            for given in record.context or ()
        ),
        topic_entities=(topics,) if isinstance(topics, str) else tuple(topics),
        kind=record.type,
    )


def _answers(raw: Raw) -> tuple[str, ...]:
    given = _ANSWERS.decode(raw)
    answers = given if isinstance(given, list) else [] if given is None else [given]
    if any(type(answer) not in (str, int) for answer in answers):
        raise ValueError("an answer must be a string or a number")
    return tuple(map(str, answers))


def _record_from(question: Question) -> dict[str, Any]:
    optional = {
        "type": question.kind,
        "topic_entity": question.topic_entities,
        "context": question.context,
        "supporting_facts": [(cited.title, cited.sentence) for cited in question.evidence_sentences],
        "evidences": [(fact.head, fact.relation, fact.tail) for fact in question.evidence_facts],
    }
    always = {"id": question.id, "question": question.text, "answers": question.answers}
    return always | {name: value for name, value in optional.items() if value}
