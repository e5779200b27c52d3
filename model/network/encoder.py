"""The encoder that every task shares."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer, PreTrainedConfig
from transformers.utils import logging

from ..config import ModelConfig
from ..pieces import PIECES_PER_BATCH, PIECES_PER_GPU_BATCH, EncoderInput, Pieces, SpecialPieces, View
from .layers import NEVER, gather_rows

MAX_WINDOW = 512

logging.set_verbosity_error()  # a checkpoint's unused task head is no news
logging.disable_progress_bar()


class Encoder(nn.Module):
    def __init__(self, folder: Path, model: ModelConfig) -> None:
        super().__init__()
        self.transformer = AutoModel.from_pretrained(
            folder, add_pooling_layer=False, attn_implementation="eager", use_safetensors=True, dtype=torch.float32
        )
        self.transformer.get_input_embeddings().requires_grad_(False)
        for module in self.transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = model.encoder_dropout
        config = self.transformer.config
        self.width: int = config.hidden_size
        self.word_width: int = self.transformer.get_input_embeddings().embedding_dim
        self.depth: int = config.num_hidden_layers
        self.analysis_depth = min(self.depth, model.analysis_layers)
        height = torch.linspace(0, 1, self.depth + 1)
        self.layer_mix = nn.Parameter(torch.stack([0 * height, height, 8 * height, 8 * height]))  # a row for each View
        self.pieces = pieces_of(folder, config)
        self.remembered: dict[Hashable, tuple[Tensor, Tensor]] | None = None  # only for an encoder that is left alone
        # On its first run, transformers hooks the layers that it finds to record their states. It must find them all.
        self.transformer(torch.zeros(1, 1, dtype=torch.int64), output_hidden_states=True)

    def forward(
        self, pieces: Tensor, segments: Tensor, present: Tensor, firsts: Tensor, lasts: Tensor, view: Tensor,
        depth: int | None = None,
    ) -> tuple[Tensor, Tensor]:  # fmt: skip
        """Each word's vector in context, and its unit vector out of context, from its first and last piece."""
        depth = depth or self.depth
        attention_bias = (1 - present[:, None, None, :].float()) * NEVER
        if torch.is_autocast_enabled(pieces.device.type):
            attention_bias = attention_bias.bfloat16()  # or the sum would widen every attention matrix
        with self._lower_layers(depth):
            layers = self.transformer(
                input_ids=pieces, token_type_ids=segments, attention_mask=attention_bias, output_hidden_states=True
            ).hidden_states
        weights = self.layer_mix.index_select(0, view)[0, : depth + 1].softmax(0)
        mixed = layers[0] * weights[0]
        for height in range(1, depth + 1):
            mixed = mixed + layers[height] * weights[height]
        embed = self.transformer.get_input_embeddings()
        first_pieces, last_pieces = embed(pieces.gather(1, firsts)), embed(pieces.gather(1, lasts))
        in_context = (gather_rows(mixed, firsts) + gather_rows(mixed, lasts)) / 2
        return in_context, normalize(first_pieces + 0.3 * last_pieces, dim=-1)

    def encode(self, inputs: Sequence[EncoderInput], view: View) -> tuple[list[Tensor], list[Tensor]]:
        if self.remembered is None:
            return self._encode(inputs, view)
        keys = [(view, *map(tuple, one)) for one in inputs]
        if missing := {key: one for key, one in zip(keys, inputs, strict=True) if key not in self.remembered}:
            self.remembered |= zip(missing, zip(*self._encode(list(missing.values()), view), strict=True), strict=True)
        return [self.remembered[key][0] for key in keys], [self.remembered[key][1] for key in keys]

    def _encode(self, inputs: Sequence[EncoderInput], view: View) -> tuple[list[Tensor], list[Tensor]]:
        depth = self.analysis_depth if view.is_shallow else self.depth
        budget = PIECES_PER_GPU_BATCH if self.layer_mix.is_cuda else PIECES_PER_BATCH
        outputs: list[tuple[Tensor, Tensor]] = []

        def run(arrays: dict[str, np.ndarray]) -> list[np.ndarray]:
            """Where each vector will stand. On a GPU, one lookup is far quicker than a slice for each input."""
            tensors = {name: torch.as_tensor(array) for name, array in arrays.items()}
            before = sum(vectors.shape[:2].numel() for vectors, _ in outputs)
            outputs.append(self(**tensors, view=torch.tensor([view]), depth=depth))
            return 2 * [before + np.arange(arrays["firsts"].size).reshape(arrays["firsts"].shape)]

        with half_precision(self.layer_mix.device) if self.training else nullcontext():
            places, _ = self.pieces.encode(inputs, run, budget=budget)
        index, sizes = torch.as_tensor(np.concatenate(places)), [len(own) for own in places]
        in_context, alone = (
            list(torch.cat([batch.flatten(0, 1) for batch in kind]).index_select(0, index).split(sizes))
            for kind in zip(*outputs, strict=True)
        )
        return in_context, alone

    def upper_layers(self) -> nn.ModuleList:
        """Those that the analysis does not run."""
        return getattr(self.transformer.encoder, "layer", nn.ModuleList())[self.analysis_depth :]

    @contextmanager
    def _lower_layers(self, depth: int) -> Iterator[None]:
        """Spares the work of the layers above. ALBERT repeats one layer, and has no list to shorten."""
        stack = self.transformer.encoder
        whole = getattr(stack, "layer", None)
        if whole:
            stack.layer = whole[:depth]
        try:
            yield
        finally:
            if whole:
                stack.layer = whole


def half_precision(device: torch.device) -> torch.autocast:
    """Where the hardware has bfloat16, it halves the time. Elsewhere it would be emulated, and slower."""
    is_native = device.type == "cuda" or (device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=bool(is_native))


def pieces_of(folder: Path, config: PreTrainedConfig) -> Pieces:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    special = SpecialPieces(
        start=tokenizer.cls_token_id,
        separator=tokenizer.sep_token_id,
        mask=tokenizer.mask_token_id,
        unknown=tokenizer.unk_token_id,
        window=min(MAX_WINDOW, config.max_position_embeddings - 2),  # RoBERTa keeps two places to itself
        second_segment=min(1, config.type_vocab_size - 1),
    )
    return Pieces(tokenizer.backend_tokenizer, special)
