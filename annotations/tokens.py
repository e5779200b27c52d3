"""Tokens and sentence bounds, from spaCy's blank pipelines."""

import re
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec.structs import replace

from .errors import HoplensError
from .knowledge import Document
from .sentence import Sentence, Token

if TYPE_CHECKING:
    from spacy.language import Language

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_OPENING_MARKS = re.compile(r"""(?<=\s)["'“‘„«(\[]+$""")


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
    """Given bounds are kept. A sentence neither starts nor ends with whitespace, and a blank line ends one."""
    if document.bounds:
        return document
    pipeline = _pipeline(language)
    bounds = []
    breaks = (blank.end() for blank in _BLANK_LINE.finditer(document.text))
    for start, end in pairwise((0, *breaks, len(document.text))):
        for sentence in pipeline.get_pipe("sentencizer")(pipeline.tokenizer(document.text[start:end])).sents:
            if words := [word for word in sentence if not word.is_space]:
                bounds.append((start + words[0].idx, start + words[-1].idx + len(words[-1])))
    for index in range(len(bounds) - 1):
        (start, end), (next_start, next_end) = bounds[index : index + 2]
        # spaCy leaves all punctuation after a full stop with it, even a quote mark that opens the next sentence.
        if end == next_start and (marks := _OPENING_MARKS.search(document.text, start, end)):
            bounds[index] = (start, start + len(document.text[start : marks.start()].rstrip()))
            bounds[index + 1] = (marks.start(), next_end)
    return replace(document, bounds=tuple(bounds))
