"""The encoder with all its heads, and its weights file."""

from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ...annotations import HoplensError
from ..config import ModelConfig
from .analysis import ArcLabeller, RelationExtractor, Tagger
from .encoder import Encoder
from .matcher import HopScorer, NameMatcher, PathState
from .qfe import AnswerLayer, Extractor, SentenceLayer
from .reasoner import Reasoner

SCALE = ":scale"


class Network(nn.Module):
    def __init__(self, config: ModelConfig, encoder_folder: Path) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(encoder_folder)
        width = self.encoder.width
        self.tagger = Tagger(width, config)
        self.arc_labeller = ArcLabeller(config)
        self.relation_extractor = RelationExtractor(config)
        self.name_matcher = NameMatcher(width, config)
        self.hop_scorer = HopScorer(config)
        self.path_state = PathState(config)
        self.reasoner = Reasoner(width, config)
        self.sentence_layer = SentenceLayer(width, config)
        self.extractor = Extractor(config)
        self.answer_layer = AnswerLayer(width, config)
        self._pretrained = {
            name: weight.detach().clone()
            for name, weight in self.encoder.transformer.named_parameters("encoder.transformer")
            if weight.requires_grad
        }

    def save(self, path: Path) -> None:
        """Heads in half precision; of the encoder, only how it differs from the pretrained one, in 8 bits."""
        stored: dict[str, Tensor] = {}
        for name, weight in self.state_dict().items():
            if name in self._pretrained:
                change = weight - self._pretrained[name]
                scale = change.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
                stored[name], stored[name + SCALE] = (change / scale).round().to(torch.int8), scale
            elif not name.startswith("encoder.transformer"):
                stored[name] = weight.half()
        partial = path.with_name(path.name + ".partial")
        save_file(stored, partial, metadata={"config": msgspec.json.encode(self.config).decode()})
        partial.replace(path)

    def load(self, path: Path) -> None:
        stored = load_file(path)
        weights = self.state_dict()
        for name, weight in weights.items():
            if name.startswith("encoder.transformer") and name not in self._pretrained:
                continue
            if name not in stored or stored[name].shape != weight.shape:
                raise HoplensError(
                    f"{path} does not fit this encoder: they differ in {name}. "
                    "Name the encoder that these weights were trained from."
                )
            tuned = name in self._pretrained
            weights[name] = self._pretrained[name] + stored[name] * stored[name + SCALE] if tuned else stored[name]
        self.load_state_dict(weights)
