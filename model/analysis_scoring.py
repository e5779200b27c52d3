"""Scores of suggested labels against gold ones, on gold tokens."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..annotations import Layer, Sentence
from ..annotations.labels import GENERIC_RELATIONS
from ..annotations.sentence import LAYERS

Analyze = Callable[[Sequence[Sentence], Collection[Layer]], Iterable[Sentence]]
Labels = list[tuple[Hashable, float | None]]  # each label of a sentence, with its confidence
LabelsOf = Callable[[Sentence, Sentence], Labels]  # of the first sentence; the second is the gold one
NAMED = ("PER", "ORG", "LOC")
BINS = 10


class GoldSets(NamedTuple):
    trees: list[Sentence]
    phrases: list[Sentence]
    entities: list[Sentence]
    relations: list[list[Sentence]]  # by document
    mentions: list[Sentence]  # questions whose entities have no types


class Judged(NamedTuple):
    suggestions: list[tuple[float, bool]]  # the confidence, and whether it is right
    gold: int

    @property
    def f1(self) -> float:
        """In per cent. Where every word has one label, it is the accuracy."""
        return 200 * sum(right for _, right in self.suggestions) / max(1, len(self.suggestions) + self.gold)

    @property
    def calibration_error(self) -> float:
        """The mean gap, in points, between confidence and the share that is right, over ten bins of confidence."""
        confidences, right = np.array(self.suggestions).T
        bins = np.minimum(confidences * BINS, BINS - 1).astype(int)
        return 100 * abs(np.bincount(bins, confidences - right)).sum() / len(bins)


def judge(labels_of: LabelsOf, pairs: Iterable[tuple[Sentence, Sentence]]) -> Judged:
    """`pairs` are gold and suggested."""
    suggestions, total = [], 0
    for gold, found in pairs:
        unmatched = Counter(label for label, _ in labels_of(gold, gold))
        total += unmatched.total()
        for label, confidence in labels_of(found, gold):
            suggestions.append((1.0 if confidence is None else confidence, unmatched[label] > 0))
            unmatched[label] -= 1
    return Judged(suggestions, total)


def tags(sentence: Sentence, _: Sentence) -> Labels:
    return [((index, token.pos), token.pos_confidence) for index, token in enumerate(sentence.tokens)]


def arcs(sentence: Sentence, _: Sentence) -> Labels:
    """With punctuation, and with subtypes such as nmod:poss, which the CoNLL 2018 scorer would leave out."""
    return [((index, t.head, t.dependency), t.head_confidence) for index, t in enumerate(sentence.tokens)]


def feature(*names: str) -> LabelsOf:
    return lambda sentence, _: [
        ((index, name), None) for index, token in enumerate(sentence.tokens) for name in token.features if name in names
    ]


def brackets(sentence: Sentence, gold: Sentence) -> Labels:
    """As EVALB counts them: punctuation is left out, and PRT is ADVP."""
    place = [0, *accumulate(token.pos != "PUNCT" for token in gold.tokens)]
    return [
        ((place[span.start], place[span.end], span.label.replace("PRT", "ADVP")), span.confidence)
        for span in sentence.constituents
        if place[span.start] < place[span.end]
    ]


def named_entities(sentence: Sentence, _: Sentence) -> Labels:
    return [((span.range, span.label), span.confidence) for span in sentence.entities if span.label in NAMED]


def mentions(sentence: Sentence, _: Sentence) -> Labels:
    """Spans of any type but numbers and dates."""
    return [(span.range, span.confidence) for span in sentence.entities if span.label not in ("TIME", "NUM")]


def judge_relations(analyze: Analyze, documents: Sequence[Sequence[Sentence]]) -> Judged:
    """Given the gold entities, the triples of each document whose two entities share a sentence. Each counts once."""
    found = iter(analyze([sentence for document in documents for sentence in document], ("relations",)))
    suggestions, total = [], 0
    for document in documents:
        gold, suggested = _triples(document), _triples([next(found) for _ in document])
        suggestions += [(confidence, triple in gold) for triple, confidence in suggested.items()]
        total += len(gold)
    return Judged(suggestions, total)


def _triples(document: Sequence[Sentence]) -> dict[Hashable, float]:
    triples: dict[Hashable, float] = {}
    for sentence in document:
        for relation in sentence.relations:
            ends = ([s.entity for s in sentence.entities if s.range == end] for end in (relation.head, relation.tail))
            heads, tails = ends
            for triple in ((head, relation.label, tail) for head in heads for tail in tails if head != tail):
                if relation.label not in GENERIC_RELATIONS:
                    triples[triple] = max(triples.get(triple, 0), relation.confidence or 0)
    return triples


def analysed(analyze: Analyze, gold: Sequence[Sentence]) -> list[tuple[Sentence, Sentence]]:
    """Each gold sentence, and its suggestions with all layers decoded, as in the editor."""
    return list(zip(gold, analyze(gold, LAYERS), strict=True))


def judged_layers(analyze: Analyze, sets: GoldSets) -> dict[Layer, Judged]:
    trees = analysed(analyze, sets.trees)
    return {
        "pos": judge(tags, trees),
        "dependencies": judge(arcs, trees),
        "constituents": judge(brackets, analysed(analyze, sets.phrases)),
        "entities": judge(named_entities, analysed(analyze, sets.entities)),
        "relations": judge_relations(analyze, sets.relations),
    }
