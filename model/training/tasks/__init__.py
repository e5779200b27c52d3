"""The losses of each task.

A lesson is a batch with its labels as arrays. Making one needs no network, so another process can do it meanwhile.
"""

from collections.abc import Callable
from typing import Any

from torch import Tensor

Losses = dict[str, Tensor]
Lesson = Callable[[Any], Losses]  # it takes the network
