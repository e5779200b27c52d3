"""Everything that a run depends on, besides the question."""

from typing import Literal

from .sentence import Record

Sources = Literal["kb", "text", "both"]


class Settings(Record, frozen=True, omit_defaults=False):
    """Stored whole, so that a trace keeps its meaning when a default changes."""

    sources: Sources = "both"
    top_n: int = 3  # N: candidates chosen at each step
    skip_chance: float = 0.0  # α
    min_gain: float = 0.5  # ξ
    max_objects: int = 200  # ζ
    object_weight: float = 1.0
    relation_weight: float = 0.5
    syntax_weight: float = 0.25
    max_hops: int = 4
    seed: int = 0


class Override(Record, frozen=True):
    """Choose, or never choose, the candidate with this `Candidate.id`."""

    action: Literal["force", "ban"]
    candidate: str


class Revisions(Record, frozen=True):
    labels: int = 0
    knowledge: int = 0
    model: str = ""


class RunInputs(Record, frozen=True):
    settings: Settings = Settings()
    overrides: tuple[Override, ...] = ()
    annotator: str = ""  # whose corrections apply
    revisions: Revisions = Revisions()
