"""Sentences that teach the analysis heads. Each set confirms only some layers, and only some labels of a layer."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ....annotations import Relation, Sentence, Span, TokenRange, sentence_from_words
from ....annotations.formats import read_sentences
from ....annotations.labels import GENERIC_RELATIONS, WIKIDATA_RELATIONS
from ....annotations.tokens import tokenized
from .derived_relations import derive_generic_relations
from .files import column_sentences, json_value

UNTYPED = "?"  # an entity whose type the set does not give
MINTAKA_HELD_BACK = 400
CROSSNER_DOMAINS = ("ai", "literature", "politics", "science")  # music stays unseen, to measure learning from it
CROSSNER_TYPES = {
    "person": "PER", "politician": "PER", "researcher": "PER", "scientist": "PER", "writer": "PER",
    "country": "LOC", "location": "LOC", "organisation": "ORG", "politicalparty": "ORG", "university": "ORG",
}  # fmt: skip


class LabelledSentence(NamedTuple):
    sentence: Sentence
    marks_numbers: bool = False  # whether an unmarked number or date really is no entity
    marks_features: bool = False
    relation_labels: tuple[str, ...] = ()  # those whose absence can be trusted


def treebank(path: Path, marks_features: bool = True) -> list[LabelledSentence]:
    return [
        LabelledSentence(
            replace(sentence, relations=derive_generic_relations(sentence), extras={}),
            marks_features=marks_features,
            relation_labels=GENERIC_RELATIONS,
        )
        for sentence in read_sentences(path)
    ]


def column_entities(path: Path) -> Iterator[LabelledSentence]:
    """IOB1 or IOB2. Finer types fold into the default ones; lower-case terms of a trade are not entities."""
    for rows in column_sentences(path):
        spans: list[Span] = []
        for index, (_, *_, tag) in enumerate(rows):
            if tag.startswith("I-") and spans and (spans[-1].end, spans[-1].label) == (index, tag[2:]):
                spans[-1] = replace(spans[-1], end=index + 1)
            elif tag != "O":
                spans.append(Span(index, index + 1, tag[2:]))
        sentence = sentence_from_words([row[0] for row in rows])
        entities = tuple(
            span if span.label.isupper() else replace(span, label=CROSSNER_TYPES.get(span.label, "MISC"))
            for span in spans
            if not sentence.text_of(span.range).islower()
        )
        yield LabelledSentence(replace(sentence, entities=entities, confirmed=("entities",)))


def docred(path: Path) -> Iterator[LabelledSentence]:
    """A document's relation is given to every sentence that mentions both of its ends."""
    for document in json_value(path):
        for position, words in enumerate(document["sents"]):
            mentions = [
                [Span(mention["pos"][0], mention["pos"][1], mention["type"]) for mention in entity
                 if mention["sent_id"] == position]
                for entity in document["vertexSet"]
            ]  # fmt: skip
            relations = tuple(
                Relation(head.range, tail.range, WIKIDATA_RELATIONS[label["r"]])
                for label in document["labels"]
                for head in mentions[label["h"]]
                for tail in mentions[label["t"]]
            )
            entities = tuple(sorted({span.range: span for spans in mentions for span in spans}.values(), key=_start))
            sentence = replace(sentence_from_words(words), entities=entities, relations=relations)
            yield LabelledSentence(
                replace(sentence, confirmed=("entities",)), True, relation_labels=tuple(WIKIDATA_RELATIONS.values())
            )


def mintaka(path: Path) -> Iterator[LabelledSentence]:
    for record in json_value(path)[:-MINTAKA_HELD_BACK]:
        sentence = tokenized(Sentence(record["question"]))
        entities = [entity for entity in record["questionEntity"] if entity["entityType"] == "entity"]
        if mentions := [tokens for entity in entities if (tokens := tokens_within(sentence, *entity["span"]))]:
            yield with_mentions(sentence, mentions)


def with_mentions(sentence: Sentence, mentions: list[TokenRange]) -> LabelledSentence:
    entities = tuple(Span(start, end, UNTYPED) for start, end in sorted(mentions))
    return LabelledSentence(replace(sentence, entities=entities, confirmed=("entities",)))


def tokens_within(sentence: Sentence, start: int, end: int) -> TokenRange | None:
    inside = [index for index, token in enumerate(sentence.tokens) if token.start < end and token.end > start]
    return (inside[0], inside[-1] + 1) if inside else None


def as_typed_in_haste(example: LabelledSentence, chance: random.Random) -> LabelledSentence:
    """In lower case, and half the time without the closing mark."""
    sentence = example.sentence
    if len(sentence.text.lower()) == len(sentence.text):
        sentence = replace(sentence, text=sentence.text.lower())
    last = len(sentence.tokens) - 1
    needed = any(token.head == last for token in sentence.tokens) or any(span.end > last for span in sentence.entities)
    if last and sentence.words[last] in ("?", ".") and not needed and chance.random() < 0.5:
        sentence = replace(sentence, tokens=sentence.tokens[:last])
    return example._replace(sentence=sentence)


def public_sentences(data: Path, chance: random.Random) -> tuple[list[LabelledSentence], list[LabelledSentence]]:
    """Those with trees, and those with entities. Questions and the rare relation *use* stand there more than once."""
    trees = treebank(data / "ud-en-ewt/en_ewt-ud-train.conllu.gz") + treebank(data / "gum-open/gum-train.conllu.gz")
    questions = [example for example in trees if example.sentence.text.endswith("?")]
    uses = [example for example in trees if any(relation.label == "use" for relation in example.sentence.relations)]
    atis = treebank(data / "ud-en-atis/en_atis-ud-train.conllu.gz", marks_features=False)
    trees += questions + 4 * uses + chance.sample(atis, min(len(atis), 800))

    entities = 3 * list(docred(data / "re-docred/dev_revised.json.gz"))
    entities += column_entities(data / "wikigold/wikigold.conll.txt.gz")
    for domain in CROSSNER_DOMAINS:
        entities += column_entities(data / f"crossner/{domain}-train.txt")
    entities += 2 * list(mintaka(data / "mintaka/mintaka_dev.json.gz"))
    return trees, entities


def _start(span: Span) -> int:
    return span.start
