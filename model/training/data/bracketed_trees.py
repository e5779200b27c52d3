"""Penn Treebank files, as words and labelled spans."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ....annotations import Sentence, Span, sentence_from_words
from .files import content

AS_TYPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
PUNCTUATION = (",", ":", "``", "''", ".")  # the tags that EVALB leaves out
NOT_PHRASES = ("", "TOP", "ROOT")
_PART = re.compile(r"\((?P<tag>[^\s()]+)\s+(?P<word>[^\s()]+)\s*\)|\(\s*(?P<label>[^\s()]*)|\)")


def bracketed_trees(path: Path) -> Iterator[Sentence]:
    """Traces and function tags go, as is usual in parsing. Outer spans come first. Of the tags, punctuation is kept."""
    words, tags, spans, opened = [], [], [], []
    for part in _PART.finditer(content(path)):
        if part["tag"]:
            if part["tag"] not in ("-NONE-", "CODE"):
                words.append(AS_TYPED.get(part["word"], part["word"]))
                tags.append(part["tag"])
        elif part["label"] is not None:
            opened.append((len(words), re.split("[-=]", part["label"])[0]))
        elif opened:
            start, label = opened.pop()
            if start < len(words) and label not in NOT_PHRASES:
                spans.append(Span(start, len(words), label))
            if not opened:
                if words:
                    yield _sentence(words, tags, spans)
                words, tags, spans = [], [], []


def _sentence(words: list[str], tags: list[str], spans: list[Span]) -> Sentence:
    sentence = sentence_from_words(words)
    tokens = (
        replace(t, pos="PUNCT") if tag in PUNCTUATION else t for t, tag in zip(sentence.tokens, tags, strict=True)
    )
    ordered = sorted(spans, key=lambda span: (-span.start, span.end))[::-1]  # of two alike, the outer closed last
    return Sentence(sentence.text, tuple(tokens), constituents=tuple(ordered), confirmed=("constituents",))
