"""Which files of a data folder teach answering from a knowledge base, and the questions that are made up for it."""

import random
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

from ....annotations import Document, Question
from ....annotations.formats import read_documents, read_facts, read_questions
from ....annotations.tokens import split_into_sentences
from ...memory import MemoryKnowledge
from . import labelled_sentences, path_questions, schemas
from .analysis_sets import AnalysisSets
from .files import json_value
from .generated_operations import OperationGenerator
from .generated_questions import QuestionGenerator
from .labelled_sentences import LabelledSentence
from .path_questions import PathQuestion
from .schemas import Attribute, Schema, Vocabulary
from .web_questions import WebQuestions

ALIGNED_DOCUMENTS = 500
METAQA_QUESTIONS = {1: 4000, 2: 4000, 3: 2000}
METAQA_HELD_BACK = 300  # from the end of each training file, to choose settings on


class KnowledgeSets:
    def __init__(self, data: Path, seed: int, analysis: AnalysisSets, akin: Callable[[str], Sequence[str]]) -> None:
        self.data, self.seed, self._analysis, self._akin = data, seed, analysis, akin
        self.films = cache(self._films)

    def made_up(self, count: int, operations: bool, chance: random.Random) -> list[PathQuestion]:
        typed, untyped, attributes = self._schemas
        plain = QuestionGenerator(typed, untyped, self.names, chance, self._akin)
        generator = OperationGenerator(plain, attributes) if operations else plain
        return path_questions.drawn(generator.question, count)

    def marked_questions(self) -> list[LabelledSentence]:
        """Questions with their topics, for the entity tagger."""
        marked = [one for one in self.web_paths if _marks_every_name(one) and one.topic[0] < one.topic[1]]
        questions = self._sample(marked, 3500) + self._sample(self.film_paths, 1500)
        chance = random.Random(self.seed)
        made_up = self.made_up(2500, False, chance) + self.made_up(2000, True, chance)
        questions += [question for question in made_up if _marks_every_name(question) and _starts_at_a_name(question)]
        topics = [labelled_sentences.with_mentions(q.sentence, [q.topic, *q.other_mentions]) for q in questions]
        degree_of = schemas.degree_words(self._schemas[2])
        return [labelled_sentences.with_degrees(example, degree_of) for example in topics]

    def aligned_titles(self) -> list[str]:
        """Of the documents whose wordings are compared with the facts."""
        return [document.title for document in self._sample(self._film_documents, ALIGNED_DOCUMENTS)]

    def _films(self, facts: str | None, with_text: bool) -> MemoryKnowledge:
        """`facts` is "kb", or "kb_half"."""
        read = read_facts(self.data / f"metaqa/{facts}.txt.gz") if facts else ()
        return MemoryKnowledge(read, self._film_documents if with_text else ())

    @cached_property
    def _film_documents(self) -> list[Document]:
        return list(map(split_into_sentences, read_documents(self.data / "metaqa/documents.jsonl.gz")))

    @cached_property
    def film_questions(self) -> list[Question]:
        return [
            question
            for hops, count in METAQA_QUESTIONS.items()
            for question in self._sample(
                list(read_questions(self.data / f"metaqa/{hops}hop_train.txt.gz"))[:-METAQA_HELD_BACK], count
            )
        ]

    @cached_property
    def short_film_questions(self) -> list[Question]:
        """Those of one and two hops that the documents may answer: they name the topic."""
        return [
            question
            for question in self.film_questions[: METAQA_QUESTIONS[1] + METAQA_QUESTIONS[2] // 2]
            if self.films("kb_half", True).sentences_about(question.topic_entities[0], 1)
        ]

    @cached_property
    def film_paths(self) -> list[PathQuestion]:
        return list(path_questions.from_answers(self.film_questions, self.films("kb", False)))

    @cached_property
    def web(self) -> WebQuestions:
        return WebQuestions(self.data / "cwq")

    @cached_property
    def web_questions(self) -> list[Question]:
        return list(self.web.questions())

    @cached_property
    def web_paths(self) -> list[PathQuestion]:
        return list(self.web.path_questions())

    @cached_property
    def mixed_paths(self) -> list[PathQuestion]:
        files = (self.data / f"pathquestion/PQL-{hops}H.txt.gz" for hops in (2, 3))
        long = [question for path in files for question in path_questions.path_question_set(path)]
        return long + [question for question in self.web_paths if len(question.paths[0]) == 1]

    @cached_property
    def names(self) -> list[str]:
        sentences = (example.sentence for example in self._analysis.relations)
        spans = ((sentence, span) for sentence in sentences for span in sentence.entities)
        return sorted({sentence.text_of(span.range) for sentence, span in spans if span.label not in ("TIME", "NUM")})

    @cached_property
    def _schemas(self) -> tuple[list[Schema], list[Schema], list[Attribute]]:
        properties = [name for name, *_ in json_value(self.data / "fewrel/pid2name.json").values()]
        return schemas.written_schemas(), list(schemas.schemas_from_names(properties)), schemas.written_attributes()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(*self._schemas)

    def _sample[Example](self, examples: list[Example], count: int) -> list[Example]:
        return random.Random(self.seed).sample(examples, min(count, len(examples)))


def _starts_at_a_name(question: PathQuestion) -> bool:
    topic = question.sentence.text_of(question.topic)
    return topic[0].isupper() and " or " not in topic and bool(question.paths[0])


def _marks_every_name(question: PathQuestion) -> bool:
    marked = {index for start, end in (question.topic, *question.other_mentions) for index in range(start, end)}
    words = question.sentence.words
    return all(index in marked or not word[0].isupper() for index, word in enumerate(words) if index)
