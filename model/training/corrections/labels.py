"""Tunes a copy of the analysis on confirmed layers. What nobody has corrected stays with the original."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace

from ....annotations import LAYERS, Layer, Sentence
from ....annotations.choices import choices
from ....annotations.completion import without_layers
from ....annotations.fixes import renamed
from ...config import ModelConfig
from ...hub import encoder_folder
from ...network.network import Network
from ...runtime.model import Model
from ...runtime.weights import ANALYSIS_HEADS, read_config
from ..batches import SentenceBatches
from ..data.labelled_sentences import LabelledSentence, lower_cased
from ..feeding import Turn
from ..recipe import Recipe, Stage
from ..tasks import Lesson
from ..tasks.analysis import HIDDEN_NAMES, analysis_lesson
from ..trainer import Trainer, Watcher
from .new_labels import FIELDS, Confusion, confusion, copy_weights, grown_config, nearest_known

REHEARSED = Path(__file__).with_name("rehearsal.txt")
WORDS_PER_BATCH, REHEARSED_WORDS = 200, 50
PASSES, FEWEST_STEPS = 7, 60
MOST_STEPS = {False: 400, True: 3000}  # by whether the encoder is tuned
HEAD_RATE, ENCODER_RATE = 1e-3, 1e-4
REMEMBERED_WORDS = 60_000
KEPT = 0.5  # a label whose suggestions are confirmed less often than this has been replaced


def tune_labels(
    sentences: Sequence[Sentence], model: Model, weights: Path, encoder: str | None, output: Path,
    with_encoder: bool, watch: Watcher, seed: int = 0,
) -> list[str]:  # fmt: skip
    """Writes what differs from `weights`, which `model` runs, to `output`. Returns the labels that are new."""
    layers: list[Layer] = [layer for layer in LAYERS if any(layer in s.confirmed for s in sentences)]
    config = read_config(weights)
    suggested = model.analyze(sentences, LAYERS)
    if "relations" in layers:  # as they are suggested between the confirmed entities
        ends = [s if "entities" in s.confirmed else own for s, own in zip(sentences, suggested, strict=True)]
        related = model.analyze(ends, ["pos", "relations"])
        suggested = [replace(own, relations=one.relations) for own, one in zip(suggested, related, strict=True)]
    seen = {layer: confusion(zip(sentences, suggested, strict=True), layer) for layer in layers}
    nearest: dict[Layer, dict[str, str]] = {layer: nearest_known(seen[layer], layer, config) for layer in layers}
    tuned = replace(
        grown_config(config, nearest),
        tuned_layers=tuple(layers),
        corrected={
            layer: _corrected(zip(sentences, suggested, strict=True), layer, nearest[layer]) for layer in layers
        },
        nearest_entity_labels=nearest.get("entities", {}),
        noun_relations=tuple(dict.fromkeys((*config.noun_relations, *_noun_relations(sentences)))),
        calibration={layer: scaling for layer, scaling in config.calibration.items() if layer not in layers},
    )
    torch.manual_seed(seed)
    folder = encoder_folder(encoder or config.encoder)
    original, network = Network(config, folder), Network(tuned, folder)
    original.load(weights)
    copy_weights(original, network, nearest)

    has_features = any(token.features for s in sentences if "pos" in s.confirmed for token in s.tokens)
    examples = [_example(*pair, tuned, has_features) for pair in zip(sentences, suggested, strict=True)]
    rehearsed = _rehearsed(model, tuned, {layer: _replaced(seen[layer], layer, config) for layer in layers})
    words = sum(len(sentence.tokens) for sentence in sentences)
    if not with_encoder and words < REMEMBERED_WORDS:
        network.encoder.remembered = {}
    own, general = SentenceBatches(examples, WORDS_PER_BATCH, seed), SentenceBatches(rehearsed, REHEARSED_WORDS, seed)

    def lesson(turn: Turn) -> Lesson:
        batch = own[turn.number] + general[turn.number]
        return analysis_lesson(batch, tuned, random.Random(turn.seed), HIDDEN_NAMES * with_encoder)

    steps = min(max(PASSES * (1 + with_encoder) * words // WORDS_PER_BATCH, FEWEST_STEPS), MOST_STEPS[with_encoder])
    stage = Stage({"trees": steps}, HEAD_RATE, ENCODER_RATE * with_encoder)
    Trainer(network, Recipe((stage,), tuned, seed=seed), 0).run(partial(map, lesson), watch)
    network.save_changes((*ANALYSIS_HEADS, *["encoder"] * with_encoder), weights, output)
    return [label for layer in layers for label in nearest[layer]]


def _example(sentence: Sentence, suggested: Sentence, config: ModelConfig, has_features: bool) -> LabelledSentence:
    """Layers that nobody has confirmed teach nothing. Relations still need tags and entities, to have ends."""
    if "pos" not in sentence.confirmed:
        tags = zip(sentence.tokens, suggested.tokens, strict=True)
        sentence = replace(sentence, tokens=tuple(replace(t, pos=t.pos or s.pos, features=()) for t, s in tags))
    has_relations = "relations" in sentence.confirmed
    if "entities" not in sentence.confirmed:
        sentence = replace(sentence, entities=(sentence.entities or suggested.entities) * has_relations)
    return LabelledSentence(
        sentence if has_relations else without_layers(sentence, ["relations"]),
        marks_numbers=True,
        marks_features=has_features and "pos" in sentence.confirmed,
        relation_labels=config.relation_labels * has_relations,
    )


def _corrected(pairs: Iterable[tuple[Sentence, Sentence]], layer: Layer, new: Collection[str]) -> tuple[str, ...]:
    """A suggestion that has only made way for a span with a new label does not count."""
    labels = set(new)
    for sentence, suggested in (pair for pair in pairs if layer in pair[0].confirmed):
        given, guessed = (
            {(place, label, choice.head) for place, choice in choices(one, layer).items() for label in choice.labels}
            for one in (sentence, suggested)
        )
        fresh = [place for place, label, _ in given if label in new and layer == "entities"]
        labels |= {label for _, label, _ in given - guessed}
        labels |= {
            label for p, label, _ in guessed - given if not any(p[0] < end and start < p[1] for start, end in fresh)
        }
    return tuple(sorted(labels))


def _replaced(seen: Confusion, layer: Layer, config: ModelConfig) -> set[str]:
    """The labels that are new, or whose suggestions were mostly not kept."""
    suggested = sum(seen.values(), Counter[str | None]())
    kept = {label for label, count in suggested.items() if seen.get(label, Counter())[label] >= KEPT * count}
    new = set(seen) - set(getattr(config, FIELDS[layer]))
    return {label for label in new | (set(suggested) - kept) if label is not None}


def _rehearsed(model: Model, config: ModelConfig, replaced: Mapping[Layer, set[str]]) -> list[LabelledSentence]:
    """General text as the model labels it now, but for what has been replaced, so that the rest is not forgotten."""
    lines = [Sentence(line) for line in REHEARSED.read_text("utf-8").splitlines()]
    layers = tuple(layer for layer, labels in replaced.items() if layer != "constituents" or not labels)
    open_entities = tuple(sorted(replaced.get("entities", ())))
    known_relations = tuple(
        sorted(set(config.relation_labels) - replaced.get("relations", set(config.relation_labels)))
    )
    examples = []
    for sentence in model.analyze([*lines, *map(lower_cased, lines[::4])], LAYERS):
        for layer, labels in replaced.items():
            sentence = renamed(sentence, layer, lambda name, _, labels=labels: None if name in labels else name)
        unsure = dict.fromkeys(range(len(sentence.tokens)), open_entities)
        examples.append(
            LabelledSentence(replace(sentence, confirmed=layers), True, "pos" in layers, known_relations, unsure)
        )
    return examples


def _noun_relations(sentences: Sequence[Sentence]) -> list[str]:
    return [
        relation.label
        for sentence in sentences
        if "relations" in sentence.confirmed
        for relation in sentence.relations
        if not {relation.head, relation.tail} <= {span.range for span in sentence.entities}
    ]
