"""The tasks that a recipe can mix. A task turns a batch's number into its lesson, the same way every time."""

import random
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path

from ..hub import encoder_folder
from ..network.encoder import Encoder
from ..runtime.model import load_model
from .batches import SentenceBatches, shuffled_batch
from .data import labelled_sentences, runs
from .data.analysis_sets import AnalysisSets
from .data.generated_questions import akin_words
from .data.knowledge_sets import KnowledgeSets
from .data.labelled_sentences import LabelledSentence
from .data.path_questions import PathQuestion
from .data.reading_sets import ReadingSets
from .data.schemas import Vocabulary
from .data.taught_sets import TaughtSets
from .data.text_wordings import Wordings, text_wordings
from .recipe import Recipe, TaskName
from .tasks import Lesson
from .tasks.analysis import analysis_lesson
from .tasks.answers import answers_lesson
from .tasks.linking import link_lesson
from .tasks.matching import matching_lesson
from .tasks.reading import reading_lesson
from .tasks.reasoning import reasoning_losses
from .tasks.similarity import similarity_lesson

WORDS_PER_QUESTION = 18  # turns the batch size into words
PATH_GROUP = 36  # questions whose relations are each other's rivals. With more, too many would be synonyms
RUNS_REUSED = 5  # batches of them, beside each new one
LANES = 8  # batches this far apart are made by one process, and so can share work
TEXT_RIVALS = 12
# Whose turn it is, group by group. A group has one source, or two names of one relation would be each other's rivals.
PATH_SOURCES = (
    "generated", "operations", "web", "operations", "films", "generated", "operations", "web", "generated",
    "operations", "mixed", "generated", "operations", "films",
)  # fmt: skip


class Mixture:
    def __init__(self, data: Path, recipe: Recipe, checkpoints: Path) -> None:
        self.config, self.seed, self.size = recipe.model, recipe.seed, recipe.batch_size
        self.analysis = AnalysisSets(data, recipe.teachers, checkpoints)
        self.knowledge = KnowledgeSets(data, self.seed, self.analysis, cache(lambda w: akin_words(self._encoder, w)))
        self.reading = ReadingSets(data, self.seed, recipe.pool_words)
        self.taught = TaughtSets(data, recipe, checkpoints)
        self._sentence_batches: dict[TaskName, SentenceBatches] = {}
        self._model, self._wordings = cache(load_model), cache(self._find_wordings)
        self._ranking_questions = cache(self._ranking_batch)

    def lesson(self, task: TaskName, number: int, chance: random.Random, start: Path) -> Lesson:
        """Tasks that learn from runs run the weights in `start`."""
        tasks: dict[TaskName, Callable[[int, random.Random], Lesson]] = {
            "similarity": self._compare,
            "link": self._link,
            "paths": self._match,
            "text paths": partial(self._match_text, start),
            "reading": partial(self._read, reading_lesson),
            "answers": partial(self._read, answers_lesson),
            "reasoning": partial(self._reason, start),
            "reading runs": partial(self._read_runs, start),
        }
        return tasks.get(task, partial(self._analyse, task))(number, chance)

    def _batch[Example](self, examples: Sequence[Example], number: int, size: int) -> list[Example]:
        return shuffled_batch(examples, number, size, self.seed)

    @cached_property
    def _encoder(self) -> Encoder:
        """For its pieces and its word embeddings, which training leaves alone."""
        return Encoder(encoder_folder(self.config.encoder), self.config)

    def _analyse(self, kind: TaskName, number: int, chance: random.Random) -> Lesson:
        if kind not in self._sentence_batches:
            sets = self.taught if kind.startswith("taught") else self.analysis
            examples = getattr(sets, kind.split()[-1]) + (
                self.knowledge.marked_questions() if kind == "entities" else []
            )
            self._sentence_batches[kind] = SentenceBatches(examples, WORDS_PER_QUESTION * self.size, self.seed)
        varied = [self.analysis.varied(example, chance) for example in self._sentence_batches[kind][number]]
        batch = [
            labelled_sentences.as_typed_in_haste(one, chance) if chance.random() < _haste(one, kind) else one
            for one in varied
        ]
        return analysis_lesson(batch, self.config, chance)

    def _compare(self, number: int, chance: random.Random) -> Lesson:
        return similarity_lesson(self._batch(self.reading.hotpotqa, number, self.size // 5 + 1), chance)

    def _groups(self, number: int) -> range:
        count = max(1, self.size // PATH_GROUP)
        return range(number * count, (number + 1) * count)

    def _match(self, number: int, chance: random.Random) -> Lesson:
        size = min(self.size, PATH_GROUP)
        return matching_lesson([self._path_group(group, size, chance) for group in self._groups(number)], chance)

    def _match_text(self, start: Path, number: int, chance: random.Random) -> Lesson:
        """The film questions again, with their relations as the documents word them."""
        spellings, others = self._wordings(start)
        groups = []
        for group in self._groups(number):
            batch = self._batch(self.knowledge.film_paths, group, min(self.size, PATH_GROUP))
            batch[0] = batch[0]._replace(rivals=(tuple(chance.sample(others, min(len(others), TEXT_RIVALS))),))
            groups.append((batch, Vocabulary(spellings)))
        return matching_lesson(groups, chance)

    def _find_wordings(self, start: Path) -> Wordings:
        return text_wordings(self.knowledge.aligned_titles(), self.knowledge.films("kb", True), self._model(start))

    def _link(self, number: int, chance: random.Random) -> Lesson:
        questions, vocabulary = self._path_group(number, min(self.size // 2, PATH_GROUP), chance)
        return link_lesson(questions, vocabulary, self.knowledge.names, self._encoder.pieces, chance)

    def _path_group(self, number: int, size: int, chance: random.Random) -> tuple[list[PathQuestion], Vocabulary]:
        rounds, turn = divmod(number, len(PATH_SOURCES))
        source, sets = PATH_SOURCES[turn], self.knowledge
        number = rounds * PATH_SOURCES.count(source) + PATH_SOURCES[:turn].count(source)
        if source in ("generated", "operations"):
            size -= size // 5 * (source == "operations")  # they are longer
            return sets.made_up(size, source == "operations", chance), sets.vocabulary
        renamed = source != "films" or chance.random() < 0.3
        examples = sets.film_paths if source == "films" else sets.web_paths if source == "web" else sets.mixed_paths
        batch = self._batch(examples, number, size)
        batch = [sets.web.with_rivals(one, source == "web", chance) if one.way else one for one in batch]
        return batch, sets.vocabulary if renamed else Vocabulary()

    def _read(self, lesson: Callable[..., Lesson], number: int, chance: random.Random) -> Lesson:
        batch = self.reading.batch(number, max(1, self.size // 6), chance)
        return lesson(batch, chance, self.reading.variation(chance))

    def _reason(self, start: Path, number: int, chance: random.Random) -> Lesson:
        """Runs are slow to make, so earlier ones are used again."""
        numbers = (number, *chance.choices(range(number % LANES, number + 1, LANES), k=RUNS_REUSED))
        return partial(reasoning_losses, [one for n in numbers for one in self._ranking_questions(start, n)])

    def _ranking_batch(self, start: Path, number: int) -> list[runs.RankingQuestion]:
        """With facts missing, runs have doubts to settle."""
        ranking, sets = partial(runs.ranking_question, model=self._model(start)), self.knowledge
        films, half = self._batch(sets.short_film_questions, number, 4), sets.films("kb_half", True)
        examples = [ranking(q, knowledge=half, sources="text" if n % 2 else "both") for n, q in enumerate(films)]
        web = self._batch(sets.web_questions, number, 3)
        examples += [ranking(question, knowledge=sets.web.nameless_pool, sources="kb") for question in web]
        return list(filter(None, examples))

    def _read_runs(self, start: Path, number: int, chance: random.Random) -> Lesson:
        """Beside a small batch of plain reading, which the heads must not forget."""
        sets = self.knowledge
        whole = sets.films("kb", False), sets.films("kb", True)
        cases = [*zip(self._batch(sets.film_questions, number, 2), whole, strict=True)]
        partial_knowledge = sets.films("kb_half", True), sets.films(None, True), sets.films(None, True)
        cases += zip(self._batch(sets.short_film_questions[::-1], number, 3), partial_knowledge, strict=True)
        examples = [runs.reading_question(question, self._model(start), known, chance) for question, known in cases]
        batch = [*filter(None, examples), *self.reading.batch(number, max(1, self.size // 12), chance)]
        return reading_lesson(batch, chance, self.reading.variation(chance))


def _haste(example: LabelledSentence, task: TaskName) -> float:
    """The chance of being shown in lower case."""
    if labelled_sentences.is_question(example.sentence):
        return 0.55
    return {"entities": 0.15, "taught text": 0.25}.get(task, 0.06)
