"""Tunes the matcher's heads on confirmed answers, and QFE's on confirmed evidence."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from ...hub import encoder_folder
from ...network.network import Network
from ...runtime.weights import read_config
from ..adaptation import MATCHER_HEADS, general_sources
from ..batches import shuffled_batch
from ..data.path_questions import PathQuestion, drawn
from ..data.reading_questions import ReadingQuestion
from ..data.schemas import Vocabulary
from ..feeding import Turn
from ..recipe import Recipe, Stage, TaskName
from ..tasks import Lesson
from ..tasks.matching import matching_lesson
from ..tasks.reading import reading_lesson
from ..trainer import Trainer, Watcher

READING_HEADS = ("screener", "sentence_layer", "extractor", "answer_layer")
RATE = 3e-4
PATH_BATCH, READING_BATCH = 16, 2
PATH_STEPS, MOST_READING_STEPS, READING_PASSES = 72, 20, 2
FULL = 5  # times the steps, in a full training
TURNS = ("own", "general", "own", "operations")  # or the heads would forget what the project has not asked
NAMES = ("Marn", "Ilse Varga", "Northgate Mill", "The Long Tide", "Port Avel")  # the matcher sees only a mask


def tune_answers(
    paths: Sequence[PathQuestion], readings: Sequence[ReadingQuestion], weights: Path, encoder: str | None,
    output: Path, is_full: bool, watch: Watcher, seed: int = 0,
) -> None:  # fmt: skip
    """Writes what differs from `weights` to `output`."""
    config, chance = read_config(weights), random.Random(seed)
    torch.manual_seed(seed)
    network = Network(config, encoder_folder(encoder or config.encoder))
    network.load(weights)
    general = general_sources(network, NAMES, chance)

    def lesson(turn: Turn) -> Lesson:
        if turn.task == "reading":
            return reading_lesson(shuffled_batch(readings, turn.number, READING_BATCH, seed), chance, lambda pool: pool)
        if (source := TURNS[turn.number % len(TURNS)]) == "own":
            batch = shuffled_batch(paths, turn.number // 2, min(PATH_BATCH, len(paths)), seed)
            return matching_lesson([(batch, Vocabulary())], chance)
        generator, vocabulary = general[source]
        return matching_lesson([(drawn(generator.question, PATH_BATCH), vocabulary)], chance)

    longer = FULL if is_full else 1
    batches: dict[TaskName, int] = {
        "paths": PATH_STEPS * longer * bool(paths),
        "reading": min(MOST_READING_STEPS * longer, READING_PASSES * len(readings) // READING_BATCH),
    }
    Trainer(network, Recipe((Stage(batches, RATE),), config, seed=seed), 0).run(partial(map, lesson), watch)
    network.save_changes((*MATCHER_HEADS * bool(paths), *READING_HEADS * bool(readings)), weights, output)
