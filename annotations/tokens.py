"""Tokens and sentence bounds, from spaCy's blank pipelines."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise, starmap
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from .errors import HoplensError
from .knowledge import Document
from .sentence import Sentence, Token

if TYPE_CHECKING:
    from spacy.language import Language

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_OPENING_MARKS = re.compile(r"""(?<=\s)["'“‘„«(\[]+$""")
before_importing_spacy: list[Callable[[], None]] = []


def prepare_for_spacy() -> None:
    for prepare in before_importing_spacy:
        prepare()


@cache
def _pipeline(language: str) -> Language:
    prepare_for_spacy()
    import spacy  # slow to import, and many commands never tokenise
    from spacy.attrs import IS_PUNCT, IS_SPACE

    try:
        pipeline = spacy.blank(language)
    except ImportError as error:
        raise HoplensError(f"spaCy has no tokenizer ready for the language {language!r}: {error}") from error
    pipeline.add_pipe("sentencizer")
    # Working out each new word's shape, case and so on would take a third of the time. These two are all that is read.
    vocabulary: Any = pipeline.vocab
    vocabulary.lex_attr_getters = {name: vocabulary.lex_attr_getters[name] for name in (IS_SPACE, IS_PUNCT)}
    return pipeline


def tokenized(sentence: Sentence, language: str = "en") -> Sentence:
    """Given tokens are kept. Whitespace is never a token."""
    if sentence.tokens:
        return sentence
    return replace(sentence, tokens=tuple(starmap(Token, token_bounds(sentence.text, language))))


def token_bounds(text: str, language: str) -> list[tuple[int, int]]:
    words = _pipeline(language).tokenizer(text).to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()
    return [(start, start + length) for start, length, is_space in words if not is_space]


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
