"""Reads CoNLL-U. Each sentence's own lines go into `extras`, so that the writer can return what was not edited."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ..sentence import ROOT, Layer, Sentence, Token
from ..validation import tree_problem
from .source import Source, format_suffix

NAME = "conllu"
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
EMPTY = "_"
COMMENT = re.compile(r"#\s*(sent_id|text)\s*=\s*(.*)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_NUMBER = re.compile(r"[0-9]{1,9}")


class LineError(ValueError):
    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index  # into the sentence's lines


class _Surface(NamedTuple):
    """What stands in the text for one word, or for the several of a multiword token."""

    form: str
    words: range
    space_after: bool


def recognises(source: Source) -> bool:
    if format_suffix(source.path) == ".conllu":
        return True
    return source.opening.startswith(("#", "1")) and any(
        COMMENT.match(line) or (line.startswith("1\t") and line.count("\t") == 9) for line in source.sample
    )


def read(source: Source) -> Iterator[Sentence]:
    documents = 0
    for first, lines in source.blocks():
        documents += any(line.startswith("# newdoc") for line in lines)
        try:
            sentence = parse(lines)[0]
        except LineError as error:
            source.report(first + error.index, str(error))
        else:
            yield replace(sentence, document=f"{source.path.name} {documents}") if documents else sentence


def parse(lines: list[str]) -> tuple[Sentence, list[int]]:
    """The sentence, and which of `lines` holds each of its tokens."""
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    places: list[int] = []
    surfaces: list[_Surface] = []
    covered = 0
    for index, line in enumerate(lines):
        if line.startswith("#"):
            if comment := COMMENT.match(line):
                comments.setdefault(comment[1], comment[2])
            continue
        cells = line.split("\t")
        if len(cells) != 10:
            raise LineError(index, f"CoNLL-U has 10 columns, separated by tabs, and this line has {len(cells)}.")
        if "" in cells or cells[FORM].isspace():
            raise LineError(index, "a cell is empty. Write _ where there is no value.")
        start = len(rows)
        if cells[ID] == str(start + 1):
            rows.append(cells)
            places.append(index)
            end = start + 1
        elif (ends := _RANGE.fullmatch(cells[ID])) and covered + 1 == start + 1 == int(ends[1]) <= int(ends[2]):
            end = int(ends[2])
        elif _EMPTY_NODE.fullmatch(cells[ID]):
            continue
        else:
            raise LineError(index, f"the id is {cells[ID]!r} where word {start + 1} should come. Renumber the words.")
        if end > covered:
            surfaces.append(_Surface(cells[FORM], range(start, end), "SpaceAfter=No" not in cells[MISC]))
            covered = end
    if not rows:
        raise LineError(0, "these comments have no words after them. Remove them, or the blank line below them.")
    if covered > len(rows):
        raise LineError(places[-1], f"a range ends at word {covered}, but there are {len(rows)}. Correct the range.")

    text, offsets = _aligned(comments.get("text", ""), surfaces, [cells[FORM] for cells in rows])
    tokens = tuple(_token(*word, len(rows)) for word in zip(rows, offsets, places, strict=True))
    if problem := tree_problem(tokens):
        raise LineError(places[0], f"the sentence has {problem}. Correct the heads.")
    confirmed: list[Layer] = []
    if all(token.pos for token in tokens):
        confirmed.append("pos")
    if all(token.head is not None for token in tokens):
        confirmed.append("dependencies")
    extras = {NAME: "\n".join(lines)}
    return Sentence(text, tokens, confirmed=tuple(confirmed), id=comments.get("sent_id"), extras=extras), places


def _token(cells: list[str], offsets: tuple[int, int], index: int, count: int) -> Token:
    head = cells[HEAD]
    if head != EMPTY and not (_NUMBER.fullmatch(head) and int(head) <= count):
        problem = f"token {cells[ID]} has head {head}, but the sentence has {count} tokens. Correct the head."
        raise LineError(index, problem)
    return Token(
        *offsets,
        pos=None if cells[UPOS] == EMPTY else cells[UPOS],
        features=() if cells[FEATS] == EMPTY else tuple(cells[FEATS].split("|")),
        head=None if head == EMPTY else ROOT if int(head) == 0 else int(head) - 1,
        dependency=None if cells[DEPREL] == EMPTY else cells[DEPREL],
    )


def _aligned(text: str, surfaces: list[_Surface], forms: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """The words' offsets in `text` or, where they do not spell it, in a text made from them."""
    if offsets := _offsets(text, surfaces, forms):
        return text, offsets
    spelled = []
    for surface in surfaces:
        if len(surface.form) >= len(surface.words):
            spelled.append(surface)
        else:  # too short to give each word a letter, as Portuguese "à" for "a a"
            spelled += [_Surface(forms[word], range(word, word + 1), True) for word in surface.words]
    text, offsets = "", []
    for surface in spelled:
        offsets += _shares(surface, len(text), forms)
        text += surface.form + " " * surface.space_after
    return text[: offsets[-1][1]], offsets


def _offsets(text: str, surfaces: list[_Surface], forms: list[str]) -> list[tuple[int, int]] | None:
    offsets, position = [], 0
    for surface in surfaces:
        while text[position : position + 1].isspace():
            position += 1
        if not text.startswith(surface.form, position) or len(surface.form) < len(surface.words):
            return None
        offsets += _shares(surface, position, forms)
        position += len(surface.form)
    return None if text[position:].strip() else offsets


def _shares(surface: _Surface, start: int, forms: list[str]) -> list[tuple[int, int]]:
    """Each word takes as many letters as its form has, and leaves at least one for each word after it."""
    shares, limit = [], start + len(surface.form)
    for word in surface.words[:-1]:
        end = min(start + len(forms[word]), limit - (surface.words[-1] - word))
        shares.append((start, end))
        start = end
    return [*shares, (start, limit)]
