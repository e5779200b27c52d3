"""The trace of a run. It stands alone: every view draws it, and needs nothing else."""

from typing import Literal

from .inputs import Reader, RunInputs
from .knowledge import DocumentSentence, Evidence, Hop
from .question import Question
from .sentence import Record, Sentence, TokenRange

TRACE_FORMAT = 2

Queue = Literal["object", "relation", "syntax"]
Lane = Literal["entity", "noun", "verb", "question word", "adjective", "comparative", "superlative"]
Verdict = Literal["chosen", "forced", "banned", "skipped", "outranked", "too little gain"]
StopReason = Literal["nothing linked", "low gain", "queue full", "no candidates"]
# A choice is one of the question's own options. For a claim, yes, no and none stand for the three verdicts.
AnswerType = Literal["span", "entity", "yes", "no", "choice", "none"]
# How a document was found: with the question, on a path, by a name, by shared words, or by an override.
Way = Literal["given", "path", "name", "words", "pinned"]


class Link(Record, frozen=True):
    """A mention in the question, tied to an entity that expansion starts from."""

    entity: str
    mention: TokenRange | None  # none for a given topic entity that the question does not spell out
    score: float


class QueueEntry(Record, frozen=True):
    """An item of the object queue or, with `ends`, a link between two items. Its id is its place in the trace."""

    queue: Queue
    label: str  # an item's text, or a link's relation or dependency
    lane: Lane | None = None
    ends: tuple[int, int] | None = None
    tokens: TokenRange | None = None  # where the question holds the item
    own: bool = False  # the question's own entries are the ones that count as coverage
    step: int = 0  # when it joined the queue


class Match(Record, frozen=True):
    entry: int
    score: float


class Gain(Record, frozen=True):
    """Weighted counts by queue, and the entries counted."""

    objects: float = 0.0
    relations: float = 0.0
    syntax: float = 0.0
    entries: tuple[int, ...] = ()

    @property
    def total(self) -> float:
        return self.objects + self.relations + self.syntax


class Candidate(Record, frozen=True):
    """All the entities that one relation path reaches, as a single decision."""

    id: str
    parent: str  # the node that it extends
    start: str
    path: tuple[Hop, ...]
    probability: float
    gain: Gain
    matches: tuple[Match, ...]
    verdict: Verdict


class Node(Record, frozen=True):
    """A linked entity, or the members of a chosen candidate, whose id it shares."""

    id: str
    members: tuple[str, ...]
    parent: str | None = None
    hop: Hop | None = None
    edges: tuple[tuple[int, int], ...] = ()  # from a place in the parent's members to a place in these
    sentences: tuple[DocumentSentence, ...] = ()  # where text states the hop
    truncated: bool = False  # the hop reaches more entities than were kept
    values: tuple[tuple[str, str], ...] = ()  # what an operator found for each entity that it weighed
    stated_by: tuple[int | None, ...] = ()  # beside `sentences`: each edge's place in them, or none for a fact


class Step(Record, frozen=True):
    """Step 0 links the question; each later one scores the frontier and chooses from it."""

    candidates: tuple[Candidate, ...]
    nodes: tuple[Node, ...]
    visited: tuple[int, ...]  # an entry stands here once for each visit
    coverage: float


class Proposal(Record, frozen=True):
    """An entity that the reasoner put forward, with the path that carried its score."""

    entity: str
    score: float
    nodes: tuple[str, ...]  # the best that holds it, from each mention that leads to it
    path: tuple[Evidence, ...]
    link: float = 0.0  # the QA link's log-odds for it, against the best


class Passage(Record, frozen=True):
    """A document of which some was read."""

    document: int
    title: str
    hop: int
    way: Way
    source: DocumentSentence | None = None  # what led to it, where the question did not
    sentences: int = 0
    probability: float = 0.0  # of its likeliest sentence being evidence, at the screening


class Pick(Record, frozen=True):
    """One step of the evidence chain."""

    evidence: int | None  # an index into `Trace.pool`; none ends the chain
    probabilities: tuple[float, ...]  # of each of the pool, then of ending
    attention: tuple[float, ...]  # over the question's tokens


class Answer(Record, frozen=True):
    text: str
    score: float
    entity: str | None = None  # as the nodes name it
    id: str | None = None  # where the knowledge has an identifier for it


class Trace(Record, frozen=True):
    format: int
    question: Question
    inputs: RunInputs
    analysis: Sentence
    links: tuple[Link, ...] = ()
    entries: tuple[QueueEntry, ...] = ()
    steps: tuple[Step, ...] = ()
    stop_reason: StopReason | None = None
    proposals: tuple[Proposal, ...] = ()
    pool: tuple[Evidence, ...] = ()
    picks: tuple[Pick, ...] = ()
    type_probabilities: dict[AnswerType, float] = {}
    answer_type: AnswerType | None = None
    answers: tuple[Answer, ...] = ()
    no_answer: str | None = None  # why there is none
    operator_inputs: tuple[Evidence, ...] = ()  # in place of a chain, where an operator gave the answer
    passages: tuple[Passage, ...] = ()  # the pool's sentences are the likeliest of these
    reader: Reader | None = None  # what read the chain, if anything did
    is_claim: bool = False  # given as one, or worded as one
    surroundings: tuple[DocumentSentence, ...] = ()  # the picked sentences, among their neighbours
    left_out: tuple[Evidence, ...] = ()  # picked at first, but not when the chain was weighed alone

    @property
    def evidence(self) -> list[Evidence]:
        """The chain, in the order picked; or all that the operators weighed."""
        return list(self.operator_inputs) or [
            self.pool[pick.evidence] for pick in self.picks if pick.evidence is not None
        ]
