"""Tunes the matcher's heads to one knowledge base, on questions that are made up from its own facts."""

import random
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import torch

from ..hub import encoder_folder
from ..knowledge import Knowledge
from ..network.network import Network
from ..runtime.weights import read_config
from .data.generated_operations import OperationGenerator
from .data.generated_questions import QuestionGenerator, akin_words
from .data.own_questions import OwnQuestionGenerator, sampled_walks
from .data.path_questions import drawn
from .data.schemas import Vocabulary, written_attributes, written_schemas
from .feeding import Turn
from .recipe import Recipe, Stage
from .tasks import Lesson
from .tasks.matching import matching_lesson
from .trainer import Trainer

MATCHER_HEADS = ("name_matcher", "hop_scorer", "path_state")
STEPS, RATE, BATCH = 150, 2e-4, 24
# General questions take turns with the project's own, or the heads would forget the operators.
TURNS = ("own", "operations", "own", "general")


def adapt(
    knowledge: Knowledge, entities: Sequence[str], weights: Path, encoder: str | None, output: Path, steps: int = STEPS
) -> int:
    """Writes `weights` with new heads to `output`. Walks start at `entities`. Returns how many relations they met."""
    walks, config = sampled_walks(knowledge, entities, random.Random(0)), read_config(weights)
    torch.manual_seed(0)
    network = Network(config, encoder_folder(encoder or config.encoder))
    network.load(weights)
    chance = random.Random(0)
    own = OwnQuestionGenerator(walks, written_schemas(), chance, cache(partial(akin_words, network.encoder)))
    sources = {"own": (own, own.vocabulary), **general_sources(network, own.entities, chance)}

    def match(turn: Turn) -> Lesson:
        generator, vocabulary = sources[TURNS[turn.number % len(TURNS)]]
        return matching_lesson([(drawn(generator.question, BATCH), vocabulary)], chance)

    Trainer(network, Recipe((Stage({"paths": steps}, RATE),), config), 0).run(partial(map, match))
    network.save_heads(MATCHER_HEADS, weights, output)
    return len(own.schemas)


def general_sources(
    network: Network, entities: Sequence[str], chance: random.Random
) -> dict[str, tuple[QuestionGenerator | OperationGenerator, Vocabulary]]:
    """Of questions like those that the matcher was trained on."""
    written, attributes = written_schemas(), written_attributes()
    general = QuestionGenerator(written, written, entities, chance, cache(partial(akin_words, network.encoder)))
    vocabulary = Vocabulary.of(written, (), attributes)
    return {"general": (general, vocabulary), "operations": (OperationGenerator(general, attributes), vocabulary)}
