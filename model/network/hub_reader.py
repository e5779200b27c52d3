"""A pretrained reader from the hub, with a low-rank change to its linear layers. It reads the chain, and no more."""

from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn

from ..config import ModelConfig
from ..pool_layout import ANSWER_TYPES
from .encoder import Encoder
from .layers import two_layers
from .weights_file import FINGERPRINT, check_fingerprint, fingerprint, write_weights


class HubReader(nn.Module):
    def __init__(self, config: ModelConfig, folder: Path) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(folder, config)
        self.encoder.transformer.requires_grad_(False)
        self.encoder.layer_mix.data *= 10  # it was trained to answer from its top layer
        self._fingerprint = fingerprint(dict(self.encoder.transformer.encoder.named_parameters()))
        for name, layer in list(self.encoder.transformer.named_modules()):
            if isinstance(layer, nn.Linear):
                self.encoder.transformer.set_submodule(name, _LowRank(layer, config.reader_rank))
        self.answer_layer = _AnswerHead(self.encoder.width, config)
        with safe_open(folder / "model.safetensors", "pt") as file:
            if "qa_outputs.weight" in file.keys():  # noqa: SIM118 - it is no mapping
                self.answer_layer.span.weight.data.copy_(file.get_tensor("qa_outputs.weight"))

    def tunable_encoder_weights(self) -> dict[str, nn.Parameter]:
        named = self.encoder.transformer.named_parameters("encoder.transformer")
        return {name: weight for name, weight in named if name.endswith((".down", ".up"))}

    def save(self, path: Path) -> None:
        stored = {name: weight.detach().cpu().half() for name, weight in self._own_weights().items()}
        write_weights(stored | {FINGERPRINT: self._fingerprint}, self.config, path)

    def load(self, path: Path, partly: bool = False) -> list[str]:
        stored = load_file(path)
        check_fingerprint(stored[FINGERPRINT], self._fingerprint, self.config, path)
        self.load_state_dict({name: stored[name] for name in self._own_weights()}, strict=False)
        return []

    def merge(self) -> None:
        """Adds the changes into the layers for good, so that they cost nothing in use."""
        for name, layer in list(self.encoder.transformer.named_modules()):
            if isinstance(layer, _LowRank):
                layer.pretrained.weight.data += layer.up.data @ layer.down.data
                self.encoder.transformer.set_submodule(name, layer.pretrained)

    def _own_weights(self) -> dict[str, nn.Parameter]:
        heads = {name: w for name, w in self.named_parameters() if not name.startswith("encoder.transformer")}
        return self.tunable_encoder_weights() | heads


class _LowRank(nn.Module):
    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.pretrained = layer
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, vectors: Tensor) -> Tensor:
        return self.pretrained(vectors) + vectors @ self.down.t() @ self.up.t()


class _AnswerHead(nn.Module):
    def __init__(self, encoder_width: int, config: ModelConfig) -> None:
        super().__init__()
        self.span = nn.Linear(encoder_width, 2)
        self.answer_type = two_layers(2 * encoder_width, config.width, len(ANSWER_TYPES))

    def forward(self, vectors: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """As `AnswerLayer` gives them."""
        in_chain = (owners >= 0).float()[..., None]
        summary = torch.cat([vectors[:, 0], (vectors * in_chain).sum(1) / in_chain.sum(1)], 1)
        return self.answer_type(summary), self.span(vectors)
