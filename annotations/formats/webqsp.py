"""WebQuestionsSP: its whole file, or its records alone."""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from ..identifiers import as_id
from ..question import Question
from .json_records import first_keys, read_records
from .source import Source

_EXAMPLE = '{"QuestionId": "q1", "RawQuestion": "who…?", "Parses": [{"Answers": [{"AnswerArgument": "m.01"}]}]}'


class _Answer(Struct):
    AnswerArgument: str
    EntityName: str | None = None


class _Parse(Struct):
    TopicEntityMid: str | None = None
    TopicEntityName: str | None = None
    Answers: list[_Answer] = []


class _Record(Struct):
    QuestionId: str | None = None
    RawQuestion: str | None = None
    ProcessedQuestion: str | None = None
    Parses: list[_Parse] = []
    Questions: list[_Record] | None = None


def recognises(source: Source) -> bool:
    return bool(first_keys(source) & {"RawQuestion", "Questions"})


def read(source: Source) -> Iterator[Question]:
    def questions(record: _Record) -> list[Question]:
        records = [record] if record.Questions is None else record.Questions
        made = list(map(_question, records))
        source.losses["parses' queries and comments"] += sum(len(one.Parses) for one in records)
        return made

    return chain.from_iterable(read_records(source, _Record, questions, _EXAMPLE))


def _question(record: _Record) -> Question:
    """Any parse's answers are right. The run starts from the first one's topic."""
    if not (text := record.RawQuestion or record.ProcessedQuestion):
        raise ValueError("it has no `RawQuestion`")
    answers = {one.AnswerArgument: one.EntityName for parse in record.Parses for one in parse.Answers}
    topics = [(p.TopicEntityMid, p.TopicEntityName or "") for p in record.Parses if p.TopicEntityMid][:1]
    return Question(
        text,
        record.QuestionId,
        tuple(name or argument for argument, name in answers.items()),
        topic_entities=tuple(as_id(identifier) for identifier, _ in topics),
        answer_ids=tuple(as_id(key) if as_id(key) != key else "" for key in answers) if any(answers.values()) else (),
        topic_names=tuple(name for _, name in topics),
    )
