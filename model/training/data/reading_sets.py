"""Which files of a data folder teach reading, and how one batch is drawn from them."""

import random
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from ....annotations import Document, Question, Sentence
from ....annotations.formats import read_documents, read_questions
from ....annotations.knowledge import bare_title
from ....annotations.tokens import split_into_sentences, tokenized
from ...pool_layout import WordedPool
from ..batches import shuffled_batch
from . import simple_questions
from .checked_claims import CheckedClaims
from .corpus import Corpus
from .files import json_lines
from .generated_claims import claim_on_facts
from .generated_comparisons import ComparisonGenerator
from .reading_questions import ReadingQuestion, context_pool, cut_down, from_text, type_of
from .schemas import written_schemas

WIKI_HELD_BACK, CLAIMS_HELD_BACK = 50, 400  # from the end of each training file, to choose settings on
FILM_QUESTIONS = 2500
PARAGRAPHS = 10
SWAPPED = 0.5  # the share of examples whose names are swapped
# Examples of each source in a batch of six multi-hop questions.
SHARES = {"multi-hop": 6, "bare": 2, "simple": 1, "compared": 2, "claims": 2, "facts": 2, "chains": 2}


class ReadingSets:
    def __init__(self, data: Path, seed: int, pool_words: int | None = None) -> None:
        self.data, self.seed, self.pool_words = data, seed, pool_words

    def batch(self, number: int, size: int, chance: random.Random) -> list[ReadingQuestion]:
        """`size` counts the multi-hop questions."""
        counts = {source: max(1, share * size // SHARES["multi-hop"]) for source, share in SHARES.items()}

        def drawn(source: str, examples: Sequence) -> list:
            return shuffled_batch(examples, number, counts[source], self.seed) if examples else []

        long = drawn("multi-hop", self.hotpotqa + self._wiki)
        short = drawn("simple", self._simple) + self._comparisons.questions(counts["compared"], chance)
        examples = [self._in_a_pool(question, PARAGRAPHS, chance) for question in long]
        small = [self._in_a_pool(question, PARAGRAPHS // 2, chance) for question in short]
        small += [self._claims.example(record, chance) for record in drawn("claims", self._claims.records)]
        small += [claim_on_facts(self._schemas, self._names, chance) for _ in range(counts["facts"])]
        pooled = [
            cut_down(example, self.pool_words // divisor, chance) if self.pool_words else example
            for group, divisor in ((examples, 1), (small, 4))
            for example in filter(None, group)
        ]
        # Or a small pool would be a sure sign of a one-sentence chain.
        bare = [cut_down(one, chance.choice((0, 0, 1)), chance) for one in pooled[: counts["bare"]]]
        return [*pooled, *bare, *map(_chain_alone, drawn("chains", self._chains))]

    def variation(self, chance: random.Random) -> Callable[[WordedPool], WordedPool]:
        return lambda pool: self._corpus.with_names_swapped(pool, chance) if chance.random() < SWAPPED else pool

    def _in_a_pool(self, question: Question, size: int, chance: random.Random) -> ReadingQuestion | None:
        """Among its own distractors, or others that are like it. Some pools hold few, as a small project's do."""
        titles = {reference.title for reference in question.evidence_sentences}
        gold = [document for document in question.context if document.title in titles]
        others = [document for document in question.context if document.title not in titles]
        if len(question.context) < size:
            others += self._corpus.like(question.text, size - len(question.context), question.context)
        if gold and chance.random() < 0.3:  # as a second hop finds them
            others += self._corpus.like(chance.choice(gold).text[:300], 2, gold + others)
        if chance.random() < 0.15:
            others = chance.sample(others, chance.randint(0, len(others) // 2))
        return from_text(question, context_pool(chance.sample(gold + others, len(gold + others))))

    @cached_property
    def hotpotqa(self) -> list[Question]:
        return list(read_questions(self.data / "hotpotqa/train.jsonl.gz"))

    @cached_property
    def _wiki(self) -> list[Question]:
        return list(read_questions(self.data / "2wiki/train.jsonl.gz"))[:-WIKI_HELD_BACK]

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus(document for question in self.hotpotqa + self._wiki for document in question.context)

    @cached_property
    def _comparisons(self) -> ComparisonGenerator:
        return ComparisonGenerator(self._corpus.by_title.values())

    @cached_property
    def _claims(self) -> CheckedClaims:
        return CheckedClaims(json_lines(self.data / "fever/train.jsonl.gz")[:-CLAIMS_HELD_BACK])

    @cached_property
    def _chains(self) -> list[dict[str, str]]:
        return json_lines(self.data / "hotpotqa/support_text_only.jsonl.gz")

    @cached_property
    def _simple(self) -> list[Question]:
        chance = random.Random(self.seed)
        derivations = json_lines(self.data / "hotpotqa/r4c_derivations.jsonl.gz")
        asked = list(read_questions(self.data / "metaqa/1hop_train.txt.gz"))[::3][:FILM_QUESTIONS]
        topics = {question.topic_entities[0] for question in asked}
        films = (film for film in read_documents(self.data / "metaqa/documents.jsonl.gz") if film.title in topics)
        return [
            *simple_questions.from_derivations(derivations, self._corpus.by_title, chance),
            *simple_questions.from_evidence_facts(self._wiki, chance),
            *simple_questions.from_topics(asked, {film.title: split_into_sentences(film) for film in films}),
        ]

    @cached_property
    def _schemas(self) -> list:
        return written_schemas()

    @cached_property
    def _names(self) -> list[str]:
        return [name for name in map(bare_title, self._corpus.by_title) if len(name.split()) <= 3]


def _chain_alone(record: dict[str, str]) -> ReadingQuestion:
    pool = context_pool([split_into_sentences(Document("", record["supporting_text"]))])
    answer_type = type_of(Question(record["question"], answers=(record["answer"],)))
    sentence = tokenized(Sentence(record["question"]))
    return ReadingQuestion(sentence, pool, range(len(pool)), record["answer"], answer_type, is_chain_alone=True)
