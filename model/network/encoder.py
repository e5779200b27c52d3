"""The encoder that every task shares."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ..pieces import EncoderInput, Pieces, SpecialPieces, View
from .layers import NEVER, gather_rows

MAX_WINDOW = 512


class Encoder(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        logging.set_verbosity_error()  # a checkpoint's unused task head is no news
        logging.disable_progress_bar()
        self.transformer = AutoModel.from_pretrained(
            folder, add_pooling_layer=False, attn_implementation="eager", use_safetensors=True
        )
        self.transformer.get_input_embeddings().requires_grad_(False)
        for module in self.transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # on a CPU it costs a third of the time, and short trainings underfit anyway
        config = self.transformer.config
        self.width: int = config.hidden_size
        self.word_width: int = self.transformer.get_input_embeddings().embedding_dim
        depth = torch.linspace(0, 1, config.num_hidden_layers + 1)
        self.layer_mix = nn.Parameter(torch.stack([0 * depth, depth, 8 * depth]))  # a row for each View

        tokenizer = AutoTokenizer.from_pretrained(folder)
        special = SpecialPieces(
            start=tokenizer.cls_token_id,
            separator=tokenizer.sep_token_id,
            mask=tokenizer.mask_token_id,
            unknown=tokenizer.unk_token_id,
            window=min(MAX_WINDOW, config.max_position_embeddings - 2),  # RoBERTa keeps two places to itself
            second_segment=min(1, config.type_vocab_size - 1),
        )
        self.pieces = Pieces(tokenizer.backend_tokenizer, special)

    def forward(
        self, pieces: Tensor, segments: Tensor, present: Tensor, firsts: Tensor, lasts: Tensor, view: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each word's vector in context, and its unit vector out of context, from its first and last piece."""
        attention_bias = (1 - present[:, None, None, :].float()) * NEVER
        layers = self.transformer(
            input_ids=pieces, token_type_ids=segments, attention_mask=attention_bias, output_hidden_states=True
        ).hidden_states
        weights = self.layer_mix[view][0].softmax(0)
        mixed = layers[0] * weights[0]
        for depth in range(1, len(layers)):
            mixed = mixed + layers[depth] * weights[depth]
        embed = self.transformer.get_input_embeddings()
        first_pieces, last_pieces = embed(pieces.gather(1, firsts)), embed(pieces.gather(1, lasts))
        in_context = (gather_rows(mixed, firsts) + gather_rows(mixed, lasts)) / 2
        return in_context, normalize(first_pieces + 0.3 * last_pieces, dim=-1)

    def encode(self, inputs: Sequence[EncoderInput], view: View) -> tuple[list[Tensor], list[Tensor]]:
        def run(arrays: dict[str, np.ndarray]) -> tuple[Tensor, Tensor]:
            return self(**{name: torch.from_numpy(array) for name, array in arrays.items()})

        return self.pieces.encode(inputs, view, run)
