"""Training the model from a pretrained encoder and a folder of public data."""

from collections.abc import Collection
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace

from ...annotations import HoplensError
from ..hub import encoder_folder
from ..network.network import network_for
from ..processes import ALONE, Processes
from ..runtime.model import load_model
from ..runtime.weights import SHIPPED_WEIGHTS, read_config, versions
from .calibration import fitted_calibration
from .devices import accelerator, moved
from .distillation import teach
from .feeding import Feeder
from .mixture import Mixture
from .recipe import DEFAULT_PRESET, read_recipe, with_tasks
from .trainer import Trainer, console


def train(
    data: Path,
    output: Path,
    recipe: Path | str | None = None,
    encoder: str | None = None,
    checkpoints: Path | None = None,
    *,
    start: Path | str | None = None,
    only: Collection[str] = (),
    without: Collection[str] = (),
    processes: Processes = ALONE,
) -> None:
    """Goes on from `checkpoints` when they hold an unfinished training of the same recipe.

    `recipe` is a preset's name or a file. `start` is a weights file to train on from, or "shipped".
    """
    if not data.is_dir():
        raise HoplensError(f"There is no data folder {data}. docs/training.md says what it should hold.")
    if not output.parent.is_dir():
        raise HoplensError(f"There is no folder {output.parent} to write the weights to. Create it first.")
    plan = with_tasks(read_recipe(recipe or DEFAULT_PRESET), only, without)
    first = SHIPPED_WEIGHTS if start == "shipped" else Path(start) if start else None
    model = read_config(first) if first else plan.model
    plan = replace(plan, model=replace(model, encoder=encoder or model.encoder, calibration={}))
    folder = encoder_folder(plan.model.encoder)
    checkpoints = checkpoints or output.with_name(f"{output.stem}-checkpoints")
    checkpoints.mkdir(parents=True, exist_ok=True)
    device = accelerator()
    console.print(f"Training on {'the processor' if device is None else device}.")
    if plan.batches_a_step % processes.count:
        plan = replace(plan, batches_a_step=plan.batches_a_step + -plan.batches_a_step % processes.count)
        console.print(f"For {processes.count} processes, batches_a_step is {plan.batches_a_step}.")
    if processes.is_first and any(task.startswith("taught") for stage in plan.stages for task in stage.batches):
        teach(data, plan, checkpoints)

    torch.manual_seed(plan.seed)
    network = network_for(plan.model, folder)
    if first and (lacking := network.load(first, partly=True)):
        console.print(f"New in: {', '.join(dict.fromkeys(name.partition('.')[0] for name in lacking))}.")
    network = moved(network)
    feeder = Feeder(partial(Mixture, data, plan, checkpoints), with_helpers=device is not None)
    with closing(feeder), device or nullcontext():  # tensors are then made there
        for number in range(len(plan.stages)):
            so_far = checkpoints / f"stage-{number + 1}-start.safetensors"
            if processes.is_first:
                network.save(so_far)
            processes.wait()
            checkpoint = checkpoints / f"stage-{number + 1}.safetensors"
            trainer = Trainer(network, plan, number, checkpoint, versions(first) if first else (), processes)
            trainer.run(partial(feeder.lessons, so_far))

    if not processes.is_first:
        return
    if not plan.model.reader_rank:
        console.print("Calibrating the confidences.")
        network.save(uncalibrated := checkpoints / "uncalibrated.safetensors")
        calibration = fitted_calibration(load_model(uncalibrated), feeder.mixture.analysis.validation())
        network.config = replace(plan.model, calibration=calibration)
    network.save(output)
