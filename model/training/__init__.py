"""Training the model from a pretrained encoder and a folder of public data."""

from pathlib import Path

import torch
from msgspec.structs import replace

from ...annotations import HoplensError
from ..hub import encoder_folder
from ..network.network import Network
from .mixture import Mixture
from .recipe import DEFAULT_RECIPE, read_recipe
from .trainer import Trainer


def train(
    data: Path, output: Path, recipe: Path | None = None, encoder: str | None = None, checkpoints: Path | None = None
) -> None:
    """Goes on from `checkpoints` when they hold an unfinished training of the same recipe."""
    if not data.is_dir():
        raise HoplensError(f"There is no data folder {data}. docs/training.md says what it should hold.")
    if not output.parent.is_dir():
        raise HoplensError(f"There is no folder {output.parent} to write the weights to. Create it first.")
    plan = read_recipe(recipe or DEFAULT_RECIPE)
    plan = replace(plan, model=replace(plan.model, encoder=encoder or plan.model.encoder))
    checkpoints = checkpoints or output.with_name(f"{output.stem}-checkpoints")
    checkpoints.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(plan.seed)
    network = Network(plan.model, encoder_folder(plan.model.encoder))
    mixture = Mixture(network, data, plan.seed)
    for number in range(len(plan.stages)):
        mixture.begin_stage(checkpoints / f"stage-{number + 1}-start.safetensors")
        Trainer(network, plan, number, checkpoints / f"stage-{number + 1}.safetensors").run(mixture.task)
    network.save(output)
