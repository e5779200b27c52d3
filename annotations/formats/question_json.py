"""Questions as JSON records. Those of HotpotQA, 2Wiki and ComplexWebQuestions have other names for some fields."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Raw, Struct, json

from ..identifiers import as_id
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
    ID: str | None = None
    answers: Raw = Raw(b"null")
    answer: Raw = Raw(b"null")
    type: str | None = None
    compositionality_type: str | None = None
    topic_entity: str | list[str] | dict[str, str] | None = None
    facts: list[tuple[str, str, str]] | None = None
    context: list[tuple[str, list[str]] | DocumentRecord] | None = None
    supporting_facts: list[tuple[str, int]] | None = None
    evidences: list[tuple[str, str, str]] | None = None


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return "question" in keys and not keys & {"subgraph", "web_snippets"}


def read(source: Source) -> Iterator[Question]:
    return read_records(source, QuestionRecord, _question_from, _EXAMPLE)


def write(questions: Iterable[Question], losses: Counter[str]) -> Iterator[str]:
    return json_lines(map(_record_from, questions))


def _question_from(record: QuestionRecord) -> Question:
    identifier = next((given for given in (record.id, record._id, record.ID) if given is not None), None)
    topics = record.topic_entity or ()
    answers = _answers(record.answers) or _answers(record.answer)
    return Question(
        text=record.question,
        id=None if identifier is None else str(identifier),
        answers=tuple(text for text, _ in answers),
        evidence_sentences=tuple(SentenceReference(*cited) for cited in record.supporting_facts or ()),
        evidence_facts=tuple(Fact(*fact) for fact in record.evidences or ()),
        context=tuple(
            document_from(given) if isinstance(given, DocumentRecord) else document_from_sentences(*given)
            for given in record.context or ()
        ),
        topic_entities=tuple(map(as_id, [topics] if isinstance(topics, str) else topics)),
        kind=record.type or record.compositionality_type,
        answer_ids=tuple(as_id(entity) for _, entity in answers) if any(entity for _, entity in answers) else (),
        topic_names=tuple(topics.values()) if isinstance(topics, dict) else (),
        facts=tuple(Fact(*fact) for fact in record.facts or ()),
    )


def _answers(raw: Raw) -> list[tuple[str, str]]:
    """Each one's text, and its identifier or nothing."""
    given = _ANSWERS.decode(raw)
    return list(map(_answer, given if isinstance(given, list) else [] if given is None else [given]))


def _answer(given: object) -> tuple[str, str]:
    identifier = given.get("answer_id") or "" if isinstance(given, dict) else ""
    text = given.get("answer") or identifier or None if isinstance(given, dict) else given
    if type(text) not in (str, int):
        raise ValueError('an answer must be a string or a number, or an object with "answer" or "answer_id"')
    return str(text), str(identifier)


def _record_from(question: Question) -> dict[str, Any]:
    identified = [
        {"answer": text, "answer_id": entity}
        for text, entity in zip(question.answers, question.answer_ids, strict=False)
    ]
    optional = {
        "type": question.kind,
        "topic_entity": dict(zip(question.topic_entities, question.topic_names, strict=False))
        or question.topic_entities,
        "facts": [(fact.head, fact.relation, fact.tail) for fact in question.facts],
        "context": question.context,
        "supporting_facts": [(cited.title, cited.sentence) for cited in question.evidence_sentences],
        "evidences": [(fact.head, fact.relation, fact.tail) for fact in question.evidence_facts],
    }
    always = {"id": question.id, "question": question.text, "answers": identified or question.answers}
    return always | {name: value for name, value in optional.items() if value}
