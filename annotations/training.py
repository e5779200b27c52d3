"""A training on a project's own labels: what was asked for, how it is going, and what came of it."""

from typing import Literal

from .sentence import Record

# "quick" tunes heads, "full" the encoder too, and "check" looks for likely mistakes and leaves no model.
Mode = Literal["quick", "full", "check"]
State = Literal["starting", "running", "done", "cancelled", "failed"]


class Score(Record, frozen=True):
    """In per cent: of the version that was in use, and of the new one."""

    name: str
    items: int
    before: float
    after: float | None = None


class Training(Record, frozen=True):
    mode: Mode
    labels: str  # whose
    made_at: float  # seconds since the epoch
    last_action: int = 0  # the latest edit that it can have seen
    state: State = "starting"
    activity: str = ""  # what it is busy with or, once it has failed, why
    share_done: float = 0.0
    losses: dict[str, tuple[float, ...]] = {}  # by what is being learnt
    taught: dict[str, int] = {}  # how many examples, by layer, "answers" and "evidence"
    new_labels: tuple[str, ...] = ()
    compared_with: int = 0  # a version
    scores: tuple[Score, ...] = ()
    seconds: float = 0.0

    @property
    def is_under_way(self) -> bool:
        return self.state in ("starting", "running")

    @property
    def is_version(self) -> bool:
        return self.state == "done" and self.mode != "check"

    @property
    def worse(self) -> list[Score]:
        return [score for score in self.scores if score.after is not None and score.after < score.before]
