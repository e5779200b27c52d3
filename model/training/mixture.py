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
from .batches import SentenceBatches, shuffled_batch
from .data import labelled_sentences, path_questions, reading_questions, runs, schemas
from .data.analysis_sets import AnalysisSets
from .data.files import json_value
from .data.generated_operations import OperationGenerator
from .data.generated_questions import QuestionGenerator, akin_words
from .data.labelled_sentences import LabelledSentence
from .data.path_questions import PathQuestion
from .data.schemas import Attribute, Schema, Vocabulary
from .data.text_wordings import Wordings, text_wordings
from .data.web_questions import WebQuestions
from .recipe import Recipe, TaskName
from .tasks.analysis import analysis_losses
from .tasks.linking import link_losses
from .tasks.matching import matching_losses
from .tasks.reading import reading_losses
from .tasks.reasoning import reasoning_losses
from .tasks.similarity import similarity_losses

Example = TypeVar("Example")
Losses = dict[str, Tensor]
Task = Callable[[int, random.Random], Losses]

WORDS_PER_QUESTION = 18  # turns the batch size into words
RUNS_REUSED = 5  # batches of them, beside each new one
ALIGNED_DOCUMENTS, TEXT_RIVALS = 500, 12
METAQA_QUESTIONS = {1: 4000, 2: 4000, 3: 2000}
METAQA_HELD_BACK = 300  # from the end of each training file, to choose settings on
# Whose turn it is, batch by batch. A batch has one source, or two names of one relation would be each other's rivals.
PATH_SOURCES = (
    "generated", "operations", "web", "operations", "films", "generated", "operations", "web", "generated",
    "operations", "mixed", "generated", "operations", "films",
)  # fmt: skip


class Mixture:
    def __init__(self, network: Network, data: Path, recipe: Recipe, checkpoints: Path) -> None:
        self.network, self.data, self.seed, self.size = network, data, recipe.seed, recipe.batch_size
        self.sets = AnalysisSets(data, recipe.teachers, checkpoints)
        self._sentence_batches: dict[TaskName, SentenceBatches] = {}
        self._model_at_start: Callable[[], Model]

    def begin_stage(self, weights: Path) -> None:
        """Tasks that learn from runs run the network as it stands now, which is kept in `weights`."""
        self.network.save(weights)
        self._model_at_start = cache(partial(load_model, weights))
        self._wordings_at_start, self._ranking_questions = cache(self._wordings), cache(self._ranking_batch)

    def task(self, name: TaskName) -> Task:
        tasks: dict[TaskName, Task] = {
            "trees": partial(self._analyse, "trees"),
            "entities": partial(self._analyse, "entities"),
            "relations": partial(self._analyse, "relations"),
            "similarity": self._compare,
            "link": self._link,
            "paths": self._match,
            "text paths": self._match_text,
            "reading": self._read,
            "reasoning": self._reason,
            "reading runs": self._read_runs,
        }
        return tasks[name]

    def _batch(self, examples: Sequence[Example], number: int, size: int) -> list[Example]:
        return shuffled_batch(examples, number, size, self.seed)

    def _analyse(self, kind: TaskName, number: int, chance: random.Random) -> Losses:
        if kind not in self._sentence_batches:
            examples = self._entity_sentences if kind == "entities" else getattr(self.sets, kind)
            self._sentence_batches[kind] = SentenceBatches(examples, WORDS_PER_QUESTION * self.size, self.seed)
        batch = [
            labelled_sentences.as_typed_in_haste(example, chance) if chance.random() < _haste(example) else example
            for example in self._sentence_batches[kind][number]
        ]
        return analysis_losses(self.network, batch, chance)

    def _compare(self, number: int, chance: random.Random) -> Losses:
        return similarity_losses(self.network, self._batch(self._text_questions, number, self.size // 5 + 1), chance)

    def _match(self, number: int, chance: random.Random) -> Losses:
        return matching_losses(self.network, *self._path_batch(number, self.size, chance), chance)

    def _match_text(self, number: int, chance: random.Random) -> Losses:
        """The film questions again, with their relations as the documents word them."""
        spellings, others = self._wordings_at_start()
        batch = self._batch(self._path_questions["films"], number, self.size)
        batch[0] = batch[0]._replace(rivals=(tuple(chance.sample(others, min(len(others), TEXT_RIVALS))),))
        return matching_losses(self.network, batch, Vocabulary(spellings), chance)

    def _wordings(self) -> Wordings:
        titles = [document.title for document in self._sample(self._film_documents, ALIGNED_DOCUMENTS)]
        return text_wordings(titles, self._film_knowledge["both"], self._model_at_start())

    def _link(self, number: int, chance: random.Random) -> Losses:
        return link_losses(self.network, *self._path_batch(number, self.size // 2, chance), self._names, chance)

    def _path_batch(self, number: int, size: int, chance: random.Random) -> tuple[list[PathQuestion], Vocabulary]:
        rounds, turn = divmod(number, len(PATH_SOURCES))
        source = PATH_SOURCES[turn]
        number = rounds * PATH_SOURCES.count(source) + PATH_SOURCES[:turn].count(source)
        if source in ("generated", "operations"):
            size -= size // 5 * (source == "operations")  # they are longer
            return self._made_up(size, source == "operations", chance), self._vocabulary
        renamed = source != "films" or chance.random() < 0.3
        batch = self._batch(self._path_questions[source], number, size)
        batch = [self._web.with_rivals(one, source == "web", chance) if one.way else one for one in batch]
        return batch, self._vocabulary if renamed else Vocabulary()

    def _made_up(self, count: int, operations: bool, chance: random.Random) -> list[PathQuestion]:
        typed, untyped, attributes = self._schemas
        plain = QuestionGenerator(typed, untyped, self._names, chance, self._akin)
        generator = OperationGenerator(plain, attributes) if operations else plain
        return path_questions.drawn(generator.question, count)

    def _read(self, number: int, chance: random.Random) -> Losses:
        examples = [
            reading_questions.from_text(question, reading_questions.context_pool(question), chance)
            for question in self._batch(self._text_questions, number, max(1, self.size // 9))
        ]
        return reading_losses(self.network, [example for example in examples if example])

    def _reason(self, number: int, chance: random.Random) -> Losses:
        """Runs are slow to make, so earlier ones are used again."""
        numbers = (number, *chance.choices(range(number + 1), k=RUNS_REUSED))
        return reasoning_losses(self.network, [one for earlier in numbers for one in self._ranking_questions(earlier)])

    def _ranking_batch(self, number: int) -> list[runs.RankingQuestion]:
        """With facts missing, runs have doubts to settle."""
        ranking = partial(runs.ranking_question, model=self._model_at_start())
        films, half = self._batch(self._short_film_questions, number, 4), self._film_knowledge["half and text"]
        examples = [ranking(q, knowledge=half, sources="text" if n % 2 else "both") for n, q in enumerate(films)]
        web = self._batch(self._web_questions, number, 3)
        examples += [ranking(question, knowledge=self._web.nameless_pool, sources="kb") for question in web]
        return list(filter(None, examples))

    @cached_property
    def _web_questions(self) -> list[Question]:
        return list(self._web.questions())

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
    def _entity_sentences(self) -> list[LabelledSentence]:
        """Those of the public sets, and questions with their topics."""
        marked = [
            question
            for question in self._path_questions["web"]
            if _marks_every_name(question) and question.topic[0] < question.topic[1]
        ]
        questions = self._sample(marked, 3500) + self._sample(self._path_questions["films"], 1500)
        chance = random.Random(self.seed)
        made_up = self._made_up(1000, False, chance) + self._made_up(2000, True, chance)
        questions += [question for question in made_up if _marks_every_name(question) and _starts_at_a_name(question)]
        topics = [labelled_sentences.with_mentions(q.sentence, [q.topic, *q.other_mentions]) for q in questions]
        degree_of = schemas.degree_words(self._schemas[2])
        return self.sets.entities + [labelled_sentences.with_degrees(example, degree_of) for example in topics]

    @cached_property
    def _path_questions(self) -> dict[str, list[PathQuestion]]:
        films = MemoryKnowledge(read_facts(self.data / "metaqa/kb.txt.gz"))
        web = list(self._web.path_questions())
        mixed = [
            question
            for hops in (2, 3)
            for question in path_questions.path_question_set(self.data / f"pathquestion/PQL-{hops}H.txt.gz")
        ]
        return {
            "films": list(path_questions.from_answers(self._film_questions, films)),
            "web": web,
            "mixed": mixed + [question for question in web if len(question.paths[0]) == 1],
        }

    @cached_property
    def _web(self) -> WebQuestions:
        return WebQuestions(self.data / "cwq")

    @cached_property
    def _names(self) -> list[str]:
        sentences = (example.sentence for example in self.sets.relations)
        spans = ((sentence, span) for sentence in sentences for span in sentence.entities)
        return sorted({sentence.text_of(span.range) for sentence, span in spans if span.label not in ("TIME", "NUM")})

    @cached_property
    def _schemas(self) -> tuple[list[Schema], list[Schema], list[Attribute]]:
        properties = [name for name, *_ in json_value(self.data / "fewrel/pid2name.json").values()]
        return schemas.written_schemas(), list(schemas.schemas_from_names(properties)), schemas.written_attributes()

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(*self._schemas)

    @cached_property
    def _akin(self) -> Callable[[str], list[str]]:
        return cache(partial(akin_words, self.network.encoder))

    def _sample(self, examples: list[Example], count: int) -> list[Example]:
        return random.Random(self.seed).sample(examples, min(count, len(examples)))


def _haste(example: LabelledSentence) -> float:
    """The chance of being shown in lower case."""
    return 0.55 if labelled_sentences.is_question(example.sentence) else 0.06


def _starts_at_a_name(question: PathQuestion) -> bool:
    topic = question.sentence.text_of(question.topic)
    return topic[0].isupper() and " or " not in topic and bool(question.paths[0])


def _marks_every_name(question: PathQuestion) -> bool:
    marked = {index for start, end in (question.topic, *question.other_mentions) for index in range(start, end)}
    words = question.sentence.words
    return all(index in marked or not word[0].isupper() for index, word in enumerate(words) if index)
