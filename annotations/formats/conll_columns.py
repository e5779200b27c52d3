"""A word a line with its entity tag, as in CoNLL-2003, and spaCy's `word|tag` lines. Other columns are kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import msgspec
from msgspec.structs import replace

from ..sentence import Record, Sentence, sentence_from_words
from .json_records import is_json
from .losses import count_unheld
from .source import Source, format_suffix
from .tag_schemes import TAG, Scheme, flattened, scheme_of, spans_from_tags, tags_from_spans

NAME = "conll"
SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bilou")
DOCUMENT_START = "-DOCSTART-"
_CHUNKS = frozenset(("", "NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"))
_SAMPLED_LINES = 2000


class Layout(Record, frozen=True):
    word: int = 0
    tag: int = 1
    width: int = 2
    separator: str = "\t"


class Kept(Record, frozen=True):
    layout: Layout
    scheme: Scheme
    above: list[str]  # comments, and a document's start
    rows: list[list[str]]


def recognises(source: Source) -> bool:
    if format_suffix(source.path) in SUFFIXES:
        return not any(line.startswith("1\t") and line.count("\t") == 9 for line in source.sample)
    if is_json(source) or format_suffix(source.path) not in (".txt", ".tsv", ""):
        return False
    layout = _layout(rows := _sample(source))
    return layout is not None and any(row[layout.tag] != "O" for row in rows if len(row) > layout.tag)


def read(source: Source) -> Iterator[Sentence]:
    sample = _sample(source)
    layout = _layout(sample) or Layout()
    layout = replace(layout, separator="\t" if any("\t" in line for line in source.sample if line[0] != "#") else " ")
    scheme = scheme_of([[row[layout.tag] for row in sample if _fits(row, layout)]])
    above: list[str] = []
    documents = 0
    for numbered in _sentences(source):
        while numbered and _is_no_word(numbered[0][1], layout):
            line = numbered.pop(0)[1]
            documents += line.startswith((DOCUMENT_START, "# newdoc"))
            above += [line, ""] if line.startswith(DOCUMENT_START) else [line]
        rows = [_cells(line) for _, line in numbered]
        wrong = [place for place, row in zip(numbered, rows, strict=True) if not _fits(row, layout)]
        for number, line in wrong:
            remedy = f"Give {layout.width} columns, with a tag such as O or B-PER in column {layout.tag + 1}."
            source.report(number, f"{line[:80]!r} is not a word with its tag. {remedy}")
        if rows and not wrong:
            yield replace(
                sentence_from_words([row[layout.word] for row in rows]),
                entities=tuple(spans_from_tags([row[layout.tag] for row in rows])),
                confirmed=("entities",),
                extras={NAME: msgspec.json.encode(Kept(layout, scheme, above, rows)).decode()},
                document=f"{source.path.name} {documents}" if documents else None,
            )
            above = []
    source.losses["comments after the last sentence"] += len(above)


def write(sentences: Iterable[Sentence], losses: Counter[str], scheme: Scheme | None = None) -> Iterator[str]:
    """In the first sentence's columns and, without `scheme`, in its scheme."""
    first = None
    for sentence in sentences:
        count_unheld(sentence, losses, NAME, ("entities",))
        kept = Kept(Layout(), "iob2", [], [])
        with suppress(msgspec.DecodeError, KeyError):
            kept = msgspec.json.decode(sentence.extras[NAME], type=Kept)
        first = first or kept
        layout, rows, words = first.layout, kept.rows, sentence.words
        if kept.layout != layout or [row[layout.word] for row in rows if _fits(row, layout)] != words:
            losses["other columns of sentences whose tokens or columns changed"] += bool(rows) and kept.layout.width > 2
            rows = [_new_row(number, word, layout) for number, word in enumerate(words, 1)]
        spans, wanted = flattened(sentence.entities, losses), scheme or first.scheme
        as_read = spans_from_tags([row[layout.tag] for row in rows])
        if scheme or wanted != kept.scheme or as_read != [replace(s, entity=None, confidence=None) for s in spans]:
            for row, tag in zip(rows, tags_from_spans(spans, len(rows), wanted), strict=True):
                row[layout.tag] = tag
        cells = [[_one_cell(cell, layout.separator, losses) for cell in row] for row in rows]
        yield "".join(f"{line}\n" for line in (*kept.above, *map(layout.separator.join, cells), ""))


def _sentences(source: Source) -> Iterator[list[tuple[int, str]]]:
    if source.sample and all(
        TAG.fullmatch(word.rpartition("|")[2]) and "|" in word for word in source.sample[0].split()
    ):
        return ([(n, "\t".join(word.split("|"))) for word in line.split()] for n, line in source.filled_lines())
    return (list(enumerate(lines, first)) for first, lines in source.blocks())


def _sample(source: Source) -> list[list[str]]:
    lines = (line for _, line in islice(source.filled_lines(), _SAMPLED_LINES))
    if source.sample and source.sample[0].count("|") >= len(source.sample[0].split()):
        lines = (line for numbered in islice(_sentences(source), 100) for _, line in numbered)
    return [_cells(line) for line in lines if not line.startswith(("#", DOCUMENT_START))]


def _layout(rows: Sequence[list[str]]) -> Layout | None:
    """The tags are in the first column that has any, unless those are CoNLL-2003's chunks."""
    if not rows:
        return None
    width, usual = Counter(map(len, rows)).most_common(1)[0]
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    word = int(width > 2 and all(cell.isdigit() for cell in columns[0]) and columns[0][0] in "01")
    tagged = [n for n in range(word + 1, width) if sum(map(bool, map(TAG.fullmatch, columns[n]))) >= 0.9 * usual]
    named = [n for n in tagged if not {tag[2:] for tag in columns[n]} <= _CHUNKS]
    return Layout(word, (named or tagged[::-1])[0], width) if tagged and usual >= 0.8 * len(rows) else None


def _cells(line: str) -> list[str]:
    return (
        [cell.strip(" ") for cell in line.rstrip().split("\t")] if "\t" in line else [c for c in line.split(" ") if c]
    )


def _fits(row: list[str], layout: Layout) -> bool:
    return len(row) == layout.width > max(layout.tag, layout.word) and bool(
        row[layout.word].strip() and TAG.fullmatch(row[layout.tag])
    )


def _is_no_word(line: str, layout: Layout) -> bool:
    return _cells(line)[:1] == [DOCUMENT_START] or (line.startswith("#") and not _fits(_cells(line), layout))


def _new_row(number: int, word: str, layout: Layout) -> list[str]:
    row = [str(number), *"_" * (layout.width - 1)]
    row[layout.word], row[layout.tag] = word, "O"
    return row


def _one_cell(cell: str, separator: str, losses: Counter[str]) -> str:
    if not any(mark in cell for mark in (separator, "\t", "\n", "\r")):
        return cell
    losses["spaces within words and labels, written as _"] += 1
    return "_".join(cell.split())
