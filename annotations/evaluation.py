"""A question set's run: what was asked for, and what became of each question."""

from .diagnosis import Stage
from .inputs import Settings
from .sentence import Record


class Plan(Record, frozen=True):
    question_set: str
    settings: Settings
    weights: str  # a file's name, or empty for the project's own model
    questions: int
    made_at: float  # seconds since the epoch


class Outcome(Record, frozen=True):
    question: str
    kind: str | None
    expected: tuple[str, ...]
    answers: tuple[str, ...]
    scores: dict[str, float]  # from 0 to 1
    stage: Stage  # that lost the answer
