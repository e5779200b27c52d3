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
from .parsing import Parser
from .relating import suggested_relations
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
    def __init__(self, config: ModelConfig, encoder: ExportedEncoder, heads: Graphs) -> None:
        self.config, self.encoder, self.heads = config, encoder, heads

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
        states, arcs, pos, pos_transitions, features, entities, entity_transitions = self.heads["tagger"](
            words=padded(vectors), shapes=padded([shapes(row) for row in words]), mask=mask
        )
        by_token: dict[str, list[list]] = {}  # fields of `Token`, for each word of each sentence
        by_sentence: dict[str, list] = {}
        if "pos" in layers:
            by_token |= pos_tags(pos, pos_transitions, features, lengths, self.config)
        if "entities" in layers:
            by_sentence["entities"] = entity_spans(entities, entity_transitions, lengths, self.config)
        parser = Parser(self.config, self.heads, states, mask, arcs, layers)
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
            sentence, own = (
                replace(sentence, tokens=tuple(map(Token, *columns)), **spans),
                states[row, : 1 + lengths[row]],
            )
            if "relations" in layers:
                sentence = replace(sentence, relations=suggested_relations(sentence, own, self.heads, self.config))
            analyses.append(Analysis(sentence, vectors[row].mean(0), own.max(0)))
        return analyses

    def _joined(self, whole: Sentence, parts: list[Analysis], layers: Collection[Layer]) -> Analysis:
        if len(parts) == 1:
            return parts[0]
        read = parts or self._analyze_batch([tokenized(Sentence("."), self.config.language)], ())  # it has no words
        mean, pooled = np.mean([part.mean for part in read], 0), np.max([part.pooled for part in read], 0)
        return Analysis(windows.joined(whole, [part.sentence for part in parts], layers), mean, pooled)
