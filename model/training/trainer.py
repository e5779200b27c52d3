"""The training loop. It is seeded by step, so a resumed training goes on exactly as an unbroken one would."""

import random
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from ...annotations import HoplensError
from ..network.hub_reader import HubReader
from ..network.network import Network
from ..processes import ALONE, Processes
from .feeding import Turn
from .partner import Partner
from .recipe import LOSS_WEIGHTS, Recipe, Stage, TaskName
from .tasks import Lesson, Losses

Watcher = Callable[[float, Mapping[str, float]], None]  # hears the share that is done, and the step's losses
WARM_UP = 0.04
console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


class Trainer:
    """Runs one stage. `checkpoint` holds the network and optimiser after the last saved step."""

    def __init__(
        self, network: Network | HubReader, recipe: Recipe, number: int, checkpoint: Path | None = None,
        start: Sequence[str] = (), processes: Processes = ALONE,
    ) -> None:  # fmt: skip
        """`start` names the weights that the training began with."""
        self.network, self.recipe, self.number, self.checkpoint = network, recipe, number, checkpoint
        self.start, self.processes = start, processes
        self.weights: dict[str, float] = dict((LOSS_WEIGHTS | recipe.weights).items())
        self.stage: Stage = recipe.stages[number]
        encoder = list(network.tunable_encoder_weights().values())
        heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.transformer")]
        upper = set(network.encoder.upper_layers().parameters())
        for weight in (*encoder, network.encoder.layer_mix):
            weight.requires_grad_(self.stage.encoder_rate > 0 and (weight in upper or not self.stage.upper_layers_only))
        self._tuned = encoder + heads
        self.optimizer = torch.optim.AdamW([{"params": encoder}, {"params": heads}], betas=(0.9, 0.98), fused=True)
        self._recent: dict[str, deque[torch.Tensor]] = defaultdict(lambda: deque(maxlen=30))

    def run(self, lessons_for: Callable[[Sequence[Turn]], Iterable[Lesson]], watch: Watcher | None = None) -> None:
        turns = _turns(self.stage, f"{self.recipe.seed} {self.number}")
        first = saved = self._resume()
        self.processes.wait()  # or the first might save before another has looked
        if first == len(turns):
            return
        started, title = time.monotonic(), f"Stage {self.number + 1} of {len(self.recipe.stages)}"
        steps = range(first, len(turns)) if watch else _shown(title, first, len(turns))
        together, count, rank = self.recipe.batches_a_step, self.processes.count, self.processes.rank
        lessons = iter(lessons_for(turns[first + rank :: count]))
        self.network.train()
        with closing(partner) if (partner := self._partner()) else nullcontext():
            for step in steps:
                done, is_own = step + 1, step % count == rank
                backward = partial(_backward, next(lessons) if is_own else _nothing, turns[step].seed, self.weights)
                if partner and turns[step].task == self.stage.beside:
                    partner.start(backward)
                else:
                    self._note(losses := backward(self.network))
                    if done % together and done < len(turns):
                        continue
                    self._learn(progress=step / len(turns))
                    if watch:
                        watch(done / len(turns), {part: float(loss) for part, loss in losses.items()})
                if partner and partner.is_busy:
                    if done < len(turns) and turns[done].task != self.stage.beside:
                        continue  # a checkpoint must not leave out work that is under way
                    self._note(partner.finish())
                    self._learn(progress=step / len(turns))
                is_due = done - saved >= self.recipe.checkpoint_every or done == len(turns)
                if self.checkpoint and is_due and self.processes.is_first:
                    self._save(self.checkpoint, saved := done)
                    left = (time.monotonic() - started) / (done - first) * (len(turns) - done)
                    figures = ", ".join(f"{part} {sum(s) / len(s):.3f}" for part, s in sorted(self._recent.items()))
                    console.print(f"{title}, {done}/{len(turns)}, {left / 60:.0f} min left: {figures}")

    def _partner(self) -> Partner | None:
        is_shared = self.stage.beside in self.stage.batches and len(self.stage.batches) > 1
        is_shared = is_shared and self.recipe.batches_a_step == 1
        if not (is_shared and self.checkpoint and self.network.encoder.layer_mix.is_cpu):
            return None
        return Partner(self.network, self.checkpoint.with_suffix(".exchange"))

    def _learn(self, progress: float) -> None:
        self.processes.sum_gradients(self._tuned)
        share = min(0.02 + progress / WARM_UP, 1, (1 - progress) / 0.6)
        for group, rate in zip(
            self.optimizer.param_groups, (self.stage.encoder_rate, self.stage.head_rate), strict=True
        ):
            group["lr"] = rate * share
        torch.nn.utils.clip_grad_norm_(self._tuned, 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _note(self, losses: Losses) -> None:
        for part, loss in losses.items():
            self._recent[part].append(loss)

    @property
    def _origin(self) -> str:
        """What led here. Later stages may change without spoiling this one's checkpoint."""
        so_far = replace(self.recipe, stages=self.recipe.stages[: self.number + 1], checkpoint_every=1)
        return msgspec.json.encode([self.start, so_far]).decode()

    def _save(self, checkpoint: Path, steps: int) -> None:
        tensors = {f"network/{name}": weight.cpu() for name, weight in self.network.state_dict().items()}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in state.items()}
        unfinished = checkpoint.with_suffix(".partial")
        save_file(tensors, unfinished, metadata={"steps": str(steps), "origin": self._origin})
        unfinished.replace(checkpoint)

    def _resume(self) -> int:
        if not (self.checkpoint and self.checkpoint.exists()):
            return 0
        with safe_open(self.checkpoint, "pt") as file:
            metadata = file.metadata()
        if metadata["origin"] != self._origin:
            raise HoplensError(f"{self.checkpoint} comes from another recipe. Name another folder with --checkpoints.")
        weights, state = {}, defaultdict(dict)
        for key, tensor in load_file(self.checkpoint).items():
            owner, *place = key.split("/")
            if owner == "network":
                weights[place[0]] = tensor
            else:
                state[int(place[0])][place[1]] = tensor
        self.network.load_state_dict(weights)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
        return int(metadata["steps"])


def _nothing(_: torch.nn.Module) -> Losses:
    """In place of another process's lesson."""
    return {}


def _backward(lesson: Lesson, seed: str, weights: Mapping[str, float], network: torch.nn.Module) -> Losses:
    torch.manual_seed(random.Random(seed).getrandbits(32))
    if losses := lesson(network):
        torch.stack([weights.get(part, 1.0) * loss for part, loss in losses.items()]).sum().backward()
    return {part: loss.detach() for part, loss in losses.items()}


def _shown(title: str, first: int, steps: int) -> Iterator[int]:
    """The steps that are left, with a bar where there is a terminal."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield from progress.track(range(first, steps), steps, first, description=title)


def _turns(stage: Stage, seed: str) -> list[Turn]:
    """Each task's batches, spread evenly over the stage."""
    spread: list[tuple[float, TaskName, int]] = [
        ((number + 0.5) / count, task, number) for task, count in stage.batches.items() for number in range(count)
    ]
    return [Turn(task, number, f"{seed} {step}") for step, (_, task, number) in enumerate(sorted(spread))]
