"""Everything that a run depends on, besides the question."""

from typing import Literal, get_args

from .errors import HoplensError
from .sentence import LAYERS, Layer, Record

Sources = Literal["kb", "text", "both"]
Ranking = Literal["learned", "terms"]
Reader = Literal["hub", "own"]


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
