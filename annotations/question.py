"""A question, with whatever is known about its answer."""

from .knowledge import Document, Fact
from .sentence import Record

VERDICTS = ("supports", "refutes", "not enough info")  # what the evidence does for a claim, in FEVER's words


class SentenceReference(Record, frozen=True):
    title: str
    sentence: int


class Question(Record, frozen=True):
    text: str
    id: str | None = None
    answers: tuple[str, ...] = ()
    evidence_sentences: tuple[SentenceReference, ...] = ()
    evidence_facts: tuple[Fact, ...] = ()
    context: tuple[Document, ...] = ()  # when given, a run uses nothing of the project's
    topic_entities: tuple[str, ...] = ()  # when given, where a run starts
    kind: str | None = None  # a question set's own type, for scores by type
    answer_ids: tuple[str, ...] = ()  # where the set gives them, one for each answer
    topic_names: tuple[str, ...] = ()  # likewise, one for each topic entity that is an identifier
    facts: tuple[Fact, ...] = ()  # when given, the only facts that a run uses
    is_claim: bool = False  # a statement to check, whose answer is one of `VERDICTS`
    # Where there are several proofs, each one's sentences. `evidence_sentences` then holds them all.
    evidence_sets: tuple[tuple[SentenceReference, ...], ...] = ()
