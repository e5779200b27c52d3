"""Sentences that teach the analysis heads. Each set confirms only some layers, and only some labels of a layer."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ....annotations import Sentence, Span, TokenRange
from ....annotations.labels import QUESTION_WORD
from ...word_features import question_word

UNTYPED = "?"  # an entity whose type the set does not give


class LabelledSentence(NamedTuple):
    sentence: Sentence
    marks_numbers: bool = False  # whether an unmarked number or date really is no entity
    marks_features: bool = False  # whether a word without features really has none
    relation_labels: tuple[str, ...] = ()  # those whose absence can be trusted
    unsure: Mapping[int, tuple[str, ...]] = {}  # the entity labels that an unmarked word may have all the same
    is_soft: bool = False  # whether a relation's confidence is what is to be learnt


def is_question(sentence: Sentence) -> bool:
    return sentence.text.rstrip().endswith("?")


def with_mentions(sentence: Sentence, mentions: list[TokenRange]) -> LabelledSentence:
    """A question whose entities are known, but not their types."""
    entities = tuple(Span(start, end, UNTYPED) for start, end in sorted(mentions))
    return LabelledSentence(with_question_word(replace(sentence, entities=entities, confirmed=("entities",))))


def with_question_word(question: Sentence) -> Sentence:
    """Treebanks hold few questions, and in them "which" is nearly always a relative pronoun."""
    index = question_word(question.words)
    if index is None or any(span.start <= index < span.end for span in question.entities):
        return question
    asking = replace(question.tokens[index], features=(QUESTION_WORD,))
    return replace(question, tokens=(*question.tokens[:index], asking, *question.tokens[index + 1 :]))


def with_degrees(example: LabelledSentence, degree_of: Mapping[str, str]) -> LabelledSentence:
    """Marks the comparatives and superlatives that `degree_of` knows, of which treebanks hold few."""
    sentence = example.sentence
    tokens = tuple(
        replace(token, features=(degree_of[word],)) if word in degree_of else token
        for token, word in zip(sentence.tokens, sentence.words, strict=True)
    )
    return example._replace(sentence=replace(sentence, tokens=tokens))


def tokens_within(sentence: Sentence, start: int, end: int) -> TokenRange | None:
    inside = [index for index, token in enumerate(sentence.tokens) if token.start < end and token.end > start]
    return (inside[0], inside[-1] + 1) if inside else None


def lower_cased(sentence: Sentence) -> Sentence:
    """A letter whose small form is longer stays, so that offsets hold."""
    return replace(sentence, text="".join(c.lower() if len(c.lower()) == 1 else c for c in sentence.text))


def without_closing_mark(sentence: Sentence) -> Sentence:
    last = len(sentence.tokens) - 1
    needed = any(token.head == last for token in sentence.tokens) or any(span.end > last for span in sentence.entities)
    if not last or needed or sentence.words[last] not in ("?", "."):
        return sentence
    phrases = tuple(replace(span, end=min(span.end, last)) for span in sentence.constituents if span.start < last)
    return replace(sentence, tokens=sentence.tokens[:last], constituents=phrases)


def as_typed_in_haste(example: LabelledSentence, chance: random.Random) -> LabelledSentence:
    """In lower case, and half the time without the closing mark."""
    sentence = lower_cased(example.sentence)
    return example._replace(sentence=without_closing_mark(sentence) if chance.random() < 0.5 else sentence)
