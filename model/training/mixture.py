"""The tasks that a recipe can mix. A task turns a batch's number into its losses, the same way every time."""

import random
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

from torch import Tensor

from ...annotations import Document, Question
from ...annotations.formats import read_documents, read_facts, read_questions
from ...annotations.tokens import split_into_sentences
from ..memory import MemoryKnowledge
from ..network.network import Network
from ..runtime.model import Model, load_model
from .data import generated_questions, labelled_sentences, path_questions, reading_questions, runs
from .data.files import json_value
from .data.labelled_sentences import LabelledSentence
from .data.path_questions import PathQuestion, Spellings
from .recipe import TaskName
from .tasks.analysis import analysis_losses
from .tasks.matching import matching_losses
from .tasks.reading import reading_losses
from .tasks.reasoning import reasoning_losses

Example = TypeVar("Example")
Losses = dict[str, Tensor]
Task = Callable[[int, random.Random], Losses]

SENTENCES_PER_BATCH = 36
QUESTIONS_PER_BATCH = 36
READINGS_PER_BATCH = 4
RUNS_PER_BATCH = 8
MAX_SENTENCE_WORDS = 70
HASTY_SHARE = 0.12
METAQA_QUESTIONS = {1: 4000, 2: 4000, 3: 2000}
METAQA_HELD_BACK = 300  # from the end of each training file, to choose settings on
GENERATED_QUESTIONS = 24_000
# Whose turn it is, batch by batch. A batch has one source, or two names of one relation would be each other's rivals.
PATH_SOURCES = ("generated", "web", "films", "generated", "web", "films", "generated", "web", "generated", "mixed")


class Mixture:
    def __init__(self, network: Network, data: Path, seed: int) -> None:
        self.network, self.data, self.seed = network, data, seed
        self._model_at_start: Callable[[], Model]

    def begin_stage(self, weights: Path) -> None:
        """Tasks that learn from runs run the network as it stands now, which is kept in `weights`."""
        self.network.save(weights)
        self._model_at_start = cache(partial(load_model, weights))

    def task(self, name: TaskName) -> Task:
        tasks: dict[TaskName, Task] = {
            "trees": partial(self._analyse, 0),
            "entities": partial(self._analyse, 1),
            "paths": self._match,
            "reading": self._read,
            "reasoning": self._reason,
            "reading runs": self._read_runs,
        }
        return tasks[name]

    def _batch(self, examples: Sequence[Example], number: int, size: int) -> list[Example]:
        """Batch `number` of endless passes over `examples`, each pass in a new order."""
        places = (divmod(place, len(examples)) for place in range(number * size, (number + 1) * size))
        return [examples[_order(len(examples), self.seed + epoch)[index]] for epoch, index in places]

    def _analyse(self, kind: int, number: int, chance: random.Random) -> Losses:
        batch = [
            labelled_sentences.as_typed_in_haste(example, chance) if chance.random() < HASTY_SHARE else example
            for example in self._batch(self._sentences[kind], number, SENTENCES_PER_BATCH)
        ]
        return analysis_losses(self.network, batch)

    def _match(self, number: int, chance: random.Random) -> Losses:
        rounds, turn = divmod(number, len(PATH_SOURCES))
        source = PATH_SOURCES[turn]
        number = rounds * PATH_SOURCES.count(source) + PATH_SOURCES[:turn].count(source)
        batch = self._batch(self._path_questions[source], number, QUESTIONS_PER_BATCH)
        renamed = source != "films" or chance.random() < 0.3
        return matching_losses(self.network, batch, self._spellings if renamed else {}, chance)

    def _read(self, number: int, chance: random.Random) -> Losses:
        examples = [
            reading_questions.from_text(question, reading_questions.context_pool(question), chance)
            for question in self._batch(self._text_questions, number, READINGS_PER_BATCH)
        ]
        return reading_losses(self.network, [example for example in examples if example])

    def _reason(self, number: int, chance: random.Random) -> Losses:
        # With half the facts missing, runs have doubts to settle.
        examples = [
            runs.ranking_question(question, self._model_at_start(), self._film_knowledge["half and text"])
            for question in self._batch(self._short_film_questions, number, RUNS_PER_BATCH)
        ]
        return reasoning_losses(self.network, [example for example in examples if example])

    def _read_runs(self, number: int, chance: random.Random) -> Losses:
        known = self._film_knowledge
        cases = [(question, known["facts"]) for question in self._batch(self._text_questions[::-1], number, 3)]
        cases += zip(self._batch(self._film_questions, number, 2), (known["facts"], known["both"]), strict=True)
        short = self._batch(self._short_film_questions[::-1], number, 3)
        cases += zip(short, (known["half and text"], known["text"], known["text"]), strict=True)
        examples = [runs.reading_question(question, self._model_at_start(), facts, chance) for question, facts in cases]
        return reading_losses(self.network, [example for example in examples if example])

    @cached_property
    def _film_documents(self) -> list[Document]:
        return list(map(split_into_sentences, read_documents(self.data / "metaqa/documents.jsonl.gz")))

    @cached_property
    def _film_knowledge(self) -> dict[str, MemoryKnowledge]:
        whole, half = (list(read_facts(self.data / f"metaqa/{name}.txt.gz")) for name in ("kb", "kb_half"))
        return {
            "facts": MemoryKnowledge(whole),
            "text": MemoryKnowledge((), self._film_documents),
            "both": MemoryKnowledge(whole, self._film_documents),
            "half and text": MemoryKnowledge(half, self._film_documents),
        }

    @cached_property
    def _short_film_questions(self) -> list[Question]:
        """Those of one and two hops that the documents may answer: they name the topic."""
        text = self._film_knowledge["text"]
        return [
            question
            for question in self._film_questions[: METAQA_QUESTIONS[1] + METAQA_QUESTIONS[2] // 2]
            if text.sentences_about(question.topic_entities[0], 1)
        ]

    @cached_property
    def _text_questions(self) -> list[Question]:
        return list(read_questions(self.data / "hotpotqa/train.jsonl.gz"))

    @cached_property
    def _film_questions(self) -> list[Question]:
        return [
            question
            for hops, count in METAQA_QUESTIONS.items()
            for question in self._sample(
                list(read_questions(self.data / f"metaqa/{hops}hop_train.txt.gz"))[:-METAQA_HELD_BACK], count
            )
        ]

    @cached_property
    def _public_sentences(self) -> tuple[list[LabelledSentence], list[LabelledSentence]]:
        return labelled_sentences.public_sentences(self.data, random.Random(self.seed))

    @cached_property
    def _sentences(self) -> list[list[LabelledSentence]]:
        """Public sentences with trees; and those with entities, among them questions' topics."""
        trees, entities = self._public_sentences
        marked = [question for question in self._path_questions["web"] if _marks_every_name(question)]
        questions = self._sample(marked, 1500) + self._sample(self._path_questions["films"], 2500)
        questions += self._sample(self._path_questions["generated"], 1500)
        topics = [labelled_sentences.with_mentions(q.sentence, [q.topic, *q.other_mentions]) for q in questions]
        return [
            [example for example in examples if len(example.sentence.tokens) <= MAX_SENTENCE_WORDS]
            for examples in (trees, entities + topics)
        ]

    @cached_property
    def _path_questions(self) -> dict[str, list[PathQuestion]]:
        films = MemoryKnowledge(read_facts(self.data / "metaqa/kb.txt.gz"))
        names = {
            example.sentence.text_of(span.range): None
            for example in self._public_sentences[1]
            for span in example.sentence.entities
            if span.label in ("PER", "ORG", "LOC", "MISC")
        }
        generator = generated_questions.QuestionGenerator(*self._schemas, list(names), random.Random(self.seed))
        web = list(path_questions.web_questions(self.data / "cwq"))
        mixed = [
            question
            for hops in (2, 3)
            for question in path_questions.path_question_set(self.data / f"pathquestion/PQL-{hops}H.txt.gz")
        ]
        return {
            "films": list(path_questions.from_answers(self._film_questions, films)),
            "web": web,
            "mixed": mixed + [question for question in web if len(question.paths[0]) == 1],
            "generated": [question for _ in range(GENERATED_QUESTIONS) if (question := generator.question())],
        }

    @cached_property
    def _schemas(self) -> tuple[list[generated_questions.Schema], list[generated_questions.Schema]]:
        properties = [name for name, *_ in json_value(self.data / "fewrel/pid2name.json").values()]
        return generated_questions.written_schemas(), list(generated_questions.schemas_from_names(properties))

    @cached_property
    def _spellings(self) -> Spellings:
        typed, untyped = self._schemas
        spellings = {schema.key: schema.spellings for schema in typed + untyped}
        return spellings | {schema.names[0]: schema.spellings for schema in typed if "_" in schema.names[0]}

    def _sample(self, examples: list[Example], count: int) -> list[Example]:
        return random.Random(self.seed).sample(examples, min(count, len(examples)))


@cache
def _order(length: int, seed: int) -> list[int]:
    return random.Random(seed).sample(range(length), length)


def _marks_every_name(question: PathQuestion) -> bool:
    marked = {index for start, end in (question.topic, *question.other_mentions) for index in range(start, end)}
    words = question.sentence.words
    return all(index in marked or not word[0].isupper() for index, word in enumerate(words) if index)
