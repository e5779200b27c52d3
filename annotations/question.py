"""A question, with whatever is known about its answer."""

from collections.abc import Mapping

from msgspec.structs import replace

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
    extras: str = ""  # the other fields that its file gave it, as a JSON object


def with_citations_moved(question: Question, title: str, new_title: str, moved_to: Mapping[int, range]) -> Question:
    """`moved_to` gives, for each old position in the document `title`, the new ones that hold its text."""

    def moved(references: tuple[SentenceReference, ...]) -> tuple[SentenceReference, ...]:
        found = (
            SentenceReference(new_title, position) if old.title == title else old
            for old in references
            for position in (old.title == title and moved_to.get(old.sentence)) or [old.sentence]
        )
        return tuple(dict.fromkeys(found))

    proofs = tuple(map(moved, question.evidence_sets))
    return replace(question, evidence_sentences=moved(question.evidence_sentences), evidence_sets=proofs)
