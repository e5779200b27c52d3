"""Reading a weights file without torch."""

from hashlib import blake2b
from pathlib import Path

import msgspec
from safetensors import SafetensorError, safe_open

from ...annotations import HoplensError
from ..config import ModelConfig

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights" / "fast.safetensors"
SHIPPED_READER = SHIPPED_WEIGHTS.with_name("reader.safetensors")


def read_config(weights: Path) -> ModelConfig:
    try:
        with safe_open(weights, "np") as file:
            return msgspec.json.decode((file.metadata() or {}).get("config", ""), type=ModelConfig)
    except (OSError, SafetensorError, msgspec.DecodeError) as error:
        raise HoplensError(
            f"{weights} does not hold Hoplens weights ({error}). `hoplens train` writes them."
        ) from error


def versions(weights: Path) -> tuple[str, str]:
    """The encoder's and the heads', apart, so that new heads leave what depends on the encoder alone."""
    encoder, heads = blake2b(digest_size=6), blake2b(digest_size=6)
    config = read_config(weights)
    encoder.update(str(config.analysis_layers).encode())
    heads.update(msgspec.json.encode(config.calibration))
    with safe_open(weights, "np") as file:
        for name in sorted(file.keys()):
            (encoder if name.startswith("encoder.") else heads).update(file.get_tensor(name).tobytes())
    return encoder.hexdigest(), heads.hexdigest()
