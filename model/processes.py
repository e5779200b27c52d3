"""Sharing work among the processes that `torchrun` or `accelerate launch` has started. Alone, a process does it all."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import timedelta
from itertools import batched, chain
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor

PATIENCE = timedelta(hours=24)  # the first process may be training a teacher


class Processes:
    def __init__(self, count: int = 1, rank: int = 0) -> None:
        self.count, self.rank, self.is_first = count, rank, rank == 0

    def in_turns[Item, Result](
        self, work: Callable[[Iterable[Item]], Iterable[Result]], items: Iterable[Item], size: int
    ) -> Iterator[Result]:
        """Each process works on `size` items of a round, and all get all the results, in order."""
        if self.count == 1:
            yield from work(items)
            return
        from accelerate.utils import gather_object

        for round_ in batched(items, size * self.count, strict=False):
            share = -(-len(round_) // self.count)
            yield from gather_object(list(work(round_[self.rank * share : (self.rank + 1) * share])))

    def sum_gradients(self, weights: Sequence[Tensor]) -> None:
        """A weight that no process has reached keeps none, so that the optimiser leaves it alone."""
        if self.count == 1:
            return
        import torch
        from torch.distributed import all_reduce

        all_reduce(reached := torch.tensor([weight.grad is not None for weight in weights], dtype=torch.int32))
        moved = [weight for weight, count in zip(weights, reached.tolist(), strict=True) if count]
        gradients = (torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in moved)
        all_reduce(total := torch.cat([one.flatten() for one in chain(gradients, [torch.zeros(0)])]))
        for weight, gradient in zip(moved, total.split([weight.numel() for weight in moved]), strict=True):
            weight.grad = gradient.view_as(weight)

    def wait(self) -> None:
        if self.count > 1:
            from accelerate import PartialState

            PartialState().wait_for_everyone()


ALONE = Processes()


def results_in_order[Result](futures: Iterable[Future[Result]], ahead: int) -> Iterator[Result]:
    """`futures` starts each as it is taken, so that only so many are under way."""
    coming: deque[Future[Result]] = deque()
    for future in futures:
        coming.append(future)
        if len(coming) > ahead:
            yield coming.popleft().result()
    yield from (future.result() for future in coming)


@contextmanager
def joined(on_processor: bool) -> Iterator[Processes]:
    """Every process that was started with this one must call it."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ALONE
        return
    import torch
    from accelerate import PartialState

    state = PartialState(cpu=on_processor or not torch.accelerator.is_available(), timeout=PATIENCE)
    yield Processes(state.num_processes, state.process_index)
    state.wait_for_everyone()
    state.destroy_process_group()
