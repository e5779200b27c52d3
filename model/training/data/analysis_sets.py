"""Which sentences of a data folder train the analysis, which choose its settings, and which only test it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ....annotations import Question, Sentence
from ....annotations.formats import read_questions, read_sentences
from ....annotations.labels import GENERIC_RELATIONS
from ....annotations.tokens import tokenized
from ...analysis_scoring import GoldSets
from ..recipe import Teachers
from . import entity_sets
from .bracketed_trees import bracketed_trees
from .derived_relations import derive_generic_relations
from .files import json_value
from .labelled_sentences import LabelledSentence, is_question, with_question_word
from .marked_pairs import fewrel
from .name_swaps import NamesByLabel, swappable_names, with_names_swapped
from .teachers import hub_entities, spacy_syntax, taught

MAX_SENTENCE_WORDS = 70
MAX_QUESTION_WORDS = 20
TAUGHT_QUESTIONS = 1500
MAX_LONGER_QUESTION_WORDS = 26  # of as many again, which only the entity teacher labels
VARIED = 0.65  # the share of sentences that are shown with other names
ATIS_SENTENCES = 1200  # of one narrow domain
MINTAKA_HELD_BACK = 400
CROSSNER_DOMAINS = ("ai", "literature", "politics", "science")  # music stays unseen, to measure learning from it
# Of the sets that have no training part to spare, every n-th document is for validation.
UNIVERSAL_NER_STRIDE, DOCRED_STRIDE, MASC_STRIDE = 4, 12, 12
MINTAKA_STRIDE = 10


class AnalysisSets:
    def __init__(self, data: Path, teachers: Teachers | None = None, taught_labels: Path | None = None) -> None:
        self.data, self.teachers, self.taught_labels = data, teachers or Teachers(), taught_labels or data

    @cached_property
    def trees(self) -> list[LabelledSentence]:
        """Questions, gold phrases and the rare relation *use* stand there more than once."""
        ewt, gum = self._treebank("ud-en-ewt/en_ewt-ud-train"), self._treebank("gum-open/gum-train")
        silver = bracketed_trees(self.data / "gum-open/gum-train.silver.ptb.gz")
        gum = [
            entity_sets.with_gum_names(example._replace(sentence=_with_phrases(example.sentence, phrases)))
            for example, phrases in zip(gum, silver, strict=True)
        ]
        trees = [_with_generic_relations(example) for example in self._with_taught_names(_short(ewt)) + _short(gum)]
        uses = [example for example in trees if any(r.label == "use" for r in example.sentence.relations)]
        masc = [LabelledSentence(sentence) for file in _split(self._masc, MASC_STRIDE)[0] for sentence in file]
        trees += _short(masc + masc[::2])
        trees += [example for example in trees if is_question(example.sentence)] + 3 * uses
        atis = [LabelledSentence(s) for s in read_sentences(self.data / "ud-en-atis/en_atis-ud-train.conllu.gz")]
        trees += random.Random(0).sample(atis, min(len(atis), ATIS_SENTENCES))
        if self.teachers.syntax:
            trees += map(LabelledSentence, taught(spacy_syntax, self.teachers.syntax, self._asked, self.taught_labels))
        return trees

    @cached_property
    def entities(self) -> list[LabelledSentence]:
        examples = list(entity_sets.column_entities(self.data / "wikigold/wikigold.conll.txt.gz"))
        for domain in CROSSNER_DOMAINS:
            examples += entity_sets.column_entities(self.data / f"crossner/{domain}-train.txt")
            examples += entity_sets.column_entities(self.data / f"crossner/{domain}-dev.txt.gz")
        examples += [e._replace(relation_labels=()) for e in self._docred_sentences if len(e.sentence.entities) < 2]
        web = _split(entity_sets.universal_ner(self._universal_ner("dev")), UNIVERSAL_NER_STRIDE)[0]
        examples += 4 * [example for document in web for example in document]
        asked = _split(self._mintaka[:-MINTAKA_HELD_BACK], MINTAKA_STRIDE)[0]
        examples += 4 * list(map(entity_sets.with_tidy_mentions, asked))
        if self.teachers.entities:
            for questions in filter(None, (self._asked, self._asked_besides)):
                for question in taught(hub_entities, self.teachers.entities, questions, self.taught_labels):
                    example = LabelledSentence(with_question_word(question))
                    examples.append(entity_sets.with_taught_names(example, question.entities))
        return _short(examples)

    @cached_property
    def relations(self) -> list[LabelledSentence]:
        """Both sets are from Wikipedia, so FewRel loses the sentences that Re-DocRED has, its test part's above all."""
        examples = [example for example in self._docred_sentences if len(example.sentence.entities) > 1]
        return _short([*examples, *fewrel(self.data / "fewrel/val_wiki.json.gz", self.docred_words())])

    def docred_words(self) -> Iterator[list[str]]:
        files = (json_value(self.data / f"re-docred/{part}_revised.json.gz") for part in ("dev", "test"))
        return (words for documents in files for document in documents for words in document["sents"])

    def varied(self, example: LabelledSentence, chance: random.Random) -> LabelledSentence:
        """The example as one batch shows it: often with other names."""
        return with_names_swapped(example, self._names, chance) if chance.random() < VARIED else example

    def validation(self) -> GoldSets:
        web = _split(entity_sets.universal_ner(self._universal_ner("dev")), UNIVERSAL_NER_STRIDE)[1]
        return GoldSets(
            list(read_sentences(self.data / "ud-en-ewt/en_ewt-ud-dev.conllu.gz")),
            [sentence for file in _split(self._masc, MASC_STRIDE)[1] for sentence in file],
            [example.sentence for document in web for example in document],
            [_sentences(document) for document in _split(self._docred("dev"), DOCRED_STRIDE)[1]],
            _sentences(_split(self._mintaka[:-MINTAKA_HELD_BACK], MINTAKA_STRIDE)[1]),
        )

    def test(self) -> GoldSets:
        web = entity_sets.universal_ner(self._universal_ner("test"))
        return GoldSets(
            list(read_sentences(self.data / "ud-en-ewt/en_ewt-ud-test.conllu.gz")),
            [tree for path in sorted(self.data.glob("mctb-en/*.cleaned.txt.gz")) for tree in bracketed_trees(path)],
            [example.sentence for document in web for example in document],
            [_sentences(document) for document in self._docred("test")],
            _sentences(self._mintaka[-MINTAKA_HELD_BACK:]),
        )

    def _treebank(self, name: str) -> list[LabelledSentence]:
        return [LabelledSentence(s, marks_features=True) for s in read_sentences(self.data / f"{name}.conllu.gz")]

    def _with_taught_names(self, trees: list[LabelledSentence]) -> list[LabelledSentence]:
        """The teacher is spared the sentences that have no proper noun."""
        if not self.teachers.entities:
            return trees
        named = [any(token.pos == "PROPN" for token in example.sentence.tokens) for example in trees]
        sentences = [example.sentence for example, has_name in zip(trees, named, strict=True) if has_name]
        labelled = iter(taught(hub_entities, self.teachers.entities, sentences, self.taught_labels))
        return [
            entity_sets.with_taught_names(example, next(labelled).entities if has_name else ())
            for example, has_name in zip(trees, named, strict=True)
        ]

    def _universal_ner(self, part: str) -> Path:
        return self.data / f"uner-en-ewt/en_ewt-ud-{part}.iob2.gz"

    def _docred(self, part: str) -> list[list[LabelledSentence]]:
        return entity_sets.docred(self.data / f"re-docred/{part}_revised.json.gz", self._nationalities)

    @cached_property
    def _docred_sentences(self) -> list[LabelledSentence]:
        return [example for document in _split(self._docred("dev"), DOCRED_STRIDE)[0] for example in document]

    @cached_property
    def _names(self) -> NamesByLabel:
        """Wikipedia's titles give questions far more names than the labelled sets hold."""
        titles = {document.title for question in self._text_questions for document in question.context}
        examples = [*self.entities, *self.relations]
        return swappable_names(examples, self._nationalities, entity_sets.names_in_titles(titles))

    @cached_property
    def _nationalities(self) -> set[str]:
        """The names that WikiGold and CrossNER take for MISC more often than for a place."""
        paths = [self.data / "wikigold/wikigold.conll.txt.gz"]
        paths += [self.data / f"crossner/{domain}-train.txt" for domain in CROSSNER_DOMAINS]
        uses = Counter(
            (example.sentence.text_of(span.range), span.label)
            for path in paths
            for example in entity_sets.column_entities(path)
            for span in example.sentence.entities
        )
        return {name for name, _ in uses if uses[name, "MISC"] > uses[name, "LOC"]}

    @cached_property
    def _masc(self) -> list[list[Sentence]]:
        return [list(bracketed_trees(path)) for path in sorted(self.data.glob("masc-ptb/*.mrg"))]

    @cached_property
    def _mintaka(self) -> list[LabelledSentence]:
        return list(entity_sets.mintaka(self.data / "mintaka/mintaka_dev.json.gz"))

    @cached_property
    def _asked(self) -> list[Sentence]:
        """Unlabelled questions, for the teachers."""
        return [question for question in self._unlabelled if len(question.tokens) <= MAX_QUESTION_WORDS][
            :TAUGHT_QUESTIONS
        ]

    @cached_property
    def _asked_besides(self) -> list[Sentence]:
        taken = {question.text for question in self._asked}
        rest = [q for q in self._unlabelled if q.text not in taken and len(q.tokens) <= MAX_LONGER_QUESTION_WORDS]
        return rest[:TAUGHT_QUESTIONS]

    @cached_property
    def _unlabelled(self) -> list[Sentence]:
        return [tokenized(Sentence(question.text)) for question in self._text_questions]

    @cached_property
    def _text_questions(self) -> list[Question]:
        return list(read_questions(self.data / "hotpotqa/train.jsonl.gz"))


def _split[Item](documents: Sequence[Item], stride: int) -> tuple[list[Item], list[Item]]:
    return [d for number, d in enumerate(documents, 1) if number % stride], list(documents[stride - 1 :: stride])


def _short(examples: list[LabelledSentence]) -> list[LabelledSentence]:
    return [example for example in examples if len(example.sentence.tokens) <= MAX_SENTENCE_WORDS]


def _sentences(examples: list[LabelledSentence]) -> list[Sentence]:
    return [example.sentence for example in examples]


def _with_phrases(sentence: Sentence, phrases: Sentence) -> Sentence:
    return replace(sentence, constituents=phrases.constituents, confirmed=(*sentence.confirmed, "constituents"))


def _with_generic_relations(example: LabelledSentence) -> LabelledSentence:
    sentence = replace(example.sentence, relations=derive_generic_relations(example.sentence), extras={})
    return example._replace(sentence=sentence, relation_labels=GENERIC_RELATIONS)
