"""Suggests a sentence's entities, POS tags, dependencies, constituents and relations."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ....annotations import Layer, Sentence, Token
from ....annotations.completion import without_layers
from ....annotations.sentence import LAYERS
from ....annotations.tokens import tokenized
from ...config import ModelConfig
from ...pieces import EncoderInput, View, by_length, padded
from ...word_features import shapes
from ..graphs import ExportedEncoder, Graphs, in_parallel
from . import windows
from .mixing import mixed_entities, mixed_relations
from .parsing import Parser
from .relating import suggested_relations
from .scores import Scores
from .tagging import entity_spans, pos_tags

WORDS_PER_BATCH = 1024


class Analysis(NamedTuple):
    sentence: Sentence
    mean: np.ndarray  # of its encoder vectors
    pooled: np.ndarray  # the maximum over its words' states in the analysis heads

    @property
    def vector(self) -> np.ndarray:
        return np.concatenate([self.mean, self.pooled])


class Analyzer:
    def __init__(
        self, config: ModelConfig, encoder: ExportedEncoder, heads: Graphs, tuned: Analyzer | None = None
    ) -> None:
        """`tuned` has learnt from a project, and takes over the layers that it was taught."""
        self.config, self.encoder, self.heads, self.tuned = config, encoder, heads, tuned

    def analyze(self, sentences: Sequence[Sentence], layers: Collection[Layer] = LAYERS) -> list[Analysis]:
        """A sentence that outgrows the encoder's window is analysed window by window, and joined again."""
        wholes = [without_layers(tokenized(sentence, self.config.language), layers) for sentence in sentences]
        ranges = [self.encoder.pieces.windows(whole.words) if whole.tokens else [] for whole in wholes]
        parts = [part for whole, own in zip(wholes, ranges, strict=True) for part in windows.cut(whole, own)]
        batches = list(by_length([len(part.tokens) for part in parts], WORDS_PER_BATCH))
        results = in_parallel(lambda places: self._analyze_batch([parts[place] for place in places], layers), batches)
        done = {
            place: one
            for places, result in zip(batches, results, strict=True)
            for place, one in zip(places, result, strict=True)
        }
        in_order = (done[place] for place in range(len(parts)))
        return [
            self._joined(whole, list(islice(in_order, len(own))), layers)
            for whole, own in zip(wholes, ranges, strict=True)
        ]

    def _analyze_batch(self, sentences: list[Sentence], layers: Collection[Layer]) -> list[Analysis]:
        words = [sentence.words for sentence in sentences]
        lengths = np.array([len(row) for row in words])
        vectors, _ = self.encoder.encode([EncoderInput(row) for row in words], View.ANALYSIS)
        mask = (np.arange(1 + lengths.max()) <= lengths[:, None]).astype(np.float32)
        inputs = {"words": padded(vectors), "shapes": padded([shapes(row) for row in words]), "mask": mask}
        own = Scores(self.config, self.heads, *self.heads["tagger"](**inputs))
        by_layer = dict.fromkeys(LAYERS, own)
        if (tuned := self.tuned) and not set(layers).isdisjoint(tuned.config.tuned_layers):
            if tuned.encoder is not self.encoder:
                inputs["words"] = padded(tuned.encoder.encode([EncoderInput(row) for row in words], View.ANALYSIS)[0])
            scores = Scores(tuned.config, tuned.heads, *tuned.heads["tagger"](**inputs))
            by_layer |= dict.fromkeys(tuned.config.tuned_layers, scores)
        nearest = tuned.config.nearest_entity_labels if tuned else {}

        by_token: dict[str, list[list]] = {}  # fields of `Token`, for each word of each sentence
        by_sentence: dict[str, list] = {}
        if "pos" in layers:
            by_token |= pos_tags(by_layer["pos"], lengths)
        if "entities" in layers:
            by_sentence["entities"] = entity_spans(own.entities, own.entity_transitions, lengths, own.config)
            if (scores := by_layer["entities"]) is not own:
                spans = entity_spans(scores.entities, scores.entity_transitions, lengths, scores.config)
                pairs = zip(by_sentence["entities"], spans, strict=True)
                by_sentence["entities"] = [mixed_entities(*pair, scores.config.corrected["entities"]) for pair in pairs]
        parser = Parser(by_layer["dependencies"], by_layer["constituents"], mask, layers)
        if "dependencies" in layers:
            by_token |= parser.dependencies()
        if "constituents" in layers:
            by_sentence["constituents"] = parser.constituents()

        analyses = []
        for row, sentence in enumerate(sentences):
            columns = [
                by_token[field][row] if field in by_token else [getattr(token, field) for token in sentence.tokens]
                for field in Token.__struct_fields__
            ]
            spans = {field: values[row] for field, values in by_sentence.items()}
            sentence = replace(sentence, tokens=tuple(map(Token, *columns, strict=False)), **spans)
            if "relations" in layers:
                relations = suggested_relations(sentence, own, row, nearest)
                if (scores := by_layer["relations"]) is not own:
                    learnt = suggested_relations(sentence, scores, row, {})
                    relations = mixed_relations(relations, learnt, scores.config.corrected["relations"])
                sentence = replace(sentence, relations=relations)
            analyses.append(Analysis(sentence, vectors[row].mean(0), own.states[row, : 1 + lengths[row]].max(0)))
        return analyses

    def _joined(self, whole: Sentence, parts: list[Analysis], layers: Collection[Layer]) -> Analysis:
        if len(parts) == 1:
            return parts[0]
        read = parts or self._analyze_batch([tokenized(Sentence("."), self.config.language)], ())  # it has no words
        mean, pooled = np.mean([part.mean for part in read], 0), np.max([part.pooled for part in read], 0)
        return Analysis(windows.joined(whole, [part.sentence for part in parts], layers), mean, pooled)
