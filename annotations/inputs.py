"""Everything that a run depends on, besides the question."""

import math
from collections.abc import Iterable
from typing import Literal, get_args

from .errors import HoplensError
from .knowledge import Evidence, Fact
from .sentence import LAYERS, Layer, Record, Sentence, TokenRange

Sources = Literal["kb", "text", "both"]
Ranking = Literal["learned", "terms"]
Reader = Literal["hub", "own"]
Action = Literal["force", "ban", "follow", "remove", "assume", "pin", "drop", "link", "unlink", "relabel"]
# The field of an override that each action needs.
_ACTS_ON: dict[Action, str] = {
    "force": "candidate", "ban": "candidate", "follow": "candidate", "remove": "evidence", "assume": "evidence",
    "pin": "evidence", "drop": "evidence", "link": "entity", "unlink": "entity", "relabel": "analysis",
}  # fmt: skip


class Settings(Record, frozen=True, omit_defaults=False):
    """Stored whole, so that a trace keeps its meaning when a default changes."""

    sources: Sources = "both"
    top_n: int = 3  # N: candidates chosen at each step
    skip_chance: float | None = None  # α; by default the model's own
    min_gain: float = 0.5  # ξ
    max_objects: int = 200  # ζ
    object_weight: float = 1.0
    relation_weight: float = 0.5
    syntax_weight: float = 0.25
    max_hops: int = 4
    seed: int = 0
    layers: tuple[Layer, ...] = LAYERS  # of the analysis, those that the run may use
    ranking: Ranking = "learned"  # of facts and sentences
    half_the_facts: bool = False  # hides the other half, as the paper does to see what text adds
    reader: Reader = "hub"  # of the chain: the pretrained one, or the model's own answer layer

    def __post_init__(self) -> None:
        chosen = [("sources", self.sources, Sources), ("ranking", self.ranking, Ranking)]
        chosen.append(("reader", self.reader, Reader))
        for name, value, kind in chosen + [("a layer", layer, Layer) for layer in self.layers]:
            if value not in get_args(kind):
                raise HoplensError(f"{name} is {value!r}. Choose from {', '.join(get_args(kind))}.")
        if not 0 <= (self.skip_chance or 0) < 1:
            raise HoplensError(f"skip_chance is {self.skip_chance}. Give a probability under 1.")
        if min(self.top_n, self.max_hops) < 1:
            raise HoplensError(f"top_n is {self.top_n} and max_hops is {self.max_hops}. Each must be at least 1.")
        for name in ("min_gain", "max_objects", "object_weight", "relation_weight", "syntax_weight"):
            if not math.isfinite(getattr(self, name)):  # a stored trace could not hold it
                raise HoplensError(f"{name} is {getattr(self, name)}. Give a finite number.")


class Override(Record, frozen=True):
    """One intervention in a run. It changes nothing that is stored. docs/debugging.md says what each action does."""

    action: Action
    candidate: str = ""  # a `Candidate.id`
    evidence: Evidence | None = None
    entity: str = ""
    mention: TokenRange | None = None  # the words to link `entity` to, in place of their own links
    analysis: Sentence | None = None  # of the question

    def __post_init__(self) -> None:
        if self.action not in _ACTS_ON:
            raise HoplensError(f"An override's action is {self.action!r}. Choose from {', '.join(_ACTS_ON)}.")
        if not getattr(self, _ACTS_ON[self.action]) or (self.evidence and not self.evidence.text):
            raise HoplensError(f"The override {self.action!r} needs its `{_ACTS_ON[self.action]}`.")
        if self.action == "assume" and self.evidence and not self.evidence.fact:
            raise HoplensError("Only a fact can be assumed. Pin a sentence instead.")

    def replaces(self, earlier: Override) -> bool:
        """Whether both decide the same thing, so that only this one can hold."""
        field = _ACTS_ON[self.action]
        if self.action == earlier.action and self.action in ("follow", "relabel"):
            return True
        if {self.action, earlier.action} in ({"assume", "pin"}, {"assume", "drop"}):
            return False
        return field == _ACTS_ON[earlier.action] and getattr(self, field) == getattr(earlier, field)


def with_overrides(earlier: Iterable[Override], later: Iterable[Override]) -> tuple[Override, ...]:
    overrides = tuple(earlier)
    for override in later:
        overrides = (*(one for one in overrides if not override.replaces(one)), override)
    return overrides


class Revisions(Record, frozen=True):
    labels: int = 0
    knowledge: int = 0
    model: str = ""


class RunInputs(Record, frozen=True):
    settings: Settings = Settings()
    overrides: tuple[Override, ...] = ()
    annotator: str = ""  # whose corrections apply
    revisions: Revisions = Revisions()

    def candidates_to(self, *actions: Action) -> list[str]:
        return [override.candidate for override in self.overrides if override.action in actions]

    def evidence_to(self, *actions: Action) -> list[Evidence]:
        return [one.evidence for one in self.overrides if one.action in actions and one.evidence]

    @property
    def assumed_facts(self) -> list[Fact]:
        return [evidence.fact for evidence in self.evidence_to("assume") if evidence.fact]
