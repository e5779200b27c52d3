"""Tokens and sentence bounds, from spaCy's blank pipelines."""

from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from .errors import HoplensError
from .knowledge import Document
from .sentence import Sentence, Token

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def _pipeline(language: str) -> "Language":
    import spacy  # slow to import, and many commands never tokenise

    try:
        pipeline = spacy.blank(language)
    except ImportError as error:
        raise HoplensError(f"spaCy has no tokenizer ready for the language {language!r}: {error}") from error
    pipeline.add_pipe("sentencizer")
    return pipeline


def tokenized(sentence: Sentence, language: str = "en") -> Sentence:
    """Given tokens are kept. Whitespace is never a token."""
    if sentence.tokens:
        return sentence
    words = _pipeline(language).tokenizer(sentence.text)
    return replace(sentence, tokens=tuple(Token(w.idx, w.idx + len(w)) for w in words if not w.is_space))


def split_into_sentences(document: Document, language: str = "en") -> Document:
    """Given bounds are kept. A sentence neither starts nor ends with whitespace."""
    if document.bounds:
        return document
    pipeline = _pipeline(language)
    bounds = []
    for sentence in pipeline.get_pipe("sentencizer")(pipeline.tokenizer(document.text)).sents:
        if words := [word for word in sentence if not word.is_space]:
            bounds.append((words[0].idx, words[-1].idx + len(words[-1])))
    return replace(document, bounds=tuple(bounds))
