"""The encoder, its heads, and the run that answers a question."""

from .answering.run import run
from .knowledge import Knowledge
from .memory import MemoryKnowledge
from .runtime.model import Model, load_model

__all__ = ["Knowledge", "MemoryKnowledge", "Model", "load_model", "run"]
