"""Makes a stage's lessons: here, or in other processes where an accelerator would otherwise wait for them."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import torch

from ..processes import results_in_order
from .mixture import LANES, Mixture
from .recipe import TaskName
from .tasks import Lesson

AHEAD = 96  # lessons
FROM_RUNS = ("reasoning", "reading runs")  # these take seconds a batch, and the others a tenth of that
LARGE_SHARE = 0.1  # of a stage's batches
_mixture: Mixture  # a helper process's own


class Turn(NamedTuple):
    task: TaskName
    number: int  # among the task's batches in this stage
    seed: str


class Feeder:
    """Gives the same lessons with helpers as without. Each helper serves one task, and loads that task's data alone."""

    def __init__(self, make_mixture: Callable[[], Mixture], with_helpers: bool) -> None:
        self._make_mixture, self._with_helpers = make_mixture, with_helpers
        self.mixture = make_mixture()
        self._helpers: dict[TaskName, list[ProcessPoolExecutor]] = {}

    def lessons(self, start: Path, turns: Sequence[Turn]) -> Iterator[Lesson]:
        """`start` holds the weights as they stood when the stage began."""
        if not self._with_helpers:
            yield from (_lesson(start, turn, self.mixture) for turn in turns)
            return
        for task, count in Counter[TaskName](turn.task for turn in turns).items():
            helpers = self._helpers.setdefault(task, [])
            wanted = LANES if task in FROM_RUNS else 2 if count / len(turns) > LARGE_SHARE else 1
            helpers += (self._helper() for _ in range(wanted - len(helpers)))
        serving = (self._helpers[turn.task][turn.number % len(self._helpers[turn.task])] for turn in turns)
        futures = (helper.submit(_lesson, start, turn) for helper, turn in zip(serving, turns, strict=True))
        yield from results_in_order(futures, AHEAD)

    def close(self) -> None:
        for helpers in self._helpers.values():
            for helper in helpers:
                helper.shutdown(wait=False, cancel_futures=True)

    def _helper(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, get_context("spawn"), _begin, (self._make_mixture,))


def _begin(make_mixture: Callable[[], Mixture]) -> None:
    global _mixture
    torch.set_num_threads(1)
    _mixture = make_mixture()


def _lesson(start: Path, turn: Turn, mixture: Mixture | None = None) -> Lesson:
    return (mixture or _mixture).lesson(turn.task, turn.number, random.Random(turn.seed), start)
