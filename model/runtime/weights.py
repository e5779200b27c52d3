"""Reading a weights file without torch."""

from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal

import msgspec
from safetensors import SafetensorError, safe_open

from ...annotations import HoplensError
from ..config import ModelConfig

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights" / "fast.safetensors"
SHIPPED_READER = SHIPPED_WEIGHTS.with_name("reader.safetensors")
ANALYSIS_HEADS = ("tagger", "arc_labeller", "phrase_scorer", "relation_extractor")


def read_config(weights: Path) -> ModelConfig:
    try:
        with safe_open(weights, "np") as file:
            return msgspec.json.decode((file.metadata() or {}).get("config", ""), type=ModelConfig)
    except (OSError, SafetensorError, msgspec.DecodeError) as error:
        raise HoplensError(
            f"{weights} does not hold Hoplens weights ({error}). `hoplens train` writes them."
        ) from error


def stored_tensors(weights: Path, framework: Literal["np", "pt"]) -> dict[str, Any]:
    """A file may hold only what differs from its `base`, which lies beside it."""
    with safe_open(weights, framework) as file:
        base = (file.metadata() or {}).get("base")
        own = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if base and not weights.with_name(base).is_file():
        raise HoplensError(f"{weights} builds on {base}, which is no longer beside it.")
    return (stored_tensors(weights.with_name(base), framework) if base else {}) | own


def versions(weights: Path) -> tuple[str, str]:
    """The encoder's and the heads', apart, so that new heads leave what depends on the encoder alone."""
    encoder, heads = blake2b(digest_size=6), blake2b(digest_size=6)
    config = read_config(weights)
    encoder.update(str(config.analysis_layers).encode())
    heads.update(msgspec.json.encode(config.calibration))
    for name, tensor in sorted(stored_tensors(weights, "np").items()):
        (encoder if name.startswith("encoder.") else heads).update(tensor.tobytes())
    return encoder.hexdigest(), heads.hexdigest()
