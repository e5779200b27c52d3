"""Unlabelled text and questions of a data folder, and the labels that the larger teacher gives them."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import msgspec

from ....annotations import HoplensError, Sentence
from ....annotations.formats import read_questions
from ....annotations.labels import WIKIDATA_RELATIONS
from ....annotations.tokens import tokenized
from ..recipe import Recipe
from .analysis_sets import MAX_SENTENCE_WORDS, AnalysisSets
from .files import json_lines
from .labelled_sentences import LabelledSentence, with_question_word
from .marked_pairs import letters

MAX_QUESTION_WORDS = 30
KINDS = ("text", "questions")


class TaughtSets:
    def __init__(self, data: Path, recipe: Recipe, folder: Path) -> None:
        self.data, self._folder = data, folder
        self._key = blake2b(msgspec.json.encode([recipe.seed, recipe.teachers]), digest_size=8).hexdigest()

    def path(self, kind: str) -> Path:
        return self._folder / f"taught-{kind}-{self._key}.json"

    def unlabelled(self, kind: str) -> list[Sentence]:
        """Without what Re-DocRED holds, which is from Wikipedia too."""
        banned = set(map(letters, AnalysisSets(self.data).docred_words()))
        texts, longest = (self._text(), MAX_SENTENCE_WORDS) if kind == "text" else (self._asked(), MAX_QUESTION_WORDS)
        sentences = (tokenized(Sentence(text)) for text in dict.fromkeys(texts) if letters([text]) not in banned)
        return [sentence for sentence in sentences if 3 < len(sentence.tokens) <= longest]

    @cached_property
    def text(self) -> list[LabelledSentence]:
        labels = tuple(WIKIDATA_RELATIONS.values())
        return [LabelledSentence(s, True, relation_labels=labels, is_soft=True) for s in self._labelled("text")]

    @cached_property
    def questions(self) -> list[LabelledSentence]:
        return [LabelledSentence(with_question_word(sentence)) for sentence in self._labelled("questions")]

    def _labelled(self, kind: str) -> list[Sentence]:
        if not self.path(kind).exists():
            raise HoplensError(f'The task "taught {kind}" needs [teachers.larger] in the recipe.')
        return msgspec.json.decode(self.path(kind).read_bytes(), type=list[Sentence])

    def _text(self) -> Iterator[str]:
        for name in ("hotpotqa", "2wiki"):
            for question in read_questions(self.data / f"{name}/train.jsonl.gz"):
                for document in question.context:
                    yield from map(str.strip, document.sentences)

    def _asked(self) -> Iterator[str]:
        for name in ("hotpotqa/train", "hotpotqa/support_text_only", "2wiki/train"):
            yield from (record["question"] for record in json_lines(self.data / f"{name}.jsonl.gz"))
