"""Bracketed trees, as in the Penn Treebank. Function tags, traces and Penn's own POS tags are kept for export."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ..labels import POS_TAGS
from ..sentence import Sentence, Span, sentence_from_words
from ..validation import bracket_problem
from .losses import POS, count_unheld
from .originals import matched
from .source import MAX_LINE, Source, format_suffix

NAME = "ptb"
SUFFIXES = (".ptb", ".mrg", ".tree", ".trees")
MAX_DEPTH = 1000
NO_TAG = "XX"
_ESCAPED = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_AS_TYPED = {escape: mark for mark, escape in _ESCAPED.items()} | {"``": '"', "''": '"'}
_NOT_PHRASES, _NOT_WORDS = ("", "TOP", "ROOT"), ("-NONE-", "CODE")
_PART = re.compile(r"\(\s*+(?P<label>[^\s()]*+)(?:\s++(?P<word>[^\s()]++)\s*+\))?|\)|(?P<stray>[^\s()]+)")
_OPENING = re.compile(r"\(\s*[^\s()]*\s*\(\s*[^\s()]+\s+[^\s)]")


class Tree(NamedTuple):
    words: list[str]
    tags: list[str]
    phrases: list[Span]  # outer ones first, with their function tags
    traces: int

    @property
    def constituents(self) -> tuple[Span, ...]:
        return tuple(replace(span, label=_bare(span.label)) for span in self.phrases)


def recognises(source: Source) -> bool:
    return format_suffix(source.path) in SUFFIXES or bool(_OPENING.match(source.opening))


def read(source: Source) -> Iterator[Sentence]:
    for first, text in tree_texts(source.filled_lines()):
        try:
            tree = parse(text)
        except ValueError as error:
            source.report(first, f"{error}. A tree looks like (S (NP (NNP Ada)) (VP (VBD left))).")
            continue
        if not tree.words:
            source.losses["trees without words"] += 1
            continue
        sentence = replace(sentence_from_words(tree.words), constituents=tree.constituents, extras={NAME: text})
        sentence = replace(sentence, confirmed=("constituents",) if tree.phrases else ())
        if set(tree.tags) <= set(POS_TAGS):
            tokens = tuple(replace(token, pos=tag) for token, tag in zip(sentence.tokens, tree.tags, strict=True))
            sentence = replace(sentence, tokens=tokens, confirmed=("pos", *sentence.confirmed))
        yield sentence


def tree_texts(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each with its first line's number. An unclosed one ends where a blank line and an unindented bracket follow."""
    held, first, last, depth, size = [], 0, 0, 0, 0
    for number, line in lines:
        if held and ((number > last + 1 and line.startswith("(")) or size > MAX_LINE):
            yield first, "\n".join(held)
            held, depth, size = [], 0, 0
        start, last = 0, number
        for bracket in re.finditer(r"[()]", line):
            depth += 1 if bracket[0] == "(" else -1
            if depth <= 0:
                yield first if held else number, "\n".join([*held, line[start : bracket.end()]]).strip()
                held, start, depth, size = [], bracket.end(), 0, 0
        if rest := line[start:].rstrip():
            first, size = first if held else number, size + len(rest)
            held.append(rest)
            if not depth:
                yield first, held.pop()
    if held:
        yield first, "\n".join(held)


def parse(text: str) -> Tree:
    words, tags, phrases, opened, traces = [], [], [], [], 0
    for part in _PART.finditer(text):
        if part["stray"]:
            raise ValueError(f"{part['stray'][:40]!r} stands outside a pair of a tag and a word")
        if part["word"] and part["label"] in _NOT_WORDS:
            traces += 1
        elif part["word"]:
            word = _AS_TYPED.get(part["word"], part["word"])
            words.append(word.replace("-LRB-", "(").replace("-RRB-", ")"))
            tags.append(part["label"])
        elif part["label"] is not None:
            opened.append((len(words), part["label"]))
            if len(opened) > MAX_DEPTH:
                raise ValueError(f"a tree may be {MAX_DEPTH:,} brackets deep")
        elif not opened:
            raise ValueError("a bracket closes that was never opened")
        elif (phrase := opened.pop())[0] < len(words) and _bare(phrase[1]) not in _NOT_PHRASES:
            phrases.append(Span(phrase[0], len(words), phrase[1]))
    if opened:
        raise ValueError("a bracket of this tree is never closed")
    return Tree(words, tags, sorted(phrases, key=lambda span: (-span.start, span.end))[::-1], traces)


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[str]:
    for sentence in sentences:
        original, words = Tree([], [], [], 0), sentence.words
        with suppress(ValueError):
            original = parse(sentence.extras.get(NAME, ""))
        has_penn_tags = original.words == words and not set(original.tags) <= set(POS_TAGS)
        count_unheld(sentence, losses, NAME, ("constituents", *[POS] * (not has_penn_tags)))
        tags = original.tags if has_penn_tags else [token.pos or NO_TAG for token in sentence.tokens]
        phrases = sorted((replace(s, confidence=None) for s in sentence.constituents), key=lambda s: (s.start, -s.end))
        if bracket_problem(phrases):
            losses["crossing brackets, written as a flat tree"] += 1
            phrases = []
        if (original.words, original.tags, original.constituents) == (words, tags, tuple(phrases)):
            yield sentence.extras[NAME] + "\n\n"
            continue
        losses["traces of trees that were changed"] += original.traces
        given = (((span.range, _bare(span.label)), span.label) for span in original.phrases if original.words == words)
        whole = matched([(span.range, span.label) for span in phrases], given)
        before, after = [""] * len(words), [0] * len(words)
        for span, label in zip(phrases, whole, strict=True):
            before[span.start] += f"({label if label and _bare(label) == span.label else _atom(span.label, losses)} "
            after[span.end - 1] += 1
        leaves = (
            f"{opened}({_atom(tag, losses)} {_atom(word, losses)})" + ")" * closed
            for opened, tag, word, closed in zip(before, tags, words, after, strict=True)
        )
        yield f"(ROOT {' '.join(leaves)})\n\n"


def _bare(label: str) -> str:
    return re.split("[-=]", label)[0]


def _atom(text: str, losses: Counter[str]) -> str:
    pieces = text.split()
    losses["spaces within words and labels, written as _"] += len(pieces) > 1
    return _ESCAPED.get(text) or "_".join(pieces).replace("(", "-LRB-").replace(")", "-RRB-")
