"""Suggests a sentence's entities, POS tags, dependencies and relations."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ...annotations import ROOT, Relation, Sentence, Span, Token
from ...annotations.labels import GENERIC_RELATIONS
from ...annotations.tokens import tokenized
from ..config import ModelConfig
from ..decoding import best_tree, marginals, softmax, viterbi
from ..pieces import EncoderInput, View, by_length, padded
from ..word_features import nearby_pairs, relation_ends, shapes
from .graphs import ExportedEncoder, Heads

WORDS_PER_BATCH = 2048
LIKELY = 0.5


class Analysis(NamedTuple):
    sentence: Sentence
    pooled: np.ndarray  # the maximum over its words' states, which the reasoner reads


class Analyzer:
    def __init__(self, config: ModelConfig, encoder: ExportedEncoder, heads: Heads) -> None:
        self.config, self.encoder, self.heads = config, encoder, heads

    def analyze(self, sentences: Sequence[Sentence]) -> list[Analysis]:
        """A sentence that outgrows the encoder's window is analysed window by window, and joined again."""
        wholes = [tokenized(sentence, self.config.language) for sentence in sentences]
        windows = [self.encoder.pieces.windows(whole.words) if whole.tokens else [] for whole in wholes]
        parts = [
            Sentence(whole.text, whole.tokens[start:end])
            for whole, ranges in zip(wholes, windows, strict=True)
            for start, end in ranges
        ]
        done: dict[int, Analysis] = {}
        for places in by_length([len(part.tokens) for part in parts], WORDS_PER_BATCH):
            done |= zip(places, self._analyze_batch([parts[place] for place in places]), strict=True)
        in_order = (done[place] for place in range(len(parts)))
        return [
            self._joined(whole, list(islice(in_order, len(ranges))))
            for whole, ranges in zip(wholes, windows, strict=True)
        ]

    def _analyze_batch(self, sentences: list[Sentence]) -> Iterator[Analysis]:
        words = [sentence.words for sentence in sentences]
        lengths = np.array([len(row) for row in words])
        vectors, _ = self.encoder.encode([EncoderInput(row) for row in words], View.ANALYSIS)
        states, arcs, pos, pos_transitions, features, entities, entity_transitions = self.heads["tagger"](
            words=padded(vectors),
            shapes=padded([shapes(row) for row in words]),
            mask=padded([np.ones(1 + length, np.float32) for length in lengths]),
        )
        tags, tag_chances = _best_with_chances(pos, pos_transitions, lengths)
        entity_tags, entity_chances = _best_with_chances(entities, entity_transitions, lengths)
        heads = padded([best_tree(row[:length, : length + 1]) for row, length in zip(arcs, lengths, strict=True)])
        (label_scores,) = self.heads["arc_labeller"](states=states, heads=heads)
        is_root_label = np.array(self.config.dependency_labels) == "root"
        labels = softmax(np.where((heads == 0)[..., None] == is_root_label, label_scores, -np.inf))
        arc_chances = np.exp(np.take_along_axis(arcs, heads[..., None], 2))[..., 0] * labels.max(2)

        feature_sets = [(), *((name,) for name in self.config.features)]
        columns = (tags, features.argmax(2), heads - 1, labels.argmax(2), tag_chances, _rounded(arc_chances))
        for row, sentence in enumerate(sentences):
            tokens = tuple(
                Token(
                    token.start, token.end, self.config.pos_tags[tag], feature_sets[feature],
                    head, self.config.dependency_labels[label], tag_chance, arc_chance,
                )
                for token, tag, feature, head, label, tag_chance, arc_chance
                in zip(sentence.tokens, *(column[row].tolist() for column in columns), strict=False)
            )  # fmt: skip
            spans = self._spans(entity_tags[row, : len(tokens)].tolist(), entity_chances[row].tolist())
            tagged, own_states = Sentence(sentence.text, tokens, spans), states[row, : 1 + len(tokens)]
            yield Analysis(replace(tagged, relations=self._relations(tagged, own_states)), own_states.max(0))

    def _spans(self, tags: list[int], chances: list[float]) -> tuple[Span, ...]:
        spans = []
        for start, tag in enumerate(tags):
            if tag % 2:
                end = next((place for place in range(start + 1, len(tags)) if tags[place] != tag + 1), len(tags))
                spans.append(Span(start, end, self.config.entity_labels[tag // 2], confidence=min(chances[start:end])))
        return tuple(spans)

    def _relations(self, sentence: Sentence, states: np.ndarray) -> tuple[Relation, ...]:
        """The likeliest label of each pair. Only the generic labels have been taught on common nouns."""
        ends = relation_ends(sentence)
        pairs = np.array(nearby_pairs(len(ends)))
        if not len(pairs):
            return ()
        (scores,) = self.heads["relation_extractor"](states=states, spans=np.array(ends), pairs=pairs)
        entities = {entity.range for entity in sentence.entities}
        between_entities = np.array([end in entities for end in ends])[pairs].min(1, keepdims=True)
        generic = np.array([label in GENERIC_RELATIONS for label in self.config.relation_labels])
        chances = (1 + np.tanh(scores / 2)) / 2 * (between_entities | generic)
        return tuple(
            Relation(
                ends[pairs[row, 0]],
                ends[pairs[row, 1]],
                self.config.relation_labels[chances[row].argmax()],
                round(float(chances[row].max()), 3),
            )
            for row in np.flatnonzero(chances.max(1) > LIKELY)
        )

    def _joined(self, whole: Sentence, parts: list[Analysis]) -> Analysis:
        """Later windows' roots hang on the first one's, with no confidence."""
        joined = parts[0].sentence if parts else Sentence(whole.text)
        for part, _ in parts[1:]:
            shift = len(joined.tokens)
            root = next(index for index, token in enumerate(joined.tokens) if token.head == ROOT)
            tokens = [
                replace(token, head=root, dependency="parataxis", head_confidence=0.0)
                if token.head is None or token.head == ROOT
                else replace(token, head=token.head + shift)
                for token in part.tokens
            ]
            entities = [replace(span, start=span.start + shift, end=span.end + shift) for span in part.entities]
            relations = [
                replace(r, head=(r.head[0] + shift, r.head[1] + shift), tail=(r.tail[0] + shift, r.tail[1] + shift))
                for r in part.relations
            ]
            joined = Sentence(
                whole.text, (*joined.tokens, *tokens), (*joined.entities, *entities), (*joined.relations, *relations)
            )
        pooled = np.max([part.pooled for part in parts] or [np.zeros(2 * self.config.width, np.float32)], 0)
        return Analysis(replace(joined, id=whole.id, extras=whole.extras), pooled)


def _best_with_chances(scores: np.ndarray, transitions: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, ...]:
    tags = viterbi(scores, transitions, lengths)
    return tags, _rounded(np.take_along_axis(marginals(scores, transitions, lengths), tags[..., None], 2)[..., 0])


def _rounded(chances: np.ndarray) -> np.ndarray:
    return chances.astype(np.float64).round(3)
