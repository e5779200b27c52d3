"""This model's analysis as a component of a spaCy pipeline."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, MorphAnalysis, Span
from spacy.tokens import Token as Word
from spacy.util import minibatch

from ..annotations import ROOT, HoplensError, Layer, Sentence, Token
from .runtime.model import Model, load_model


class HoplensComponent:
    def __init__(self, language: str, layers: list[Layer], weights: str | None, encoder: str | None) -> None:
        self.language, self.layers, self.weights, self.encoder = language, layers, weights, encoder
        for owner, name in ((Word, "pos_confidence"), (Word, "head_confidence"), (Doc, "relations")):
            if not owner.has_extension(name):
                owner.set_extension(name, default=None)

    @cached_property
    def model(self) -> Model:
        model = load_model(Path(self.weights) if self.weights else None, self.encoder)
        if model.language != self.language:
            raise HoplensError(f"The pipeline's language is {self.language!r}, and the model's is {model.language!r}.")
        return model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            parts = [[[word for word in part if not word.is_space] for part in _sentences(doc)] for doc in batch]
            sentences = [_sentence(words) for own in parts for words in own if words]
            analysed = iter(self.model.analyze(sentences, self.layers))
            for doc, own in zip(batch, parts, strict=True):
                self._write(doc, [(words, next(analysed)) for words in own if words])
                yield doc

    def _write(self, doc: Doc, sentences: list[tuple[list[Word], Sentence]]) -> None:
        def span(words: list[Word], tokens: tuple[int, int], label: str = "") -> Span:
            return Span(doc, words[tokens[0]].i, words[tokens[1] - 1].i + 1, label)

        for words, sentence in sentences:
            for word, token in zip(words, sentence.tokens, strict=True):
                if token.pos:
                    word.pos_, word._.pos_confidence = token.pos, token.pos_confidence
                    word.morph = MorphAnalysis(doc.vocab, "|".join(token.features))
                if token.head is not None:
                    word._.head_confidence = token.head_confidence
        if "dependencies" in self.layers and sentences:
            _write_trees(doc, sentences)
        for layer in {"entities", "constituents"}.intersection(self.layers):
            found = [
                (span(words, s.range, s.label), s.confidence) for words, own in sentences for s in getattr(own, layer)
            ]
            doc.spans[layer] = [one for one, _ in found]
            doc.spans[layer].attrs["scores"] = [confidence for _, confidence in found]
        if "entities" in self.layers:
            # As with spaCy's own recogniser, entities that an earlier component has set stay.
            free = [one for one in doc.spans["entities"] if not any(word.ent_type for word in one)]
            doc.set_ents([*doc.ents, *free])
        if "relations" in self.layers:
            doc._.relations = [
                {
                    "head": (head.start, head.end),
                    "tail": (tail.start, tail.end),
                    "label": r.label,
                    "score": r.confidence,
                }
                for words, sentence in sentences
                for r in sentence.relations
                for head, tail in [(span(words, r.head), span(words, r.tail))]
            ]


def _sentences(doc: Doc) -> Iterable[Span]:
    return (doc if doc.has_annotation("SENT_START") else Sentencizer()(doc)).sents


def _sentence(words: list[Word]) -> Sentence:
    first = words[0].idx
    tokens = tuple(Token(word.idx - first, word.idx - first + len(word)) for word in words)
    return Sentence(words[0].doc[words[0].i : words[-1].i + 1].text, tokens)


def _write_trees(doc: Doc, sentences: list[tuple[list[Word], Sentence]]) -> None:
    """All at once: setting heads word by word takes time in the square of the document's length."""
    first = sentences[0][0][0].i
    # Whitespace hangs on the word before it, as in spaCy's own parser.
    arcs = [(first - index if index < first else -1, "dep") for index in range(len(doc))]
    for words, sentence in sentences:
        for word, token in zip(words, sentence.tokens, strict=True):
            is_root = token.head is None or token.head == ROOT
            arcs[word.i] = (0, "ROOT") if is_root else (words[token.head or 0].i - word.i, token.dependency or "dep")
    rows = [(offset % 2**64, doc.vocab.strings.add(label)) for offset, label in arcs]
    doc.from_array(["HEAD", "DEP"], cast(Any, np.array(rows, np.uint64)))
