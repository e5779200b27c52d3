"""A second process that works out one task's gradients while the first trains on the others.

Two processes get about a third more out of two cores than one process with two threads.
"""

from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ..config import ModelConfig
from ..hub import encoder_folder
from ..network.hub_reader import HubReader
from ..network.network import Network, network_for
from .tasks import Losses

Backward = Callable[[nn.Module], Losses]  # leaves gradients on the network, and returns the losses
_network: nn.Module  # the second process's own
_gradients: dict[str, Tensor]


class Partner:
    """Takes half of the threads until it is closed. Weights and gradients cross through the file `exchange`."""

    def __init__(self, network: Network | HubReader, exchange: Path) -> None:
        self._weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self._exchange, self._threads = exchange, torch.get_num_threads()
        shapes = {name: weight.shape for name, weight in self._weights.items()}
        self._sent, self._gradients = _mapped(exchange, shapes)
        half = max(1, self._threads // 2)
        torch.set_num_threads(half)
        frozen = {name: w.detach().numpy() for name, w in network.named_parameters() if name not in shapes}
        setting = (network.config, exchange, shapes, frozen, half)
        self._process = ProcessPoolExecutor(1, get_context("spawn"), _begin, setting)
        self._work: Future[tuple[dict[str, float], list[str]]] | None = None

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def start(self, backward: Backward) -> None:
        """On the weights as they are now."""
        for name, weight in self._weights.items():
            self._sent[name].copy_(weight.detach())
        self._work = self._process.submit(_work, backward)

    def finish(self) -> Losses:
        """As if the `backward` that was started had run here."""
        assert self._work
        (losses, reached), self._work = self._work.result(), None
        for name in reached:
            self._weights[name].grad = self._gradients[name]
        return {part: torch.tensor(loss) for part, loss in losses.items()}

    def close(self) -> None:
        self._process.shutdown(cancel_futures=True)
        torch.set_num_threads(self._threads)
        del self._sent, self._gradients
        self._exchange.unlink()


def _mapped(exchange: Path, shapes: dict[str, torch.Size]) -> list[dict[str, Tensor]]:
    """The weights, and their gradients. A file, because containers have too little shared memory."""
    sizes = [shape.numel() for shape in shapes.values()]
    halves = torch.from_file(str(exchange), shared=True, size=2 * sum(sizes)).chunk(2)
    return [{n: part.view(shapes[n]) for n, part in zip(shapes, half.split(sizes), strict=True)} for half in halves]


def _begin(
    config: ModelConfig, exchange: Path, shapes: dict[str, torch.Size], frozen: dict[str, np.ndarray], threads: int
) -> None:
    global _network, _gradients
    torch.set_num_threads(threads)
    _network = network_for(config, encoder_folder(config.encoder)).train()
    weights, _gradients = _mapped(exchange, shapes)
    for name, weight in _network.named_parameters():
        weight.requires_grad_(name in weights)
        weight.data = weights[name] if name in weights else torch.from_numpy(frozen[name])


def _work(backward: Backward) -> tuple[dict[str, float], list[str]]:
    losses = backward(_network)
    reached = {name: weight.grad for name, weight in _network.named_parameters() if weight.grad is not None}
    for name, gradient in reached.items():
        _gradients[name].copy_(gradient)
    _network.zero_grad()
    return {part: float(loss) for part, loss in losses.items()}, list(reached)
