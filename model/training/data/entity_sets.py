"""Public sets with entities, brought to the default labels."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ....annotations import Relation, Sentence, Span, sentence_from_words
from ....annotations.formats.tag_schemes import spans_from_tags
from ....annotations.labels import ENTITY_LABELS, WIKIDATA_RELATIONS
from ....annotations.tokens import tokenized
from .files import column_sentences, content, json_value
from .labelled_sentences import LabelledSentence, tokens_within, with_mentions

CROSSNER_TYPES = {
    "person": "PER", "politician": "PER", "researcher": "PER", "scientist": "PER", "writer": "PER",
    "country": "LOC", "location": "LOC", "organisation": "ORG", "politicalparty": "ORG", "university": "ORG",
}  # fmt: skip
GUM_TYPES = {"person": "PER", "place": "LOC", "organization": "ORG", "time": "TIME"}
SURE_ENOUGH = 0.9  # of a teacher's span
_GUM_BRACKET = re.compile(r"\((?P<opens>\d+)-(?P<kind>\w+)[^()]*(?P<alone>\))?|(?P<closes>\d+)\)")
_SMALL_WORDS = frozenset(("a", "an", "and", "at", "de", "for", "from", "in", "of", "on", "the", "to", "van", "with"))
_ADDRESS = re.compile(r"@|://|^www\.")


def column_entities(path: Path) -> Iterator[LabelledSentence]:
    """Finer types fold into the default ones; lower-case terms of a trade are not entities."""
    for rows in column_sentences(path):
        sentence = sentence_from_words([row[0] for row in rows])
        entities = [
            span if span.label.isupper() else replace(span, label=CROSSNER_TYPES.get(span.label, "MISC"))
            for span in spans_from_tags([row[-1] for row in rows])
            if not sentence.text_of(span.range).islower()
        ]
        yield LabelledSentence(_with_entities(sentence, entities))


def universal_ner(path: Path) -> list[list[LabelledSentence]]:
    """Document by document. It marks no MISC, so any other capitalised word may be one."""
    documents: list[list[LabelledSentence]] = []
    for block in content(path).strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
        sentence = sentence_from_words([row[1] for row in rows])
        unsure = {index: ("MISC",) for index, word in enumerate(sentence.words) if index and not word.islower()}
        if "# newdoc" in block or not documents:
            documents.append([])
        sentence = _with_entities(sentence, spans_from_tags([row[2] for row in rows]))
        documents[-1].append(LabelledSentence(sentence, unsure=unsure))
    return documents


def with_taught_names(example: LabelledSentence, taught: Sequence[Span]) -> LabelledSentence:
    """Keeps the spans that the teacher is sure of, and that cut no name of the gold tree in two."""
    sentence = example.sentence

    def cuts_a_name(span: Span) -> bool:
        return any(
            token.dependency == "flat" and (span.start <= index < span.end) != (span.start <= token.head < span.end)
            for index, token in enumerate(sentence.tokens)
            if token.head is not None
        )

    named = [span for span in taught if not _ADDRESS.search(sentence.text_of(span.range))]
    sure = [replace(s, confidence=None) for s in named if (s.confidence or 0) >= SURE_ENOUGH and not cuts_a_name(s)]
    return _with_some_names(example, sure, {index for span in named for index in range(*span.range)})


def with_gum_names(example: LabelledSentence) -> LabelledSentence:
    """GUM marks whole noun phrases, nested. The outermost ones that are nothing but a name are kept."""
    sentence = example.sentence
    rows = [line.split("\t") for line in sentence.extras.get("conllu", "").split("\n") if re.match(r"\d+\t", line)]
    opened: list[tuple[str, int, str]] = []
    mentions = []
    for index, row in enumerate(rows):
        for part in _GUM_BRACKET.finditer(row[9].partition("Entity=")[2].partition("|")[0]):
            if part["opens"]:
                opened.append((part["opens"], index, GUM_TYPES.get(part["kind"], "MISC")))
            closed = part["closes"] or (part["alone"] and part["opens"])
            if mention := next((m for m in reversed(opened) if m[0] == closed), None):
                opened.remove(mention)
                mentions.append((mention[1], index + 1, mention[2]))
    names: list[Span] = []
    for start, end, label in sorted(mentions, key=lambda mention: (mention[0], -mention[1])):
        start += rows[start][4] == "DT" or rows[start][7] == "nmod:desc"
        end -= rows[end - 1][4] == "POS"
        proper = [row[4].startswith("NNP") for row in rows[start:end]]
        joins = [label != "PER" and row[1] in ("of", "for", "&", "-") for row in rows[start:end]]
        is_name = proper and proper[0] and proper[-1] and all(a or b for a, b in zip(proper, joins, strict=True))
        if is_name and not (names and start < names[-1].end) and not _ADDRESS.search(sentence.text_of((start, end))):
            names.append(Span(start, end, label))
    return _with_some_names(example, names, {index for index, row in enumerate(rows) if row[4].startswith("NNP")})


def _with_some_names(example: LabelledSentence, names: Sequence[Span], doubted: Collection[int]) -> LabelledSentence:
    """Other proper nouns are left open, and a capitalised adjective may be a nationality."""
    unsure: dict[int, tuple[str, ...]] = {}
    for index, (word, token) in enumerate(zip(example.sentence.words, example.sentence.tokens, strict=True)):
        if (index in doubted or token.pos == "PROPN") and not _ADDRESS.search(word):
            unsure[index] = ENTITY_LABELS
        elif token.pos == "ADJ" and word[0].isupper():
            unsure[index] = ("MISC",)
    return example._replace(sentence=_with_entities(example.sentence, names), unsure=unsure)


def docred(path: Path, nationalities: Collection[str]) -> list[list[LabelledSentence]]:
    """Document by document. A relation is given to every sentence that mentions both of its ends.

    Each mention's `entity` is its entity's place in the document. Nationalities become MISC, as in the other sets.
    """

    def span(words: list[str], mention: Mapping, entity: int) -> Span:
        start, end = mention["pos"]
        is_nationality = mention["type"] == "LOC" and " ".join(words[start:end]) in nationalities
        return Span(start, end, "MISC" if is_nationality else mention["type"], str(entity))

    def sentences(document: Mapping) -> Iterator[LabelledSentence]:
        for position, words in enumerate(document["sents"]):
            mentions = [
                [span(words, mention, number) for mention in entity if mention["sent_id"] == position]
                for number, entity in enumerate(document["vertexSet"])
            ]
            relations = tuple(
                Relation(head.range, tail.range, WIKIDATA_RELATIONS[label["r"]])
                for label in document["labels"]
                for head in mentions[label["h"]]
                for tail in mentions[label["t"]]
            )
            entities = sorted({span for spans in mentions for span in spans}, key=lambda s: (s.range, s.entity))
            sentence = replace(_with_entities(sentence_from_words(words), entities), relations=relations)
            yield LabelledSentence(sentence, True, relation_labels=tuple(WIKIDATA_RELATIONS.values()))

    return [list(sentences(document)) for document in json_value(path)]


def mintaka(path: Path) -> Iterator[LabelledSentence]:
    for record in json_value(path):
        sentence = tokenized(Sentence(record["question"]))
        entities = [entity for entity in record["questionEntity"] if entity["entityType"] == "entity"]
        yield with_mentions(sentence, [tokens for e in entities if (tokens := tokens_within(sentence, *e["span"]))])


def with_tidy_mentions(example: LabelledSentence) -> LabelledSentence:
    """Now and then, Mintaka's mentions take in the comma or the 's after them."""
    words = example.sentence.words
    entities = tuple(
        replace(span, end=span.end - 1)
        if span.end - span.start > 1 and words[span.end - 1] in (",", "?", "'s")
        else span
        for span in example.sentence.entities
    )
    return example._replace(sentence=replace(example.sentence, entities=entities))


def names_in_titles(titles: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Of Wikipedia's titles, those that are names, as words. "Space opera" and "List of Roman emperors" are none."""
    for title in titles:
        words = title.partition(" (")[0].split()
        is_name = all(word.isalnum() and (not word.islower() or word in _SMALL_WORDS) for word in words)
        if words and is_name and words[0] != "List":
            yield tuple(words)


def _with_entities(sentence: Sentence, entities: Sequence[Span]) -> Sentence:
    return replace(sentence, entities=tuple(entities), confirmed=(*sentence.confirmed, "entities"))
