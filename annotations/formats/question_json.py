"""Questions and claims as JSON records. HotpotQA, 2Wiki, ComplexWebQuestions and FEVER name some fields otherwise."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap
from typing import Any

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from ..identifiers import as_id
from ..knowledge import Document, Fact
from ..question import Question, SentenceReference
from ..tokens import split_into_sentences
from . import fever
from .document_json import DocumentRecord, document_from, document_from_sentences
from .json_records import first_keys, json_array, json_lines, read_records, with_kept
from .source import Source

_EXAMPLE = '{"id": "q1", "question": "What is the capital of Norway?", "answers": ["Oslo"]}'
# A number keeps its spelling: 1.10 is not 1.1.
_ANSWERS = json.Decoder(float_hook=str)


class QuestionRecord(Struct):
    question: str | None = None
    claim: str | None = None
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
    evidence_sets: list[list[tuple[str, int]]] | None = None
    # FEVER's. Question sets use these names for other things, so they are read only beside a claim.
    label: Raw = Raw()
    evidence: Raw = Raw()


def recognises(source: Source) -> bool:
    keys = first_keys(source)
    return bool(keys & {"question", "claim"}) and not keys & {"subgraph", "web_snippets"}


def read(source: Source) -> Iterator[Question]:
    def question(record: QuestionRecord) -> Question:
        if record.question is not None:
            unread = (name for name in ("claim", "label", "evidence") if getattr(record, name))
            source.losses.update(f"values of the field {name!r}" for name in unread)
            return _question_from(record, record.question)
        if record.claim is None:
            raise ValueError("it has neither `question` nor `claim`")
        return _claim_from(record, record.claim)

    return read_records(source, QuestionRecord, question, _EXAMPLE, lambda made, others: replace(made, extras=others))


def write(questions: Iterable[Question], losses: Counter[str]) -> Iterator[str]:
    return json_lines(with_kept(_record_from(question), question.extras) for question in questions)


def write_hotpotqa(questions: Iterable[Question], losses: Counter[str]) -> Iterator[str]:
    def record(number: int, question: Question) -> object:
        losses["answers after a question's first"] += len(question.answers[1:])
        own = _record_from(question)
        losses.update(
            f"values of the field {name!r}" for name in ("topic_entity", "facts", "evidence_sets") if name in own
        )
        losses["identifiers of answers"] += len(question.answer_ids)
        fields = {
            "_id": question.id or str(number),
            "question": question.text,
            **({"answer": question.answers[0]} if question.answers else {}),
            **{name: own[name] for name in ("type", "evidences") if name in own},
            "supporting_facts": own.get("supporting_facts", []),
            "context": [(document.title, _spaced(split_into_sentences(document))) for document in question.context],
        }
        return with_kept(fields, question.extras)

    return json_array(starmap(record, enumerate(questions, 1)))


def _spaced(document: Document) -> list[str]:
    """HotpotQA's sentences each begin with the space before them."""
    ends = [0, *(end for _, end in document.bounds[:-1]), len(document.text)]
    return [document.text[start:end] for start, end in pairwise(ends)] if document.bounds else []


def _question_from(record: QuestionRecord, text: str) -> Question:
    identifier = next((given for given in (record.id, record._id, record.ID) if given is not None), None)
    topics = record.topic_entity or ()
    answers = _answers(record.answers) or _answers(record.answer)
    proofs = tuple(map(_references, record.evidence_sets or ()))
    return Question(
        text=text,
        id=None if identifier is None else str(identifier),
        answers=tuple(answer for answer, _ in answers),
        evidence_sentences=_references(record.supporting_facts or ()) or _all_of(proofs),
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
        evidence_sets=proofs,
    )


def _claim_from(record: QuestionRecord, text: str) -> Question:
    claim = _question_from(record, text)
    proofs = claim.evidence_sets or fever.evidence_sets(record.evidence)
    return replace(
        claim,
        is_claim=True,
        answers=claim.answers or fever.verdicts(record.label),
        evidence_sentences=claim.evidence_sentences or _all_of(proofs),
        evidence_sets=proofs,
    )


def _references(pairs: Iterable[tuple[str, int]]) -> tuple[SentenceReference, ...]:
    return tuple(SentenceReference(*cited) for cited in pairs)


def _all_of(proofs: Iterable[Iterable[SentenceReference]]) -> tuple[SentenceReference, ...]:
    return tuple(dict.fromkeys(cited for proof in proofs for cited in proof))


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
        "evidence_sets": [[(cited.title, cited.sentence) for cited in proof] for proof in question.evidence_sets],
    }
    form = "claim" if question.is_claim else "question"
    always = {"id": question.id, form: question.text, "answers": identified or question.answers}
    return always | {name: value for name, value in optional.items() if value}
