"""An installed spaCy pipeline as a source of entities, POS tags and dependencies."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..annotations import ROOT, HoplensError, Layer, Sentence, Span, Token
from ..annotations.completion import without_layers
from ..annotations.labels import FEATURES, NEGATION, QUESTION_WORD
from ..annotations.sentence import LAYERS
from ..annotations.tokens import prepare_for_spacy, tokenized
from .universal_dependencies import from_clear_style
from .word_features import question_word

if TYPE_CHECKING:
    from spacy.tokens import Doc

# spaCy gives no probabilities, and a label without a confidence would pass for a person's.
UNKNOWN_CONFIDENCE = 0.5
ONTONOTES_TYPES = {
    "PERSON": "PER", "GPE": "LOC", "FAC": "LOC", "DATE": "TIME",
    **dict.fromkeys(("CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY"), "NUM"),
    **dict.fromkeys(("NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"), "MISC"),
}  # fmt: skip


class SpacySource:
    def __init__(self, name: str) -> None:
        """`name` is a pipeline's package or folder."""
        prepare_for_spacy()
        import spacy  # slow to import

        try:
            self.pipeline = spacy.load(name, exclude=["lemmatizer"])
        except (OSError, ValueError) as error:
            raise HoplensError(
                f"The spaCy pipeline {name} could not be loaded. Install it, or name its folder. spaCy says: {error}"
            ) from error
        self.language = self.pipeline.lang or ""
        # spaCy's English pipelines parse in the ClearNLP style, and all others in UD's.
        self._is_clear_style = any("pobj" in labels for labels in self.pipeline.pipe_labels.values())

    def analyze(self, sentences: Sequence[Sentence], layers: Collection[Layer] = LAYERS) -> list[Sentence]:
        """As `Model.analyze`. A layer that the pipeline lacks comes back empty."""
        from spacy.tokens import Doc

        blanks = [without_layers(tokenized(sentence, self.language), layers) for sentence in sentences]
        docs = (
            Doc(
                self.pipeline.vocab,
                blank.words,
                [blank.text[token.end : token.end + 1].isspace() for token in blank.tokens],
                sent_starts=[index == 0 for index in range(len(blank.tokens))],  # so that there is one tree
            )
            for blank in blanks
        )
        return [self._filled(blank, doc, layers) for blank, doc in zip(blanks, self.pipeline.pipe(docs), strict=True)]

    def _filled(self, sentence: Sentence, doc: Doc, layers: Collection[Layer]) -> Sentence:
        tokens = list(sentence.tokens)
        if "pos" in layers and doc.has_annotation("POS"):
            tokens = [_tagged(token, doc, place) for place, token in enumerate(tokens)]
        if "dependencies" in layers and doc.has_annotation("DEP"):
            arcs = [(ROOT, "root") if word.head.i == word.i else (word.head.i, word.dep_) for word in doc]
            if self._is_clear_style:
                arcs = from_clear_style(arcs, [word.pos_ for word in doc])
            tokens = [
                replace(token, head=head, dependency=label, head_confidence=UNKNOWN_CONFIDENCE)
                for token, (head, label) in zip(tokens, arcs, strict=True)
            ]
        if "entities" in layers:
            spans = (
                Span(e.start, e.end, ONTONOTES_TYPES.get(e.label_, e.label_), None, UNKNOWN_CONFIDENCE)
                for e in doc.ents
            )
            sentence = replace(sentence, entities=tuple(spans))
        return replace(sentence, tokens=tuple(tokens))


def _tagged(token: Token, doc: Doc, index: int) -> Token:
    word = doc[index]
    features = {*word.morph, *[NEGATION] * (word.dep_ == "neg")}
    if word.tag_.startswith("W") and index == question_word([other.text for other in doc]):
        features.add(QUESTION_WORD)
    kept = tuple(name for name in FEATURES if name in features)
    return replace(token, pos=word.pos_ or None, features=kept, pos_confidence=UNKNOWN_CONFIDENCE)
