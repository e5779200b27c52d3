"""Writes CoNLL-U. A sentence that was read from it gets its own lines back, with only the edited cells changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from ..sentence import ROOT, Sentence, Token
from ..validation import tree_problem
from .conllu_reader import COMMENT, DEPREL, EMPTY, FEATS, HEAD, NAME, UPOS, LineError, parse
from .losses import DEPENDENCIES, FEATURES, POS, TEXT, count_unheld


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[str]:
    """The sentences must have tokens."""
    for number, sentence in enumerate(sentences, 1):
        count_unheld(sentence, losses, NAME, (POS, FEATURES, DEPENDENCIES, TEXT))
        if tree_problem(sentence.tokens):
            losses["impossible trees, written without heads"] += 1
            sentence = replace(sentence, tokens=tuple(replace(t, head=None, dependency=None) for t in sentence.tokens))
        lines = _edited_lines(sentence) or _new_lines(sentence, number, losses)
        yield "\n".join(lines) + "\n\n"


def _edited_lines(sentence: Sentence) -> list[str] | None:
    """None unless the sentence still has the tokens that it was read with."""
    lines = sentence.extras.get(NAME, "").split("\n")
    with suppress(LineError):
        original, places = parse(lines)
        if (original.text, original.words) == (sentence.text, sentence.words):
            for place, before, after in zip(places, original.tokens, sentence.tokens, strict=True):
                if before != after:
                    lines[place] = _labelled(lines[place].split("\t"), before, after)
            return lines
    return None


def _new_lines(sentence: Sentence, number: int, losses: Counter[str]) -> list[str]:
    given = sentence.extras.get(NAME, "").split("\n")
    lines = [line for line in given if line.startswith("#") and not COMMENT.match(line)]
    lines += [f"# sent_id = {_one_line(sentence.id or str(number))}", f"# text = {_one_line(sentence.text)}"]
    losses["lemmas and other columns of sentences whose tokens changed"] += NAME in sentence.extras
    losses["sentences' line breaks and tabs, written as spaces"] += _one_line(sentence.text) != sentence.text
    starts = {token.start for token in sentence.tokens}
    for index, (token, word) in enumerate(zip(sentence.tokens, sentence.words, strict=True), 1):
        cells = [str(index), _one_line(word), *[EMPTY] * 7, "SpaceAfter=No" if token.end in starts else EMPTY]
        lines.append(_labelled(cells, Token(token.start, token.end), token))
    return lines


def _labelled(cells: list[str], before: Token, after: Token) -> str:
    old = _label_cells(before)
    for column, value in _label_cells(after).items():
        if value != old[column]:
            cells[column] = _one_line(value)
    return "\t".join(cells)


def _label_cells(token: Token) -> dict[int, str]:
    return {
        UPOS: token.pos or EMPTY,
        FEATS: "|".join(sorted(token.features, key=str.lower)) or EMPTY,
        HEAD: EMPTY if token.head is None else "0" if token.head == ROOT else str(token.head + 1),
        DEPREL: token.dependency or EMPTY,
    }


def _one_line(text: str) -> str:
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
