"""Tells the database how a training is going, and learns from it when the training has been cancelled."""

import time
from collections.abc import Callable, Mapping
from statistics import mean
from typing import TYPE_CHECKING, Any

from ...db.trainings import TrainingStore

if TYPE_CHECKING:
    from ...model.training.trainer import Watcher

POINTS = 40  # of a loss curve


class CancelledError(Exception):
    pass


class Progress:
    def __init__(self, store: TrainingStore, number: int, tell: Callable[[str], None]) -> None:
        self._store, self._number, self._tell = store, number, tell
        self._losses: dict[str, tuple[float, ...]] = {}
        self._started = time.monotonic()

    def note(self, **changes: Any) -> None:
        if not self._store.advance(self._number, seconds=time.monotonic() - self._started, **changes):
            raise CancelledError

    def begin(self, activity: str, share_done: float) -> None:
        self._tell(activity)
        self.note(state="running", activity=activity, share_done=share_done)

    def watcher(self, name: str, start: float, end: float) -> Watcher:
        """For a part of the work that takes the training from the share `start` to `end`."""
        recent: list[float] = []
        self._losses[name], told = (), time.monotonic()

        def watch(done: float, losses: Mapping[str, float]) -> None:
            nonlocal told
            recent.append(sum(losses.values()))
            if done * POINTS >= len(self._losses[name]) + 1:
                self._losses[name] += (round(mean(recent), 4),)
                recent.clear()
            if done == 1 or time.monotonic() - told > 1:
                told = time.monotonic()
                self.note(losses=self._losses, share_done=start + done * (end - start))

        return watch
