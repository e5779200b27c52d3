"""Writing a weights file, and telling whether it belongs to the pretrained encoder at hand."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import torch
from safetensors.torch import save
from torch import Tensor

from ...annotations import HoplensError
from ..config import ModelConfig

FINGERPRINT = "encoder.fingerprint"


def write_weights(stored: dict[str, Tensor], config: ModelConfig, path: Path, base: Path | None = None) -> None:
    metadata = {"config": msgspec.json.encode(config).decode()} | ({"base": base.name} if base else {})
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(save(stored, metadata))
    partial.replace(path)


def fingerprint(pretrained: Mapping[str, Tensor]) -> Tensor:
    """Tells pretrained encoders apart. On another of the same shape, the stored changes would fit but be wrong."""
    return torch.stack([pretrained[name].detach().double().abs().mean() for name in sorted(pretrained)])


def check_fingerprint(expected: Tensor, found: Tensor, config: ModelConfig, path: Path) -> None:
    """A copy of the encoder in lower precision passes."""
    if expected.shape != found.shape or not torch.allclose(expected, found, rtol=2e-3):
        raise HoplensError(
            f"{path} was trained from the encoder {config.encoder}, and this is another one. "
            "Name that encoder, or a folder with a copy of it."
        )
