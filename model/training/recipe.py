"""A recipe: the stages of a training, and how many batches of each task they mix."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ...annotations import HoplensError
from ...annotations.sentence import Record
from ..config import ModelConfig

DEFAULT_RECIPE = Path(__file__).with_name("recipe.toml")
TaskName = Literal["trees", "entities", "paths", "reading", "reasoning", "reading runs"]


class Stage(Record, frozen=True, forbid_unknown_fields=True):
    batches: dict[TaskName, Annotated[int, msgspec.Meta(gt=0)]]
    head_rate: float
    encoder_rate: float = 0.0  # zero leaves the encoder alone


class Recipe(Record, frozen=True, forbid_unknown_fields=True):
    stages: tuple[Stage, ...]
    model: ModelConfig = ModelConfig()
    seed: int = 0
    checkpoint_every: Annotated[int, msgspec.Meta(gt=0)] = 100


def read_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Recipe)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise HoplensError(f"{path} is not a recipe: {error}. docs/training.md shows the form.") from error
