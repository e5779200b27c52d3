"""Training on an accelerator, where there is one."""

import torch

from ..network.hub_reader import HubReader
from ..network.network import Network


def accelerator() -> torch.device | None:
    return torch.accelerator.current_accelerator(check_available=True)


def moved[Trained: Network | HubReader](network: Trained) -> Trained:
    if device := accelerator():
        network.to(device)
        network.encoder.transformer.set_attn_implementation("sdpa")
        torch.set_float32_matmul_precision("high")
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape, and no two batches share one
    return network
