"""A larger encoder learns the scarce entity and relation labels, and gives them to unlabelled text for the model."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from msgspec.structs import replace

from ...annotations import Relation, Sentence
from ...annotations.formats import write_whole
from ...annotations.labels import WIKIDATA_RELATIONS
from ..hub import encoder_folder
from ..network.layers import padded_rows
from ..network.network import Network
from ..pieces import EncoderInput, View, by_length, padded
from ..runtime.analysis.tagging import entity_spans
from ..word_features import shapes
from .data.labelled_sentences import LabelledSentence
from .data.taught_sets import KINDS, TaughtSets
from .devices import accelerator, moved
from .feeding import Feeder
from .mixture import Mixture
from .recipe import Recipe
from .tasks.relations import relation_batch, relation_scores
from .trainer import Trainer, console

ALL_LAYERS = 1000
WORDS_PER_BATCH = 4000
LEAST_CHANCE = 0.02  # of a relation that is kept


class Tagged(NamedTuple):
    states: torch.Tensor
    entities: np.ndarray
    transitions: np.ndarray


def teach(data: Path, recipe: Recipe, checkpoints: Path) -> None:
    """Leaves the labels in `checkpoints`, unless they are there."""
    sets = TaughtSets(data, recipe, checkpoints)
    missing = [kind for kind in KINDS if not sets.path(kind).exists()]
    if not (recipe.teachers.larger and missing):
        return
    teachers = [trained_teacher(data, recipe, copy, checkpoints) for copy in range(recipe.teachers.larger.copies)]
    for kind in missing:
        console.print(f"Labelling {kind}.")
        labelled = labelled_by(teachers, sets.unlabelled(kind), with_relations=kind == "text")
        write_whole(sets.path(kind), [msgspec.json.encode(labelled).decode()])


def trained_teacher(data: Path, recipe: Recipe, copy: int, checkpoints: Path) -> Network:
    larger = recipe.teachers.larger
    assert larger
    console.print(f"Teacher {copy + 1} of {larger.copies}.")
    model = replace(recipe.model, encoder=larger.encoder, analysis_layers=ALL_LAYERS, encoder_dropout=0.1)
    teachers = replace(recipe.teachers, larger=None)
    plan = Recipe((larger.stage,), model, teachers, recipe.weights, larger.batch_size, seed=recipe.seed + copy)
    plan = replace(plan, checkpoint_every=recipe.checkpoint_every)
    torch.manual_seed(plan.seed)
    network = moved(Network(model, encoder_folder(model.encoder)))
    feeder = Feeder(partial(Mixture, data, plan, checkpoints), with_helpers=accelerator() is not None)
    checkpoint = checkpoints / f"teacher-{copy + 1}.safetensors"
    with closing(feeder), network.encoder.layer_mix.device:
        Trainer(network, plan, 0, checkpoint).run(partial(feeder.lessons, checkpoint))
    return network.eval()


@torch.no_grad()
def labelled_by(teachers: Sequence[Network], sentences: Sequence[Sentence], with_relations: bool) -> list[Sentence]:
    """By the teachers' mean. Entities that are confirmed stay. Each relation has its chance as its confidence."""
    labelled: dict[int, Sentence] = {}
    with teachers[0].encoder.layer_mix.device:
        for places in by_length([len(sentence.tokens) for sentence in sentences], WORDS_PER_BATCH):
            batch = [sentences[place] for place in places]
            tagged = [_tagged(teacher, batch) for teacher in teachers]
            _, scores, transitions = zip(*tagged, strict=True)
            lengths = np.array([len(sentence.tokens) for sentence in batch])
            spans = entity_spans(np.stack(scores).mean(0), np.stack(transitions).mean(0), lengths, teachers[0].config)
            batch = [
                s if "entities" in s.confirmed else replace(s, entities=found, confirmed=("entities",))
                for s, found in zip(batch, spans, strict=True)
            ]
            labelled |= zip(places, _related(teachers, tagged, batch) if with_relations else batch, strict=True)
    return [labelled[place] for place in range(len(sentences))]


def _tagged(teacher: Network, batch: Sequence[Sentence]) -> Tagged:
    words, _ = teacher.encoder.encode([EncoderInput(sentence.words) for sentence in batch], View.ANALYSIS)
    case = torch.as_tensor(padded([shapes(sentence.words) for sentence in batch]))
    mask = torch.as_tensor(padded([np.ones(len(vectors), np.float32) for vectors in words]))
    states, *_, entities, transitions = teacher.tagger(padded_rows(words), case, mask)
    return Tagged(states, entities.cpu().numpy(), transitions.cpu().numpy())


def _related(teachers: Sequence[Network], tagged: Sequence[Tagged], batch: Sequence[Sentence]) -> Iterator[Sentence]:
    config, found = teachers[0].config, [[] for _ in batch]
    examples = [LabelledSentence(sentence, relation_labels=tuple(WIKIDATA_RELATIONS.values())) for sentence in batch]
    if candidates := relation_batch(examples, config):
        scores = [relation_scores(t, candidates, own.states) for t, own in zip(teachers, tagged, strict=True)]
        chances = torch.stack(scores).sigmoid().mean(0).cpu().numpy() * candidates.known
        rows, starts = candidates.words[1 + candidates.ends[:, 0]].T
        ranges = np.stack([starts - 1, starts - 1 + candidates.ends[:, 1] - candidates.ends[:, 0]], 1).tolist()
        for pair, label in np.argwhere(chances > LEAST_CHANCE).tolist():
            (head, tail), chance = candidates.pairs[pair], round(float(chances[pair, label]), 2)
            ends = tuple(ranges[head]), tuple(ranges[tail])
            found[rows[head]].append(Relation(*ends, config.relation_labels[label], chance))
    return (replace(sentence, relations=tuple(own)) for sentence, own in zip(batch, found, strict=True))
