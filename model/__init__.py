"""The encoder, its heads, and the run that answers a question."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .answering.run import run
    from .knowledge import Knowledge
    from .memory import MemoryKnowledge
    from .runtime.model import Model, load_model

__all__ = ["Knowledge", "MemoryKnowledge", "Model", "load_model", "run"]
_HOMES = {
    "run": "answering.run", "Knowledge": "knowledge", "MemoryKnowledge": "memory", "Model": "runtime.model",
    "load_model": "runtime.model",
}  # fmt: skip


def __getattr__(name: str) -> object:
    """On first use, so that a light module of this package does not load the runtime."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
