"""A recipe: the stages of a training, and how many batches of each task they mix."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec.structs import replace

from ...annotations import HoplensError
from ...annotations.sentence import Record
from ..config import ModelConfig

PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
DEFAULT_PRESET = "fast"
TaskName = Literal[
    "trees", "entities", "relations", "similarity", "link", "paths", "text paths", "reading", "answers",
    "reasoning", "reading runs", "taught text", "taught questions",
]  # fmt: skip
LossName = Literal[
    "pos", "features", "heads", "dependencies", "phrases", "tree margin", "entities", "relations", "similarity",
    "ranking sentences", "link", "paths", "missing hop", "screening", "sentences", "evidence", "coverage",
    "answer type", "span", "ranking",
]  # fmt: skip
Positive = Annotated[int, msgspec.Meta(gt=0)]
# Each loss's weight in the joint loss, where it is not 1 and the recipe gives none.
LOSS_WEIGHTS: dict[LossName, float] = {
    "pos": 1.5, "entities": 1.5, "tree margin": 0.1, "relations": 0.7, "link": 0.5, "paths": 0.5, "missing hop": 0.2,
    "screening": 0.3, "sentences": 0.2, "evidence": 0.4, "coverage": 0.05, "answer type": 0.6, "span": 0.25,
}  # fmt: skip


class Stage(Record, frozen=True, forbid_unknown_fields=True):
    batches: dict[TaskName, Positive]
    head_rate: float
    encoder_rate: float = 0.0  # zero leaves the encoder alone
    upper_layers_only: bool = False  # leaves alone what the analysis runs on, and takes half the time
    beside: TaskName | None = None  # on a processor, a second process runs this task meanwhile


class LargerTeacher(Record, frozen=True, forbid_unknown_fields=True):
    """Trained first, to label what the two `taught` tasks learn from."""

    encoder: str
    stage: Stage
    batch_size: Annotated[int, msgspec.Meta(ge=4)] = 36
    copies: Positive = 1  # each from another seed. Their mean is better than any one


class Teachers(Record, frozen=True, forbid_unknown_fields=True):
    entities: str | None = None  # a token classifier, on huggingface.co or in a folder
    syntax: str | None = None  # an installed spaCy pipeline
    larger: LargerTeacher | None = None


class Recipe(Record, frozen=True, forbid_unknown_fields=True):
    stages: tuple[Stage, ...]
    model: ModelConfig = ModelConfig()
    teachers: Teachers = Teachers()
    weights: dict[LossName, float] = {}
    batch_size: Annotated[int, msgspec.Meta(ge=4)] = 36  # in short questions; longer examples come in fewer
    batches_a_step: Positive = 1  # which several processes share
    pool_words: Positive | None = None  # cuts a reading question's pool down, which a processor needs
    seed: int = 0
    checkpoint_every: Positive = 100

    def __post_init__(self) -> None:
        if self.model.reader_rank and any(set(stage.batches) - {"answers"} for stage in self.stages):
            raise ValueError("a hub reader learns from the task `answers` alone")


def read_recipe(name: Path | str) -> Recipe:
    """A preset's name, or a file."""
    path = PRESETS.get(str(name), Path(name))
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Recipe)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise HoplensError(
            f"{path} is not a recipe: {error}. Name {' or '.join(PRESETS)}, or a file as docs/training.md shows."
        ) from error


def with_tasks(recipe: Recipe, only: Collection[str], without: Collection[str]) -> Recipe:
    """An empty `only` stands for all tasks. A stage that is left with none goes."""
    if unknown := [name for name in (*only, *without) if name not in get_args(TaskName)]:
        raise HoplensError(f"There is no task {unknown[0]!r}. Choose from: {', '.join(get_args(TaskName))}.")
    kept = set(only or get_args(TaskName)) - set(without)
    stages = [replace(s, batches={task: n for task, n in s.batches.items() if task in kept}) for s in recipe.stages]
    if not any(stage.batches for stage in stages):
        raise HoplensError("The recipe has none of the tasks that are left switched on.")
    return replace(recipe, stages=tuple(stage for stage in stages if stage.batches))
