"""The encoder with all its heads, and its weights file."""

from collections.abc import Collection
from pathlib import Path

import torch
from torch import Tensor, nn

from ...annotations import HoplensError
from ..config import ModelConfig
from ..runtime.weights import stored_tensors
from .analysis import ArcLabeller, PhraseScorer, Tagger
from .encoder import Encoder
from .hub_reader import HubReader
from .matcher import HopScorer, NameMatcher, PathState
from .qfe import AnswerLayer, Extractor, SentenceLayer
from .reasoner import Reasoner
from .relations import RelationExtractor
from .similarity import QaLink, Ranker, Similarity
from .weights_file import FINGERPRINT, check_fingerprint, fingerprint, write_weights

SCALE = ":scale"


class Network(nn.Module):
    def __init__(self, config: ModelConfig, encoder_folder: Path) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(encoder_folder, config)
        width = self.encoder.width
        self.tagger = Tagger(width, config)
        self.arc_labeller = ArcLabeller(config)
        self.phrase_scorer = PhraseScorer(config)
        self.relation_extractor = RelationExtractor(config)
        self.similarity = Similarity(width, config)
        self.ranker = Ranker()
        self.qa_link = QaLink(width, config)
        self.name_matcher = NameMatcher(width, config)
        self.hop_scorer = HopScorer(config)
        self.path_state = PathState(config)
        self.reasoner = Reasoner(width, config)
        self.screener = SentenceLayer(width, config)
        self.sentence_layer = SentenceLayer(width, config)
        self.extractor = Extractor(width, config)
        self.answer_layer = AnswerLayer(width, config)
        self._pretrained = {name: weight.detach().clone() for name, weight in self.tunable_encoder_weights().items()}

    def tunable_encoder_weights(self) -> dict[str, nn.Parameter]:
        """All but the word embeddings, which stay frozen."""
        transformer = self.encoder.transformer
        embeddings = transformer.get_input_embeddings().weight
        return {name: w for name, w in transformer.named_parameters("encoder.transformer") if w is not embeddings}

    def save(self, path: Path) -> None:
        write_weights(self._stored(), self.config, path)

    def save_heads(self, heads: Collection[str], base: Path, path: Path) -> None:
        """`base` with these heads in place of its own. The rest stays bit for bit, so the encoder's version does."""
        write_weights(stored_tensors(base, "pt") | self._stored(heads), self.config, path)

    def save_changes(self, modules: Collection[str], base: Path, path: Path) -> None:
        """These modules alone, in a file that takes the rest from `base`, beside it."""
        write_weights(self._stored(modules), self.config, path, base)

    def _stored(self, modules: Collection[str] = ()) -> dict[str, Tensor]:
        """Heads in half precision; of the encoder, only how it differs from the pretrained one, in 8 bits."""
        stored = {FINGERPRINT: fingerprint(self._pretrained)}
        for name, weight in self.state_dict().items():
            weight = weight.cpu()
            if name in self._pretrained:
                change = weight - self._pretrained[name]
                scale = change.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
                stored[name], stored[name + SCALE] = (change / scale).round().to(torch.int8), scale
            elif not name.startswith("encoder.transformer"):
                stored[name] = weight.half()
        return {name: weight for name, weight in stored.items() if not modules or name.partition(".")[0] in modules}

    def load(self, path: Path, partly: bool = False) -> list[str]:
        """Returns the heads' weights that the file lacks or holds in another shape, which only `partly` allows."""
        stored = stored_tensors(path, "pt")
        check_fingerprint(stored[FINGERPRINT], fingerprint(self._pretrained), self.config, path)
        weights, lacking = self.state_dict(), []
        for name in weights:
            if name in self._pretrained:
                weights[name] = self._pretrained[name] + stored[name] * stored[name + SCALE]
            elif name in stored and stored[name].shape == weights[name].shape:
                weights[name] = stored[name]
            elif not name.startswith("encoder.transformer"):
                lacking.append(name)
        if lacking and not partly:
            raise HoplensError(f"{path} lacks {lacking[0]}. Train on from it: hoplens train --start {path}")
        self.load_state_dict(weights)
        return lacking


def network_for(config: ModelConfig, encoder_folder: Path) -> Network | HubReader:
    return (HubReader if config.reader_rank else Network)(config, encoder_folder)
