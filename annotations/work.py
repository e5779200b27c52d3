"""One annotator's work on one sentence."""

from collections.abc import Iterator
from typing import Literal, get_args

from .knowledge import Fact
from .question import SentenceReference
from .sentence import Layer, Record, Sentence

Status = Literal["new", "edited", "accepted", "skipped"]
SideEffectKind = Literal["label set", "retirement", "document", "question"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Supervision(Record, frozen=True):
    """What an annotator says of a question: its answers, and the evidence for them."""

    answers: tuple[str, ...] = ()
    evidence_sentences: tuple[SentenceReference, ...] = ()
    evidence_facts: tuple[Fact, ...] = ()


class Work(Record, frozen=True):
    sentence: Sentence
    status: Status = "new"
    flag: str | None = None  # the comment, which may be empty
    edited: bool = False  # skipping or flagging alone leaves the labels to the model
    supervision: Supervision | None = None  # only in the version whose edit changed it

    @property
    def is_correction(self) -> bool:
        """Whether a person stands behind any of it, so that a run must use it in place of its own analysis."""
        given = (confidence is None for _, _, confidence in label_uses(self.sentence))
        return self.edited or bool(self.sentence.confirmed) or any(given)


class SideEffect(Record, frozen=True):
    """A change that an action made outside sentences' labels, with both states as JSON, so that it can be undone."""

    kind: SideEffectKind
    key: str
    before: str
    after: str


def label_uses(sentence: Sentence) -> Iterator[tuple[Layer, str, float | None]]:
    """The layer, name and confidence of each label."""
    for span in sentence.entities:
        yield "entities", span.label, span.confidence
    for relation in sentence.relations:
        yield "relations", relation.label, relation.confidence
    for span in sentence.constituents:
        yield "constituents", span.label, span.confidence
    for token in sentence.tokens:
        if token.pos is not None:
            yield "pos", token.pos, token.pos_confidence
        if token.dependency is not None:
            yield "dependencies", token.dependency, token.head_confidence
