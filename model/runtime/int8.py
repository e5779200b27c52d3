"""The encoder's linear layers in 8 bits, for export.

Each layer's input range is fixed here, on sample text. Taking it from the batch, as dynamic quantisation does, would
make a sentence's labels depend on the sentences beside it.
"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..network.encoder import Encoder
from ..pieces import EncoderInput, View

SAMPLE = Path(__file__).with_name("int8_sample.txt")
LARGEST_WEIGHT = 63  # processors without VNNI add two products in 16 bits, which 127 would overflow


@torch.no_grad()
def quantize(encoder: Encoder) -> None:
    linears = {name: layer for name, layer in encoder.transformer.named_modules() if isinstance(layer, nn.Linear)}
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[name].append(inputs[0].flatten(0, -2))

    for name, layer in linears.items():
        layer.register_forward_pre_hook(partial(record, name))
    for line in SAMPLE.read_text("utf-8").splitlines():
        first, *rest = (segment.split() for segment in line.split("|"))
        encoder.encode([EncoderInput([None if word == "_" else word for word in first], *rest)], View.READING)
    for name, layer in linears.items():
        encoder.transformer.set_submodule(name, Int8Linear(layer, torch.cat(seen.pop(name))))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, inputs: Tensor) -> None:
        super().__init__()
        # A few input channels are far larger than the rest. Half of that excess moves into the weights.
        peaks = inputs.abs().amax(0)
        self.damping = nn.Buffer(peaks.clamp(min=peaks.median() + 1e-6).rsqrt())
        damped, weight = inputs * self.damping, linear.weight / self.damping
        low, high = damped.min().clamp(max=0), damped.max().clamp(min=1e-6)
        self.step = nn.Buffer((high - low) / 255)
        self.zero = nn.Buffer((-low / self.step).round().to(torch.uint8))
        self.weight_steps = nn.Buffer(weight.abs().amax(1).clamp(min=1e-9) / LARGEST_WEIGHT)
        self.weight = nn.Buffer((weight.t() / self.weight_steps).round().to(torch.int8).contiguous())
        self.weight_zeros = nn.Buffer(torch.zeros_like(self.weight_steps, dtype=torch.int8))
        self.bias = linear.bias

    def forward(self, vectors: Tensor) -> Any:
        return _Int8Product.apply(
            vectors * self.damping, self.weight, self.step, self.weight_steps, self.zero, self.weight_zeros, self.bias
        )


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, vectors: Tensor, weight: Tensor, step: Tensor, weight_steps: Tensor, *rest: Tensor) -> Tensor:
        """Only tracing runs this."""
        return vectors @ (weight * weight_steps) + rest[-1]

    @staticmethod
    def symbolic(graph: Any, vectors: Any, weight: Any, step: Any, weight_steps: Any, zero: Any, *rest: Any) -> Any:
        rounded = graph.op("QuantizeLinear", vectors, step, zero)
        product = graph.op("com.microsoft::MatMulIntegerToFloat", rounded, weight, step, weight_steps, zero, *rest)
        return product.setType(vectors.type().with_sizes([None, None, weight.type().sizes()[1]]))
