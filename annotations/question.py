"""A question, with whatever is known about its answer."""

from .knowledge import Document, Fact
from .sentence import Record


class SentenceReference(Record, frozen=True):
    title: str
    sentence: int


class Question(Record, frozen=True):
    text: str
    id: str | None = None
    answers: tuple[str, ...] = ()
    evidence_sentences: tuple[SentenceReference, ...] = ()
    evidence_facts: tuple[Fact, ...] = ()
    context: tuple[Document, ...] = ()  # when given, the only knowledge that a run uses
    topic_entities: tuple[str, ...] = ()  # when given, where a run starts
    kind: str | None = None  # a question set's own type, for scores by type
